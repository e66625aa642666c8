//! What an LLVM changes in a module as it reads it, without a word.

use std::collections::BTreeSet;

use bitparity_ir::Release;
use bitparity_ir::bitcode::{self, Contents, Depth, Form, Producer, ReadOptions};
use bitparity_ir::module::{GlobalKind, Module};
use bitparity_model::Bytes;
use bitparity_protocol::Implementation;
use bitparity_protocol::file::{READINGS, Reading};

use super::fault::{Fault, Faults};
use super::layouts::{LISTED, View};
use super::rules::LAYOUT_CHANGE;
use super::{Change, layouts};
use crate::locate::answer;
use crate::names::shown;

/// `contents` is what the file itself says. With `faults`, a type that moves is an error.
pub(super) fn of(
    contents: &Contents,
    reading: &Reading,
    release: Release,
    faults: Option<&mut Faults<'_>>,
) -> Vec<Change> {
    let (written, mut changes) = (&contents.module, Vec::new());
    let datalayout = written.data_layout.lossy().into_owned();
    let mut add = |is_minor, words| changes.push(Change { words, is_minor });
    if datalayout != reading.datalayout {
        let [old, new] = [&datalayout, &reading.datalayout].map(|text| text.escape_debug());
        add(true, format!("the data layout \"{old}\" becomes \"{new}\""));
    }

    for how in moved(contents, &reading.datalayout, release, faults) {
        add(false, how);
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

/// The types that lie otherwise for a release, which has `upgraded` the data layout, than for the producer.
fn moved(
    contents: &Contents,
    upgraded: &str,
    release: Release,
    mut faults: Option<&mut Faults<'_>>,
) -> Vec<String> {
    let datalayout = contents.module.data_layout.lossy();
    let producer = contents.producer.strip_prefix("LLVM");
    let producer = producer.and_then(|version| version.split('.').next()?.parse().ok());
    let views = [(producer.unwrap_or(release), &*datalayout), (release, upgraded)]
        .map(|(release, datalayout)| View { contents, release, datalayout });
    if views[0].release.major() == release.major() && datalayout == upgraded {
        return Vec::new();
    }
    let (mut moved, mut words) =
        (layouts::moved(views).unwrap_or_default().into_iter(), Vec::new());
    for one in moved.by_ref().take(LISTED) {
        if let Some(faults) = &mut faults {
            faults.error(Fault::new(
                LAYOUT_CHANGE,
                one.bit,
                format!("for LLVM {release}, {}", one.how),
            ));
        }
        words.push(one.how);
    }
    words.extend((moved.len() > 0).then(|| format!("{} more types move", moved.len())));
    words
}

/// Reports the types that would move in a file that the release refuses. It is asked about an empty module
/// with the file's triple and data layout.
pub(super) fn of_refused(
    oracle: &mut dyn Implementation,
    file: &[u8],
    release: Release,
    faults: &mut Faults<'_>,
) -> Result<(), String> {
    let options = ReadOptions { depth: Depth::Symbols, ..ReadOptions::default() };
    for contents in bitcode::read(file, options).unwrap_or_default() {
        let mut empty = Module::new(release);
        (empty.triple, empty.data_layout) =
            (contents.module.triple.clone(), contents.module.data_layout.clone());
        let Ok(empty) = bitcode::write(&empty, &Producer::from(release), Form::Stock) else {
            continue;
        };
        for reading in answer(READINGS, oracle, &Bytes(empty))?.unwrap_or_default() {
            moved(&contents, &reading.datalayout, release, Some(faults));
        }
    }
    Ok(())
}
