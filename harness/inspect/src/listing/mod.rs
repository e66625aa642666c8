//! A file as a list of entries from which the same bytes come back, oddities included.
//!
//! Each entry is a row of fields. A field that is not written in the usual way, such as a VBR with
//! more chunks than its value needs, is noted beside the entry. Lengths and offsets are not held,
//! only by how much they are wrong, so a list that has been edited gets right ones.

mod assemble;
pub(crate) mod derived;
pub(crate) mod fields;
pub(crate) mod inspect;
mod line;
pub(crate) mod offsets;
pub(crate) mod packed;
mod parse;
pub(crate) mod print;
pub(crate) mod scopes;
mod source;
pub(crate) mod walk;

use assemble::Misfit;
use bitparity_bitstream::{Dialect, ReadError};
pub use derived::Assembled;
pub(crate) use line::{Entry, Frame, Line, Record};
pub(crate) use parse::is_listing;
pub use source::assemble;

/// Each record of offsets in a file, in order.
pub(crate) fn offsets_in(file: &[u8], dialect: Dialect) -> Result<Vec<offsets::Found>, ReadError> {
    let (mut walker, mut offsets) =
        (walk::Walker::new(file, dialect)?, offsets::Offsets::default());
    while let Some(step) = walker.next() {
        offsets.see(step.bit..step.end, &step.line.entry);
    }
    Ok(offsets.finish(walker.frame().magic))
}

/// Hands over each entry of a file with its first bit. The error is for a file that has no stream; what
/// does not read within one is held as it is.
pub(crate) fn each_line(
    file: &[u8],
    dialect: Dialect,
    mut each: impl FnMut(u64, Line<'static>),
) -> Result<Frame, ReadError> {
    let right = offsets_in(file, dialect)?.into_iter().filter(|found| found.is_right);
    let (mut right, mut walker) =
        (right.map(|found| found.bit).peekable(), walk::Walker::new(file, dialect)?);
    while let Some(step) = walker.next() {
        each(
            step.bit,
            Line { auto: right.next_if_eq(&step.bit).is_some(), ..step.line.into_owned() },
        );
    }
    Ok(walker.frame())
}

/// A whole raw or wrapped file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Listing {
    pub(crate) frame: Frame,
    pub(crate) lines: Vec<Line<'static>>,
}

impl Listing {
    /// The entries of a file, and the first bit of each.
    pub(crate) fn read(file: &[u8], dialect: Dialect) -> Result<(Self, Vec<u64>), ReadError> {
        let (mut lines, mut bits) = (Vec::new(), Vec::new());
        let frame = each_line(file, dialect, |bit, line| {
            bits.push(bit);
            lines.push(line);
        })?;
        Ok((Self { frame, lines }, bits))
    }

    /// The file, and the first bit of each entry in it.
    pub(crate) fn assemble(&self) -> Result<(Vec<u8>, Vec<u64>), Misfit> {
        self.frame.assemble(|| self.lines.iter())
    }

    /// For each line that opens a block, the line that closes it; for any other, itself.
    pub(crate) fn ends(&self) -> Vec<usize> {
        let (mut ends, mut open): (Vec<usize>, _) = ((0..self.lines.len()).collect(), Vec::new());
        for (index, line) in self.lines.iter().enumerate() {
            if let Entry::Enter { .. } = line.entry {
                open.push(index);
            } else if line.entry.closes_block()
                && let Some(start) = open.pop()
            {
                ends[start] = index;
            }
        }
        ends
    }
}
