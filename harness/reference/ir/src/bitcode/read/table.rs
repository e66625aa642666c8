//! What has been read of a type table.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::{Place, TypeId};

/// The file's type ids. They lead to the module's types, where literal types are unique.
#[derive(Clone, Default)]
pub(super) struct Table {
    /// What NUMENTRY says.
    pub(super) count: u64,
    /// How many records have defined a type.
    pub(super) defined: u64,
    pub(super) slots: BTreeMap<u64, TypeId>,
    /// The same once the table has ended, for a quicker look.
    pub(super) ids: Vec<TypeId>,
    /// The id of what each typed pointer points to.
    pub(super) pointees: HashMap<u64, u64>,
    /// The address spaces and ids of the values whose addresses have been given a type id.
    pub(super) addressed: HashSet<(u32, u32)>,
    /// A file that has no `ptr` is from the time of typed pointers.
    pub(super) has_opaque_pointers: bool,
    /// From STRUCT_NAME records, for the next type that has a name.
    pub(super) name: Vec<u8>,
    pub(super) unnamed: u32,
    pub(super) renamed: u32,
    /// The record that gave each struct a body after it had been named.
    pub(super) late_bodies: Vec<(TypeId, Place)>,
}
