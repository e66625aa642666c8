//! The numbers that types, attributes and constants get in a file.
//!
//! Each gets the next one when a walk over the module first meets it, after its parts. The constants
//! are then sorted: integers before all else, by the number of their type, and the more often used first.

use std::cmp::Reverse;

use bitparity_model::structured::Form;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::metadata_order::MetadataOrder;
use crate::module::{
    AttributeSetId, AttributesId, Body, ComdatId, ConstantId, Global, GlobalKind, Id, Instruction,
    Metadata, MetadataId, Module, Opcode, Slot, Value,
};
use crate::types::Stored;
use crate::{Error, Type, TypeId};

/// In each table of numbers, 0 is none and any other is one more than the number.
pub(super) struct Numbering<'m> {
    module: &'m Module,
    form: Form,
    pub(super) types: Vec<TypeId>,
    type_numbers: Vec<u32>,
    /// The globals' addresses, the module's other constants, and those of the function at hand.
    pub(super) constants: Vec<ConstantId>,
    /// The number of each constant, and how often it has been met.
    numbers: Vec<(u32, u32)>,
    /// Whether the types in each constant have been met.
    is_typed: Vec<bool>,
    pub(super) lists: Vec<AttributesId>,
    list_numbers: Vec<u32>,
    pub(super) groups: IndexSet<(Slot, AttributeSetId), RandomState>,
    pub(super) comdats: IndexSet<ComdatId, RandomState>,
    pub(super) metadata: MetadataOrder,
    /// The first thing that was met and cannot be written.
    failure: Option<Error>,
}

impl<'m> Numbering<'m> {
    pub(super) fn new(module: &'m Module, form: Form) -> Result<Self, Error> {
        let constants = module.constants.iter().len();
        let mut walk = Self {
            module,
            form,
            types: Vec::new(),
            type_numbers: vec![0; module.types.iter().len()],
            constants: Vec::new(),
            numbers: vec![(0, 0); constants],
            is_typed: vec![false; constants],
            lists: Vec::new(),
            list_numbers: vec![0; module.attributes.counts()[1]],
            groups: IndexSet::default(),
            comdats: IndexSet::default(),
            metadata: MetadataOrder::new(&module.metadata),
            failure: None,
        };
        walk.globals();
        walk.meet_type(module.common.metadata);
        module
            .named_metadata
            .iter()
            .flat_map(|named| &named.operands)
            .for_each(|&id| walk.meet_metadata(0, id));
        for global in module.symbols() {
            let owner =
                if global.body.is_some() { walk.constant(global.address) as u32 + 1 } else { 0 };
            module.parameters(global.ty).iter().for_each(|&ty| walk.meet_type(ty));
            global
                .attachments
                .iter()
                .for_each(|attachment| walk.meet_metadata(owner, attachment.node));
            if let Some(body) = &global.body {
                body.walk().for_each(|(_, instruction)| {
                    walk.instruction(global, body, owner, instruction)
                });
            }
        }
        walk.sort_constants(module.order.len(), module.order.len());
        walk.metadata.sort(&module.metadata)?;
        walk.check().map(|()| walk)
    }

    pub(super) fn check(&mut self) -> Result<(), Error> {
        self.failure.take().map_or(Ok(()), Err)
    }

    fn globals(&mut self) {
        let module = self.module;
        for global in module.symbols() {
            self.comdats.extend(global.comdat);
            self.meet_type(module.constants[global.address].ty);
            self.meet_type(global.ty);
            self.constants.push(global.address);
            self.numbers[global.address.index()].0 = self.constants.len() as u32;
            if global.kind == GlobalKind::Function {
                self.meet_attributes(global.attributes);
            }
        }
        for global in module.symbols().filter(|global| global.kind != GlobalKind::Function) {
            global.value.into_iter().for_each(|id| self.meet_constant(id));
            self.meet_attributes(global.attributes);
        }
        for function in module.globals_of(GlobalKind::Function) {
            // A function that has one of the three holds a null pointer for each that it lacks.
            let held = [function.personality, function.prefix, function.prologue];
            if held.iter().any(Option::is_some) {
                held.into_iter()
                    .for_each(|id| self.meet_constant(id.unwrap_or(module.common.null)));
            }
        }
    }

    #[inline]
    fn instruction(
        &mut self,
        function: &Global,
        body: &Body,
        owner: u32,
        instruction: &Instruction,
    ) {
        let (module, extras) = (self.module, body.extras(instruction));
        for record in extras.records {
            let operands = record.operands();
            let order: &[usize] =
                if operands.len() == 2 { &[0, 1] } else { &[0, 2, 1, operands.len() - 1, 4, 3, 5] };
            let count = if operands.len() == 4 { 4 } else { order.len() };
            order[..count].iter().for_each(|&at| self.meet_operand_metadata(owner, operands[at]));
        }
        body.in_memory_order(instruction, |value| match value {
            Value::Metadata(id) => self.meet_operand_metadata(owner, id),
            Value::Constant(id) => self.meet_types_in(id),
            _ => self.meet_type(module.type_of(function, value)),
        });
        if matches!(instruction.opcode, Opcode::GetElementPtr | Opcode::Alloca) {
            self.meet_type(instruction.subject);
        }
        self.meet_type(instruction.ty);
        if instruction.opcode.is_call() {
            self.meet_attributes(instruction.attributes);
            self.meet_type(instruction.subject);
        }
        extras.attachments.iter().for_each(|attachment| self.meet_metadata(owner, attachment.node));
        if let Some(location) = instruction.location {
            module
                .metadata
                .operands(location)
                .flatten()
                .for_each(|id| self.meet_metadata(owner, id));
        }
    }

    /// What is local gets its number with the function's body.
    fn meet_operand_metadata(&mut self, owner: u32, id: MetadataId) {
        let table = &self.module.metadata;
        match table[id] {
            Metadata::Arguments(_) => {
                let constants =
                    table.operands(id).flatten().filter(|&id| table.constant(id).is_some());
                constants.for_each(|id| self.meet_metadata(owner, id));
            }
            _ if self.module.is_local_metadata(id) => {}
            _ => self.meet_metadata(owner, id),
        }
    }

    #[inline]
    fn meet_metadata(&mut self, owner: u32, id: MetadataId) {
        let table = &self.module.metadata;
        let first = self.metadata.meet(table, owner, id);
        for index in first..self.metadata.order.len() {
            if let Some(constant) = table.constant(self.metadata.order[index]) {
                self.meet_constant(constant);
            }
        }
    }

    #[inline]
    fn meet_type(&mut self, id: TypeId) {
        if self.type_numbers[id.index()] == 0 {
            let numbered = self.number_type(id);
            self.failure = self.failure.take().or(numbered.err());
        }
    }

    fn number_type(&mut self, id: TypeId) -> Result<(), Error> {
        let types = &self.module.types;
        self.type_numbers[id.index()] = u32::MAX;
        if types.is_endless(id) {
            return Err(Error::not_modelled("a type that contains itself"));
        } else if types.pointee(id).is_some() {
            return Err(Error::not_modelled("writing a typed pointer"));
        }
        types[id].parts().for_each(|part| self.meet_type(part));
        match (&types[id], self.form) {
            (Type::Target { .. }, Form::Stock) if types.is_declared(id) => {
                let own = Stored {
                    layout: self.module.common.void,
                    can_be_global: false,
                    has_zero_init: false,
                };
                let error = Error::from(types.conflict(id, types.stored(id)?, own));
                return Err(error.about(format_args!("LLVM {} cannot store it", types.release())));
            }
            (Type::Target { .. }, Form::Schema | Form::Schemaless) => {
                self.meet_type(types.stored(id)?.layout)
            }
            _ => {}
        }
        self.types.push(id);
        self.type_numbers[id.index()] = self.types.len() as u32;
        Ok(())
    }

    fn meet_attributes(&mut self, id: Option<AttributesId>) {
        let (Some(list), table) =
            (id.filter(|id| self.list_numbers[id.index()] == 0), &self.module.attributes)
        else {
            return;
        };
        self.lists.push(list);
        self.list_numbers[list.index()] = self.lists.len() as u32;
        for &group in table.list(id) {
            if self.groups.insert(group) {
                table.types_in(group.1).for_each(|ty| self.meet_type(ty));
            }
        }
    }

    #[inline]
    pub(super) fn meet_constant(&mut self, id: ConstantId) {
        let (number, uses) = &mut self.numbers[id.index()];
        if *number != 0 {
            *uses += 1;
            return;
        }
        let constant = &self.module.constants[id];
        if let Some(global) = self.module.global_at(id) {
            self.failure.get_or_insert_with(|| {
                global.blame(Error::new("undefined", "it is not in the module's order"))
            });
        }
        self.meet_type(constant.ty);
        constant.kind.parts().iter().for_each(|&part| self.meet_constant(part));
        constant.kind.subject().into_iter().for_each(|ty| self.meet_type(ty));
        self.constants.push(id);
        self.numbers[id.index()] = (self.constants.len() as u32, 1);
    }

    #[inline]
    fn meet_types_in(&mut self, id: ConstantId) {
        if !std::mem::replace(&mut self.is_typed[id.index()], true) {
            let constant = &self.module.constants[id];
            self.meet_type(constant.ty);
            constant.kind.parts().iter().for_each(|&part| self.meet_types_in(part));
            constant.kind.subject().into_iter().for_each(|ty| self.meet_type(ty));
        }
    }

    /// Sorts the constants from `start` on, and numbers them from `first`.
    pub(super) fn sort_constants(&mut self, start: usize, first: usize) {
        let Self { module, constants, numbers, type_numbers, .. } = self;
        constants[start..].sort_by_cached_key(|&id| {
            let ty = module.constants[id].ty;
            let is_integer = matches!(module.types[module.types.scalar(ty)], Type::Integer(_));
            (!is_integer, type_numbers[ty.index()], Reverse(numbers[id.index()].1))
        });
        (first as u32 + 1..)
            .zip(&constants[start..])
            .for_each(|(number, id)| numbers[id.index()].0 = number);
    }

    /// Takes their numbers from the constants from `start` on.
    pub(super) fn forget_constants(&mut self, start: usize) {
        self.constants.drain(start..).for_each(|id| self.numbers[id.index()] = (0, 0));
    }

    #[inline]
    pub(super) fn ty(&self, id: TypeId) -> u64 {
        self.type_numbers[id.index()].wrapping_sub(1).into()
    }

    #[inline]
    pub(super) fn constant(&self, id: ConstantId) -> u64 {
        self.numbers[id.index()].0.wrapping_sub(1).into()
    }

    /// From 1, or 0 for none.
    #[inline]
    pub(super) fn attributes(&self, id: Option<AttributesId>) -> u64 {
        id.map_or(0, |id| self.list_numbers[id.index()].into())
    }

    /// The width of a type's number in an abbreviation.
    pub(super) fn type_bits(&self) -> u32 {
        bits_for(self.types.len() as u64)
    }
}

/// The bits that a Fixed field needs for the numbers from 0 to `highest`.
pub(super) fn bits_for(highest: u64) -> u32 {
    64 - highest.leading_zeros()
}
