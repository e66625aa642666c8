//! Types of data.

use bitparity_model::types::{Type, TypeId};

use super::{BFLOAT16, Generator, INT4, Place, Twist};
use crate::draw::Draw;

impl Generator<'_, '_> {
    pub(super) fn intern(&mut self, ty: Type) -> TypeId {
        let place = self.types.iter().position(|other| *other == ty).unwrap_or_else(|| {
            self.types.push(ty);
            self.types.len() - 1
        });
        TypeId(place as u32)
    }

    pub(super) fn target(&mut self, name: &str, types: &[TypeId], integers: &[u32]) -> TypeId {
        self.intern(Type::Target {
            name: format!("spirv.{name}").into(),
            types: types.into(),
            integers: integers.into(),
        })
    }

    pub(super) fn structure(&mut self, fields: Vec<TypeId>) -> TypeId {
        self.intern(Type::Struct { name: None, fields, packed: false })
    }

    pub(super) fn opaque(&mut self) -> TypeId {
        let name = self.u.pick(&["o", "opencl.event_t", "struct.incomplete"]);
        self.intern(Type::Opaque(name.into()))
    }

    pub(super) fn scalar(&mut self, place: Place) -> TypeId {
        let is_narrow = place == Place::Buffer && !self.is(Twist::Buffers);
        let ty = match self.u.range(0, 11) {
            _ if self.is(Twist::Widths) && self.u.one_in(2) => Type::Integer(self.u.range(2, 64)),
            0 | 1 => Type::Integer(32),
            2 | 3 => Type::Float,
            4 => Type::Integer(8),
            5 => Type::Integer(16),
            6 => Type::Double,
            7 if self.unit.allows(BFLOAT16) => Type::Bfloat,
            7 | 8 => Type::Half,
            _ if is_narrow => Type::Integer(32),
            9 => Type::Integer(64),
            10 if place != Place::Buffer => Type::Integer(1),
            _ if self.unit.allows(INT4) => Type::Integer(4),
            _ => Type::Integer(self.u.pick(&[24, 2, 7, 9, 17, 33, 48, 63])),
        };
        self.intern(ty)
    }

    fn vector(&mut self, place: Place) -> TypeId {
        let mut element = self.scalar(place);
        let is_odd = matches!(self.types[element.index()], Type::Integer(bits) if ![1, 8, 16, 32, 64].contains(&bits));
        if is_odd && !self.is(Twist::Widths) {
            element = self.intern(Type::Integer(32));
        }
        let counts: &[u32] = match () {
            () if self.is(Twist::Degenerate) => &[1],
            () if self.is_kernel() => &[2, 3, 4, 4, 8, 16],
            () => &[2, 3, 4],
        };
        let count = self.u.pick(counts);
        self.intern(Type::Vector { count, element, scalable: false })
    }

    pub(super) fn pointer(&mut self) -> TypeId {
        let spaces: &[u32] =
            if self.is_kernel() { &[1, 0, 2, 3, 4, 5, 6, 7] } else { &[0, 3, 10, 7] };
        let space = self.u.pick(spaces);
        self.intern(Type::Pointer(space))
    }

    /// A type that has constants.
    pub(super) fn data(&mut self, place: Place, depth: u32) -> TypeId {
        match self.u.range(0, if depth == 0 { 5 } else { 11 }) {
            0..=2 => self.scalar(place),
            3 | 4 => self.vector(place),
            _ if self.is(Twist::Addresses) && self.is_kernel() && depth < 2 => {
                self.intern(Type::Pointer(1))
            }
            5 if self.is_kernel() && place == Place::Memory => self.pointer(),
            5 => self.scalar(place),
            6..=8 => {
                let count = if self.u.one_in(8) {
                    self.u.pick(&[17, 255, 256, 1000])
                } else {
                    self.u.range(1, 4)
                };
                let element = self.data(place, depth - 1);
                // Instruction selection takes an aggregate in a register apart, element by element.
                let count = if place == Place::Memory && depth == 3 { count } else { count.min(4) };
                self.intern(Type::Array { count: count.into(), element })
            }
            _ => {
                let least = u32::from(!self.is(Twist::Degenerate) || place == Place::Buffer);
                let fields: Vec<_> = (0..self.u.range(least, 3 * least + 1))
                    .map(|_| self.data(place, depth - 1))
                    .collect();
                let name = self
                    .u
                    .one_in(3)
                    .then(|| format!("s{}", self.types.len()))
                    .map(|name| name.as_str().into());
                let is_plain =
                    self.is(Twist::Addresses) || !fields.iter().any(|&ty| self.is_deduced(ty));
                let packed = place != Place::Buffer && is_plain && self.u.one_in(5);
                self.intern(Type::Struct { name, fields, packed })
            }
        }
    }

    /// A type at the edge of what SPIR-V has, or past it.
    pub(super) fn unusual(&mut self) -> TypeId {
        let word = self.intern(Type::Integer(32));
        let vector = |count, element, scalable| Type::Vector { count, element, scalable };
        let ty = match self.u.range(0, 17) {
            15 => Type::Pointer(self.u.range(14, 20)),
            12 => vector(self.u.pick(&[8, 16]), word, false),
            choice @ (13 | 14) => {
                let element = self.intern(Type::Array { count: 0, element: word });
                match choice {
                    13 => Type::Array { count: 2, element },
                    _ => Type::Struct { name: None, fields: vec![element], packed: false },
                }
            }
            0 => Type::Array { count: self.u.boundary(40, 8).max(1), element: word },
            1 => Type::Array { count: (1 << 32) + self.u.bits(2), element: word },
            2 => Type::Array { count: 0, element: word },
            3 => Type::Integer(self.u.pick(&[65, 128, 129, 1024])),
            4 => [Type::Fp128, Type::X86Fp80, Type::PpcFp128][self.u.index(3)].clone(),
            5 => Type::Bfloat,
            6 => vector(self.u.range(1, 17), word, false),
            7 => vector(2, self.intern(Type::Pointer(3)), false),
            8 => Type::Pointer(self.u.range(0, 23).min(14)),
            9 => vector(2, word, true),
            10 | 16 | 17 => Type::Target {
                name: self.u.pick(&["spirv.Unknown", "other", "spirv.Unknown"]).into(),
                types: Vec::new(),
                integers: Vec::new(),
            },
            _ => {
                let sampler = self.target("Sampler", &[], &[]);
                Type::Struct { name: None, fields: vec![word, sampler], packed: false }
            }
        };
        self.intern(ty)
    }
}
