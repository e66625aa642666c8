//! The numbers that metadata gets in a file.
//!
//! A walk numbers each node after its operands, and puts off a distinct node that it reaches from a
//! uniqued one. Then come the strings, the constants, the distinct nodes and the uniqued ones. What only
//! one function reaches goes into that function's block.

use std::ops::Range;

use crate::Error;
use crate::module::{Id, Metadata, MetadataId, MetadataTable, Value};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Progress {
    #[default]
    New,
    Started,
    Done,
}

pub(super) struct MetadataOrder {
    pub(super) order: Vec<MetadataId>,
    /// How many of those are the module's own, once they are sorted.
    pub(super) of_module: usize,
    /// By id: one more than the number of the only function that reaches it, or 0.
    owners: Vec<u32>,
    progress: Vec<Progress>,
    /// By id: one more than its number.
    pub(super) numbers: Vec<u32>,
    /// Each open node, whether it is distinct, and the cells of its operands that are left.
    stack: Vec<(MetadataId, bool, Range<usize>)>,
    put_off: Vec<MetadataId>,
}

impl MetadataOrder {
    pub(super) fn new(table: &MetadataTable) -> Self {
        Self {
            order: Vec::new(),
            of_module: 0,
            owners: vec![0; table.len()],
            progress: vec![Progress::New; table.len()],
            numbers: vec![0; table.len()],
            stack: Vec::new(),
            put_off: Vec::new(),
        }
    }

    /// Gives the place in the order of the first thing that is new.
    #[inline]
    pub(super) fn meet(&mut self, table: &MetadataTable, owner: u32, id: MetadataId) -> usize {
        let first = self.order.len();
        if let Some(distinct) = self.enter(table, owner, id) {
            self.stack.push((id, distinct, table.operand_cells(id)));
            self.walk(table, owner);
        }
        first
    }

    fn walk(&mut self, table: &MetadataTable, owner: u32) {
        'nodes: while let Some((id, is_distinct, mut cells)) = self.stack.pop() {
            while let Some(cell) = cells.next() {
                let Some(operand) = MetadataTable::operand(table.cells[cell]) else { continue };
                match self.enter(table, owner, operand) {
                    Some(true) if !is_distinct => self.put_off.push(operand),
                    Some(distinct) => {
                        self.stack.extend([
                            (id, is_distinct, cells),
                            (operand, distinct, table.operand_cells(operand)),
                        ]);
                        continue 'nodes;
                    }
                    None => {}
                }
            }
            self.finish(id);
            if self.stack.last().is_none_or(|&(_, is_distinct, _)| is_distinct) {
                self.stack
                    .extend(self.put_off.drain(..).map(|id| (id, true, table.operand_cells(id))));
            }
        }
    }

    /// For a node that is new: whether it is distinct.
    #[inline]
    fn enter(&mut self, table: &MetadataTable, owner: u32, id: MetadataId) -> Option<bool> {
        if self.progress[id.index()] != Progress::New {
            if ![0, owner].contains(&self.owners[id.index()]) {
                self.share(table, id);
            }
            return None;
        }
        (self.progress[id.index()], self.owners[id.index()]) = (Progress::Started, owner);
        let Metadata::Node(node) = table[id] else {
            self.finish(id);
            return None;
        };
        Some(node.distinct)
    }

    #[inline]
    fn finish(&mut self, id: MetadataId) {
        self.progress[id.index()] = Progress::Done;
        self.order.push(id);
    }

    /// Gives a node to the module, with all that it reaches.
    fn share(&mut self, table: &MetadataTable, id: MetadataId) {
        let mut stack = vec![id];
        while let Some(id) = stack.pop() {
            if std::mem::take(&mut self.owners[id.index()]) != 0
                && self.progress[id.index()] == Progress::Done
            {
                stack.extend(
                    table
                        .operands(id)
                        .flatten()
                        .filter(|operand| self.owners[operand.index()] != 0),
                );
            }
        }
    }

    pub(super) fn sort(&mut self, table: &MetadataTable) -> Result<(), Error> {
        let mut keys = Vec::with_capacity(self.order.len());
        for (index, &id) in (0..).zip(&self.order) {
            let class = match table[id] {
                Metadata::String(_) => 0,
                Metadata::Value(Value::Constant(_)) => 1,
                Metadata::Node(node) => 3 - u64::from(node.distinct),
                _ => {
                    let message =
                        "an argument or an instruction is an operand of a node, or an attachment";
                    return Err(Error::new("local-metadata", message).at(table.origin(id).place()));
                }
            };
            keys.push((u64::from(self.owners[id.index()]) << 2 | class) << 32 | index);
        }
        // The walk is done with one function before it starts the next, so that they are in order.
        let mut sorted: Vec<u64> = Vec::with_capacity(keys.len());
        (0..4).for_each(|class| sorted.extend(keys.iter().filter(|&key| key >> 32 == class)));
        self.of_module = sorted.len();
        keys.retain(|key| key >> 34 != 0);
        keys.chunk_by_mut(|a, b| a >> 34 == b >> 34).for_each(<[u64]>::sort_unstable);
        self.order =
            sorted.iter().chain(&keys).map(|&key| self.order[key as u32 as usize]).collect();

        let (of_module, of_functions) = self.order.split_at(self.of_module);
        let runs = of_functions.chunk_by(|a, b| self.owners[a.index()] == self.owners[b.index()]);
        for (run, first) in runs.map(|run| (run, self.of_module as u32)).chain([(of_module, 0)]) {
            (first + 1..).zip(run).for_each(|(number, id)| self.numbers[id.index()] = number);
        }
        Ok(())
    }

    /// The places in the order of what the module holds, for 0, or else one function.
    pub(super) fn owned_by(&self, owner: u32) -> Range<usize> {
        let end_of = |last: u32| self.order.partition_point(|id| self.owners[id.index()] <= last);
        owner.checked_sub(1).map_or(0, end_of)..end_of(owner)
    }

    #[inline]
    pub(super) fn number(&self, id: MetadataId) -> u64 {
        self.numbers[id.index()].wrapping_sub(1).into()
    }

    /// One more than the number of the operand in a cell, or 0 for none.
    #[inline]
    pub(super) fn operand(&self, cell: u32) -> u64 {
        MetadataTable::operand(cell).map_or(0, |id| self.numbers[id.index()].into())
    }
}
