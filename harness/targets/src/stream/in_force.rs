//! Which definition an abbreviation id stands for.

use std::collections::BTreeMap;

use bitparity_model::stream::{Item, Record};

use super::{BLOCKINFO, FIRST_DEFINED_ID, SETBID};

pub(crate) struct Block {
    /// None at the top level.
    pub(crate) id: Option<u32>,
    pub(crate) width: u32,
    /// The items that define its abbreviations, from id 4.
    pub(crate) definitions: Vec<usize>,
    /// How many of them come from BLOCKINFO.
    pub(crate) inherited: usize,
}

/// Follows a stream item by item. It copes with any sequence of items.
pub(crate) struct InForce {
    pub(crate) block: Block,
    outer: Vec<Block>,
    pub(crate) table: BTreeMap<u32, Vec<usize>>,
    draft: BTreeMap<u32, Vec<usize>>,
    /// The block that the open BLOCKINFO is describing.
    pub(crate) subject: Option<u32>,
}

impl InForce {
    pub(crate) fn new() -> Self {
        let block = Block { id: None, width: 2, definitions: Vec::new(), inherited: 0 };
        let (table, draft) = Default::default();
        Self { block, outer: Vec::new(), table, draft, subject: None }
    }

    pub(crate) fn depth(&self) -> usize {
        self.outer.len()
    }

    pub(crate) fn in_block_info(&self) -> bool {
        self.block.id == Some(BLOCKINFO)
    }

    /// Whether this block or one around it is BLOCKINFO.
    pub(crate) fn under_block_info(&self) -> bool {
        self.outer.iter().chain([&self.block]).any(|block| block.id == Some(BLOCKINFO))
    }

    /// The item that defines a record's abbreviation.
    pub(crate) fn definition(&self, record: &Record) -> Option<usize> {
        let index = record.abbreviation?.checked_sub(FIRST_DEFINED_ID)?;
        self.block.definitions.get(index as usize).copied()
    }

    /// The id, here, of the abbreviation that item `definition` defines.
    pub(crate) fn id_of(&self, definition: usize) -> Option<u32> {
        let index = self.block.definitions.iter().position(|&item| item == definition)?;
        Some(FIRST_DEFINED_ID + index as u32)
    }

    /// Moves past `item`, which is known as `index`.
    pub(crate) fn pass(&mut self, index: usize, item: &Item) {
        match item {
            &Item::Enter { block, width } => {
                let definitions = self.table.get(&block).cloned().unwrap_or_default();
                let inherited = definitions.len();
                let entered = Block { id: Some(block), width, definitions, inherited };
                self.outer.push(std::mem::replace(&mut self.block, entered));
            }
            Item::End => {
                if self.in_block_info() {
                    self.table = std::mem::take(&mut self.draft);
                    self.subject = None;
                }
                if let Some(outer) = self.outer.pop() {
                    self.block = outer;
                }
            }
            Item::Define(_) if self.in_block_info() => {
                if let Some(subject) = self.subject {
                    self.draft.entry(subject).or_default().push(index);
                }
            }
            Item::Define(_) => self.block.definitions.push(index),
            Item::Record(record) if self.in_block_info() && record.code == SETBID => {
                self.subject = first_value(record).map(|id| id as u32);
            }
            Item::Record(_) => {}
        }
    }
}

/// In BLOCKINFO a blob's bytes count as operands.
pub(crate) fn first_value(record: &Record) -> Option<u64> {
    let in_blob = || record.blob.as_ref()?.first().map(|&byte| byte.into());
    record.operands.first().copied().or_else(in_blob)
}

/// For each item that is an abbreviated record, the index of the item that defines its
/// abbreviation.
pub fn definitions_used(items: &[Item]) -> Vec<Option<usize>> {
    let mut in_force = InForce::new();
    let used = |(index, item): (usize, &Item)| {
        in_force.pass(index, item);
        match item {
            Item::Record(record) => in_force.definition(record),
            _ => None,
        }
    };
    items.iter().enumerate().map(used).collect()
}
