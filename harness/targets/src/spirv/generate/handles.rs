//! The target extension types.

use bitparity_model::types::{Type, TypeId};
use spirv::{Op, Scope, StorageClass};

use super::{BFLOAT16, COOPERATIVE_MATRIX, Generator, INT4, Place, Twist};
use crate::draw::Draw;

const KERNEL_HANDLES: [&str; 5] = ["Sampler", "Event", "DeviceEvent", "Queue", "ReserveId"];

impl Generator<'_, '_> {
    /// One that its environment commonly has.
    pub(super) fn handle(&mut self) -> TypeId {
        match self.u.range(0, 9) {
            0 | 1 if self.is_kernel() && self.unit.allows(COOPERATIVE_MATRIX) => {
                self.cooperative_matrix(Scope::Subgroup as u32)
            }
            0..=3 => self.image(),
            4 => self.typed_pointer(),
            5 => self.inline(false),
            6 if self.is_kernel() => {
                let access = self.u.range(0, 2);
                self.target("Pipe", &[], &[access])
            }
            _ if self.is_kernel() => {
                let name = self.u.pick(&KERNEL_HANDLES);
                self.target(name, &[], &[])
            }
            6 => self.target("Sampler", &[], &[]),
            7 => {
                let fields = (0..self.u.range(1, 3)).map(|_| self.data(Place::Buffer, 1)).collect();
                let content = self.structure(fields);
                self.target("PushConstant", &[content], &[])
            }
            _ => self.buffer(),
        }
    }

    pub(super) fn any_handle(&mut self) -> TypeId {
        match self.u.range(0, 7) {
            0 | 1 => self.inline(true),
            2 => {
                let scope = self.u.pick(&[Scope::Subgroup, Scope::Workgroup]);
                self.cooperative_matrix(scope as u32)
            }
            3 => self.target("PipeStorage", &[], &[]),
            4 => {
                let (name, access) = (self.u.pick(&["Pipe", "Image"]), self.u.range(0, 3));
                self.target(name, &[], &[access])
            }
            5 => {
                let name = self.u.pick(&KERNEL_HANDLES);
                self.target(name, &[], &[])
            }
            _ => self.buffer(),
        }
    }

    fn typed_pointer(&mut self) -> TypeId {
        let pointee = self.data(Place::Memory, 2);
        let space = self.u.pick(if self.is_kernel() { &[1, 0, 3, 4] } else { &[0, 3, 10, 10] });
        self.target("$TypedPointerType", &[pointee], &[space])
    }

    fn cooperative_matrix(&mut self, scope: u32) -> TypeId {
        let element = match self.u.range(0, 5) {
            4 if self.unit.allows(BFLOAT16) => Type::Bfloat,
            5 if self.unit.allows(INT4) => Type::Integer(4),
            choice => [Type::Float, Type::Half, Type::Integer(8), Type::Integer(32)]
                [choice as usize % 4]
                .clone(),
        };
        let element = self.intern(element);
        let integers = [scope, self.u.range(1, 64), self.u.range(1, 64), self.u.range(0, 2)];
        self.target("CooperativeMatrixKHR", &[element], &integers)
    }

    fn image(&mut self) -> TypeId {
        let sampled_too = self.u.one_in(3);
        let (depth, arrayed) = (self.u.range(0, 2), self.u.range(0, 1));
        if self.is_kernel() {
            let ty = [Type::Void, Type::Void, Type::Float, Type::Integer(32), Type::Half]
                [self.u.index(5)]
            .clone();
            let (ty, dim) = (self.intern(ty), self.u.pick(&[1, 0, 2, 5]));
            let integers = [dim, depth, arrayed, self.u.range(0, 1), 0, 0, self.u.range(0, 2)];
            return self.target(
                if sampled_too { "SampledImage" } else { "Image" },
                &[ty],
                &integers,
            );
        }
        let (name, ty, formats): (_, _, &[u32]) = match self.u.range(0, 3) {
            0 | 1 => ("Image", Type::Float, &[0, 1, 2, 3, 4, 5]),
            2 => ("Image", Type::Integer(32), &[0, 30, 31, 32, 33]),
            _ => ("SignedImage", Type::Integer(32), &[0, 21, 22, 23, 24]),
        };
        let dims: &[u32] = if sampled_too { &[1, 0, 2, 3] } else { &[1, 0, 2, 3, 5] };
        let sampled = if sampled_too { 1 } else { self.u.range(1, 2) };
        let multisampled = u32::from(sampled == 1 && self.u.one_in(3));
        let dim = self.u.pick(dims);
        let integers = [
            dim,
            depth,
            if dim == 3 { 0 } else { arrayed },
            multisampled,
            sampled,
            self.u.pick(formats),
        ];
        let ty = self.intern(ty);
        self.target(if sampled_too { "SampledImage" } else { name }, &[ty], &integers)
    }

    /// A common image with one operand changed to any value.
    pub(super) fn any_image(&mut self) -> TypeId {
        let common = self.image();
        let Type::Target { name, mut types, mut integers } = self.types[common.index()].clone()
        else {
            return common;
        };
        match self.u.range(0, 9) {
            // Formats of 64 bits, and subpass data, are valid only together with other operands.
            8 if !self.is_kernel() => {
                (types[0], integers[5]) = (self.intern(Type::Integer(64)), self.u.range(40, 41));
            }
            9 if !self.is_kernel() => {
                (integers[0], integers[3], integers[4]) = (6, 0, self.u.pick(&[2, 2, 1]));
                integers[5] *= self.u.range(0, 3) / 3;
            }
            0 => types[0] = self.data(Place::Buffer, 0),
            1 => types[0] = self.intern(Type::Integer(64)),
            2 => integers[0] = self.u.range(0, 7),
            3 => (integers[2], integers[3]) = (1, self.u.range(0, 2)),
            4 => integers[4] = self.u.range(0, 3),
            5 | 6 => integers[5] = self.u.range(0, 42),
            _ if integers.len() == 7 => integers.truncate(6),
            _ => integers.push(self.u.range(0, 2)),
        }
        self.intern(Type::Target { name, types, integers })
    }

    /// A type by its opcode. If `any`, it may be one that LLVM also has by itself, or that SPIR-V lacks.
    fn inline(&mut self, any: bool) -> TypeId {
        let literal = |this: &mut Self, value| this.target("Literal", &[], &[value]);
        let (word, float) = (self.intern(Type::Integer(32)), self.intern(Type::Float));
        let (op, operands) = match if any { self.u.range(3, 7) } else { self.u.range(0, 2) } {
            0 if !self.is_kernel() => (Op::TypeInt, vec![literal(self, 32), literal(self, 1)]),
            1 if !self.is_kernel() => {
                let (count, columns) = (self.u.range(2, 4), self.u.range(2, 4));
                let column = self.intern(Type::Vector { count, element: float, scalable: false });
                (Op::TypeMatrix, vec![column, literal(self, columns)])
            }
            0..=2 => {
                let (element, length) = (self.scalar(Place::Buffer), self.u.range(5, 16));
                // The constant may have another width, and a number that is too large for that.
                let (bits, length) = match length {
                    13 => (8, 256 + length),
                    14 => (16, length),
                    15 => (64, length),
                    _ => (32, length),
                };
                let ty = self.intern(Type::Integer(bits));
                (Op::TypeArray, vec![element, self.target("IntegralConstant", &[ty], &[length])])
            }
            3 => (Op::TypeFloat, vec![literal(self, 32)]),
            4 => (Op::TypeInt, vec![literal(self, 32), literal(self, 0)]),
            5 => (Op::TypeVector, vec![word, literal(self, 2)]),
            6 if !self.is_kernel() => {
                let (element, columns) = self.u.pick(&[(word, 2), (float, 1), (float, 5)]);
                let column = self.intern(Type::Vector { count: 2, element, scalable: false });
                (Op::TypeMatrix, vec![column, literal(self, columns)])
            }
            _ => (Op::TypeArray, vec![word, self.target("IntegralConstant", &[word], &[0])]),
        };
        self.target("Type", &operands, &[op as u32, 0, 0])
    }

    pub(super) fn buffer(&mut self) -> TypeId {
        let class = self.u.pick(&[StorageClass::StorageBuffer, StorageClass::Uniform]);
        let content = match self.u.range(0, 4) {
            _ if self.is(Twist::Offsets) => self.placed(),
            0 | 1 if class == StorageClass::StorageBuffer => {
                let element = self.data(Place::Buffer, 2);
                self.intern(Type::Array { count: 0, element })
            }
            2 => self.placed(),
            3 => self.padded(),
            _ => self.data(Place::Buffer, 3),
        };
        let writable = self.u.range(0, 1);
        self.target("VulkanBuffer", &[content], &[class as u32, writable])
    }

    /// A struct with its offsets in `spirv.Layout`.
    fn placed(&mut self) -> TypeId {
        let depth = u32::from(self.is(Twist::Offsets));
        let fields: Vec<_> =
            (0..self.u.range(1, 4)).map(|_| self.data(Place::Buffer, depth)).collect();
        let mut integers = vec![0];
        for _ in &fields {
            integers.push(integers[0]);
            // With the twist, members may overlap or be misaligned.
            integers[0] += match self.is(Twist::Offsets) {
                true => self.u.pick(&[4, 2, 8, 1, 12, 16, 3, 6, 24]),
                false => 8 * self.u.range(4, 8),
            };
        }
        let content = self.structure(fields);
        self.target("Layout", &[content], &integers)
    }

    /// A packed struct with `spirv.Padding` between its fields.
    fn padded(&mut self) -> TypeId {
        let (float, bytes) = (self.intern(Type::Float), 4 * self.u.range(1, 7));
        let fields =
            vec![float, self.target("Padding", &[], &[bytes]), self.intern(Type::Integer(32))];
        self.intern(Type::Struct { name: None, fields, packed: true })
    }
}
