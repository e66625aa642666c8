//! Overload types: those that suit a signature, and odd ones.

use arbitrary::Unstructured;
use bitparity_model::intrinsics::{AnyKind, Derivation, Descriptor};
use bitparity_model::types::{Name, Type, TypeId};

use crate::draw::Draw;
use crate::intrinsic::naive::{Naive, decides, vector};

pub(super) struct Maker<'m, 'u> {
    pub(super) u: &'m mut Unstructured<'u>,
    pub(super) naive: Naive,
    /// Whether there may be types that only some releases have.
    pub(super) exotic: bool,
}

/// What the types that follow from an overload type need of it.
#[derive(Default)]
struct Needs {
    vector: bool,
    integer: bool,
    halvings: u32,
    /// Whether its element must have a width.
    width: bool,
    divisor: u32,
    /// Whether anything follows from it at all.
    any: bool,
}

fn needs(descriptors: &[Descriptor], index: u32) -> Needs {
    let mut needs = Needs { divisor: 1, ..Needs::default() };
    for &descriptor in descriptors {
        match descriptor {
            Descriptor::Derived { of, how } if of == index && how != Derivation::Same => {
                needs.any = true;
                needs.vector |= !matches!(how, Derivation::Extended | Derivation::Truncated);
                match how {
                    Derivation::Extended => needs.integer = true,
                    Derivation::Truncated | Derivation::Subdivided2 => needs.halvings |= 1,
                    Derivation::Subdivided4 => needs.halvings |= 2,
                    Derivation::Bitcast => needs.width = true,
                    Derivation::Fraction(divisor) => needs.divisor = divisor.max(1).into(),
                    _ => {}
                }
            }
            Descriptor::PointerVector { of, .. } | Descriptor::ElementPointer { of, .. }
                if of == index =>
            {
                (needs.vector, needs.any) = (true, true);
            }
            _ => {}
        }
    }
    needs
}

impl Maker<'_, '_> {
    /// One for each overload type of a signature, of the kind that it asks for.
    pub(super) fn overloads(&mut self, descriptors: &[Descriptor]) -> Vec<TypeId> {
        let places: Vec<_> = descriptors.iter().filter(|&&d| decides(d).is_some()).collect();
        let first = places.iter().map(|&&place| match place {
            Descriptor::Any { index, kind } => self.suitable(kind, &needs(descriptors, index)),
            _ => self.pointer(),
        });
        let mut overloads: Vec<_> = first.collect();
        for (at, &&place) in places.iter().enumerate() {
            if let Descriptor::PointerVector { of, .. } = place
                && let Some(&other) = overloads.get(of as usize)
            {
                overloads[at] = self.naive.add(self.naive.get(other).map_parts(|_| overloads[at]));
            }
        }
        overloads
    }

    /// `overloads` with one of them replaced, dropped or added.
    pub(super) fn odd(&mut self, overloads: &[TypeId]) -> Vec<TypeId> {
        let mut odd = overloads.to_vec();
        if !odd.is_empty() {
            let at = self.u.index(odd.len());
            match self.u.range(0, 15) {
                0..7 => odd[at] = self.near(odd[at]),
                7..13 => odd[at] = self.any(2),
                13 => odd[at] = self.naive.add(Type::Token),
                14 => odd.push(self.scalar()),
                _ => odd.truncate(at),
            }
        }
        odd
    }

    fn suitable(&mut self, kind: AnyKind, needs: &Needs) -> TypeId {
        use AnyKind as K;
        let is_vector = match kind {
            K::Type if !needs.any && self.u.one_in(2) => return self.any(2),
            K::Vector | K::IntegerVector | K::FloatVector | K::PointerVector => true,
            K::Pointer | K::ScalarInteger | K::ScalarFloat => false,
            _ => needs.vector || kind == K::Float && needs.halvings > 0 || self.u.one_in(2),
        };
        let is_narrowed = needs.halvings > 0;
        let is_float = match kind {
            K::Float | K::ScalarFloat | K::FloatVector => true,
            K::Type | K::Vector => is_vector && !needs.integer && self.u.one_in(3),
            _ => false,
        };
        let is_free = !(needs.integer || needs.width || is_narrowed);
        let scalar = match kind {
            K::Pointer | K::PointerVector => self.pointer(),
            K::Type | K::Vector if is_free && self.u.one_in(6) => self.pointer(),
            _ if is_float && needs.halvings == 1 && self.u.one_in(2) => self.naive.add(Type::Float),
            _ if is_float && is_narrowed => self.naive.add(Type::Double),
            _ if is_float => self.float(),
            K::Vector if self.exotic && !needs.integer && self.u.one_in(32) => {
                self.naive.add(Type::Byte(self.u.pick(&[16, 64])))
            }
            _ => self.integer(if is_narrowed { 4 } else { 1 }),
        };
        if is_vector { self.vector(scalar, needs.divisor) } else { scalar }
    }

    fn integer(&mut self, least: u32) -> TypeId {
        let bits = match self.u.range(0, 7) {
            6 => self.u.range(1, 130),
            7 => self.u.boundary(22, 1) as u32,
            _ => self.u.pick(&[32, 64, 8, 16, 1, 128]),
        };
        self.naive.add(Type::Integer(bits.max(least)))
    }

    fn float(&mut self) -> TypeId {
        use Type::{Bfloat, Double, Float, Fp128, Half, PpcFp128, X86Fp80};
        let floats = [Float, Double, Half, Bfloat, X86Fp80, Fp128, PpcFp128];
        self.naive.add(floats[self.u.index(floats.len())].clone())
    }

    fn pointer(&mut self) -> TypeId {
        let space = if self.u.one_in(3) { self.u.boundary(24, 8) as u32 } else { 0 };
        self.naive.add(Type::Pointer(space))
    }

    pub(super) fn scalar(&mut self) -> TypeId {
        match self.u.range(0, 4) {
            0 | 1 => self.integer(1),
            2 | 3 => self.float(),
            _ => self.pointer(),
        }
    }

    fn vector(&mut self, element: TypeId, divisor: u32) -> TypeId {
        let count = self.u.pick(&[4, 2, 1, 8, 16, 3, 5, 64, 1000]) * divisor;
        self.naive.add(vector(count, element, self.u.one_in(3)))
    }

    /// A type that is valid as a parameter, a result and a field. It nests `depth` deep.
    pub(super) fn any(&mut self, depth: u32) -> TypeId {
        let ty = match self.u.range(0, if depth == 0 { 3 } else { 10 }) {
            0 | 1 => return self.scalar(),
            2 => {
                let element = self.scalar();
                return self.vector(element, 1);
            }
            3 if self.exotic && self.naive.has_mmx && self.u.one_in(4) => Type::X86Mmx,
            3 if self.exotic && self.u.one_in(24) => Type::Byte(self.u.pick(&[8, 1, 64])),
            3 => Type::X86Amx,
            4 => Type::Array { count: self.u.boundary(64, 8), element: self.scalar() },
            5 | 6 => {
                let mut fields = self.some(depth - 1);
                if self.u.one_in(6) {
                    let name = self.name();
                    fields.push(self.naive.add(Type::Opaque(name)));
                }
                Type::Struct { name: None, fields, packed: self.u.one_in(4) }
            }
            7 => Type::Struct { fields: self.some(0), name: Some(self.name()), packed: false },
            _ => return self.target(depth),
        };
        self.naive.add(ty)
    }

    fn some(&mut self, depth: u32) -> Vec<TypeId> {
        (0..self.u.range(0, 3)).map(|_| self.any(depth)).collect()
    }

    fn name(&mut self) -> Name {
        let stem = self.u.pick(&["s", "struct.S", "a b", "\"\\é", "."]);
        Name::Text(format!("{stem}{}", self.naive.types.len()).into())
    }

    /// A target extension type with parameters that every release accepts.
    pub(super) fn target(&mut self, depth: u32) -> TypeId {
        let (name, has_parameters) = self.u.pick(&[
            ("dx.RawBuffer", true),
            ("dx.Texture", true),
            ("amdgpu.stridemark", false),
            ("spirv.Image", true),
            ("spirv.Event", false),
            ("aarch64.svcount", false),
            ("wasm.externref", false),
            ("llvm.test.vectorelement", false),
            ("a_b t", true),
        ]);
        let (mut types, mut integers) = (Vec::new(), Vec::new());
        if has_parameters {
            types.extend((0..self.u.range(0, 2)).map(|_| self.parameter(depth - 1)));
            integers.extend((0..self.u.range(0, 3)).map(|_| self.u.boundary(32, 8) as u32));
        }
        self.naive.add(Type::Target { name: name.into(), types, integers })
    }

    /// A target extension type can carry what no overload type itself may be. It gets no named
    /// struct, which LLVM prints wrongly there.
    fn parameter(&mut self, depth: u32) -> TypeId {
        let ty = match self.u.range(0, 7) {
            4 => Type::Void,
            5 => Type::Metadata,
            6 => {
                let (result, parameters) = (self.scalar(), self.some(0));
                Type::Function { result, parameters, variadic: self.u.one_in(2) }
            }
            7 if depth > 0 => return self.target(depth),
            _ => return self.any(0),
        };
        self.naive.add(ty)
    }

    /// A type that differs from `id` in one small way.
    pub(super) fn near(&mut self, id: TypeId) -> TypeId {
        let choice = self.u.range(0, 5);
        let step = |n: u32| [n.saturating_mul(2), n / 2, n + 1, 1][choice as usize % 4].max(1);
        let ty = match (self.naive.get(id), choice) {
            (Type::Integer(bits), 0..4) => Type::Integer(step(bits).min(1 << 23)),
            (Type::Pointer(space), 0..4) => Type::Pointer(space ^ 1),
            (Type::Integer(_) | Type::Float | Type::Half | Type::Pointer(_), 4) => {
                return self.vector(id, 1);
            }
            (Type::Vector { count, element, scalable }, _) => match self.u.range(0, 6) {
                0 | 1 => vector(step(count), element, scalable),
                2 => vector(count, element, !scalable),
                3 => return element,
                4 => match self.naive.get(element) {
                    Type::Integer(bits) => {
                        let element = self.naive.add(Type::Integer(step(bits).min(1 << 23)));
                        vector(count, element, scalable)
                    }
                    _ => vector(count, self.float(), scalable),
                },
                _ => vector(count, self.scalar(), scalable),
            },
            (Type::Struct { name: None, mut fields, mut packed }, _) if !fields.is_empty() => {
                let (mut name, at) = (None, self.u.index(fields.len()));
                match choice {
                    0 => packed = !packed,
                    1 => name = Some(self.name()),
                    2 => drop(fields.remove(at)),
                    3 => fields.push(fields[at]),
                    _ => fields[at] = self.near(fields[at]),
                }
                Type::Struct { name, fields, packed }
            }
            (Type::Target { name, types, mut integers }, 0 | 1) => {
                integers.push(1);
                Type::Target { name, types, integers }
            }
            (Type::Token, 0..3) => return self.target(1),
            (Type::X86Mmx, 0..3) => vector(1, self.naive.add(Type::Integer(64)), false),
            _ => return self.scalar(),
        };
        self.naive.add(ty)
    }
}
