//! Finds the entry at which LLVM's reader gives up, by asking LLVM itself.
//!
//! An entry is *poisoned* by writing the definition of an empty abbreviation over its first bits.
//! That changes LLVM's message exactly if it gets as far as the entry, so bisection finds the last
//! one that it reads.

use bitparity_bitstream::{BLOCKINFO, Dialect};
use bitparity_cases::file::{LOAD, Loaded};
use bitparity_cases::protocol::{Implementation, NoAnswer};
use bitparity_model::Bytes;

use crate::ir::{self, FUNCTION, IDENTIFICATION, MODULE, VALUE_SYMTAB};
use crate::listing::Entry;
use crate::listing::inspect::OperandField;
use crate::listing::walk::{Detail, Walker};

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
        Err(NoAnswer::Crashed { cause, words }) => Ok(Answer::Died(cause, words)),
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

    /// Its first line, without the versions that the reader adds.
    pub(crate) fn gist(&self) -> String {
        let message = self.message();
        let line = message.lines().next().unwrap_or_default();
        line.split_once(" (Producer: ").map_or(line, |(gist, _)| gist).into()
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
    let mut poisoned = Bytes::from(file);
    site.poison(&mut poisoned.0);
    Ok(load(oracle, &poisoned)?.gist() != answer.gist())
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
                has_offset |= blocks == [MODULE] && record.code == ir::module::VST_OFFSET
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
    let (mut low, mut high) = (0, sites.len());
    while low < high {
        let middle = low.midpoint(high);
        if reaches(oracle, file, answer, sites[middle])? { low = middle + 1 } else { high = middle }
    }
    Ok(low.checked_sub(1).map(|last| (sites[last], sites.get(low).copied())))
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
