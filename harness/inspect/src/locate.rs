//! Finds the entry at which LLVM's reader gives up, by asking LLVM itself.
//!
//! An entry is *poisoned* by writing the definition of an empty abbreviation over its first bits.
//! That changes LLVM's message exactly if it gets as far as the entry, so bisection finds the last
//! one that it reads.

use std::ops::Range;

use bitparity_bitstream::{BLOCKINFO, Dialect};
use bitparity_ir::codes::block::{FUNCTION, IDENTIFICATION, MODULE, VALUE_SYMTAB};
use bitparity_ir::codes::module;
use bitparity_model::Bytes;
use bitparity_protocol::file::{Answered, LOAD, Loaded};
use bitparity_protocol::{Call, Implementation, NoAnswer};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::listing::Entry;
use crate::listing::inspect::OperandField;
use crate::listing::walk::{Detail, Step, Walker};

/// The blocks that the IR reader looks into.
const READ_BLOCKS: [u32; 15] = [BLOCKINFO, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 21, 22, 26];
/// How many bytes LLVM is given in all to find the operand at fault.
const OPERAND_BUDGET: usize = 32 << 20;

const BROKEN: &str = "LLVM ERROR: Broken module found";

/// What LLVM makes of a module's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Loaded(Loaded),
    /// How it died, and its last words.
    Died(String, String),
    Hung(String),
}

/// The error is for an oracle that cannot be asked.
pub(crate) fn load(oracle: &mut dyn Implementation, file: &Bytes) -> Result<Answer, String> {
    match LOAD.ask(oracle, file) {
        Ok(loaded) => Ok(Answer::Loaded(loaded)),
        // The reader itself verifies a module with debug information, and ends the process.
        Err(NoAnswer::Crashed { words, .. }) if words.contains(BROKEN) => {
            let verifier = words.split(BROKEN).next().unwrap_or_default().trim();
            Ok(Answer::Loaded(Loaded::Unverified(if verifier.is_empty() {
                words
            } else {
                verifier.into()
            })))
        }
        Err(NoAnswer::Crashed { cause, words, .. }) => Ok(Answer::Died(cause, words)),
        Err(NoAnswer::Hung { cause, .. }) => Ok(Answer::Hung(cause)),
        Err(NoAnswer::Unsupported(why) | NoAnswer::Broken(why)) => Err(why),
    }
}

impl Answer {
    pub(crate) fn reads(&self) -> bool {
        matches!(self, Self::Loaded(Loaded::Verified | Loaded::Unverified(_)))
    }

    /// All that LLVM said.
    pub(crate) fn message(&self) -> String {
        match self {
            Self::Loaded(Loaded::Verified) => String::new(),
            Self::Loaded(Loaded::Unverified(words) | Loaded::Unreadable(words)) => words.clone(),
            Self::Died(cause, words) => {
                format!("LLVM gave no answer ({cause})\n{words}").trim_end().into()
            }
            Self::Hung(cause) => format!("LLVM gave no answer ({cause})"),
        }
    }

    pub(crate) fn gist(&self) -> String {
        gist(&self.message()).into()
    }
}

/// The first line of LLVM's words, without the versions that its reader adds.
pub(crate) fn gist(words: &str) -> &str {
    let line = words.lines().next().unwrap_or_default();
    line.split_once(" (Producer: ").map_or(line, |(gist, _)| gist)
}

/// Puts a question about a file to LLVM, for which a crash or a hang is one more way to refuse it.
/// The outer error is for an oracle that cannot be asked.
pub(crate) fn answer<I: Serialize + 'static, T: DeserializeOwned + 'static>(
    call: Call<I, Answered<T>>,
    oracle: &mut dyn Implementation,
    input: &I,
) -> Result<Answered<T>, String> {
    match call.ask(oracle, input) {
        Ok(answered) => Ok(answered),
        Err(NoAnswer::Crashed { cause, words, .. } | NoAnswer::Hung { cause, words }) => {
            Ok(Err(Answer::Died(cause, words).message()))
        }
        Err(NoAnswer::Unsupported(why)) => Err(format!(
            "the worker for LLVM {} is from an older bitparity, and must be built again ({why})",
            oracle.description().label()
        )),
        Err(NoAnswer::Broken(why)) => Err(why),
    }
}

/// An entry that can be poisoned.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub(crate) bit: u64,
    pub(crate) id_width: u32,
}

impl Site {
    /// The id 2, and a count of 0 as a VBR5.
    fn poison(self, file: &mut [u8]) {
        overwrite(file, self.bit, (0..self.id_width + 5).map(|at| at == 1));
    }

    fn poisoned(self, file: &[u8]) -> Bytes {
        let mut poisoned = Bytes::from(file);
        self.poison(&mut poisoned.0);
        poisoned
    }
}

fn overwrite(file: &mut [u8], bit: u64, bits: impl Iterator<Item = bool>) {
    for (at, is_set) in (bit..).zip(bits) {
        if let Some(byte) = file.get_mut((at / 8) as usize) {
            *byte = *byte & !(1 << (at % 8)) | u8::from(is_set) << (at % 8);
        }
    }
}

/// Whether LLVM, which gives `answer` for `file`, gets as far as `site`.
pub(crate) fn reaches(
    oracle: &mut dyn Implementation,
    file: &[u8],
    answer: &Answer,
    site: Site,
) -> Result<bool, String> {
    Ok(load(oracle, &site.poisoned(file))?.gist() != answer.gist())
}

/// The entries up to the first that does not read, in the order in which LLVM reads them: the module
/// up to its first function body, the symbol table if the module says where that is, the bodies, and
/// the rest. If it does not say, the bodies come last.
fn sites(file: &[u8]) -> Vec<Site> {
    let Ok(mut walker) = Walker::new(file, Dialect::Standard) else { return Vec::new() };
    let (mut ranked, mut blocks, mut modules) = (Vec::new(), Vec::new(), 0);
    let (mut has_offset, mut has_bodies) = (false, false);
    loop {
        let id_width = walker.id_width();
        let Some(step) = walker.next() else { break };
        let opens =
            if let Entry::Enter { block, .. } = step.line.entry { Some(block) } else { None };
        let phase = match blocks[..] {
            [MODULE, FUNCTION, ..] => 2,
            _ if !has_bodies => 0,
            [MODULE, VALUE_SYMTAB, ..] => 1,
            [MODULE] if opens == Some(VALUE_SYMTAB) => 1,
            _ if has_offset => 3,
            _ => 1,
        };
        // LLVM jumps into a body, past its header.
        let is_read = matches!(blocks.first(), Some(&(MODULE | IDENTIFICATION)))
            && blocks.len() <= 4
            && blocks.iter().all(|block| READ_BLOCKS.contains(block))
            && opens != Some(FUNCTION);
        if is_read && id_width > 1 {
            ranked.push(((modules, phase), Site { bit: step.bit, id_width }));
        }
        match (&step.line.entry, &step.detail) {
            (_, Detail::Error(_)) => break,
            (Entry::Record(record), _) => {
                has_offset |= blocks == [MODULE] && record.code == module::VSTOFFSET
            }
            (Entry::End { .. }, _) if blocks.pop() == Some(MODULE) && blocks.is_empty() => {
                (modules, has_offset, has_bodies) = (modules + 1, false, false);
            }
            _ => {}
        }
        has_bodies |= opens == Some(FUNCTION);
        blocks.extend(opens);
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, site)| site).collect()
}

/// The last entry that LLVM reads, and the one that it would read next.
pub(crate) fn last_read(
    oracle: &mut dyn Implementation,
    file: &[u8],
    answer: &Answer,
) -> Result<Option<(Site, Option<Site>)>, String> {
    if let Answer::Hung(_) = answer {
        return Ok(None);
    }
    let sites = sites(file);
    let count = reached(&sites, |site| reaches(oracle, file, answer, site))?;
    Ok(count.checked_sub(1).map(|last| (sites[last], sites.get(count).copied())))
}

/// How many of `sites` LLVM gets to.
fn reached(
    sites: &[Site],
    mut reaches: impl FnMut(Site) -> Result<bool, String>,
) -> Result<usize, String> {
    let (mut low, mut high) = (0, sites.len());
    while low < high {
        let middle = low.midpoint(high);
        if reaches(sites[middle])? { low = middle + 1 } else { high = middle }
    }
    Ok(low)
}

/// For a reader of the blocks at `ranges`, which ascend: the bit of the entry at which it gives up,
/// unless it reads them to their end. `is_noticed` says whether its answer for a file is another.
pub(crate) fn last_record_within(
    file: &[u8],
    ranges: &[Range<u64>],
    mut is_noticed: impl FnMut(&Bytes) -> Result<bool, String>,
) -> Result<Option<u64>, String> {
    let Ok(mut walker) = Walker::new(file, Dialect::Standard) else { return Ok(None) };
    let mut sites = Vec::new();
    loop {
        let id_width = walker.id_width();
        let Some(Step { bit, .. }) = walker.next() else { break };
        let around = ranges.get(ranges.partition_point(|range| range.end <= bit));
        sites.extend(around.filter(|range| range.start < bit).map(|_| Site { bit, id_width }));
    }
    let count = reached(&sites, |site| is_noticed(&site.poisoned(file)))?;
    Ok(count.checked_sub(1).filter(|_| count < sites.len()).map(|last| sites[last].bit))
}

/// An operand, and a value for it with which LLVM gets from its record to `next`.
pub(crate) fn mending(
    oracle: &mut dyn Implementation,
    file: &[u8],
    fields: &[OperandField],
    next: Site,
) -> Result<Option<(usize, u64)>, String> {
    let tries = [0, 1].into_iter().flat_map(|value| fields.iter().map(move |field| (field, value)));
    for (field, value) in tries.take(OPERAND_BUDGET / file.len().max(1)) {
        // A VBR keeps its length, and so all else its place.
        let goes_on = |at: u64| {
            field
                .chunk
                .is_some_and(|chunk| (at + 1).is_multiple_of(chunk.into()) && at + 1 < field.bits)
        };
        let mut mended = Bytes::from(file);
        overwrite(
            &mut mended.0,
            field.bit,
            (0..field.bits).map(|at| goes_on(at) || (at == 0 && value == 1)),
        );
        next.poison(&mut mended.0);
        if load(oracle, &mended)?.gist().contains("no operands") {
            return Ok(Some((field.operand, value)));
        }
    }
    Ok(None)
}
