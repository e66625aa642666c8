//! Which types and constants SPIR-V has, and what each needs. Both front ends go through here.

use spirv::{Capability, CooperativeMatrixUse, Decoration, LinkageType, Op, Scope, StorageClass};

use super::Operand::{Id as Of, Literal, Text};
use super::asking::Asking;
use super::needs::{Needs, Trait};
use super::{Id, Instruction, Module, Note, has_note};
use crate::error::{Result, ensure};
use crate::{Extension, Rule, limits};

impl Module {
    pub(super) fn check(&self, instruction: &Instruction, notes: &[Note]) -> Result<Needs> {
        let mut asking = Asking::new(self);
        match instruction.ty {
            None => asking.ty(instruction, notes)?,
            Some(ty) => asking.constant(instruction.op, ty)?,
        }
        Ok(asking.needs)
    }

    pub(super) fn check_forward_pointer(&self, class: StorageClass) -> Result<Needs> {
        let is_physical = self.is_kernel() || class == StorageClass::PhysicalStorageBuffer;
        ensure!(is_physical, StructName, "a shader's struct cannot point to itself in {class:?}");
        let mut asking = Asking::new(self);
        asking.storage_class(class)?;
        Ok(asking.needs)
    }

    pub(super) fn check_symbol(&self, notes: &[Note], is_entry_point: bool) -> Result<Needs> {
        let mut asking = Asking::new(self);
        if is_entry_point && self.is_kernel() {
            asking.has(Trait::KernelEntryPoint)?;
        }
        for note in notes.iter().filter(|note| note.decoration == Decoration::LinkageAttributes) {
            asking.capability(Capability::Linkage);
            if note.operands.last() == Some(&Literal(LinkageType::LinkOnceODR as u32)) {
                asking.extension("LinkOnceODR", Extension::LinkOnceOdr)?;
            }
        }
        Ok(asking.needs)
    }
}

impl Asking<'_> {
    fn ty(&mut self, instruction: &Instruction, notes: &[Note]) -> Result<()> {
        let (module, op) = (self.module, instruction.op);
        let all_ids = instruction.operands.iter().all(|operand| matches!(operand, Of(_)));
        let parts = || instruction.uses();
        match (op, &instruction.operands[..]) {
            (Op::TypeVoid | Op::TypeBool, []) => {}
            (Op::TypeInt, &[Literal(bits), Literal(signed @ (0 | 1))]) => {
                ensure!(
                    signed == 0 || !module.is_kernel(),
                    Environment,
                    "a kernel has no signed type"
                );
                self.integer(bits)?;
            }
            (Op::TypeFloat, &[Literal(bits)]) => match bits {
                16 => self.capability(Capability::Float16),
                32 => {}
                64 => self.capability(Capability::Float64),
                _ => return Err(Rule::FloatFormat.error(format!("no float has {bits} bits"))),
            },
            (Op::TypeFloat, [Literal(16), Literal(0)]) => {
                self.extended("bfloat", Extension::Bfloat16, Capability::BFloat16TypeKHR)?;
            }
            (Op::TypeVector, &[Of(element), Literal(count)]) => self.vector(element, count)?,
            (Op::TypeMatrix, &[Of(column), Literal(count)]) => {
                let of_floats = module[column].op == Op::TypeVector
                    && module.is_scalar_or_vector_of(column, Op::TypeFloat);
                ensure!(of_floats, Matrix, "a matrix's columns must be vectors of floats");
                ensure!(
                    (2..=4).contains(&count),
                    Matrix,
                    "a matrix has 2 to 4 columns, not {count}"
                );
                self.shader("a matrix", Capability::Matrix)?;
            }
            (Op::TypeArray, &[Of(element), Of(length)]) => {
                let is_positive = module.integer_value(length).is_some_and(|length| length > 0);
                ensure!(is_positive, Parameters, "an array's length must be a positive constant");
                self.element(element)?;
            }
            (Op::TypeRuntimeArray, &[Of(element)]) => {
                ensure!(!module.is_kernel(), RuntimeArray, "a runtime array is only for shaders");
                self.element(element)?;
            }
            (Op::TypeStruct, _) if all_ids => {
                self.structure(&parts().collect::<Vec<_>>(), notes)?
            }
            (Op::TypeOpaque, [Text(_)]) => self.kernel("an opaque struct", Capability::Kernel)?,
            (Op::TypePointer, &[Literal(class), Of(pointee)]) => {
                let unknown = || Rule::Parameters.error(format!("{class} is no storage class"));
                let class = StorageClass::from_u32(class).ok_or_else(unknown)?;
                ensure!(module[pointee].op.is_type(), Element, "a pointer must point to a type");
                self.storage_class(class)?;
                let is_half = module[pointee].op == Op::TypeFloat
                    && module[pointee].operands == [Literal(16)];
                if module.is_kernel() && is_half {
                    self.capability(Capability::Float16Buffer);
                }
            }
            (Op::TypeFunction, [_, ..]) if all_ids => {
                let (count, limit) = (instruction.operands.len() - 1, limits::PARAMETERS);
                ensure!(count <= limit, Limit, "{count} parameters are more than {limit}");
                parts().skip(1).try_for_each(|parameter| self.part(parameter, "a parameter"))?;
            }
            (Op::TypeImage, &[Of(sampled), ..]) => self.image(sampled, instruction)?,
            (Op::TypeSampledImage, &[Of(image)]) => self.sampled_image(image)?,
            (Op::TypeSampler, []) if module.is_kernel() => self.capability(Capability::ImageBasic),
            (Op::TypeSampler, []) => {}
            (Op::TypeEvent, []) => self.kernel("an event", Capability::Kernel)?,
            (Op::TypeDeviceEvent, []) => {
                self.kernel("a device event", Capability::DeviceEnqueue)?
            }
            (Op::TypeQueue, []) => self.kernel("a queue", Capability::DeviceEnqueue)?,
            (Op::TypeReserveId, []) => self.kernel("a reservation", Capability::Pipes)?,
            (Op::TypePipe, [Literal(0..=2)]) => self.kernel("a pipe", Capability::Pipes)?,
            (Op::TypePipeStorage, []) => self.kernel("pipe storage", Capability::PipeStorage)?,
            (
                Op::TypeCooperativeMatrixKHR,
                &[Of(element), Of(scope), Of(rows), Of(columns), Of(role)],
            ) => {
                self.cooperative_matrix(element, [scope, rows, columns, role])?;
            }
            // What a later extension's type needs is for its user to declare.
            _ if op as u32 > Op::TypeCooperativeMatrixKHR as u32 && op.is_type() => {}
            _ => return Err(Rule::Parameters.error(format!("these operands make no Op{op:?}"))),
        }
        Ok(())
    }

    fn integer(&mut self, bits: u32) -> Result<()> {
        let target = &self.module.target;
        match bits {
            8 => self.capability(Capability::Int8),
            16 => self.capability(Capability::Int16),
            32 => {}
            64 => self.capability(Capability::Int64),
            4 if target.allows(Extension::Int4) => {
                self.extended("i4", Extension::Int4, Capability::Int4TypeINTEL)?;
            }
            _ => {
                let by = Extension::ArbitraryPrecisionIntegers;
                let exists = bits > 0 && target.allows(by);
                ensure!(exists, IntegerWidth, "an integer of {bits} bits needs {}", by.name());
                self.extended("its width", by, Capability::ArbitraryPrecisionIntegersALTERA)?;
            }
        }
        Ok(())
    }

    fn vector(&mut self, element: Id, count: u32) -> Result<()> {
        let is_scalar =
            matches!(self.module[element].op, Op::TypeBool | Op::TypeInt | Op::TypeFloat);
        ensure!(is_scalar, Element, "a vector's components must be booleans, integers or floats");
        let lengths = if self.module.is_kernel() { "2, 3, 4, 8 or 16" } else { "2, 3 or 4" };
        match count {
            2..=4 => {}
            8 | 16 if self.module.is_kernel() => self.capability(Capability::Vector16),
            _ => return Err(Rule::VectorLength.error(format!("a vector has {lengths} components"))),
        }
        Ok(())
    }

    fn part(&self, ty: Id, what: &str) -> Result<()> {
        let op = self.module[ty].op;
        let has_values = op.is_type() && !matches!(op, Op::TypeVoid | Op::TypeFunction);
        ensure!(has_values, Element, "an Op{op:?} cannot be {what}");
        Ok(())
    }

    fn element(&self, ty: Id) -> Result<()> {
        let is_unsized = self.module.is_vulkan() && self.module[ty].op == Op::TypeRuntimeArray;
        ensure!(!is_unsized, RuntimeArray, "Vulkan has no array of runtime arrays");
        self.part(ty, "an element")
    }

    fn structure(&mut self, members: &[Id], notes: &[Note]) -> Result<()> {
        let (module, count, limit) = (self.module, members.len(), limits::MEMBERS);
        ensure!(count <= limit, Limit, "{count} members are more than {limit}");
        let is_block = has_note(notes, Decoration::Block);
        for (at, &member) in members.iter().enumerate() {
            self.part(member, "a member")?;
            let contents = &module.entry(member).contents;
            ensure!(!(is_block && contents.block), Element, "a block cannot hold a block");
            if module.is_vulkan() {
                ensure!(!contents.opaque, Element, "Vulkan has no struct of images or samplers");
                let fits = module[member].op != Op::TypeRuntimeArray || is_block && at + 1 == count;
                ensure!(fits, RuntimeArray, "in Vulkan a runtime array must be last in a block");
            }
        }
        for note in notes {
            match note.decoration {
                Decoration::CPacked => self.kernel("a packed struct", Capability::Kernel)?,
                Decoration::Offset | Decoration::Block => {
                    self.shader("an explicit layout", Capability::Shader)?;
                }
                Decoration::Coherent | Decoration::Volatile => self.has(Trait::CoherentMember)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn cooperative_matrix(&mut self, element: Id, operands: [Id; 4]) -> Result<()> {
        let (module, what) = (self.module, "a cooperative matrix");
        self.extended(what, Extension::CooperativeMatrix, Capability::CooperativeMatrixKHR)?;
        let is_number = matches!(module[element].op, Op::TypeInt | Op::TypeFloat);
        ensure!(is_number, Element, "{what} holds integers or floats");
        let [scope, rows, columns, role] =
            operands.map(|id| module.integer_value(id).and_then(|value| u32::try_from(value).ok()));
        let is_known = scope.and_then(Scope::from_u32).is_some()
            && role.and_then(CooperativeMatrixUse::from_u32).is_some();
        ensure!(
            is_known && rows.and(columns).is_some(),
            Parameters,
            "{what} has no such scope or use"
        );
        if module[element].op == Op::TypeFloat && module[element].operands.len() > 1 {
            self.capability(Capability::BFloat16CooperativeMatrixKHR);
        }
        if module.bit_width(element) == Some(4) && module.target.allows(Extension::Int4) {
            self.capability(Capability::Int4CooperativeMatrixINTEL);
        }
        if !module.is_kernel() {
            self.capability(Capability::VulkanMemoryModel);
            self.has(Trait::VulkanMemoryModel)?;
        }
        if scope == Some(Scope::Workgroup as u32) {
            self.has(Trait::WorkgroupMatrix)?;
        }
        Ok(())
    }

    fn constant(&mut self, op: Op, ty: Id) -> Result<()> {
        let module = self.module;
        self.part(ty, "the type of a constant")?;
        let contents = &module.entry(ty).contents;
        let is_logical_pointer = contents.logical_pointer && !module.is_kernel();
        match op {
            Op::ConstantNull => {
                ensure!(!contents.lacks_null, Constant, "this type has no null value");
                ensure!(!is_logical_pointer, Constant, "a shader has no null pointer");
            }
            Op::ConstantSampler => self.kernel("a constant sampler", Capability::LiteralSampler)?,
            Op::SpecConstantOp => self.kernel("an address in a constant", Capability::Kernel)?,
            _ => {}
        }
        Ok(())
    }
}
