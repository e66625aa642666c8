//! A reduction under way.

use std::ops::Range;
use std::time::Instant;

use crate::listing::{Entry, Listing};
use crate::locate::Site;

/// A file, and the line in it that must stay.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) listing: Listing,
    pub(super) marked: Option<usize>,
}

pub(super) struct Reducer<'a> {
    pub(super) best: Candidate,
    pub(super) file: Vec<u8>,
    pub(super) test: &'a mut dyn Test,
    pub(super) deadline: Option<Instant>,
    /// How many candidates have held.
    pub(super) gains: u64,
}

impl Reducer<'_> {
    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Keeps the edit if the test still holds. An edit says whether it has made anything simpler, and
    /// so each chain of them ends.
    pub(super) fn attempt(
        &mut self,
        edit: impl FnOnce(&mut Candidate) -> bool,
    ) -> Result<bool, String> {
        let mut candidate = self.best.clone();
        if self.is_late() || !edit(&mut candidate) {
            return Ok(false);
        }
        let Ok((file, bits)) = candidate.listing.assemble() else { return Ok(false) };
        if file.len() > self.file.len() || !self.test.holds(&file, candidate.fault(&bits))? {
            return Ok(false);
        }
        (self.best, self.file, self.gains) = (candidate, file, self.gains + 1);
        Ok(true)
    }

    /// Tries `edit` on all of `count` things, then on halves, and so on down to pieces of a
    /// `fineness`th. It goes from the end, so an edit may remove the things that it is given.
    pub(super) fn in_pieces(
        &mut self,
        mut count: usize,
        fineness: usize,
        removes: bool,
        edit: impl Fn(&mut Candidate, Range<usize>) -> bool,
    ) -> Result<(), String> {
        let (least, mut size) = (count.div_ceil(fineness).max(1), count);
        while count > 0 && !self.is_late() {
            let mut end = count;
            while end > 0 {
                let piece = end.saturating_sub(size)..end;
                end = piece.start;
                if self.attempt(|candidate| edit(candidate, piece.clone()))? && removes {
                    count -= piece.len();
                }
            }
            if size <= least {
                break;
            }
            size = size.div_ceil(2);
        }
        Ok(())
    }
}

impl Candidate {
    pub(super) fn fault(&self, bits: &[u64]) -> Option<Fault> {
        let (marked, mut widths) = (self.marked?, vec![2]);
        for line in &self.listing.lines[..marked] {
            match line.entry {
                Entry::Enter { width, .. } => widths.push(width),
                _ if line.entry.closes_block() => drop(widths.pop()),
                _ => {}
            }
        }
        let site = |line: usize| Some(Site { bit: *bits.get(line)?, id_width: *widths.last()? });
        Some(Fault(
            site(marked)?,
            self.listing.lines[marked].record().and_then(|_| site(marked + 1)),
        ))
    }

    /// Removes these lines, and all within those that open a block. What holds the marked line stays.
    pub(super) fn remove(&mut self, lines: &[usize]) -> bool {
        let (ends, mut gone) = (self.listing.ends(), vec![false; self.listing.lines.len()]);
        for &line in lines {
            if !self.marked.is_some_and(|marked| (line..=ends[line]).contains(&marked)) {
                gone[line..=ends[line]].fill(true);
            }
        }
        self.marked =
            self.marked.map(|marked| marked - gone[..marked].iter().filter(|&&gone| gone).count());
        let mut fates = gone.iter();
        self.listing.lines.retain(|_| fates.next() == Some(&false));
        gone.contains(&true)
    }
}

/// What must go on holding.
pub trait Test {
    /// Whether it holds for `file`. `fault` is where the entry now is that the test is about. The
    /// error ends the reduction.
    fn holds(&mut self, file: &[u8], fault: Option<Fault>) -> Result<bool, String>;

    /// The first bit, in the first file, of an entry that must stay.
    fn entry(&self) -> Option<u64> {
        None
    }
}

/// The entry that a test is about and, if it is a record, the one after it.
#[derive(Clone, Copy, Debug)]
pub struct Fault(pub(super) Site, pub(super) Option<Site>);
