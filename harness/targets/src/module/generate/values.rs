//! Types that have values, and values of them.
//!
//! LLVM keeps one form of each constant, and numbers constants by how often they are used. So values
//! here repeat, and are often all zero, all `undef`, or nearly so.

use bitparity_model::Bytes;
use bitparity_model::module::{Constant, ConstantId, Value};
use bitparity_model::types::{Name, Type, TypeId};

use super::Builder;
use crate::draw::{Draw, ones, stretch};

/// The most scalars that one value has.
const MAX_SCALARS: u32 = 300;

/// A float, its width, and the width of what lies below its exponent.
const FLOATS: [(Type, u32, u32); 7] = [
    (Type::Float, 32, 23),
    (Type::Double, 64, 52),
    (Type::Half, 16, 10),
    (Type::Bfloat, 16, 7),
    (Type::X86Fp80, 80, 64),
    (Type::Fp128, 128, 112),
    (Type::PpcFp128, 128, 116),
];

impl Builder<'_, '_> {
    pub(super) fn add(&mut self, ty: Type) -> TypeId {
        self.module.types.push(ty);
        TypeId(self.module.types.len() as u32 - 1)
    }

    fn struct_name(&mut self) -> Name {
        let count = self.module.types.len();
        match self.u.pick(&["struct.S", "s", "", "a b", "größe", "class.std::vector<int>"]) {
            "" => Name::Number(
                self.module
                    .types
                    .iter()
                    .filter(|ty| matches!(ty.name(), Some(Name::Number(_))))
                    .count() as u32,
            ),
            stem => Name::Text(format!("{stem}.{count}").into()),
        }
    }

    pub(super) fn sizeless(&mut self) -> TypeId {
        let name = self.struct_name();
        self.add(Type::Opaque(name))
    }

    /// A type with values, and how many scalars they have.
    pub(super) fn valued_type(&mut self, depth: u32) -> (TypeId, u32) {
        if !self.valued.is_empty() && self.u.one_in(3) {
            let earlier = self.u.pick(&self.valued);
            if earlier.1 <= MAX_SCALARS >> (2 * (3 - depth)) {
                return earlier;
            }
        }
        let (ty, scalars) =
            match self.u.range(0, if depth == 0 || self.u.is_empty() { 3 } else { 10 }) {
                3 if self.palette.targets => (self.global_target(), 1),
                4 | 5 => {
                    let fields: Vec<_> =
                        (0..self.u.range(0, 4)).map(|_| self.valued_type(depth - 1)).collect();
                    let (name, packed) =
                        (self.u.one_in(2).then(|| self.struct_name()), self.u.one_in(4));
                    let scalars = fields.iter().map(|field| field.1).sum::<u32>() + 1;
                    (
                        Type::Struct {
                            name,
                            fields: fields.iter().map(|field| field.0).collect(),
                            packed,
                        },
                        scalars,
                    )
                }
                6 | 7 => {
                    let ((element, scalars), count) =
                        (self.valued_type(depth - 1), self.u.pick(&[2, 1, 3, 0, 4]));
                    (Type::Array { count: count.into(), element }, scalars * count + 1)
                }
                8 | 9 => {
                    let count = self.u.pick(&[3, 1, 2, 0, 8, 31, 32, 33, 130]);
                    (
                        Type::Array { count: count.into(), element: self.add(Type::Integer(8)) },
                        1 + count / 8,
                    )
                }
                10 => {
                    let (scalar, count) = (self.scalar(), self.u.range(1, 4));
                    (Type::Vector { count, element: self.add(scalar), scalable: false }, count)
                }
                _ => (self.scalar(), 1),
            };
        let new = (self.add(ty), scalars);
        self.valued.push(new);
        new
    }

    fn scalar(&mut self) -> Type {
        match self.u.range(0, 7) {
            ..=2 => Type::Integer(self.u.pick(&[32, 8, 64, 1, 16])),
            3 => Type::Integer(self.u.pick(&[128, 2, 7, 24, 33, 63, 65, 127, 129, 192, 1000])),
            4 | 5 => FLOATS[self.u.index(FLOATS.len())].0.clone(),
            _ => Type::Pointer(self.address_space()),
        }
    }

    fn target(&mut self, name: &str) -> Type {
        let integer = |builder: &mut Self| builder.u.boundary(32, 5) as u32;
        let (types, integers) = match name {
            "aarch64.svcount" => (vec![], vec![]),
            "spirv.Padding" | "dx.Padding" | "amdgcn.named.barrier" => {
                (vec![], vec![self.u.range(0, 70)])
            }
            "spirv.Type" => (vec![], vec![28, self.u.range(0, 16), self.u.pick(&[32, 0, 8, 64])]),
            "riscv.vector.tuple" => {
                let (count, element) = (1 << self.u.range(0, 4), self.add(Type::Integer(8)));
                (
                    vec![self.add(Type::Vector { count, element, scalable: true })],
                    vec![self.u.range(2, 8)],
                )
            }
            _ => {
                let types = (0..self.u.pick(&[0, 1, 1, 2, 33])).map(|at| match at {
                    0 if self.u.one_in(8) => {
                        let odd =
                            [Type::Void, Type::Label, Type::Metadata, Type::Token, Type::X86Amx];
                        let odd = odd[self.u.index(odd.len())].clone();
                        self.add(odd)
                    }
                    0 if self.u.one_in(8) => self.any_target(),
                    _ => {
                        let scalar = self.scalar();
                        self.add(scalar)
                    }
                });
                (
                    types.collect(),
                    (0..self.u.pick(&[0, 1, 2, 7, 33])).map(|_| integer(self)).collect(),
                )
            }
        };
        Type::Target { name: name.into(), types, integers }
    }

    /// One that variables may have, in most releases.
    pub(super) fn global_target(&mut self) -> Type {
        let name = self.u.pick(&[
            "spirv.Event",
            "spirv.Sampler",
            "spirv.Image",
            "spirv.größe",
            "spirv.Padding",
            "spirv.Type",
        ]);
        let name = if self.palette.wild && self.u.one_in(4) { "dx.Padding" } else { name };
        self.target(name)
    }

    pub(super) fn any_target(&mut self) -> TypeId {
        let name = self.u.pick(&[
            "mine",
            "",
            "a b",
            "aarch64.svcount",
            "riscv.vector.tuple",
            "amdgcn.named.barrier",
            "spirv.Literal",
            "llvm.test.vectorelement",
        ]);
        let ty = self.target(name);
        self.add(ty)
    }

    pub(super) fn add_constant(&mut self, ty: TypeId, value: Value) -> ConstantId {
        self.module.constants.push(Constant { ty, value });
        ConstantId(self.module.constants.len() as u32 - 1)
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> ConstantId {
        let leaning = self.u.one_in(4).then(|| self.u.index(3));
        self.leaning_constant(ty, leaning)
    }

    /// With a `leaning`, most parts are zero, or most are `undef`, or most are `poison`.
    fn leaning_constant(&mut self, id: TypeId, leaning: Option<usize>) -> ConstantId {
        let ty = self.module.types[id.index()].clone();
        let is_leaf = !matches!(ty, Type::Array { .. } | Type::Vector { .. } | Type::Struct { .. });
        let plain = match leaning {
            Some(leaning) if is_leaf && !self.u.one_in(8) => Some(leaning),
            _ if self.u.one_in(10) || matches!(ty, Type::Target { .. }) => Some(self.u.index(3)),
            _ => None,
        };
        let value = match (plain, &ty) {
            (Some(0), Type::Target { name, .. }) if name != "spirv.Event" && !self.palette.wild => {
                Value::Undef
            }
            (Some(plain), _) => [Value::Zero, Value::Undef, Value::Poison][plain].clone(),
            (_, &Type::Pointer(space)) => self.address(space),
            (_, Type::Struct { fields, .. }) => Value::Aggregate(
                fields.iter().map(|&field| self.leaning_constant(field, leaning)).collect(),
            ),
            (_, &Type::Array { count, element })
                if self.module.types[element.index()] == Type::Integer(8)
                    && (count > 4 || self.u.one_in(2)) =>
            {
                Value::String(self.string(count as usize))
            }
            (_, &Type::Array { count, element }) => self.sequence(count, element, leaning),
            (_, &Type::Vector { count, element, .. }) => {
                self.sequence(count.into(), element, leaning)
            }
            _ => Value::Bits(self.number(&ty)),
        };
        self.add_constant(id, value)
    }

    fn sequence(&mut self, count: u64, element: TypeId, leaning: Option<usize>) -> Value {
        let ty = self.module.types[element.index()].clone();
        if matches!(ty, Type::Integer(..=64) | Type::Half | Type::Float | Type::Double)
            && self.u.one_in(3)
        {
            return Value::Data((0..count).map(|_| self.number(&ty)[0]).collect());
        }
        let mut parts: Vec<ConstantId> = Vec::new();
        for _ in 0..count {
            let repeated = parts.last().copied().filter(|_| self.u.one_in(3));
            parts.push(repeated.unwrap_or_else(|| self.leaning_constant(element, leaning)));
        }
        Value::Aggregate(parts)
    }

    fn address(&mut self, space: u32) -> Value {
        let variables = self.module.variables.len() as u32;
        let symbols =
            (0..).zip(self.module.symbols()).filter(|(_, symbol)| symbol.address_space == space);
        let fitting: Vec<u32> = symbols.map(|(index, _)| index).collect();
        match (!fitting.is_empty()).then(|| self.u.pick(&fitting)) {
            Some(index) if index < variables => Value::Variable(index),
            Some(index) => Value::Function(index - variables),
            None => Value::Zero,
        }
    }

    fn string(&mut self, length: usize) -> Bytes {
        let alphabet: &[u8] =
            self.u.pick(&[b"abzAZ09._", b"abc \n\x7f", b"ab\x80\xff", b"ab\0", b"\0"]);
        let mut bytes = stretch(self.u, length);
        bytes.iter_mut().for_each(|byte| *byte = alphabet[usize::from(*byte) % alphabet.len()]);
        if let Some(last) = bytes.last_mut().filter(|_| !self.u.one_in(3)) {
            *last = 0;
        }
        Bytes(bytes)
    }

    fn number(&mut self, ty: &Type) -> Vec<u64> {
        let Some(&(_, bits, below)) = FLOATS.iter().find(|(float, ..)| float == ty) else {
            let bits = if let Type::Integer(bits) = ty { *bits } else { 1 };
            let all_set = self.u.one_in(8);
            let words =
                if all_set { bits.div_ceil(64) } else { self.u.range(1, bits.div_ceil(64)) };
            let word = |at: u32| match (bits - 64 * at).min(64) {
                width if all_set => ones(width),
                width if self.u.one_in(2) => self.u.bits(width.min(2)),
                width => self.u.boundary(width, 1),
            };
            return (0..words).map(word).collect();
        };
        // Zeros, denormals, infinities and NaNs lie at the ends of the exponent.
        let exponent = self.u.boundary(bits - 1 - below, 1);
        let top = u128::from(self.u.boundary(below.min(64), 1)) << below.saturating_sub(64);
        let low = if below > 64 { self.u.boundary(64, 1) } else { 0 };
        let all = u128::from(self.u.bits(1)) << (bits - 1)
            | u128::from(exponent) << below
            | top
            | u128::from(low);
        [all as u64, (all >> 64) as u64][..bits.div_ceil(64) as usize].to_vec()
    }
}
