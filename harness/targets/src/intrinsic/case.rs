//! A case.

use bitparity_model::intrinsics::{Declared, Definition, Place, Usage};
use bitparity_model::types::{Type, TypeId};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::layout::Table;
use crate::plain;

/// A case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Subject {
    /// The oracle's own definitions: both tables, every entry decoded, every value type's size.
    AllTables,
    /// One instance of each of the oracle's intrinsics.
    AllSignatures,
    /// Definitions for TableGen.
    Definitions(Vec<Definition>),
    /// The entry of the intrinsic with this name, in the oracle's own tables.
    Entry(String),
    /// The size of the value type with this name.
    Size(String),
    Instance(Instance),
    Declaration(Declaration),
    Placement(Placement),
}

/// An intrinsic with overload types.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    /// Its name without them.
    pub intrinsic: String,
    /// The types and their parts.
    pub types: Table,
    /// Which of those they are, whether or not they suit the intrinsic.
    pub overloads: Vec<TypeId>,
}

/// A function that may be an intrinsic, rightly declared or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    /// Its name.
    pub name: String,
    /// The last of these is its type.
    pub types: Table,
    /// What the module does with it.
    pub usage: Usage,
    /// Whether it comes through the parser, which corrects its name, or through the API.
    pub parsed: bool,
}

/// A type at a place where tokens are restricted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    /// The last of these is the type.
    pub types: Table,
    /// The place.
    pub place: Place,
}

impl Instance {
    /// Whether its overload types are all in its table.
    pub fn is_whole(&self) -> bool {
        self.overloads.iter().all(|id| id.index() < self.types.len())
    }
}

impl Declaration {
    /// Whether it has a function type, and a name that the C API can take.
    pub fn is_whole(&self) -> bool {
        let is_named = self.name.starts_with("llvm.") && !self.name.contains('\0');
        is_named && matches!(self.types.last(), Some(Type::Function { .. }))
    }
}

impl Subject {
    /// Plain are the types that every release has, and the tables of 16, 19 and 22.
    pub(super) fn is_plain(&self, major: u32) -> bool {
        match self {
            Self::Instance(Instance { types, .. })
            | Self::Declaration(Declaration { types, .. })
            | Self::Placement(Placement { types, .. }) => {
                let is_common =
                    |ty: &Type| !matches!(ty, Type::Byte(_) | Type::X86Mmx | Type::Target { .. });
                types.len() <= plain::SIZE && types.iter().all(is_common)
            }
            _ => [16, 19, 22].contains(&major),
        }
    }
}

/// A definition's types, and the types within them.
pub fn types_of(definition: &Definition) -> impl Iterator<Item = &Declared> {
    definition.results.iter().chain(&definition.parameters).flat_map(|ty| {
        std::iter::successors(Some(ty), |ty| match ty {
            Declared::Pointer { pointee, .. } => pointee.as_deref(),
            Declared::SameWidth { element, .. } => Some(element),
            _ => None,
        })
    })
}
