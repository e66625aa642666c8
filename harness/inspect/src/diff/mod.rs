//! Compares two files entry by entry, or the programs in them.

mod change;
mod entries;
mod parts;
mod programs;
mod side;

use bitparity_ir::compare::Aligner;
pub use change::{Change, Kind, Shown};
pub use programs::{Programs, Upgrader};
use side::Side;

use crate::container::Opened;

/// Hands each change to `report`. Containers are compared part by part. With `programs`, two parts that
/// hold modules are compared as programs.
pub fn diff(
    files: [&Opened<'_>; 2],
    mut programs: Option<&mut Programs<'_>>,
    report: &mut dyn FnMut(Change),
) -> Result<(), String> {
    let aligner = Aligner::default();
    for pair in parts::pairs(files) {
        let names = pair.iter().flatten().map(|part| &*part.name);
        let part = names.max_by_key(|name| !name.is_empty()).unwrap_or_default();
        let [Some(old), Some(new)] = pair else {
            let shown =
                pair.map(|one| one.map(|_| Shown { bit: 0, entry: format!("part ; {part}") }));
            report(Change::new(Kind::Meaning, part, shown));
            continue;
        };
        if let Some(programs) = &mut programs
            && programs.compare([old, new], part, report)?
        {
            continue;
        }
        let side = |side, one| {
            Side::new(one).map_err(|why| format!("{}: {why}", parts::named(side, part)))
        };
        entries::compare([side(0, old)?, side(1, new)?], part, &aligner, report);
    }
    Ok(())
}
