//! Constants of a given type.

use bitparity_model::types::{Type, TypeId};

use super::{Generator, Twist};
use crate::draw::{Draw, ones};
use crate::spirv::Constant;
use crate::spirv::unit::{bits, element};

/// A longer array is zero.
const MAX_ELEMENTS: u64 = 17;

impl Generator<'_, '_> {
    pub(super) fn constant(&mut self, id: TypeId, is_whole: bool) -> Constant {
        let ty = self.types[id.index()].clone();
        let count = match &ty {
            Type::Vector { count, .. } => (*count).into(),
            Type::Array { count, .. } => *count,
            Type::Struct { fields, .. } => fields.len() as u64,
            _ => 0,
        };
        let may_be_undefined = if self.is(Twist::Undefined) {
            self.u.one_in(3)
        } else {
            is_whole && self.u.one_in(12)
        };
        if may_be_undefined {
            return if self.u.one_in(2) { Constant::Poison } else { Constant::Undef };
        }
        match (&ty, bits(&ty)) {
            (Type::Pointer(space), _) if self.is(Twist::Addresses) => {
                let found = self.unit.globals.iter().rposition(|global| global.space == *space);
                found.map_or(Constant::Null, Constant::Global)
            }
            (_, Some(_)) if self.u.one_in(12) => Constant::Null,
            (Type::Integer(_), Some(bits)) => Constant::Bits(self.u.boundary(bits.min(64), 8)),
            (_, Some(bits)) => Constant::Bits(self.float(&ty, bits)),
            _ if count == 0 || count > MAX_ELEMENTS || self.u.one_in(8) => Constant::Null,
            _ => {
                let parts = (0..count as usize).filter_map(|at| element(&ty, at));
                Constant::Aggregate(parts.map(|part| self.constant(part, false)).collect())
            }
        }
    }

    /// Often a zero, an infinity, a NaN or a subnormal, of either sign.
    fn float(&mut self, ty: &Type, bits: u32) -> u64 {
        let fraction = match ty {
            Type::Half => 10,
            Type::Bfloat => 7,
            Type::Float => 23,
            _ => 52,
        };
        let exponent = ones(bits - 1) & !ones(fraction);
        let magnitude = match self.u.range(0, 7) {
            0 => 0,
            1 => exponent,
            2 => exponent | self.u.boundary(fraction, 1),
            3 => self.u.boundary(fraction, 1),
            _ => self.u.bits(bits - 1),
        };
        self.u.bits(1) << (bits - 1) | magnitude
    }
}
