//! The text of an instruction, by its form's table.

use std::fmt;

use super::printer::{Printer, put};
use crate::Type;
use crate::module::{Body, Flags, Instruction, Opcode, Slot, Value};
use crate::records::forms::Piece;
use crate::records::instructions::{FLAG_WORDS, OPERATIONS, ORDERINGS, TAIL_WORDS};
use crate::spelling::Quoted;
use crate::text::payloads::words_for;

/// What starts each further line of an instruction.
const NEXT_LINE: &str = "\n          ";

impl Printer<'_> {
    /// A space before each.
    pub(super) fn flags(&mut self, flags: Flags) -> fmt::Result {
        if flags.is_empty() {
            return Ok(());
        }
        let words = FLAG_WORDS.map(|(word, own)| (word, own.bits().into()));
        words_for(flags.bits().into(), words)
            .0
            .into_iter()
            .try_for_each(|word| put!(self, " {word}"))
    }

    pub(super) fn instruction(&mut self, body: &Body, instruction: &Instruction) -> fmt::Result {
        if let Some((word, _)) =
            TAIL_WORDS.iter().find(|&&(_, flag)| instruction.flags.contains(flag))
        {
            put!(self, "{word} ")?;
        }
        self.text(instruction.opcode.word())?;
        let mut rest = body.operands(instruction);
        instruction
            .opcode
            .form()
            .text
            .iter()
            .try_for_each(|&piece| self.piece(piece, body, instruction, &mut rest))
    }

    fn typed_list(&mut self, values: &[Value]) -> fmt::Result {
        self.joined(values, ", ", |printer, &value| printer.typed(value))
    }

    fn piece(
        &mut self,
        piece: Piece,
        body: &Body,
        instruction: &Instruction,
        rest: &mut &[Value],
    ) -> fmt::Result {
        let (opcode, indices, left) =
            (instruction.opcode, body.extras(instruction).indices, rest.len());
        let mut take = |count: usize| rest.split_off(..count.min(left)).unwrap_or_default();
        match piece {
            Piece::Word(word) => put!(self, " {word}"),
            Piece::Comma => self.text(","),
            Piece::Flags => self.flags(instruction.flags),
            Piece::Returned if left == 0 => self.text(" void"),
            Piece::Unwind if left == 0 => self.text(" to caller"),
            Piece::TypedList(..) if opcode == Opcode::ShuffleVector && left == 3 => {
                self.text(" ")?;
                self.typed_list(take(2))?;
                self.text(", ")?;
                self.mask(body.operands(instruction)[2])
            }
            Piece::Typed | Piece::Returned | Piece::Unwind => {
                self.text(" ").and_then(|()| self.typed_list(take(1)))
            }
            Piece::TypedList(_, most) => self.text(" ").and_then(|()| self.typed_list(take(most))),
            Piece::Alike | Piece::Pad => take(1)
                .iter()
                .try_for_each(|&value| self.text(" ").and_then(|()| self.value(value))),
            Piece::Result => self.text(" ").and_then(|()| self.ty(instruction.ty)),
            Piece::Subject => self.text(" ").and_then(|()| self.ty(instruction.subject)),
            Piece::Predicate => {
                put!(self, " {}", opcode.predicate(instruction.variant).unwrap_or_default())
            }
            Piece::Operation => put!(
                self,
                " {}",
                OPERATIONS.get(usize::from(instruction.variant)).map_or("", |row| row.0)
            ),
            Piece::Atomic(_) => self.atomic(instruction),
            Piece::Align => instruction
                .alignment
                .map_or(Ok(()), |align| put!(self, ", align {}", align.bytes())),
            Piece::Allocation => self.allocation(body, instruction),
            Piece::Indices => indices.iter().try_for_each(|index| put!(self, ", {index}")),
            Piece::Cases => {
                self.text(" [")?;
                take(left).chunks(2).try_for_each(|case| {
                    self.text("\n    ").and_then(|()| self.typed_list(case))
                })?;
                self.text("\n  ]")
            }
            Piece::Bracketed => {
                self.text(" [")?;
                self.typed_list(take(
                    left.saturating_sub(instruction.flags.contains(Flags::UNWINDS).into()),
                ))?;
                self.text("]")
            }
            Piece::Incoming => {
                self.text(" ")?;
                self.joined(take(left).chunks(2), ", ", |printer, pair| {
                    printer.text("[ ")?;
                    printer.joined(pair, ", ", |printer, &value| printer.value(value))?;
                    printer.text(" ]")
                })
            }
            Piece::Clauses => {
                if instruction.flags.contains(Flags::CLEANUP) {
                    put!(self, "{NEXT_LINE}cleanup")?;
                }
                take(left).iter().zip(indices).try_for_each(|(&value, &is_filter)| {
                    put!(self, "{NEXT_LINE}{} ", if is_filter == 0 { "catch" } else { "filter" })?;
                    self.typed(value)
                })
            }
            Piece::Call => self.call(body, instruction),
        }
    }

    fn atomic(&mut self, instruction: &Instruction) -> fmt::Result {
        let scope = self.module.sync_scopes.get(usize::from(instruction.scope));
        if let Some(name) = scope.filter(|name| !name.is_empty() && instruction.orderings[0] != 0) {
            put!(self, " syncscope({})", Quoted(name))?;
        }
        let mut words = instruction
            .orderings
            .iter()
            .filter_map(|&number| ORDERINGS.get(usize::from(number).wrapping_sub(1)));
        words.try_for_each(|word| put!(self, " {word}"))
    }

    fn allocation(&mut self, body: &Body, instruction: &Instruction) -> fmt::Result {
        let module = self.module;
        let is_one = |id| {
            module.constants[id].ty == module.common.word
                && module.constants[id].kind.low() == Some(1)
        };
        for &count in body
            .operands(instruction)
            .iter()
            .filter(|&&count| !matches!(count, Value::Constant(id) if is_one(id)))
        {
            self.text(", ")?;
            self.typed(count)?;
        }
        self.piece(Piece::Align, body, instruction, &mut &[][..])?;
        match module.types[instruction.ty] {
            Type::Pointer(space @ 1..) => put!(self, ", addrspace({space})"),
            _ => Ok(()),
        }
    }

    fn call(&mut self, body: &Body, instruction: &Instruction) -> fmt::Result {
        let (module, (own, blocks)) =
            (self.module, self.module.split_call(instruction, body.operands(instruction)));
        let Some((&callee, arguments)) = own.split_first() else { return Ok(()) };
        let is_variadic = |ty| matches!(module.types[ty], Type::Function { variadic: true, .. });
        self.convention(instruction.variant)?;
        self.attributes(instruction.attributes, Slot::Result)?;
        if let (Some(&Type::Pointer(space)), false) =
            (self.type_of(callee).map(|ty| &module.types[ty]), instruction.opcode == Opcode::CallBr)
        {
            self.code_space(space)?;
        }
        self.text(" ")?;
        self.ty(if is_variadic(instruction.subject) {
            instruction.subject
        } else {
            instruction.ty
        })?;
        self.text(" ")?;
        self.value(callee)?;
        self.text("(")?;
        self.joined((0..).zip(arguments), ", ", |printer, (index, &value)| {
            printer.type_of(value).map_or(Ok(()), |ty| printer.ty(ty))?;
            printer.attributes(instruction.attributes, Slot::Parameter(index))?;
            printer.text(" ")?;
            printer.value(value)
        })?;
        let hands_on = instruction.flags.contains(Flags::MUSTTAIL)
            && self.function.as_ref().is_some_and(|(own, _)| is_variadic(own.ty));
        self.text_if(hands_on, if arguments.is_empty() { "..." } else { ", ..." })?;
        self.text(")")?;
        self.group(instruction.attributes)?;
        self.bundles(body, instruction)?;

        let Some((&first, others)) = blocks.split_first() else { return Ok(()) };
        put!(self, "{NEXT_LINE}to ")?;
        self.typed(first)?;
        self.text(if instruction.opcode == Opcode::Invoke { " unwind " } else { " [" })?;
        self.typed_list(others)?;
        self.text_if(instruction.opcode == Opcode::CallBr, "]")
    }

    fn bundles(&mut self, body: &Body, instruction: &Instruction) -> fmt::Result {
        let bundles = body.extras(instruction).bundles;
        self.text_if(!bundles.is_empty(), " [ ")?;
        self.joined(bundles, ", ", |printer, bundle| {
            put!(
                printer,
                "{}(",
                Quoted(printer.module.bundle_tags.get(bundle.tag as usize).map_or(&[], |tag| tag))
            )?;
            printer.typed_list(body.values(bundle.operands))?;
            printer.text(")")
        })?;
        self.text_if(!bundles.is_empty(), " ]")
    }
}
