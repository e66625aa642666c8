//! The rule that a module breaks, and the records at which it does, as something that a reduction keeps.

use bitparity_ir::bitcode::{self, DROPPED_DEBUG_INFO, Dialect, SILENT};
use bitparity_ir::{Error, Release};

use crate::listing::walk::{Detail, Step, Walker};
use crate::listing::{Entry, Listing, Record};

/// How many bytes of files may be examined in one search for a repair.
const BUDGET: usize = 16 << 20;
/// An operand is tried with each number below this.
const SMALL: u64 = 48;

/// One of the reference's errors.
pub struct Cause {
    release: Release,
    error: Error,
    /// How many the file has in all.
    count: usize,
}

/// An operand whose change makes the file valid, by its index and that of its record among the places.
pub(super) type Repair = (usize, usize);

/// The numbers and the names in a message change as a file shrinks.
fn essence(error: &Error) -> Vec<&str> {
    let is_kept = |word: &&str| !word.contains(|c: char| c.is_ascii_digit() || "%@".contains(c));
    let message = error.message().trim_start_matches("a symbol with no name: ");
    message.split(' ').filter(is_kept).collect()
}

fn places(error: &Error) -> impl Iterator<Item = u64> {
    error.bit().into_iter().chain(error.related().iter().filter_map(|(place, _)| place.bit()))
}

impl Cause {
    /// The first error for which the release refuses a file, or else the first of any kind. None if there is
    /// none, or if the stream itself is at fault.
    pub fn of(file: &[u8], release: Release) -> Option<Self> {
        let errors = bitcode::examine(file, release);
        let is_mild =
            |error: &&Error| SILENT.contains(&error.rule()) || error.rule() == DROPPED_DEBUG_INFO;
        let error = errors.iter().min_by_key(is_mild).filter(|error| !error.is_beyond_scope())?;
        let is_right = |step: Step<'_>| !matches!((step.detail, step.line.entry), (Detail::Error(_), _) | (_, Entry::End { excess: ..=-1 | 1.. }));
        let is_sound = Walker::new(file, Dialect::Standard).is_ok_and(|mut walker| {
            std::iter::from_fn(|| walker.next().map(is_right)).all(|is_right| is_right)
        });
        (is_sound && error.bit().is_some()).then(|| Self {
            release,
            error: error.clone(),
            count: errors.len(),
        })
    }

    /// The name of its rule.
    pub fn rule(&self) -> &'static str {
        self.error.rule()
    }

    /// The first bit of the record at fault, and then those of the records that bear on it.
    pub(super) fn places(&self) -> Vec<u64> {
        places(&self.error).collect()
    }

    /// Whether a file has this error with these places, and no more others than the first file had.
    pub(super) fn shows(&self, file: &[u8], bits: &[u64]) -> bool {
        let errors = bitcode::examine(file, self.release);
        let is_same = |error: &Error| {
            (error.rule(), error.bit()) == (self.rule(), bits.first().copied())
                && essence(error) == essence(&self.error)
                && bits.iter().all(|bit| places(error).any(|own| own == *bit))
        };
        errors.len() <= self.count && errors.iter().any(is_same)
    }

    /// Seeks one operand in the records on these lines that another value, or leaving it out, makes the file
    /// valid for. That shows that no second fault lies hidden behind the first.
    pub(super) fn repair(
        &self,
        listing: &Listing,
        lines: &[usize],
        size: usize,
        known: Option<Repair>,
    ) -> Option<Repair> {
        let mut trial = listing.clone();
        let all = lines
            .iter()
            .enumerate()
            .filter_map(|(place, &line)| Some((place, listing.lines[line].record()?)));
        let all = all.flat_map(|(place, own)| {
            (0..=own.operands.len().min(SMALL as usize)).map(move |at| (place, at))
        });
        let blamed = self.error.operand().map(|at| (0, at));
        let operands = known.into_iter().chain(blamed).chain(all);
        let tries = operands.filter_map(|repair @ (place, at)| {
            let record = listing.lines[lines[place]].record().filter(|own| own.blob.is_none())?;
            Some(variants(record, at).map(move |record| (repair, record)))
        });
        let mut tries = tries.flatten().take(BUDGET / size.max(1 << 10));
        let found = tries.find(|&((place, _), ref record)| {
            let line = lines[place];
            trial.lines[line] = Entry::Record(record.clone()).into();
            let file = trial.assemble();
            trial.lines[line] = listing.lines[line].clone();
            file.is_ok_and(|(file, _)| bitcode::examine(&file, self.release).is_empty())
        });
        found.map(|(repair, _)| repair)
    }
}

/// The record with another operand at this index, with none from there on, and with one more.
fn variants(record: &Record<'static>, at: usize) -> impl Iterator<Item = Record<'static>> {
    let (before, rest) = record.operands.split_at(at.min(record.operands.len()));
    let old = rest.first().copied().unwrap_or(0);
    let near = [old.wrapping_add(1), old.wrapping_sub(1)]
        .into_iter()
        .chain((0..16).map(move |bit| old ^ 1 << bit));
    let changed = near
        .chain(0..SMALL)
        .map(move |value| [before, &[value], rest.get(1..).unwrap_or_default()].concat());
    let lengths = [before.to_vec(), [before, &[0], rest].concat()];
    changed.chain(lengths).map(|operands| Record {
        abbreviation: None,
        operands: operands.into(),
        ..record.clone()
    })
}
