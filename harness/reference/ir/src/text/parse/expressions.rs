//! Constant expressions.

use super::state::Parser;
use crate::module::{
    ConstantId, ConstantKind as Kind, Expression, InRange, Instruction, Integer, Opcode, Value,
};
use crate::release::Rule;
use crate::text::error::{Parsed, broken, placed};
use crate::verify::operand_types;
use crate::{Error, Type, TypeId, scalar_bits};

impl Parser<'_> {
    pub(super) fn expression(&mut self, opcode: Opcode) -> Parsed<ConstantId> {
        let (start, release) = (self.start(), self.release());
        if !opcode.is_constant_in(release) {
            return Err(self.foreign(start, format_args!("`{}` as a constant", opcode.word())));
        }
        self.lexer().advance()?;
        let mut shape = Instruction::new(opcode, self.module.common.void);
        let mut expression = Expression::new(opcode, Vec::new());
        if !opcode.is_cast() {
            expression.flags = self.flags(opcode)?;
        }
        if matches!(opcode, Opcode::ICmp | Opcode::FCmp) {
            expression.variant = self.predicate(opcode)?;
        }
        let is_address = opcode == Opcode::GetElementPtr;
        let mut offsets = None;
        if is_address && release.has(Rule::GepFlags) && self.lexer().eat("inrange")? {
            self.lexer().expect("`(`")?;
            offsets = Some(self.range(128)?);
            self.lexer().expect("`)`")?;
        }
        self.lexer().expect("`(`")?;
        if is_address {
            shape.subject = self.ty()?;
            expression.subject = Some(shape.subject);
            self.lexer().expect("`,`")?;
        }
        while expression.operands.is_empty() || self.lexer().eat(",")? {
            if is_address && !release.has(Rule::GepFlags) && self.lexer().eat("inrange")? {
                expression.in_range =
                    (expression.operands.len() as u32).checked_sub(1).map(InRange::Index);
            }
            expression.operands.push(self.typed_constant()?);
        }
        if opcode.is_cast() {
            self.lexer().expect("`to`")?;
            shape.ty = self.ty()?;
        }
        self.lexer().expect("`)`")?;

        if let ([_, _, mask], Opcode::ShuffleVector) = (&mut expression.operands[..], opcode) {
            *mask = self.mask(*mask).map_err(placed(start))?;
        }
        let values: Vec<_> = expression.operands.iter().copied().map(Value::Constant).collect();
        let types: Vec<_> =
            expression.operands.iter().map(|&id| self.module.constants[id].ty).collect();
        let count = match opcode {
            Opcode::Select | Opcode::InsertElement | Opcode::ShuffleVector => 3,
            _ if is_address => types.len(),
            _ => 2 - usize::from(opcode.is_cast()),
        };
        if types.len() != count {
            return Err(broken(
                start,
                "operand-count",
                format!("`{}` has {count} operands", opcode.word()),
            ));
        }
        self.module.infer(&mut shape, &values, &types, &[]).map_err(placed(start))?;
        operand_types(self.module, &shape, &values, &types).map_err(placed(start))?;
        if let (Some(offsets), Type::Pointer(space)) =
            (offsets, &self.module.types[self.module.types.scalar(types[0])])
        {
            let bits = self.syntax.layout.pointer(*space).index_bits;
            expression.in_range =
                Some(InRange::Offsets(offsets.map(|end| Integer::wrapping(bits, &end.signed()))));
        }
        self.folded(shape.ty, expression).map_err(placed(start))
    }

    /// A shuffle keeps its mask as numbers, and makes a constant of them again.
    pub(super) fn mask(&mut self, mask: ConstantId) -> Result<ConstantId, Error> {
        let own = self.module.constants[mask].clone();
        let rule = match self.module.types[own.ty] {
            Type::Vector { scalable: true, .. } => Rule::PoisonInScalableMasks,
            _ => Rule::PoisonInMasks,
        };
        let any = if self.release().has(rule) { Kind::Poison } else { Kind::Undef };
        let mut canonical = |id: ConstantId| match self.module.constants[id].kind {
            Kind::Undef | Kind::Poison => {
                self.module.constants.leaf(self.module.constants[id].ty, any.clone())
            }
            _ => id,
        };
        match own.kind {
            Kind::Aggregate(parts) => {
                let parts = parts.iter().map(|&part| canonical(part)).collect();
                self.module.aggregate(own.ty, parts)
            }
            _ => Ok(canonical(mask)),
        }
    }

    /// LLVM works out what it can, and so prints no expression that it would. The plainest of those are
    /// worked out here too. Any other of numbers alone is refused, and the rest are kept as they are.
    fn folded(&mut self, ty: TypeId, expression: Expression) -> Result<ConstantId, Error> {
        let (opcode, first) = (expression.opcode, expression.operands[0]);
        let kinds = || expression.operands.iter().map(|&id| &self.module.constants[id].kind);
        let is_same_type = self.module.constants[first].ty == ty;
        let is_number = |&id: &ConstantId| {
            let constant = &self.module.constants[id];
            constant.kind.low().is_some() && scalar_bits(&self.module.types[constant.ty]).is_some()
        };
        let kind = match (opcode, &self.module.constants[first].kind) {
            (Opcode::BitCast, _) if is_same_type => return Ok(first),
            (Opcode::GetElementPtr, _)
                if is_same_type
                    && expression.in_range.is_none()
                    && kinds().skip(1).all(Kind::is_zero) =>
            {
                return Ok(first);
            }
            (_, Kind::Poison) if opcode.is_cast() || opcode == Opcode::GetElementPtr => {
                Kind::Poison
            }
            (_, Kind::Zero) if opcode.is_cast() && opcode != Opcode::AddrSpaceCast => {
                return self.module.zero(ty);
            }
            _ if opcode != Opcode::IntToPtr
                && self.module.types.scalar(ty) == ty
                && expression.operands.iter().all(is_number) =>
            {
                return Err(Error::not_modelled(format!(
                    "working out a `{}` of numbers",
                    opcode.word()
                )));
            }
            _ => Kind::Expression(expression.into()),
        };
        self.module.constants.add(ty, kind)
    }
}
