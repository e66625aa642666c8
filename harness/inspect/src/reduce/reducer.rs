//! A reduction under way.

use std::ops::{Range, RangeInclusive};
use std::time::Instant;

use super::cause::{Cause, Repair};
use crate::listing::{Entry, Listing};
use crate::locate::Site;

/// A file, and the lines in it that must stay. The first of those is the one at fault.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) listing: Listing,
    pub(super) marked: Vec<usize>,
}

pub(super) struct Reducer<'a> {
    pub(super) plan: Plan<'a>,
    pub(super) best: Candidate,
    /// The size of that. A record that loses its abbreviation may grow, so it need not be the smallest.
    size: usize,
    /// The smallest file so far, and whether a repair was known for it.
    smallest: (Vec<u8>, bool),
    /// Once one is known, every candidate must have one.
    repair: Option<Repair>,
    /// How many candidates have held.
    pub(super) gains: u64,
}

impl<'a> Reducer<'a> {
    pub(super) fn new(best: Candidate, file: &[u8], plan: Plan<'a>) -> Self {
        Self {
            plan,
            best,
            size: file.len(),
            smallest: (file.to_vec(), false),
            repair: None,
            gains: 0,
        }
    }

    pub(super) fn finish(self) -> Reduced {
        let (is_finished, (file, is_repairable)) = (!self.is_late(), self.smallest);
        Reduced { file, is_finished, is_repairable }
    }

    pub(super) fn is_late(&self) -> bool {
        self.plan.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Keeps the edit if the test still holds. An edit says whether it has made anything simpler, and
    /// so each chain of them ends.
    pub(super) fn attempt(
        &mut self,
        edit: impl FnOnce(&mut Candidate) -> bool,
    ) -> Result<bool, String> {
        let Some(mut candidate) = (!self.is_late()).then(|| self.best.clone()) else {
            return Ok(false);
        };
        if edit(&mut candidate) { self.offer(candidate, self.size) } else { Ok(false) }
    }

    /// Takes a candidate of up to `most` bytes if the cause and the test hold for it.
    pub(super) fn offer(&mut self, candidate: Candidate, most: usize) -> Result<bool, String> {
        let Ok((file, bits)) = candidate.listing.assemble() else { return Ok(false) };
        let places: Vec<_> = candidate.marked.iter().map(|&line| bits[line]).collect();
        if file.len() > most || self.plan.cause.is_some_and(|cause| !cause.shows(&file, &places)) {
            return Ok(false);
        }
        if let Some(test) = &mut self.plan.test
            && !test.holds(&file, candidate.fault(&bits).filter(|_| self.plan.cause.is_none()))?
        {
            return Ok(false);
        }
        let repair = self.plan.cause.and_then(|cause| {
            cause.repair(&candidate.listing, &candidate.marked, file.len(), self.repair)
        });
        if repair.is_none() && self.repair.is_some() {
            return Ok(false);
        }
        (self.best, self.size, self.repair, self.gains) =
            (candidate, file.len(), repair, self.gains + 1);
        if file.len() < self.smallest.0.len() {
            (self.plan.save)(&file)?;
        }
        if file.len() <= self.smallest.0.len() {
            self.smallest = (file, repair.is_some());
        }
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
            while end > 0 && !self.is_late() {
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
        let (marked, mut widths) = (*self.marked.first()?, vec![2]);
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

    pub(super) fn holds_mark(&self, lines: RangeInclusive<usize>) -> bool {
        self.marked.iter().any(|marked| lines.contains(marked))
    }

    /// Removes these lines, and all within those that open a block. What holds the marked line stays.
    pub(super) fn remove(&mut self, lines: &[usize]) -> bool {
        let (ends, mut gone) = (self.listing.ends(), vec![false; self.listing.lines.len()]);
        for &line in lines {
            if !self.holds_mark(line..=ends[line]) {
                gone[line..=ends[line]].fill(true);
            }
        }
        self.marked
            .iter_mut()
            .for_each(|marked| *marked -= gone[..*marked].iter().filter(|&&gone| gone).count());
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

/// What a reduction keeps, and how it goes about that.
pub struct Plan<'a> {
    /// What must go on holding.
    pub test: Option<&'a mut dyn Test>,
    /// The reference's error, which must stay at the same records.
    pub cause: Option<&'a Cause>,
    /// When to stop.
    pub deadline: Option<Instant>,
    /// It gets the best file so far.
    pub save: &'a mut dyn FnMut(&[u8]) -> Result<(), String>,
}

/// What a reduction has come to.
pub struct Reduced {
    /// The smallest file that was found.
    pub file: Vec<u8>,
    /// False if the time ran out.
    pub is_finished: bool,
    /// Whether it has been seen to be valid once one operand of the cause is changed.
    pub is_repairable: bool,
}
