//! Global variables, and the rules for what may live in which storage class.

use spirv::StorageClass::*;
use spirv::{Decoration, Op, StorageClass};

use super::{Id, Instruction, Module, Note, Operand, has_note};
use crate::error::{Result, ensure};
use crate::{Rule, limits};

impl Module {
    /// Adds a variable, of a pointer type that has its pointee.
    pub(crate) fn variable(
        &mut self,
        pointer: Id,
        initializer: Option<Id>,
        mut notes: Vec<Note>,
    ) -> Result<Id> {
        let (Some(class), Some(ty)) = (self.storage_class(pointer), self.pointee(pointer)) else {
            return Err(Rule::Variable.error("the type of a variable must be a pointer"));
        };
        let limit = limits::VARIABLES;
        ensure!(self.variables.len() < limit, Limit, "a module has at most {limit} variables");
        self.check_variable(class, ty, &notes)?;
        initializer.iter().try_for_each(|&value| self.check_initializer(class, value))?;
        let needs = self.check_symbol(&notes, false)?;
        if self.entry(ty).contents.physical_pointer
            && self[self.innermost(ty)].op == Op::TypePointer
        {
            notes.push(Note::new(Decoration::AliasedPointer, None));
        }
        let operands =
            [Operand::Literal(class as u32)].into_iter().chain(initializer.map(Operand::Id));
        let variable = Instruction::typed(Op::Variable, pointer, operands.collect::<Vec<_>>());
        let id = self.number(variable, notes)?;
        self.needs.extend(needs);
        self.order.push(id);
        self.variables.push(id);
        Ok(id)
    }

    /// The element of an array, at any depth.
    pub(super) fn innermost(&self, mut ty: Id) -> Id {
        while let (Op::TypeArray | Op::TypeRuntimeArray, Some(element)) =
            (self[ty].op, self[ty].id(0))
        {
            ty = element;
        }
        ty
    }

    fn check_variable(&self, class: StorageClass, ty: Id, notes: &[Note]) -> Result<()> {
        let is_global = !matches!(class, Function | Generic | PhysicalStorageBuffer);
        ensure!(is_global, Variable, "no global variable has the storage class {class:?}");
        let (op, contents) = (self[ty].op, &self.entry(ty).contents);
        ensure!(
            !matches!(op, Op::TypeVoid | Op::TypeFunction),
            Variable,
            "no variable is an Op{op:?}"
        );
        let is_private = matches!(
            class,
            Workgroup | CrossWorkgroup | Private | UniformConstant | Input | Output
        );
        let is_hidden = is_private && !matches!(class, Input | Output);
        ensure!(!contents.boolean || is_hidden, Variable, "a boolean cannot live in {class:?}");
        let fits = !contents.cooperative_matrix || class == Private;
        ensure!(fits, Variable, "a cooperative matrix cannot live in {class:?}");
        if self.is_kernel() {
            return Ok(());
        }
        ensure!(!contents.logical_pointer, Variable, "a shader's variable cannot hold a pointer");
        let is_buffer = matches!(class, Uniform | StorageBuffer | PushConstant);
        let inner = self.innermost(ty);
        let is_block = self.has_note(inner, Decoration::Block);
        if is_buffer && is_block {
            let is_laid_out = self.entry(inner).contents.extent.is_some();
            ensure!(
                is_laid_out,
                Layout,
                "a buffer needs offsets and strides that align and do not overlap"
            );
        }
        if !self.is_vulkan() {
            return Ok(());
        }
        ensure!(!is_buffer || is_block, Variable, "in Vulkan {class:?} holds only blocks");
        ensure!(is_buffer || !contents.explicit_layout, Layout, "{class:?} has no explicit layout");
        let is_interface = matches!(class, Input | Output);
        ensure!(
            !(is_interface && contents.bfloat),
            Variable,
            "in Vulkan {class:?} holds no bfloat"
        );
        let is_second = class == PushConstant
            && self.variables.iter().any(|&other| self[other].literal(0) == Some(class as u32));
        ensure!(!is_second, Variable, "in Vulkan an entry point has one push constant");
        let is_bound = has_note(notes, Decoration::Binding);
        let needs_binding = matches!(class, Uniform | StorageBuffer | UniformConstant);
        ensure!(is_bound || !needs_binding, Variable, "in Vulkan {class:?} needs a binding");
        let fits = contents.opaque || class != UniformConstant;
        ensure!(fits, Variable, "in Vulkan only images and samplers are UniformConstant");
        let fits = !contents.runtime_array || matches!(class, StorageBuffer | UniformConstant);
        ensure!(fits, RuntimeArray, "in Vulkan {class:?} holds no runtime array");
        Ok(())
    }

    fn check_initializer(&self, class: StorageClass, value: Id) -> Result<()> {
        let is_allowed = match class {
            Input | PushConstant => false,
            Output | Private => true,
            Workgroup if self[value].op == Op::ConstantNull => true,
            _ => !self.is_vulkan(),
        };
        ensure!(is_allowed, Initializer, "a variable in {class:?} cannot have this initializer");
        Ok(())
    }
}
