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
mod parse;
pub(crate) mod print;
pub(crate) mod scopes;
pub(crate) mod walk;

use assemble::Misfit;
use bitparity_bitstream::{Dialect, ReadError};
pub use derived::Assembled;
pub(crate) use line::{Entry, Frame, Line, Record};
pub use parse::is_listing;

/// A whole raw or wrapped file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Listing {
    pub(crate) frame: Frame,
    pub(crate) lines: Vec<Line<'static>>,
}

impl Listing {
    /// The entries of a file, and the first bit of each. The error is for a file that has no stream;
    /// what does not read within one is held as it is.
    pub(crate) fn read(file: &[u8], dialect: Dialect) -> Result<(Self, Vec<u64>), ReadError> {
        let (mut lines, mut bits, mut offsets) =
            (Vec::new(), Vec::new(), offsets::Offsets::default());
        let mut walker = walk::Walker::new(file, dialect)?;
        while let Some(step) = walker.next() {
            offsets.see(step.bit..step.end, &step.line.entry);
            bits.push(step.bit);
            lines.push(step.line.into_owned());
        }
        for found in offsets.finish(walker.frame().magic) {
            lines[found.line].auto = found.is_right;
        }
        Ok((Self { frame: walker.frame(), lines }, bits))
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
