//! Constants, and the other kinds of operand.

use std::fmt;
use std::rc::Rc;

use super::entity::is_nameless;
use super::printer::Reference;
use super::printer::{Printer, put};
use crate::module::{
    ConstantId, ConstantKind as Kind, Expression, Id, InRange, Integer, Opcode, Value,
    sign_extended,
};
use crate::records::instructions::ASSEMBLY_WORDS;
use crate::release::Rule;
use crate::spelling::Quoted;
use crate::text::floats;
use crate::{Type, TypeId, scalar_bits};

impl Printer<'_> {
    /// An operand without its type.
    pub(super) fn value(&mut self, value: Value) -> fmt::Result {
        match (value, self.function.as_ref().and_then(|(_, locals)| locals.get(&value).copied())) {
            (Value::Constant(id), _) => self.constant(id),
            (Value::Metadata(id), _) => self.metadata(Some(id)),
            (_, Some(_)) if self.gathers(Reference::Local(value)) => self.text("%"),
            (_, Some(local)) => put!(self, "%{local}"),
            _ => self.text("<badref>"),
        }
    }

    /// None for what is local to another function than the one at hand.
    pub(super) fn type_of(&self, value: Value) -> Option<TypeId> {
        match (value, &self.function) {
            (Value::Constant(id), _) => Some(self.module.constants[id].ty),
            (Value::Metadata(_), _) => Some(self.module.common.metadata),
            (_, Some((function, locals))) if locals.contains_key(&value) => {
                Some(self.module.type_of(function, value))
            }
            _ => None,
        }
    }

    pub(super) fn typed(&mut self, value: Value) -> fmt::Result {
        if let Some(ty) = self.type_of(value) {
            self.ty(ty)?;
            self.text(" ")?;
        }
        self.value(value)
    }

    fn parts(&mut self, parts: &[ConstantId]) -> fmt::Result {
        self.joined(parts, ", ", |printer, &part| printer.typed(Value::Constant(part)))
    }

    pub(super) fn constant(&mut self, id: ConstantId) -> fmt::Result {
        let (module, constant) = (self.module, &self.module.constants[id]);
        let (ty, scalar) = (constant.ty, module.types.scalar(constant.ty));
        if let Some(words) = self.splat_of(id) {
            self.text("splat (")?;
            self.typed_number(scalar, &words)?;
            return self.text(")");
        }
        match &constant.kind {
            Kind::Zero | Kind::Zeros => match &module.types[ty] {
                Type::Pointer(_) => self.text("null"),
                Type::Token => self.text("none"),
                own if scalar_bits(own).is_some() => self.number(ty, &[]),
                _ => self.text("zeroinitializer"),
            },
            Kind::Undef => self.text("undef"),
            Kind::Poison => self.text("poison"),
            Kind::Bits(words) => self.number(ty, words),
            Kind::Data(data) if module.is_string(ty) => put!(self, "c{}", Quoted(data)),
            Kind::Data(_) | Kind::Aggregate(_) => self.list(id),
            Kind::Address(global)
                if is_nameless(&module.globals[*global])
                    && self.gathers(Reference::Symbol(*global)) =>
            {
                self.text("@")
            }
            Kind::BlockAddress(function, block) if self.references.is_some() => {
                put!(self, "blockaddress({}, ", block.index())?;
                self.constant(*function)
            }
            Kind::Address(global) => self.global_name(&module.globals[*global]),
            Kind::BlockAddress(function, block) => {
                let own = module.global_at(*function).map(|global| {
                    let known = self
                        .other_locals
                        .get(function)
                        .cloned()
                        .unwrap_or_else(|| Rc::new(self.module.locals_of(global)));
                    self.other_locals
                        .entry(*function)
                        .or_insert(known)
                        .get(&Value::Block(*block))
                        .copied()
                });
                self.text("blockaddress(")?;
                self.constant(*function)?;
                own.flatten().map_or(Ok(()), |local| put!(self, ", %{local}"))?;
                self.text(")")
            }
            Kind::Equivalent(global) => {
                self.text("dso_local_equivalent ").and_then(|()| self.constant(*global))
            }
            Kind::NoCfi(global) => self.text("no_cfi ").and_then(|()| self.constant(*global)),
            Kind::PtrAuth(parts) => {
                let last = parts
                    .iter()
                    .rposition(|&part| !module.constants[part].kind.is_zero())
                    .unwrap_or(0);
                self.text("ptrauth (")?;
                self.parts(&parts[..parts.len().min(last.max(1) + 1)])?;
                self.text(")")
            }
            Kind::Expression(expression) => self.expression(ty, expression),
            Kind::Assembly(assembly) => {
                self.text("asm ")?;
                for (_, word) in ASSEMBLY_WORDS
                    .iter()
                    .enumerate()
                    .filter(|(bit, _)| assembly.flags >> bit & 1 == 1)
                {
                    put!(self, "{word} ")?;
                }
                put!(self, "{}, {}", Quoted(&assembly.text), Quoted(&assembly.constraints))
            }
        }
    }

    /// The bits of each element of a vector that this release prints as a `splat`.
    fn splat_of(&self, id: ConstantId) -> Option<Vec<u64>> {
        let (module, constant) = (self.module, &self.module.constants[id]);
        let Type::Vector { element, .. } = module.types[constant.ty] else { return None };
        let bits = |id: &ConstantId| {
            if let Kind::Bits(words) = &module.constants[*id].kind {
                Some(words.to_vec())
            } else {
                None
            }
        };
        let made_by = |id: &ConstantId, opcode| match &module.constants[*id].kind {
            Kind::Expression(own) if own.opcode == opcode && own.operands.len() == 3 => {
                module.constants[own.operands[2]].kind.is_zero().then_some(&own.operands)
            }
            _ => None,
        };
        match &constant.kind {
            Kind::Bits(_) => bits(&id),
            Kind::Zero | Kind::Zeros if self.release.has(Rule::SplatNumbers) => {
                matches!(module.types[element], Type::Pointer(_)).then(Vec::new)
            }
            _ if !self.release.has(Rule::SplatsPrinted) => None,
            Kind::Data(data) => {
                let first = module.elements(constant.ty, data).next()?;
                module.elements(constant.ty, data).all(|bits| bits == first).then(|| vec![first])
            }
            Kind::Aggregate(parts) => {
                bits(parts.first().filter(|first| parts.iter().all(|part| part == *first))?)
            }
            _ => {
                bits(&made_by(&made_by(&id, Opcode::ShuffleVector)?[0], Opcode::InsertElement)?[1])
            }
        }
    }

    fn typed_number(&mut self, ty: TypeId, words: &[u64]) -> fmt::Result {
        self.ty(ty)?;
        self.text(" ")?;
        self.number(ty, words)
    }

    fn number(&mut self, ty: TypeId, words: &[u64]) -> fmt::Result {
        let [low, high] = [0, 1].map(|at| words.get(at).copied().unwrap_or(0));
        match self.module.types[ty] {
            Type::Pointer(_) => self.text("null"),
            Type::Integer(1) => put!(self, "{}", low != 0),
            Type::Integer(bits @ ..=64) | Type::Byte(bits @ ..=64) => {
                put!(self, "{}", sign_extended(low, bits))
            }
            Type::Integer(bits) | Type::Byte(bits) => {
                put!(self, "{}", Integer::new(bits, words.iter().copied()).signed())
            }
            ref float => self.text(&floats::spell(
                float,
                u128::from(high) << 64 | u128::from(low),
                self.release,
            )),
        }
    }

    /// The elements of an array or a vector, or the fields of a struct.
    fn list(&mut self, id: ConstantId) -> fmt::Result {
        let (module, constant) = (self.module, &self.module.constants[id]);
        let (open, close) = match module.types[constant.ty] {
            Type::Struct { packed: true, .. } => ("<{ ", " }>"),
            Type::Struct { .. } => ("{ ", " }"),
            Type::Vector { .. } => ("<", ">"),
            _ => ("[", "]"),
        };
        self.text(open)?;
        match (&constant.kind, module.sequence(constant.ty)) {
            (Kind::Data(data), Some((_, element))) => {
                self.joined(module.elements(constant.ty, data), ", ", |printer, bits| {
                    printer.typed_number(element, &[bits])
                })
            }
            (kind, _) => self.parts(kind.parts()),
        }?;
        self.text(close)
    }

    /// The mask of a shuffle, which is never a `splat`. The file may have `undef` for its `poison`.
    pub(super) fn mask(&mut self, mask: Value) -> fmt::Result {
        match mask {
            Value::Constant(id) if matches!(self.module.constants[id].kind, Kind::Data(_)) => {
                self.ty(self.module.constants[id].ty)?;
                self.text(" ")?;
                self.list(id)
            }
            Value::Constant(id)
                if self.module.constants[id].kind == Kind::Undef
                    && self.release.has(Rule::PoisonInMasks) =>
            {
                self.ty(self.module.constants[id].ty)?;
                self.text(" poison")
            }
            _ => self.typed(mask),
        }
    }

    fn expression(&mut self, ty: TypeId, expression: &Expression) -> fmt::Result {
        let opcode = expression.opcode;
        self.text(opcode.word())?;
        self.flags(expression.flags)?;
        if let Some(InRange::Offsets([start, end])) = &expression.in_range {
            put!(self, " inrange({}, {})", start.signed(), end.signed())?;
        }
        if matches!(opcode, Opcode::ICmp | Opcode::FCmp) {
            put!(self, " {}", opcode.predicate(expression.variant).unwrap_or_default())?;
        }
        self.text(" (")?;
        if let Some(subject) = expression.subject {
            self.ty(subject)?;
            self.text(", ")?;
        }
        self.joined((0_u32..).zip(&expression.operands), ", ", |printer, (index, &part)| {
            printer.text_if(
                index > 0 && expression.in_range == Some(InRange::Index(index - 1)),
                "inrange ",
            )?;
            let value = Value::Constant(part);
            if opcode == Opcode::ShuffleVector && index == 2 {
                printer.mask(value)
            } else {
                printer.typed(value)
            }
        })?;
        if opcode.is_cast() {
            self.text(" to ")?;
            self.ty(ty)?;
        }
        self.text(")")
    }
}
