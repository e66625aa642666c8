//! Structured data and its schemas (D150371).

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::types::TypeId;

/// A key and its value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct Field {
    /// The key.
    pub key: String,
    /// The value.
    pub value: Value,
}

/// The value of a [`Field`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
pub enum Value {
    /// An integer. A boolean is one of one bit.
    Integer {
        /// Its width.
        bits: u32,
        /// Its bits, in as many words of 64 as the width needs, the lowest first.
        words: Vec<u64>,
    },
    /// One of LLVM's types.
    Type(TypeId),
}

impl Value {
    /// What a schema says of it.
    pub fn kind(&self) -> Kind {
        match self {
            Self::Integer { bits, .. } => Kind::Integer(*bits),
            Self::Type(_) => Kind::Type,
        }
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Integer { bits: 1, words: vec![value.into()] }
    }
}

/// What is the same in one field of many records.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SchemaField {
    /// The key.
    pub key: String,
    /// The kind of its values.
    pub kind: Kind,
}

/// The kind of a [`Value`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Kind {
    /// An integer of this width.
    Integer(u32),
    /// A type.
    Type,
}

/// How target extension types are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Form {
    /// As released LLVM writes them, with no fields.
    #[default]
    Stock,
    /// With the fields that do not have their defaults, and no abbreviation.
    Schemaless,
    /// With all three fields, under the abbreviation that their schema gives.
    Schema,
}
