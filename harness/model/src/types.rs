//! LLVM's types as entries of a table.
//!
//! A type names its parts by their place in the table, so a shared part is stored once and
//! nothing that copies, compares or drops a type recurses.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::Text;
#[cfg(feature = "serde")]
use crate::is_default;

/// A place in a table of types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
pub struct TypeId(pub u32);

impl TypeId {
    /// The place as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What follows the `%` of an identified struct.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(untagged))]
pub enum Name {
    /// `%point`, or `%"0"`.
    Text(Text),
    /// `%0`: the struct has an identity but no name.
    Number(u32),
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// One type. Whether it is valid, and in which release, is for each side to say.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
pub enum Type {
    /// `void`.
    Void,
    /// `label`.
    Label,
    /// `metadata`.
    Metadata,
    /// `token`.
    Token,
    /// `half`.
    Half,
    /// `bfloat`.
    Bfloat,
    /// `float`.
    Float,
    /// `double`.
    Double,
    /// `x86_fp80`.
    X86Fp80,
    /// `fp128`.
    Fp128,
    /// `ppc_fp128`.
    PpcFp128,
    /// `x86_amx`.
    X86Amx,
    /// `x86_mmx`.
    X86Mmx,
    /// `iN`.
    Integer(u32),
    /// `bN`.
    Byte(u32),
    /// `ptr addrspace(N)`.
    Pointer(u32),
    /// `<count x element>` or `<vscale x count x element>`.
    Vector {
        /// The number of elements; if scalable, for each unit of `vscale`.
        count: u32,
        /// Their type.
        element: TypeId,
        /// Whether the count is multiplied by `vscale`.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
        scalable: bool,
    },
    /// `[count x element]`.
    Array {
        /// The number of elements.
        count: u64,
        /// Their type.
        element: TypeId,
    },
    /// `{ fields }` or `<{ fields }>`.
    Struct {
        /// None for a literal struct.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
        name: Option<Name>,
        /// The types of its fields.
        fields: Vec<TypeId>,
        /// Whether the fields follow each other with no padding.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
        packed: bool,
    },
    /// An identified struct with no body.
    Opaque(Name),
    /// `result (parameters)`.
    Function {
        /// What it returns.
        result: TypeId,
        /// What it takes.
        parameters: Vec<TypeId>,
        /// Whether `...` follows the parameters.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
        variadic: bool,
    },
    /// `target("name", types, integers)`.
    Target {
        /// Its name.
        name: Text,
        /// Its type parameters.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
        types: Vec<TypeId>,
        /// Its integer parameters.
        #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "is_default"))]
        integers: Vec<u32>,
    },
}

impl Type {
    /// The types that it is made of, in the order in which they are written.
    pub fn parts(&self) -> impl DoubleEndedIterator<Item = TypeId> {
        let (first, rest): (_, &[TypeId]) = match self {
            Self::Vector { element, .. } | Self::Array { element, .. } => (Some(element), &[]),
            Self::Struct { fields: parts, .. } | Self::Target { types: parts, .. } => (None, parts),
            Self::Function { result, parameters, .. } => (Some(result), parameters),
            _ => (None, &[]),
        };
        first.into_iter().chain(rest).copied()
    }

    /// The same as [`parts`](Self::parts), to be changed.
    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut TypeId> {
        let (first, rest): (_, &mut [TypeId]) = match self {
            Self::Vector { element, .. } | Self::Array { element, .. } => (Some(element), &mut []),
            Self::Struct { fields: parts, .. } | Self::Target { types: parts, .. } => (None, parts),
            Self::Function { result, parameters, .. } => (Some(result), parameters),
            _ => (None, &mut []),
        };
        first.into_iter().chain(rest)
    }

    /// A copy with each part replaced by what `new` gives for it.
    #[must_use]
    pub fn map_parts(&self, mut new: impl FnMut(TypeId) -> TypeId) -> Self {
        let mut copy = self.clone();
        copy.parts_mut().for_each(|part| *part = new(*part));
        copy
    }

    /// The name of a type's kind. A type of one word is its own kind.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Void => "void",
            Self::Label => "label",
            Self::Metadata => "metadata",
            Self::Token => "token",
            Self::Half => "half",
            Self::Bfloat => "bfloat",
            Self::Float => "float",
            Self::Double => "double",
            Self::X86Fp80 => "x86_fp80",
            Self::Fp128 => "fp128",
            Self::PpcFp128 => "ppc_fp128",
            Self::X86Amx => "x86_amx",
            Self::X86Mmx => "x86_mmx",
            Self::Integer(_) => "integer",
            Self::Byte(_) => "byte",
            Self::Pointer(_) => "pointer",
            Self::Vector { scalable: false, .. } => "vector",
            Self::Vector { .. } => "scalable-vector",
            Self::Array { .. } => "array",
            Self::Struct { packed: true, .. } => "packed-struct",
            Self::Struct { .. } => "struct",
            Self::Opaque(_) => "opaque-struct",
            Self::Function { .. } => "function",
            Self::Target { .. } => "target",
        }
    }

    /// The name of an identified struct, opaque or not.
    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Struct { name, .. } => name.as_ref(),
            Self::Opaque(name) => Some(name),
            _ => None,
        }
    }
}
