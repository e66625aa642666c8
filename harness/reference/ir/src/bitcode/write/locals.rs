//! The numbers that hold within one function.

use std::ops::Range;

use foldhash::HashMap;

use super::numbering::Numbering;
use crate::Error;
use crate::module::{Body, Global, Id, Metadata, MetadataId, Module, Value};

#[derive(Default)]
pub(super) struct Locals {
    /// The number of the first argument.
    pub(super) first: u32,
    /// The number of the next instruction that has a value.
    pub(super) next: u32,
    instructions: Vec<u32>,
    blocks: Vec<u32>,
    /// The places in the order of the metadata that only this function reaches.
    pub(super) metadata: Range<usize>,
    /// After that come its values as metadata, and then its lists of them.
    pub(super) local_metadata: Vec<MetadataId>,
    /// By a value's number from `first` on: one more than its number as metadata.
    as_metadata: Vec<u32>,
    lists: Vec<MetadataId>,
}

impl Locals {
    pub(super) fn enter(
        &mut self,
        module: &Module,
        numbering: &mut Numbering<'_>,
        function: &Global,
        body: &Body,
    ) -> Result<(), Error> {
        let (first, arguments) = (numbering.constants.len(), module.parameters(function.ty).len());
        let mut used = std::mem::take(&mut self.local_metadata);
        used.clear();
        for (_, instruction) in body.walk() {
            body.in_memory_order(instruction, |value| match value {
                Value::Constant(id) => numbering.meet_constant(id),
                Value::Metadata(id) => used.push(id),
                _ => {}
            });
            for record in body.extras(instruction).records {
                used.extend(record.operands().iter().step_by(4));
            }
        }
        numbering.sort_constants(first, first + arguments);
        (self.first, self.next) = (first as u32, (numbering.constants.len() + arguments) as u32);

        self.blocks.resize(body.blocks.len(), 0);
        (0..).zip(&body.layout).for_each(|(number, block)| self.blocks[block.index()] = number);
        self.instructions.resize(body.instructions.len(), 0);
        let mut next = self.next;
        for (id, instruction) in body.walk() {
            self.instructions[id.index()] = next;
            next += u32::from(instruction.ty != module.common.void);
        }

        self.metadata =
            numbering.metadata.owned_by(numbering.constant(function.address) as u32 + 1);
        used.retain(|&id| module.is_local_metadata(id));
        if !used.is_empty() {
            self.as_metadata.clear();
            self.as_metadata.resize((next - self.first) as usize + 1, 0);
            self.number_metadata(module, numbering, &used)?;
        }
        numbering.check()
    }

    fn number_metadata(
        &mut self,
        module: &Module,
        numbering: &mut Numbering<'_>,
        used: &[MetadataId],
    ) -> Result<(), Error> {
        let (table, base) =
            (&module.metadata, (numbering.metadata.of_module + self.metadata.len()) as u32);
        for &id in used {
            let is_list = matches!(table[id], Metadata::Arguments(_));
            self.lists.extend(is_list.then_some(id));
            for id in table.operands(id).flatten().chain((!is_list).then_some(id)) {
                match table[id] {
                    Metadata::Value(Value::Constant(_)) => {}
                    Metadata::Value(value @ (Value::Argument(_) | Value::Instruction(_))) => {
                        let at = (self.number(numbering, value) - self.first) as usize;
                        if self.as_metadata[at] == 0 {
                            self.local_metadata.push(id);
                            self.as_metadata[at] = base + self.local_metadata.len() as u32;
                        }
                        numbering.metadata.numbers[id.index()] = self.as_metadata[at];
                    }
                    _ => {
                        return Err(Error::new(
                            "local-metadata",
                            "a list of arguments holds something else",
                        ));
                    }
                }
            }
        }
        let mut known = HashMap::default();
        for id in self.lists.drain(..) {
            let numbers = &mut numbering.metadata.numbers;
            let contents: Vec<_> =
                table.operands(id).flatten().map(|id| numbers[id.index()]).collect();
            numbers[id.index()] = *known.entry(contents).or_insert_with(|| {
                self.local_metadata.push(id);
                base + self.local_metadata.len() as u32
            });
        }
        Ok(())
    }

    /// The number of a value, of a block or of metadata.
    #[inline]
    pub(super) fn number(&self, numbering: &Numbering<'_>, value: Value) -> u32 {
        match value {
            Value::Constant(id) => numbering.constant(id) as u32,
            Value::Argument(index) => self.first + index,
            Value::Instruction(id) => self.instructions[id.index()],
            Value::Block(id) => self.blocks[id.index()],
            Value::Metadata(id) => numbering.metadata.number(id) as u32,
        }
    }
}
