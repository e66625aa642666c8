//! What an LLVM changes in a module as it reads it, without a word.

use std::collections::BTreeSet;

use bitparity_ir::Release;
use bitparity_ir::bitcode::Contents;
use bitparity_ir::module::GlobalKind;
use bitparity_protocol::file::Reading;

use super::fault::{Fault, Faults};
use super::layouts::{LISTED, View};
use super::rules::LAYOUT_CHANGE;
use super::{Change, layouts};
use crate::names::shown;

/// `contents` is what the file itself says. With `faults`, a type that moves is an error.
pub(super) fn of(
    contents: &Contents,
    reading: &Reading,
    release: Release,
    mut faults: Option<&mut Faults<'_>>,
) -> Vec<Change> {
    let (written, mut changes) = (&contents.module, Vec::new());
    let datalayout = written.data_layout.lossy().into_owned();
    let mut add = |is_minor, words| changes.push(Change { words, is_minor });
    if datalayout != reading.datalayout {
        let [old, new] = [&datalayout, &reading.datalayout].map(|text| text.escape_debug());
        add(true, format!("the data layout \"{old}\" becomes \"{new}\""));
    }

    let producer = contents.producer.strip_prefix("LLVM");
    let producer = producer.and_then(|version| version.split('.').next()?.parse().ok());
    let views = [(producer.unwrap_or(release), &datalayout), (release, &reading.datalayout)]
        .map(|(release, datalayout)| View { contents, release, datalayout });
    if views[0].release.major() != release.major() || datalayout != reading.datalayout {
        let mut moved = layouts::moved(views).unwrap_or_default().into_iter();
        for one in moved.by_ref().take(LISTED) {
            if let Some(faults) = &mut faults {
                faults.error(Fault::new(
                    LAYOUT_CHANGE,
                    one.bit,
                    format!("for LLVM {release}, {}", one.how),
                ));
            }
            add(false, one.how);
        }
        if moved.len() > 0 {
            add(false, format!("{} more types move", moved.len()));
        }
    }

    let declared = written
        .globals_of(GlobalKind::Function)
        .filter_map(|function| str::from_utf8(&function.name).ok());
    let old: BTreeSet<_> = declared.filter(|name| name.starts_with("llvm.")).collect();
    let new: BTreeSet<_> = reading.intrinsics.iter().map(String::as_str).collect();
    for (verb, names) in [("drops or replaces", &old - &new), ("brings in", &new - &old)] {
        let listed: Vec<String> =
            names.iter().take(LISTED).map(|name| shown(name.as_bytes())).collect();
        let more =
            names.len().checked_sub(LISTED + 1).map(|more| format!(" and {} more", more + 1));
        if !names.is_empty() {
            add(true, format!("it {verb} {}{}", listed.join(", "), more.unwrap_or_default()));
        }
    }
    changes
}
