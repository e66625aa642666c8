//! What has been read of a type table.

use std::collections::{BTreeMap, HashMap, HashSet};

use bitparity_bitstream as bitstream;
use bitparity_model::module::TargetInfo;

use crate::{Type, TypeId};

/// The file's type ids. They lead to the module's types, where literal types are unique.
#[derive(Default)]
pub(super) struct Table {
    /// What NUMENTRY says.
    pub(super) count: u64,
    /// How many records have defined a type.
    pub(super) defined: u64,
    pub(super) slots: BTreeMap<u64, TypeId>,
    /// What each typed pointer points to.
    pub(super) pointees: HashMap<u64, u64>,
    /// The address spaces and ids of the values whose addresses have been given a type id.
    pub(super) addressed: HashSet<(u32, u32)>,
    pub(super) literals: HashMap<Type, TypeId>,
    /// From STRUCT_NAME records, for the next type that has a name.
    pub(super) name: Vec<u8>,
    pub(super) names: HashSet<String>,
    pub(super) unnamed: u32,
    pub(super) renamed: u32,
    /// The record that gave each struct a body after it had been named.
    pub(super) late_bodies: Vec<(TypeId, bitstream::Place)>,
    pub(super) infos: HashMap<TypeId, TargetInfo>,
}
