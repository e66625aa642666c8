//! The ways to make any stream smaller, whatever that breaks. Those that know LLVM IR are tried on any
//! file, and do no harm: each candidate is tested.

use std::collections::BTreeSet;
use std::ops::Range;

use bitparity_ir::codes::block::{MODULE, TYPES, VALUE_SYMTAB};
use bitparity_ir::codes::ty::{FLOAT, NUMENTRY, STRUCT_NAME};
use bitparity_ir::codes::{SYMBOLS, module};

use super::reducer::{Candidate, Reducer};
use crate::listing::{Entry, Frame, Line, Record};

type Pass = fn(&mut Reducer<'_>, usize) -> Result<(), String>;

const PASSES: [Pass; 9] =
    [frame, blocks, kinds, names, records, types, tails, definitions, operands];

/// Goes through them all until none gains anything.
pub(super) fn exhaust(reducer: &mut Reducer<'_>) -> Result<(), String> {
    // How many pieces a list is cut into at most: the bold moves come first, while files are large.
    let mut fineness = 4;
    while !reducer.is_late() {
        let before = reducer.gains;
        PASSES.iter().try_for_each(|pass| {
            if reducer.is_late() { Ok(()) } else { pass(reducer, fineness) }
        })?;
        match reducer.gains == before {
            true if fineness >= reducer.best.listing.lines.len() => break,
            true => fineness *= 4,
            false => {}
        }
    }
    Ok(())
}

impl Candidate {
    /// The lines for which `wanted` holds, given the block that each stands in.
    fn find(&self, wanted: impl Fn(Option<u32>, &Line<'_>) -> bool) -> Vec<usize> {
        let (mut blocks, mut found) = (Vec::new(), Vec::new());
        for (index, line) in self.listing.lines.iter().enumerate() {
            found.extend(wanted(blocks.last().copied(), line).then_some(index));
            match line.entry {
                Entry::Enter { block, .. } => blocks.push(block),
                _ if line.entry.closes_block() => drop(blocks.pop()),
                _ => {}
            }
        }
        found
    }

    fn records(&self, block: u32, wanted: impl Fn(&Record<'_>) -> bool) -> Vec<usize> {
        self.find(|own, line| own == Some(block) && line.record().is_some_and(&wanted))
    }

    /// The record on this line, unless that must stay as it is.
    fn free(&mut self, line: usize) -> Option<&mut Record<'static>> {
        self.listing.lines[line].record_mut().filter(|_| !self.marked.contains(&line))
    }

    fn version(&self) -> u64 {
        let lines = self.records(MODULE, |record| record.code == module::VERSION);
        let record = lines.first().and_then(|&line| self.listing.lines[line].record());
        record.and_then(|record| record.operands.first().copied()).unwrap_or(0)
    }

    fn types(&self) -> Vec<usize> {
        self.records(TYPES, |record| record.code != NUMENTRY && record.code != STRUCT_NAME)
    }

    /// As `remove`, and NUMENTRY counts as many types less as have gone.
    fn remove_counting(&mut self, lines: &[usize]) -> bool {
        let (before, removed) = (self.types().len(), self.remove(lines));
        let gone = (before - self.types().len()) as u64;
        for line in self.records(TYPES, |record| record.code == NUMENTRY) {
            if let Some(count) =
                self.free(line).and_then(|record| record.operands.to_mut().first_mut())
            {
                *count = count.saturating_sub(gone);
            }
        }
        removed
    }
}

fn opens(line: &Line<'_>, id: u32) -> bool {
    matches!(line.entry, Entry::Enter { block, .. } if block == id)
}

/// The wrapper, the oddities, and the offsets that tie a module's parts to each other.
fn frame(reducer: &mut Reducer<'_>, _: usize) -> Result<(), String> {
    reducer.attempt(|candidate| {
        let bare = Frame { magic: candidate.listing.frame.magic, ..Frame::default() };
        std::mem::replace(&mut candidate.listing.frame, bare.clone()) != bare
    })?;
    reducer.attempt(|candidate| {
        let others = candidate
            .listing
            .lines
            .iter_mut()
            .enumerate()
            .filter(|(at, _)| !candidate.marked.contains(at));
        others.map(|(_, line)| line.oddities.drain(..).count()).sum::<usize>() > 0
    })?;
    reducer.attempt(|candidate| {
        let lines = candidate
            .find(|block, line| line.auto || (block == Some(MODULE) && opens(line, VALUE_SYMTAB)));
        candidate.remove(&lines)
    })?;
    Ok(())
}

/// Removes pieces of the lines that `wanted` picks, which must not lie within each other.
fn remove_some(
    reducer: &mut Reducer<'_>,
    fineness: usize,
    wanted: impl Fn(Option<u32>, &Line<'_>) -> bool,
) -> Result<(), String> {
    let removable = |candidate: &Candidate| {
        let (mut lines, ends) = (candidate.find(&wanted), candidate.listing.ends());
        lines.retain(|&line| !candidate.holds_mark(line..=ends[line]));
        lines
    };
    reducer.in_pieces(
        removable(&reducer.best).len(),
        fineness,
        true,
        |candidate, piece: Range<usize>| {
            removable(candidate).get(piece).is_some_and(|lines| candidate.remove_counting(lines))
        },
    )
}

fn block_ids(candidate: &Candidate) -> BTreeSet<u32> {
    let lines = candidate.listing.lines.iter();
    lines
        .filter_map(
            |line| if let Entry::Enter { block, .. } = line.entry { Some(block) } else { None },
        )
        .collect()
}

/// Blocks, by id.
fn blocks(reducer: &mut Reducer<'_>, fineness: usize) -> Result<(), String> {
    block_ids(&reducer.best)
        .into_iter()
        .rev()
        .try_for_each(|id| remove_some(reducer, fineness, |_, line| opens(line, id)))
}

/// Every record with one code in the blocks of one id.
fn kinds(reducer: &mut Reducer<'_>, _: usize) -> Result<(), String> {
    for block in block_ids(&reducer.best) {
        let lines = reducer.best.records(block, |_| true).into_iter();
        let codes: BTreeSet<u32> = lines
            .filter_map(|line| Some(reducer.best.listing.lines[line].record()?.code))
            .collect();
        for code in codes {
            reducer.attempt(|candidate| {
                candidate.remove_counting(&candidate.records(block, |record| record.code == code))
            })?;
        }
    }
    Ok(())
}

/// The names of all symbols, which tie them to the string table.
fn names(reducer: &mut Reducer<'_>, _: usize) -> Result<(), String> {
    let is_named = |record: &Record<'_>| {
        SYMBOLS.contains(&record.code)
            && record.operands.get(..2).is_some_and(|name| name != [0, 0])
    };
    reducer.attempt(|candidate| {
        let lines =
            if candidate.version() >= 2 { candidate.records(MODULE, is_named) } else { Vec::new() };
        lines
            .into_iter()
            .filter_map(|line| {
                candidate.free(line).map(|record| record.operands.to_mut()[..2].fill(0))
            })
            .count()
            > 0
    })?;
    Ok(())
}

fn records(reducer: &mut Reducer<'_>, fineness: usize) -> Result<(), String> {
    let mut blocks = block_ids(&reducer.best).into_iter().map(Some).chain([None]);
    blocks.try_for_each(|id| {
        remove_some(reducer, fineness, |block, line| {
            block == id && matches!(line.entry, Entry::Record(_) | Entry::Skipped { .. })
        })
    })
}

/// A type that cannot go, since later ones would lose their numbers, becomes the simplest.
fn types(reducer: &mut Reducer<'_>, fineness: usize) -> Result<(), String> {
    let lines = reducer.best.types();
    reducer.in_pieces(lines.len(), fineness, false, |candidate, piece| {
        let simplest =
            || Record { abbreviation: None, code: FLOAT, operands: Vec::new().into(), blob: None };
        let changed = lines[piece].iter().filter_map(|&line| {
            candidate
                .free(line)
                .filter(|record| !record.operands.is_empty())
                .map(|record| *record = simplest())
        });
        changed.count() > 0
    })
}

/// The ends of blobs, of long records, and of what does not read.
fn tails(reducer: &mut Reducer<'_>, fineness: usize) -> Result<(), String> {
    let length = |line: &Line<'_>| match &line.entry {
        Entry::Record(record) => {
            record.blob.as_ref().map_or(record.operands.len(), |blob| blob.len())
        }
        Entry::Unreadable { bytes, .. } => bytes.len(),
        _ => 0,
    };
    let mut longest = reducer.best.find(|_, line| length(line) > 0);
    longest.sort_by_key(|&line| std::cmp::Reverse(length(&reducer.best.listing.lines[line])));
    for line in longest.into_iter().take(fineness) {
        // The least length that may still hold.
        let mut least = 0;
        while let Some(spare) =
            length(&reducer.best.listing.lines[line]).checked_sub(least).filter(|&spare| spare > 0)
        {
            let keep = if least == 0 { 0 } else { least + spare / 2 };
            let holds = reducer.attempt(|candidate| {
                match &mut candidate.listing.lines[line].entry {
                    Entry::Unreadable { bits, bytes, .. } => {
                        bytes.truncate(keep);
                        *bits = keep as u64 * 8;
                    }
                    _ if candidate.marked.contains(&line) => return false,
                    Entry::Record(Record { blob: Some(blob), .. }) => blob.to_mut().truncate(keep),
                    Entry::Record(record) => record.operands.to_mut().truncate(keep),
                    _ => return false,
                }
                true
            })?;
            least = if holds { least } else { keep + 1 };
        }
    }
    Ok(())
}

/// Abbreviations, with the records that use them written out. A later one takes the id of one that
/// goes, so all of a block's go at once, or its last.
fn definitions(reducer: &mut Reducer<'_>, fineness: usize) -> Result<(), String> {
    let is_definition = |line: &Line<'_>| matches!(line.entry, Entry::Define(_));
    let written_out = |candidate: &mut Candidate, id: Option<u32>| {
        let is_in = |block: Option<u32>| id.is_none() || block == id;
        for line in candidate.find(|block, line| {
            is_in(block) && line.record().is_some_and(|record| record.blob.is_none())
        }) {
            candidate.listing.lines[line]
                .record_mut()
                .into_iter()
                .for_each(|record| record.abbreviation = None);
        }
        candidate.remove(&candidate.find(|block, line| is_in(block) && is_definition(line)))
    };
    for id in [None].into_iter().chain(block_ids(&reducer.best).into_iter().map(Some)) {
        reducer.attempt(|candidate| written_out(candidate, id))?;
    }
    remove_some(reducer, fineness, |_, line| is_definition(line))
}

/// Each operand of a file that is small by now.
fn operands(reducer: &mut Reducer<'_>, fineness: usize) -> Result<(), String> {
    let lines = reducer.best.find(|_, line| line.record().is_some());
    if lines.len() > fineness {
        return Ok(());
    }
    for line in lines {
        let count =
            reducer.best.listing.lines[line].record().map_or(0, |record| record.operands.len());
        reducer.in_pieces(count, fineness, false, |candidate, piece| {
            let Some(record) = candidate.free(line) else { return false };
            record.operands.to_mut()[piece]
                .iter_mut()
                .map(std::mem::take)
                .filter(|&operand| operand > 0)
                .count()
                > 0
        })?;
    }
    Ok(())
}
