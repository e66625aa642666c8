//! Gathers what one declaration needs of a module.

use spirv::{Capability, StorageClass};

use super::Module;
use super::needs::{Needs, Trait};
use crate::error::{Result, ensure};
use crate::{Extension, Rule};

/// Gathers the needs of one instruction, and refuses those that its module cannot meet.
pub(super) struct Asking<'m> {
    pub(super) module: &'m Module,
    pub(super) needs: Needs,
}

impl<'m> Asking<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self { module, needs: Needs::default() }
    }

    pub(super) fn capability(&mut self, capability: Capability) {
        self.needs.capabilities.insert(capability);
    }

    pub(super) fn has(&mut self, new: Trait) -> Result<()> {
        self.needs.traits.insert(new);
        let is_there = |one: &Trait| *one == new || self.module.needs.traits.contains(one);
        let conflict = CONFLICTS.iter().find(|(pair, _)| pair.iter().all(is_there));
        conflict.map_or(Ok(()), |(_, why)| Err(Rule::Environment.error(*why)))
    }

    pub(super) fn extension(&mut self, what: &str, extension: Extension) -> Result<()> {
        let name = extension.name();
        ensure!(self.module.target.allows(extension), Extension, "{what} needs {name}");
        self.needs.extensions.insert(name.into());
        Ok(())
    }

    pub(super) fn extended(&mut self, what: &str, by: Extension, with: Capability) -> Result<()> {
        self.capability(with);
        self.extension(what, by)
    }

    pub(super) fn kernel(&mut self, what: &str, capability: Capability) -> Result<()> {
        ensure!(self.module.is_kernel(), Environment, "{what} is only for kernels");
        self.capability(capability);
        Ok(())
    }

    pub(super) fn shader(&mut self, what: &str, capability: Capability) -> Result<()> {
        ensure!(!self.module.is_kernel(), Environment, "{what} is only for shaders");
        self.capability(capability);
        Ok(())
    }

    pub(super) fn storage_class(&mut self, class: StorageClass) -> Result<()> {
        use StorageClass::*;
        let what = &format!("the storage class {class:?}");
        let in_vulkan = matches!(
            class,
            UniformConstant
                | Input
                | Uniform
                | Output
                | Workgroup
                | Private
                | Function
                | PushConstant
                | Image
                | StorageBuffer
                | PhysicalStorageBuffer
        );
        ensure!(in_vulkan || !self.module.is_vulkan(), Environment, "Vulkan lacks {what}");
        match class {
            UniformConstant | Input | Workgroup | CrossWorkgroup | Function | Image => Ok(()),
            Uniform | Output | Private | PushConstant | StorageBuffer => {
                self.shader(what, Capability::Shader)
            }
            Generic => self.kernel(what, Capability::GenericPointer),
            AtomicCounter => self.shader(what, Capability::AtomicStorage),
            PhysicalStorageBuffer => self.shader(what, Capability::PhysicalStorageBufferAddresses),
            CodeSectionINTEL => {
                self.extended(what, Extension::FunctionPointers, Capability::FunctionPointersINTEL)
            }
            DeviceOnlyALTERA | HostOnlyALTERA => {
                let capability = Capability::USMStorageClassesALTERA;
                self.extended(what, Extension::UsmStorageClasses, capability)
            }
            _ => Err(Rule::Environment.error(format!("{what} is for other stages than compute"))),
        }
    }
}

const CONFLICTS: [([Trait; 2], &str); 2] = [
    (
        [Trait::KernelEntryPoint, Trait::WorkgroupMatrix],
        "a workgroup's cooperative matrix needs a size of workgroups, which kernels here lack",
    ),
    (
        [Trait::VulkanMemoryModel, Trait::CoherentMember],
        "cooperative matrices need Vulkan's memory model, which bans `Coherent` and `Volatile`",
    ),
];
