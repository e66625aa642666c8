//! Holds two builds against each other.

use bitparity_model::Bytes;
use bitparity_protocol::Stop;

use super::calls::{READ, Source, ToWrite, WRITE};
use super::{compare, spell};
use crate::contrast::{same_files, verdicts};
use crate::{Sides, recipes};

/// Both write the same file, and read that alike.
pub(crate) fn written(source: Source, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let input = ToWrite { source, revision: String::new() };
    let mut compare = || {
        let Some(files) = verdicts("a module", sides.both(WRITE, &input)?)? else { return Ok(()) };
        let older = files[usize::from(sides.is_base_newer())].clone();
        read(&older, sides)?;
        same_files(sides, files)
    };
    compare().map_err(|stop: Stop| stop.reproduced_by(|| spell::reproducer(&input.source)))
}

pub(super) fn read(file: &Bytes, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let mut compare = || match verdicts("a file", sides.both(READ, file)?)? {
        Some([base, other]) => compare::readings(&base, &other),
        None => Ok(()),
    };
    compare().map_err(|stop: Stop| stop.reproduced_by(|| recipes::of_bitcode(file)))
}
