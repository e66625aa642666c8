//! Holds the releases that take a file against each other: they must all take it for one program.

mod misread;

use std::collections::HashSet;

use bitparity_ir::Release;
use bitparity_ir::bitcode::{self, Contents, ReadOptions};
use bitparity_model::Bytes;
use bitparity_protocol::Implementation;
use bitparity_protocol::file::{COMPARE, REWRITE, Reading};

use super::fault::{Fault, Faults};
use super::layouts::{self, LISTED, View};
use super::rules::{LAYOUT_CHANGE, MISREAD, NOT_EXAMINED};
use crate::locate::{answer, gist};

/// A release that takes the file, and each module as the reference and as it have read that.
pub(super) struct Seen<'o> {
    pub(super) oracle: &'o mut dyn Implementation,
    pub(super) release: Release,
    pub(super) modules: Vec<Contents>,
    pub(super) readings: Vec<Reading>,
}

impl Seen<'_> {
    fn view(&self, module: usize) -> View<'_> {
        let datalayout = &self.readings[module].datalayout;
        View { contents: &self.modules[module], release: self.release, datalayout }
    }

    fn version(&self) -> String {
        self.oracle.description().label()
    }
}

/// `seen` has the oldest release first.
pub(super) fn compare(
    seen: &mut [Seen<'_>],
    file: &Bytes,
    faults: &mut Faults<'_>,
) -> Result<(), String> {
    for next in 1..seen.len() {
        let (old, later) = seen[next - 1..].split_first_mut().expect("there are two");
        let rewritten = match answer(REWRITE, old.oracle, file)? {
            Ok(rewritten) => rewritten,
            Err(words) => {
                let cause =
                    format!("LLVM {} cannot write it again: {}", old.version(), gist(&words));
                faults.error(Fault::unplaced(NOT_EXAMINED, cause));
                continue;
            }
        };
        for (module, rewritten) in rewritten.iter().enumerate().take(old.modules.len()) {
            moved_types(old, &later[0], module, rewritten, faults);
        }
        let newest = later.last_mut().expect("there are two");
        let versions = [old.version(), newest.version()];
        match answer(COMPARE, newest.oracle, &(file.clone(), rewritten))? {
            Ok(found) => misread::report(file, &newest.modules, &found, &versions[0], faults),
            Err(words) => {
                let [old, new] = versions;
                let cause = format!(
                    "LLVM {new} reads the file, but not what LLVM {old} makes of it: {}",
                    gist(&words)
                );
                faults.error(Fault::unplaced(MISREAD, cause));
            }
        }
    }
    Ok(())
}

/// A file's table may hold types that nothing uses. LLVM writes only those that something does.
fn used_types(rewritten: &[u8], release: Release) -> Option<HashSet<String>> {
    let modules = bitcode::read(rewritten, ReadOptions::symbols(release)).ok()?;
    let Contents { module, type_bits, .. } = modules.first()?;
    Some(type_bits.iter().map(|&(id, _)| module.types.brief(id).to_string()).collect())
}

fn moved_types(
    old: &Seen<'_>,
    new: &Seen<'_>,
    module: usize,
    rewritten: &[u8],
    faults: &mut Faults<'_>,
) {
    let mut moved = match layouts::moved([old.view(module), new.view(module)]) {
        Ok(moved) => moved,
        Err(why) => return faults.error(Fault::disagreement(None, &why)),
    };
    if let Some(used) = moved.first().and_then(|_| used_types(rewritten, old.release)) {
        moved.retain(|one| one.text.as_ref().is_none_or(|text| used.contains(text)));
    }
    let (step, mut moved) =
        (format!("from LLVM {} to {}", old.version(), new.version()), moved.iter());
    for one in moved.by_ref().take(LISTED) {
        faults.error(Fault::new(LAYOUT_CHANGE, one.bit, format!("{step}, {}", one.how)));
    }
    if moved.len() > 0 {
        let cause = format!("{step}, {} more types move", moved.len());
        faults.error(Fault::unplaced(LAYOUT_CHANGE, cause));
    }
}
