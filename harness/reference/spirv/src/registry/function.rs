//! A function, and what the registry keeps of all of them.

use std::collections::{HashMap, HashSet};

use bitparity_ir::TypeId;

use super::Linkage;
use crate::Id;

/// What a function is to its module.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// It has a body.
    #[default]
    Definition,
    /// It has none.
    Import,
    /// It is a kernel, or a compute shader of one thread.
    EntryPoint,
}

/// What an attribute says that a `ptr` parameter points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Passing {
    /// `byref`.
    ByReference(TypeId),
    /// `byval`.
    ByValue(TypeId),
}

/// A function's head.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its name, which no other symbol has.
    pub name: String,
    /// Its function type.
    pub signature: TypeId,
    /// Who else sees it.
    pub linkage: Linkage,
    /// What it is to the module.
    pub role: Role,
    /// The attributes of its parameters, by their places.
    pub passing: HashMap<usize, Passing>,
}

impl Function {
    /// An exported definition.
    pub fn new(name: &str, signature: TypeId) -> Self {
        let (linkage, role, passing) = Default::default();
        Self { name: name.into(), signature, linkage, role, passing }
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Functions {
    /// Each one's place in the module.
    pub(super) places: HashMap<Id, usize>,
    pub(super) by_name: HashMap<String, Id>,
    /// By function and value.
    pub(super) assigned: HashMap<(Id, Id), Id>,
    pub(super) forward_calls: HashMap<Id, Vec<Id>>,
    /// In Vulkan, those whose call has closed a cycle.
    pub(super) recursive: HashSet<Id>,
}
