//! The names of blocks and records: a file's own from its BLOCKINFO, or else those of LLVM IR.

use std::collections::BTreeMap;

use bitparity_bitstream::{BLOCKINFO, BlockInfo, Place};
use bitparity_ir::codes::{Block, MAGIC};

/// The names in force at one point of a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    is_ir: bool,
    blocks: BTreeMap<u32, String>,
    records: BTreeMap<(u32, u32), String>,
}

impl Names {
    pub(crate) fn new(magic: [u8; 4]) -> Self {
        Self { is_ir: magic == MAGIC, ..Self::default() }
    }

    /// Takes the names of a BLOCKINFO that has just ended.
    pub(crate) fn learn(&mut self, infos: &BTreeMap<u32, BlockInfo>) {
        let named = infos.iter().filter(|(_, info)| !info.name().is_empty());
        self.blocks = named.map(|(&block, info)| (block, shown(info.name()))).collect();
        let records = infos.iter().flat_map(|(&block, info)| {
            info.record_names().map(move |(code, name)| ((block, code), shown(name)))
        });
        self.records = records.collect();
    }

    fn of_ir(&self, block: u32) -> Option<&'static Block> {
        Block::of(block).filter(|_| self.is_ir)
    }

    pub(crate) fn block(&self, block: u32) -> Option<&str> {
        let own = self.blocks.get(&block).map(String::as_str);
        own.or((block == BLOCKINFO).then_some("BLOCKINFO"))
            .or_else(|| Some(self.of_ir(block)?.name))
    }

    pub(crate) fn record(&self, block: u32, code: u32) -> Option<&str> {
        self.records.get(&(block, code)).map(String::as_str).or_else(|| match block {
            BLOCKINFO => {
                ["SETBID", "BLOCKNAME", "SETRECORDNAME"].get(code.checked_sub(1)? as usize).copied()
            }
            _ => Some(self.of_ir(block)?.record(code)?.name),
        })
    }

    /// A place, with the name of its innermost block.
    pub(crate) fn place(&self, place: &Place) -> String {
        match place.blocks.last().and_then(|&block| self.block(block)) {
            Some(name) => format!("{place} of {name}"),
            None => place.to_string(),
        }
    }
}

/// A name from a file, safe to print and short enough to print on every line.
pub(crate) fn shown(name: &[u8]) -> String {
    name[..name.len().min(80)].escape_ascii().to_string()
}
