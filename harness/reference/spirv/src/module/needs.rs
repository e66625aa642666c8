//! Capabilities and extensions, and where each may be declared.

use std::collections::BTreeSet;

use spirv::Capability;

/// What some instructions need a module to declare.
#[derive(Clone, Debug, Default)]
pub(super) struct Needs {
    pub(super) capabilities: BTreeSet<Capability>,
    pub(super) extensions: BTreeSet<String>,
    pub(super) traits: BTreeSet<Trait>,
}

/// Something that a module cannot have together with another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trait {
    KernelEntryPoint,
    WorkgroupMatrix,
    VulkanMemoryModel,
    CoherentMember,
}

impl Needs {
    pub(super) fn extend(&mut self, more: Self) {
        self.capabilities.extend(more.capabilities);
        self.extensions.extend(more.extensions);
        self.traits.extend(more.traits);
    }
}
