//! What the offsets within a module should be.
//!
//! Four records hold positions: VSTOFFSET that of the value symbol table, each FNENTRY that of a
//! function's body, INDEX_OFFSET that of the metadata's INDEX, and INDEX that of each node.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use bitparity_ir::codes::block::{FUNCTION, IDENTIFICATION, METADATA, MODULE, VALUE_SYMTAB};
use bitparity_ir::codes::metadata::{INDEX, INDEX_OFFSET, VALUE};
use bitparity_ir::codes::value_symtab::FNENTRY;
use bitparity_ir::codes::{MAGIC, SYMBOLS, module};

use super::line::{Entry, Record};
use crate::ir;

/// A record of offsets.
pub(crate) struct Found {
    /// The index of its entry, and its first bit.
    pub(crate) line: usize,
    pub(crate) bit: u64,
    /// The operands that it should have.
    pub(crate) operands: Vec<u64>,
    pub(crate) is_right: bool,
    /// Whether LLVM follows it even when it reads the whole module.
    pub(crate) is_followed: bool,
}

/// A record whose target is still to come.
struct Waiting {
    line: usize,
    bits: Range<u64>,
    operands: Vec<u64>,
}

#[derive(Default)]
struct Module {
    /// Offsets count words from the one before this bit.
    base: u64,
    version: u64,
    values: u64,
    /// The values that are functions whose bodies are still to come.
    without_body: VecDeque<u64>,
    bodies: HashMap<u64, u64>,
    vst_offset: Option<Waiting>,
    index_offset: Option<Waiting>,
    /// Where each record since INDEX_OFFSET may be found, and whether it is a node.
    metadata: Vec<(u64, bool)>,
    last_record_end: u64,
}

#[derive(Default)]
pub(crate) struct Offsets {
    lines: usize,
    blocks: Vec<u32>,
    identification: Option<u64>,
    module: Module,
    found: Vec<Found>,
}

impl Offsets {
    /// Takes each entry in turn, with its bits.
    #[inline]
    pub(crate) fn see(&mut self, bits: Range<u64>, entry: &Entry<'_>) {
        match entry {
            Entry::Record(record) => return self.see_record(bits, record),
            &Entry::Enter { block, .. } => self.enter(bits.start, block),
            _ if entry.closes_block() => drop(self.blocks.pop()),
            _ => {}
        }
        self.lines += 1;
    }

    /// The same for a record.
    #[inline]
    pub(crate) fn see_record(&mut self, bits: Range<u64>, record: &Record<'_>) {
        if self.blocks.last() != Some(&FUNCTION) {
            self.record(bits, record.code, &record.operands);
        }
        self.lines += 1;
    }

    pub(crate) fn finish(mut self, magic: [u8; 4]) -> Vec<Found> {
        self.found.retain(|_| magic == MAGIC);
        self.found.sort_by_key(|found| found.line);
        self.found
    }

    fn settle(&mut self, Waiting { line, bits, operands: has }: Waiting, operands: Vec<u64>) {
        let (is_right, is_followed) = (has == operands, self.blocks.last() != Some(&METADATA));
        self.found.push(Found { line, bit: bits.start, operands, is_right, is_followed });
    }

    fn enter(&mut self, bit: u64, block: u32) {
        let word = (bit - self.module.base) / 32 + 1;
        match (&self.blocks[..], block) {
            ([], IDENTIFICATION) => self.identification = Some(bit),
            ([], MODULE) => {
                self.module =
                    Module { base: self.identification.take().unwrap_or(bit), ..Module::default() }
            }
            ([MODULE], FUNCTION) => {
                self.module.bodies.extend(self.module.without_body.pop_front().zip(Some(word)))
            }
            ([MODULE], VALUE_SYMTAB) => {
                if let Some(waiting) = self.module.vst_offset.take() {
                    self.settle(waiting, vec![word]);
                }
            }
            _ => {}
        }
        self.blocks.push(block);
    }

    fn record(&mut self, bits: Range<u64>, code: u32, operands: &[u64]) {
        let (module, line) = (&mut self.module, self.lines);
        let waiting = || Waiting { line, bits: bits.clone(), operands: operands.to_vec() };
        match (&self.blocks[..], code, operands) {
            ([MODULE], module::VERSION, [version, ..]) => module.version = *version,
            ([MODULE], module::VSTOFFSET, [_]) => module.vst_offset = Some(waiting()),
            ([MODULE], ..) if SYMBOLS.contains(&code) => {
                if code == module::FUNCTION
                    && operands.get(ir::is_declaration(module.version)) == Some(&0)
                {
                    module.without_body.push_back(module.values);
                }
                module.values += 1;
            }
            ([MODULE, VALUE_SYMTAB], FNENTRY, [value, _, name @ ..]) => {
                if let Some(&word) = module.bodies.get(value) {
                    self.settle(waiting(), [&[*value, word], name].concat());
                }
            }
            ([MODULE, METADATA], INDEX_OFFSET, [_, _]) => {
                (module.index_offset, module.last_record_end) = (Some(waiting()), bits.end);
                module.metadata.clear();
            }
            ([MODULE, METADATA], INDEX, _) => {
                let Some(offset) = module.index_offset.take() else { return };
                // Old files index every record, and new ones the nodes alone.
                let has_all = operands.len() == module.metadata.len();
                let indexed = module.metadata.iter().filter(|(_, is_node)| has_all || *is_node);
                let steps = indexed.scan(offset.bits.end, |last, &(bit, _)| {
                    Some(bit - std::mem::replace(last, bit))
                });
                let (steps, distance) = (steps.collect(), module.last_record_end - offset.bits.end);
                self.settle(offset, vec![distance & 0xffff_ffff, distance >> 32]);
                self.settle(waiting(), steps);
            }
            // A definition just before a record counts as a part of it.
            ([MODULE, METADATA], ..) if module.index_offset.is_some() => {
                module.metadata.push((
                    std::mem::replace(&mut module.last_record_end, bits.end),
                    code != VALUE,
                ));
            }
            _ => {}
        }
    }
}
