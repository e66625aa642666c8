//! The record of an instruction, by its form's table.

use super::file::{File, Written};
use crate::codes::function as code;
use crate::module::{Align, Body, Extras, Flags, Global, Instruction, Opcode, Value};
use crate::records::forms::{Field, bits};
use crate::records::numbers::rotate_sign;
use crate::{Error, Type};

/// The instruction at hand.
struct Subject<'a> {
    function: &'a Global,
    instruction: &'a Instruction,
    operands: &'a [Value],
    indices: &'a [u32],
    /// How many operands the fields so far have taken.
    taken: usize,
    /// A record that gives the type of a later value has no abbreviation.
    has_forward: bool,
}

impl<'a> Subject<'a> {
    #[inline]
    fn at(&mut self, index: u8) -> Result<Value, Error> {
        self.taken = self.taken.max(usize::from(index) + 1);
        self.operands.get(usize::from(index)).copied().ok_or_else(|| self.lacks())
    }

    #[cold]
    fn lacks(&self) -> Error {
        Error::new(
            "operand-count",
            format!("`{}` lacks an operand", self.instruction.opcode.word()),
        )
    }

    #[inline]
    fn rest(&self) -> &'a [Value] {
        &self.operands[self.taken..]
    }
}

impl File<'_> {
    #[inline]
    pub(super) fn instruction(
        &mut self,
        function: &Global,
        body: &Body,
        instruction: &Instruction,
        extras: Extras<'_>,
    ) -> Written {
        let (operands, indices) = (body.operands(instruction), extras.indices);
        let mut subject =
            Subject { function, instruction, operands, indices, taken: 0, has_forward: false };
        for bundle in extras.bundles {
            self.operands.push(bundle.tag.into());
            for &value in body.values(bundle.operands) {
                if matches!(value, Value::Metadata(_)) {
                    self.operands.push(bits::METADATA_OPERAND);
                    self.untyped(value);
                } else {
                    self.typed(&mut subject, value);
                }
            }
            self.emit(None, code::OPERAND_BUNDLE)?;
        }
        let form = instruction.opcode.record(instruction.flags);
        for &field in form.fields {
            self.instruction_field(field, &mut subject)?;
        }
        let fits = !subject.has_forward || instruction.opcode == Opcode::GetElementPtr;
        self.emit(
            self.shared.instructions.of(form.code, self.operands.len()).filter(|_| fits),
            form.code,
        )
    }

    #[inline]
    fn absolute(&mut self, value: Value) {
        self.operands.push(self.locals.number(&self.numbering, value).into());
    }

    /// Gives whether the value comes later.
    #[inline]
    fn untyped(&mut self, value: Value) -> bool {
        let number = self.locals.number(&self.numbering, value);
        self.operands.push(self.locals.next.wrapping_sub(number).into());
        number >= self.locals.next
    }

    #[inline]
    fn typed(&mut self, subject: &mut Subject<'_>, value: Value) {
        if self.untyped(value) {
            self.push_type_of(subject, value);
            subject.has_forward = true;
        }
    }

    fn push_type_of(&mut self, subject: &Subject<'_>, value: Value) {
        self.operands.push(self.numbering.ty(self.module.type_of(subject.function, value)));
    }

    #[inline(always)]
    fn instruction_field(&mut self, field: Field, subject: &mut Subject<'_>) -> Written {
        let instruction = subject.instruction;
        let flags = || instruction.opcode.flags_to_operand(instruction.flags, self.release);
        let number = match field {
            Field::Typed(at) => return subject.at(at).map(|value| self.typed(subject, value)),
            Field::Untyped(at) => return subject.at(at).map(|value| _ = self.untyped(value)),
            Field::Absolute(at) | Field::Block(at) => {
                return subject.at(at).map(|value| self.absolute(value));
            }
            Field::TypeOf(at) => {
                return subject.at(at).map(|value| self.push_type_of(subject, value));
            }
            Field::Result => self.numbering.ty(instruction.ty),
            Field::Subject => self.numbering.ty(instruction.subject),
            Field::Opcode => instruction.opcode.number(),
            Field::Predicate => instruction.variant.into(),
            Field::OptionalFlags if instruction.flags.is_empty() || flags() == 0 => return Ok(()),
            Field::OptionalFlags | Field::Flags => flags(),
            Field::Flag(flag) => instruction.flags.contains(flag).into(),
            Field::Align => Align::operand(instruction.alignment),
            Field::Ordering(at) => instruction.orderings[usize::from(at)].into(),
            Field::Scope => instruction.scope.into(),
            Field::Operation => {
                u64::from(instruction.variant)
                    | set_bits(instruction.flags, &[(Flags::ELEMENTWISE, bits::ELEMENTWISE)])
            }
            Field::Attributes => self.numbering.attributes(instruction.attributes),
            Field::InvokeBits => u64::from(instruction.variant) | bits::INVOKE_HAS_TYPE,
            Field::CallBits => {
                let tail = set_bits(instruction.flags, &bits::TAIL_CALLS)
                    | u64::from(instruction.flags.contains(Flags::MUSTTAIL));
                let (packed, flags) =
                    (u64::from(instruction.variant) << 1 | tail | bits::CALL_HAS_TYPE, flags());
                self.operands.extend((flags != 0).then_some(packed | bits::CALL_HAS_FLAGS));
                if flags != 0 { flags } else { packed }
            }
            _ => return self.list_field(field, subject),
        };
        self.operands.push(number);
        Ok(())
    }

    /// The fields that are several operands.
    fn list_field(&mut self, field: Field, subject: &mut Subject<'_>) -> Written {
        let (instruction, rest) = (subject.instruction, subject.rest());
        match field {
            Field::TypedRest | Field::CountedRest => {
                self.operands.extend((field == Field::CountedRest).then_some(rest.len() as u64));
                rest.iter().for_each(|&value| self.typed(subject, value));
            }
            Field::BlockRest | Field::Cases => rest.iter().for_each(|&value| self.absolute(value)),
            Field::Branch => match *rest {
                [condition, first, second] => {
                    self.absolute(first);
                    self.absolute(second);
                    self.untyped(condition);
                }
                _ => self.absolute(subject.at(0)?),
            },
            Field::Indices => {
                self.operands.extend(subject.indices.iter().map(|&index| u64::from(index)))
            }
            Field::Incoming => {
                for &[value, block] in rest.as_chunks().0 {
                    let distance =
                        self.locals.next.wrapping_sub(self.locals.number(&self.numbering, value));
                    self.operands.push(rotate_sign(i64::from(distance as i32) as u64));
                    self.absolute(block);
                }
            }
            Field::Clauses => {
                self.operands.push(rest.len() as u64);
                for (index, &value) in rest.iter().enumerate() {
                    self.operands
                        .push(subject.indices.get(index).map_or(0, |&is_filter| is_filter.into()));
                    self.typed(subject, value);
                }
            }
            Field::Handlers => {
                self.operands.push(
                    (rest.len() as u64)
                        .saturating_sub(instruction.flags.contains(Flags::UNWINDS).into()),
                );
                rest.iter().for_each(|&value| self.absolute(value));
            }
            Field::Allocation => {
                let align = Align::operand(instruction.alignment);
                let flags = set_bits(instruction.flags, &bits::ALLOCATIONS) | bits::ALLOCA_HAS_TYPE;
                self.operands.push(align & 31 | align >> 5 << 8 | flags);
                if let Type::Pointer(space) = self.module.types[instruction.ty]
                    && Some(space) != self.data_layout.address_space("A")
                {
                    self.operands.push(space.into());
                }
            }
            Field::Successors | Field::CountedSuccessors => {
                let (operands, blocks) = self.module.split_call(instruction, subject.operands);
                let (first, others) = blocks.split_first().ok_or_else(|| subject.lacks())?;
                self.absolute(*first);
                self.operands
                    .extend((field == Field::CountedSuccessors).then_some(others.len() as u64));
                others.iter().for_each(|&value| self.absolute(value));
                subject.operands = operands;
            }
            _ => {
                self.operands.push(self.numbering.ty(instruction.subject));
                let callee = subject.at(0)?;
                self.typed(subject, callee);
                let fixed = self.module.parameters(instruction.subject).len();
                for (index, &value) in subject.rest().iter().enumerate() {
                    match value {
                        _ if index >= fixed => self.typed(subject, value),
                        Value::Block(_) => self.absolute(value),
                        _ => _ = self.untyped(value),
                    }
                }
            }
        }
        Ok(())
    }
}

fn set_bits(flags: Flags, bits: &[(Flags, u64)]) -> u64 {
    bits.iter().filter(|&&(flag, _)| flags.contains(flag)).map(|&(_, bit)| bit).sum()
}
