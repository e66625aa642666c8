//! Tables of types: mostly valid, with shared parts and numbers at the edges.

use arbitrary::Unstructured;
use bitparity_model::types::{Name, Type, TypeId};

use super::mentioned::Mentioned;
use crate::draw::Draw;
use crate::layout::reached::target_patterns;

/// How deep types nest. With at most five parts each, no type passes a table's limit of weight.
const DEPTH: u32 = 4;

/// Without `exotic`, there are only the types of an ordinary program.
pub(super) fn table(u: &mut Unstructured<'_>, mentioned: &Mentioned, exotic: bool) -> Vec<Type> {
    // Each case leaves some things out, so that the others get to meet.
    let [targets, scalable, huge, sizeless] = [2, 3, 8, 4].map(|n| u.one_in(n));
    let (targets, sizeless) = (targets && exotic, sizeless && exotic);
    let fuel = u.range(1, 12);
    let (types, depths) = (Vec::new(), Vec::new());
    let mut builder =
        Builder { u, mentioned, types, depths, fuel, exotic, targets, scalable, huge, sizeless };
    builder.any(DEPTH);
    while builder.fuel > 4 && !builder.u.is_empty() {
        builder.any(DEPTH);
    }
    builder.types
}

struct Builder<'a, 'u> {
    u: &'a mut Unstructured<'u>,
    mentioned: &'a Mentioned,
    types: Vec<Type>,
    depths: Vec<u32>,
    fuel: u32,
    exotic: bool,
    targets: bool,
    scalable: bool,
    huge: bool,
    sizeless: bool,
}

impl Builder<'_, '_> {
    fn add(&mut self, ty: Type) -> TypeId {
        self.depths.push(ty.parts().map(|part| self.depths[part.index()] + 1).max().unwrap_or(0));
        self.types.push(ty);
        TypeId(self.types.len() as u32 - 1)
    }

    /// A type that nests at most `depth` deep: an earlier one, or a new one.
    fn any(&mut self, depth: u32) -> TypeId {
        self.fuel = self.fuel.saturating_sub(1);
        if !self.types.is_empty() && self.u.one_in(if self.fuel == 0 { 2 } else { 5 }) {
            let earlier = self.types.len() - 1 - self.u.index(self.types.len());
            if self.depths[earlier] <= depth {
                return TypeId(earlier as u32);
            }
        }
        let ty = match self.u.range(0, if depth < 2 || self.fuel == 0 { 0 } else { 11 }) {
            1..=3 => self.record(depth - 1),
            4 | 5 => self.array(depth - 1),
            6 | 7 => self.vector(),
            8..=10 if self.targets => self.target(depth - 1),
            11 if self.sizeless => self.function(depth - 1),
            _ => self.leaf(),
        };
        self.add(ty)
    }

    fn some(&mut self, depth: u32, most: u32) -> Vec<TypeId> {
        (0..self.u.range(0, most)).map(|_| self.any(depth)).collect()
    }

    fn leaf(&mut self) -> Type {
        match self.u.range(0, 31) {
            25 if self.exotic => Type::X86Amx,
            26 if self.exotic && self.u.one_in(3) => Type::X86Mmx,
            27..=29 if self.sizeless => {
                let kinds = [Type::Void, Type::Label, Type::Metadata, Type::Token];
                kinds.get(self.u.index(6)).cloned().unwrap_or_else(|| Type::Opaque(self.name()))
            }
            30 | 31 if self.targets => self.target(0),
            _ => self.scalar(),
        }
    }

    fn scalar(&mut self) -> Type {
        use Type::{Bfloat, Double, Float, Fp128, Half, PpcFp128, X86Fp80};
        match self.u.range(0, 7) {
            0..=3 if self.exotic && self.u.one_in(48) => Type::Byte(self.width()),
            0..=3 => Type::Integer(self.width()),
            4 | 5 => {
                let floats = [Half, Bfloat, Float, Double, X86Fp80, Fp128, PpcFp128];
                floats[self.u.index(floats.len())].clone()
            }
            _ => Type::Pointer(match self.u.range(0, 7) {
                1..=4 if !self.mentioned.spaces.is_empty() => self.u.pick(&self.mentioned.spaces),
                5 => self.u.boundary(24, 8) as u32,
                _ => 0,
            }),
        }
    }

    fn width(&mut self) -> u32 {
        let bits = match self.u.range(0, 7) {
            3 | 4 if !self.mentioned.integers.is_empty() => {
                self.u.pick(&self.mentioned.integers) + self.u.range(0, 2) - 1
            }
            5 => self.u.range(1, 130),
            6 => self.u.boundary(if self.huge { 24 } else { 10 }, 1) as u32,
            _ => self.u.pick(&[8, 1, 16, 32, 64, 128]),
        };
        bits.clamp(1, 1 << 23)
    }

    fn name(&mut self) -> Name {
        let stem =
            self.u.pick(&["s", "s", "struct.S", "a-b_", "", "a b", "$", "\"\\\n", "é", "\\4"]);
        Name::Text(format!("{stem}{}", self.types.len()).into())
    }

    fn vector(&mut self) -> Type {
        let scalable = self.scalable && self.u.one_in(2);
        self.vector_of(scalable)
    }

    fn vector_of(&mut self, scalable: bool) -> Type {
        let element = match self.u.range(0, 23) {
            22 if self.exotic => self.leaf(),
            23 if self.targets => {
                let name = "llvm.test.vectorelement".into();
                Type::Target { name, types: Vec::new(), integers: Vec::new() }
            }
            _ => self.scalar(),
        };
        let bits = if let Type::Integer(bits) = element { bits } else { 32 };
        let listed = &self.mentioned.vectors;
        let size = if listed.is_empty() { 64 } else { self.u.pick(listed) };
        let count = match self.u.range(0, 7) {
            4 | 5 => size / bits,
            // The same size, but for its bit 32.
            6 if self.huge => (((1 << 32) + u64::from(size)) / u64::from(bits)) as u32,
            7 if self.huge => self.u.boundary(32, 1) as u32,
            _ => self.u.pick(&[2, 1, 3, 4, 4, 5, 8, 16, 32, 33]),
        };
        Type::Vector { count: count.max(1), element: self.add(element), scalable }
    }

    fn array(&mut self, depth: u32) -> Type {
        let count = self.u.boundary(if self.huge { 64 } else { 6 }, 1);
        let scalable = self.scalable;
        self.scalable &= self.exotic;
        let element = self.any(depth);
        self.scalable = scalable;
        Type::Array { count, element }
    }

    fn record(&mut self, depth: u32) -> Type {
        let fields = if self.scalable && self.u.one_in(3) {
            let field = self.vector_of(true);
            // Equal types need not be the same entry.
            let (first, last) = (self.add(field.clone()), self.add(field));
            [first, first, last][self.u.index(3)..].into()
        } else {
            self.some(depth, 5)
        };
        let name = self.u.one_in(3).then(|| self.name());
        Type::Struct { name, fields, packed: self.u.one_in(4) }
    }

    fn function(&mut self, depth: u32) -> Type {
        let result = if self.u.one_in(3) { self.add(Type::Void) } else { self.any(depth) };
        Type::Function { result, parameters: self.some(depth, 3), variadic: self.u.one_in(3) }
    }

    fn integer(&mut self) -> u32 {
        self.u.boundary(if self.huge { 32 } else { 7 }, 1) as u32
    }

    /// With a `depth` of 0, it has no type parameters.
    fn target(&mut self, depth: u32) -> Type {
        let pattern = target_patterns().nth(self.u.index(target_patterns().count()));
        let any = self.u.pick(&["Event", "RawBuffer", "", "Image.x", "padding", "a \"b\"\\é"]);
        let mut name = pattern.unwrap_or_default().replace('*', any);
        if self.u.one_in(24) {
            name = match self.u.range(0, 2) {
                0 => name + "x",
                1 => name.replace('.', ""),
                _ => name.to_uppercase(),
            };
        }
        let (types, integers) = match name.as_str() {
            _ if self.u.one_in(16) => self.any_parameters(depth),
            "spirv.Padding" | "dx.Padding" | "amdgcn.named.barrier" => {
                (vec![], vec![self.integer()])
            }
            "spirv.Type" => {
                // LLVM's table of integer types keeps the two largest widths for itself, and
                // answers for them from uninitialized memory.
                let width = self.integer().min(1 << 25);
                (vec![], vec![self.u.range(0, 99), self.integer(), width])
            }
            "riscv.vector.tuple" if depth > 0 => {
                let field = self.vector_of(true);
                let fields = if self.u.one_in(8) { self.integer() } else { self.u.range(1, 8) };
                (vec![self.add(field)], vec![fields])
            }
            "aarch64.svcount" | "amdgpu.stridemark" => (vec![], vec![]),
            _ => self.any_parameters(depth),
        };
        Type::Target { name: name.into(), types, integers }
    }

    fn any_parameters(&mut self, depth: u32) -> (Vec<TypeId>, Vec<u32>) {
        let types = if depth > 0 { self.some(depth, 2) } else { Vec::new() };
        (types, (0..self.u.range(0, 4)).map(|_| self.u.boundary(8, 1) as u32).collect())
    }
}
