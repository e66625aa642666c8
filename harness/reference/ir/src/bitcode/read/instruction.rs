//! The record of an instruction, by its form's table.

use super::cursor::Cursor;
use super::state::{Forward, Known, State, missing};
use crate::bounds::MAX_ADDRESS_SPACE;
use crate::codes::function as code;
use crate::module::{Align, Flags, Id, Instruction, Opcode, Origin, Value};
use crate::records::context::MAX_CONVENTION;
use crate::records::forms::{Field, bits};
use crate::records::instructions::{OPERATIONS, ORDERINGS};
use crate::records::numbers::unrotate_sign;
use crate::types::is_float;
use crate::{Error, Type, TypeId};

#[cold]
fn unknown(what: &str, number: u64) -> Error {
    Error::new("function-record", format!("no {what} has the number {number}"))
}

fn is_before_3_7(code: u32, operands: &[u64]) -> bool {
    /// The top bits of the first operand of a `switch` whose cases are ranges.
    const RANGES: u64 = 0x4b5;
    match code {
        // These give no type.
        code::INST_LOAD => operands.len() == 3,
        code::INST_LOADATOMIC => operands.len() == 5,
        code::INST_SWITCH => operands.first().is_some_and(|first| first >> 16 == RANGES),
        _ => matches!(
            code,
            code::INST_GEP_OLD
                | code::INST_INBOUNDS_GEP_OLD
                | code::INST_CMPXCHG_OLD
                | code::INST_LANDINGPAD_OLD
                | code::INST_STOREATOMIC_OLD
        ),
    }
}

/// Where the next operand goes.
const NEXT: u8 = u8::MAX;

type Read = Result<(), Error>;

impl State<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, code: u32, operands: &mut Cursor<'_>, bit: u64) -> Read {
        let form = Opcode::of_record(code);
        if self.is_ancient && is_before_3_7(code, operands.all) {
            return Err(Error::not_modelled("an instruction from before LLVM 3.7"));
        }
        let (form, opcode) =
            form.ok_or_else(|| unknown("instruction from LLVM 3.7 on", code.into()))?;
        let mut instruction = Instruction::new(opcode, self.module.common.void);
        let first_forward = self.function.forward.len();
        for &field in form.fields {
            self.field(field, &mut instruction, operands)
                .map_err(|error| self.blame_instruction(instruction.opcode, error))?;
        }

        let function = &mut self.function;
        function.operands.append(&mut function.successors);
        self.module
            .infer(&mut instruction, &function.operands, &function.types, &function.indices)
            .map_err(|error| self.blame_instruction(opcode, error))?;
        let function = &self.function;
        let Some(&block) = function.body.layout.get(function.block) else {
            let message =
                format!("the function declares {} blocks, and they have all ended", function.block);
            return Err(Error::new("block-count", message));
        };
        let (opcode, ty) = (instruction.opcode, instruction.ty);
        self.rebase(first_forward, bit);
        let function = &mut self.function;
        let id = function.body.reserve(instruction, Origin::of_bit(bit));
        function.body.place(block, id, &function.operands);
        function.operands.clear();
        function.types.clear();
        if !function.indices.is_empty() {
            function.body.set_indices(id, &function.indices);
            function.indices.clear();
        }
        if !function.bundles.is_empty() && opcode.is_call() {
            function.body.set_bundles(id, &function.bundles);
            function.bundles.clear();
        }
        function.block += usize::from(opcode.is_terminator());
        function.last = Some(id);
        if ty != self.module.common.void {
            self.tables.values.push(Known { value: Some(Value::Instruction(id)), ty });
        }
        if self.strict.is_some() {
            // It has been counted as a terminator, and a failure counts it again.
            let outcome = self.whole_record(code, operands.at + operands.left(), operands.at);
            self.function.block -= usize::from(outcome.is_err() && opcode.is_terminator());
            self.function.said = None;
            return outcome;
        }
        Ok(())
    }

    /// The operands at hand are about to go into the body.
    #[inline]
    fn rebase(&mut self, first_forward: usize, bit: u64) {
        for forward in &mut self.function.forward[first_forward..] {
            (forward.at, forward.bit) = (forward.at + self.function.body.values.len(), bit);
        }
    }

    pub(super) fn bundle(&mut self, operands: &mut Cursor<'_>, bit: u64) -> Read {
        let (tag, tags, first_forward) =
            (operands.next()?, self.module.bundle_tags.len(), self.function.forward.len());
        if tag >= tags as u64 {
            return Err(missing("function-record", "tag", tag, tags));
        }
        while let Some(operand) = operands.optional() {
            if operand == bits::METADATA_OPERAND {
                self.metadata_operand(self.number_of(operands.next()?))?;
            } else {
                self.typed_from(NEXT, operand, operands)?;
            }
        }
        self.rebase(first_forward, bit);
        let function = &mut self.function;
        function.bundles.push(function.body.bundle(tag as u32, &function.operands));
        function.operands.clear();
        function.types.clear();
        Ok(())
    }

    /// The number of a value that is counted back from the next one.
    #[inline]
    pub(super) fn number_of(&self, operand: u64) -> u32 {
        (self.tables.values.len() as u32).wrapping_sub(operand as u32)
    }

    #[inline]
    pub(super) fn block_at(&self, number: u64) -> Result<Value, Error> {
        let count = self.function.body.layout.len();
        match number < count as u64 {
            true => Ok(Value::Block(Id::new(number as usize))),
            false => Err(missing("branch-target", "basic block", number, count)),
        }
    }

    #[inline]
    fn put(&mut self, at: u8, value: Value, ty: TypeId) -> usize {
        let (operands, types) = (&mut self.function.operands, &mut self.function.types);
        let at = if at == NEXT { operands.len() } else { at.into() };
        while operands.len() <= at {
            operands.push(value);
            types.push(ty);
        }
        (operands[at], types[at]) = (value, ty);
        at
    }

    /// `said` is the type that the record gives a value which comes later.
    #[inline]
    fn value(&mut self, at: u8, number: u32, said: Option<TypeId>) {
        if let Some(&Known { value: Some(value), ty }) = self.tables.values.get(number as usize) {
            self.put(at, value, ty);
        } else {
            let at = self.put(at, Value::Argument(0), said.unwrap_or(self.module.common.void));
            self.function.forward.push(Forward { at, number, ty: said, bit: 0 });
        }
    }

    #[inline]
    fn typed(&mut self, at: u8, operands: &mut Cursor<'_>) -> Read {
        self.typed_from(at, operands.next()?, operands)
    }

    #[inline]
    fn typed_from(&mut self, at: u8, operand: u64, operands: &mut Cursor<'_>) -> Read {
        let number = self.number_of(operand);
        let is_later = number as usize >= self.tables.values.len();
        let said = is_later.then(|| operands.next().and_then(|id| self.type_of(id))).transpose();
        let said = said.map_err(|error| {
            let count = self.tables.values.len();
            error.about(format_args!(
                "{operand} back from value {count} is a later value, so its type must follow"
            ))
        });
        match said? {
            Some(ty) if ty == self.module.common.metadata && at == NEXT => {
                self.metadata_operand(number)?
            }
            said => self.value(at, number, said),
        }
        Ok(())
    }

    fn metadata_operand(&mut self, number: u32) -> Read {
        self.put(
            NEXT,
            Value::Metadata(self.metadata_at(number.into())?),
            self.module.common.metadata,
        );
        Ok(())
    }

    #[inline]
    fn block_operand(&mut self, at: u8, operands: &mut Cursor<'_>) -> Read {
        self.put(at, self.block_at(operands.next()?)?, self.module.common.label);
        Ok(())
    }

    #[inline(always)]
    fn field(
        &mut self,
        field: Field,
        instruction: &mut Instruction,
        operands: &mut Cursor<'_>,
    ) -> Read {
        match field {
            Field::Typed(at) => self.typed(at, operands)?,
            Field::Untyped(at) => self.value(at, self.number_of(operands.next()?), None),
            Field::Absolute(at) => self.value(at, operands.next()? as u32, None),
            Field::TypeOf(_) => {
                self.function.said = Some((self.type_of(operands.next()?)?, operands.at - 1))
            }
            Field::Block(at) => self.block_operand(at, operands)?,
            Field::Result => instruction.ty = self.type_of(operands.next()?)?,
            Field::Subject => instruction.subject = self.type_of(operands.next()?)?,
            Field::Opcode => {
                let (number, types) = (operands.next()?, &self.module.types);
                let of_floats = is_float(&types[types.scalar(self.function.types[0])]);
                let opcode = instruction.opcode.numbered(number, of_floats);
                instruction.opcode =
                    opcode.ok_or_else(|| unknown("operation of this type", number))?;
            }
            Field::Predicate => {
                let number = operands.next()?;
                instruction.opcode =
                    Opcode::comparing(number).ok_or_else(|| unknown("predicate", number))?;
                instruction.variant = number as u16;
            }
            Field::OptionalFlags => {
                if let Some(operand) = operands.optional() {
                    instruction.flags = self.flags(instruction.opcode, operand, operands.at - 1);
                }
            }
            Field::Flags => {
                instruction.flags =
                    self.flags(instruction.opcode, operands.next()?, operands.at - 1)
            }
            // Older records end sooner.
            Field::Flag(flag) if matches!(instruction.opcode, Opcode::Load | Opcode::Store) => {
                instruction.flags.set(flag, operands.next()? != 0)
            }
            Field::Flag(flag) => instruction.flags.set(flag, operands.optional().unwrap_or(0) != 0),
            Field::Align => {
                instruction.alignment = Align::of_operand(operands.optional().unwrap_or(0))?
            }
            Field::Attributes => instruction.attributes = self.attributes(operands.next()?),
            Field::Branch => {
                let first = self.block_at(operands.next()?)?;
                if operands.left() > 0 {
                    self.block_operand(2, operands)?;
                    self.value(0, self.number_of(operands.next()?), None);
                }
                self.put(
                    u8::from(!self.function.operands.is_empty()),
                    first,
                    self.module.common.label,
                );
            }
            Field::TypedRest => self.typed_rest(operands)?,
            Field::Incoming => {
                while operands.left() > 1 {
                    self.value(
                        NEXT,
                        self.number_of(unrotate_sign(operands.next()?)),
                        Some(instruction.ty),
                    );
                    self.block_operand(NEXT, operands)?;
                }
            }
            Field::CallBits => self.call_bits(instruction, operands)?,
            Field::Call => self.call(instruction, operands)?,
            _ => self.rare_field(field, instruction, operands)?,
        }
        Ok(())
    }

    fn rare_field(
        &mut self,
        field: Field,
        instruction: &mut Instruction,
        operands: &mut Cursor<'_>,
    ) -> Read {
        match field {
            Field::Ordering(at) => {
                let number = operands.next()?;
                let is_known = (1..=ORDERINGS.len() as u64).contains(&number);
                instruction.orderings[usize::from(at)] =
                    is_known.then_some(number as u8).ok_or_else(|| unknown("ordering", number))?;
                instruction
                    .flags
                    .set(Flags::ATOMIC, matches!(instruction.opcode, Opcode::Load | Opcode::Store));
            }
            Field::Scope => {
                let number = operands.next()?;
                let scope = u8::try_from(number)
                    .ok()
                    .filter(|&scope| usize::from(scope) < self.module.sync_scopes.len());
                instruction.scope =
                    scope.ok_or_else(|| unknown("synchronization scope", number))?;
            }
            Field::Operation => {
                let operand = operands.next()?;
                let number = operand & !bits::ELEMENTWISE;
                OPERATIONS
                    .get(number as usize)
                    .ok_or_else(|| unknown("atomic operation", number))?;
                instruction.flags.set(Flags::ELEMENTWISE, number != operand);
                instruction.variant = number as u16;
            }
            Field::Allocation => {
                let packed = operands.next()?;
                instruction.alignment = Align::of_operand(packed & 31 | (packed >> 8 & 7) << 5)?;
                bits::ALLOCATIONS
                    .iter()
                    .for_each(|&(flag, bit)| instruction.flags.set(flag, packed & bit != 0));
                if packed & bits::ALLOCA_HAS_TYPE == 0 {
                    instruction.subject =
                        self.pointee_of(instruction.opcode, instruction.subject)?;
                }
                let space =
                    operands.optional().map_or_else(|| self.spaces()[1], |space| space as u32);
                instruction.ty = self.pointer_to(instruction.subject, space & MAX_ADDRESS_SPACE)?;
            }
            Field::InvokeBits => {
                let packed = operands.next()?;
                instruction.variant = packed as u16 & MAX_CONVENTION;
                self.note_type(instruction, packed & bits::INVOKE_HAS_TYPE != 0);
            }
            Field::Successors | Field::CountedSuccessors => {
                let first = operands.next()?;
                let count = if field == Field::Successors { 1 } else { operands.next()? };
                for &number in [first].iter().chain(operands.take(count)?) {
                    self.function.successors.push(self.block_at(number)?);
                }
            }
            Field::CountedRest => {
                (0..operands.next()?).try_for_each(|_| self.typed(NEXT, operands))?
            }
            Field::BlockRest => {
                (0..operands.left()).try_for_each(|_| self.block_operand(NEXT, operands))?
            }
            Field::Indices => {
                self.function.indices.extend(operands.rest().iter().map(|&index| index as u32))
            }
            Field::Cases => {
                while let Some(number) = operands.optional() {
                    self.value(NEXT, number as u32, None);
                    self.block_operand(NEXT, operands)?;
                }
            }
            Field::Clauses => {
                for _ in 0..operands.next()? {
                    self.function.indices.push((operands.next()? != 0).into());
                    self.typed(NEXT, operands)?;
                }
            }
            Field::Handlers => {
                (0..operands.next()?).try_for_each(|_| self.block_operand(NEXT, operands))?;
                if operands.left() > 0 {
                    instruction.flags |= Flags::UNWINDS;
                    self.block_operand(NEXT, operands)?;
                }
            }
            _ => unreachable!("`field` takes the others"),
        }
        Ok(())
    }

    fn pointee_of(&self, opcode: Opcode, pointer: TypeId) -> Result<TypeId, Error> {
        self.module
            .types
            .pointee(pointer)
            .ok_or_else(|| self.module.wrong_type(opcode, pointer, "a typed pointer"))
    }

    /// Until a call's type is read, its subject is `label` if the record has one.
    #[inline]
    fn note_type(&self, instruction: &mut Instruction, has_type: bool) {
        instruction.subject =
            if has_type { self.module.common.label } else { self.module.common.void };
    }

    #[inline]
    fn call_bits(&mut self, instruction: &mut Instruction, operands: &mut Cursor<'_>) -> Read {
        let packed = operands.next()?;
        instruction.variant = (packed >> 1) as u16 & MAX_CONVENTION;
        self.note_type(instruction, packed & bits::CALL_HAS_TYPE != 0);
        if packed & bits::CALL_HAS_FLAGS != 0 {
            instruction.flags = self.flags(instruction.opcode, operands.next()?, operands.at - 1);
        }
        // A `musttail` call has the bit of a tail call too.
        let tail = bits::TAIL_CALLS.iter().rev().find(|&&(_, bit)| packed & bit != 0);
        instruction.flags |= tail.map_or(Flags::empty(), |&(flag, _)| flag);
        Ok(())
    }

    #[inline]
    fn call(&mut self, instruction: &mut Instruction, operands: &mut Cursor<'_>) -> Read {
        let common = self.module.common;
        let given = if instruction.subject == common.label {
            Some(self.type_of(operands.next()?)?)
        } else {
            None
        };
        self.typed(0, operands)?;
        let ty = given
            .map_or_else(|| self.pointee_of(instruction.opcode, self.function.types[0]), Ok)?;
        instruction.subject = ty;
        for index in 0..self.module.parameters(ty).len() {
            match self.module.parameters(ty)[index] {
                own if own == common.label => self.block_operand(NEXT, operands)?,
                own if own == common.metadata => {
                    self.metadata_operand(self.number_of(operands.next()?))?
                }
                own => self.value(NEXT, self.number_of(operands.next()?), Some(own)),
            }
        }
        if operands.left() > 0
            && !matches!(self.module.types[ty], Type::Function { variadic: true, .. })
        {
            return Err(Error::new(
                "record-length",
                "the call has more arguments than its function type",
            ));
        }
        self.typed_rest(operands)
    }

    #[inline]
    fn typed_rest(&mut self, operands: &mut Cursor<'_>) -> Read {
        while operands.left() > 0 {
            self.typed(NEXT, operands)?;
        }
        Ok(())
    }
}
