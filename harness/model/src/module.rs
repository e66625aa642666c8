//! The types and symbols of a module, as the cases and the protocol of `module` and `schema` hold them.
//!
//! Types and constants are entries of tables, and name their parts by their place.

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::Text;
#[cfg(feature = "serde")]
use crate::is_default;
use crate::types::{Type, TypeId};

/// Declares a struct whose fields are left out of its JSON while they have their defaults.
macro_rules! sparse {
    ($(#[$doc:meta])* $name:ident { $($(#[$about:meta])* $field:ident: $ty:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
        #[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
        #[non_exhaustive]
        pub struct $name {
            $(
                $(#[$about])*
                #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_default"))]
                pub $field: $ty,
            )*
        }
    };
}

/// Declares an enum of LLVM's keywords. The first is the default.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $first:ident = $usual:literal, $($other:ident = $word:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
        #[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
        pub enum $name {
            #[doc = concat!("`", $usual, "`.")]
            #[default]
            #[cfg_attr(feature = "serde", serde(rename = $usual))]
            $first,
            $(
                #[doc = concat!("`", $word, "`.")]
                #[cfg_attr(feature = "serde", serde(rename = $word))]
                $other,
            )*
        }

        impl $name {
            /// All of them, in the order in which they are declared.
            pub const ALL: &[Self] = &[Self::$first, $(Self::$other),*];

            /// Its word in LLVM's text.
            pub fn keyword(self) -> &'static str {
                match self {
                    Self::$first => $usual,
                    $(Self::$other => $word,)*
                }
            }
        }
    };
}

sparse! {
    /// A module. Whether it is valid, and in which release, is for each side to say.
    Module {
        /// `source_filename`.
        source_filename: Text,
        /// `target triple`.
        triple: String,
        /// `target datalayout`.
        datalayout: String,
        /// Its types, in any order. Equal types need not be one entry.
        types: Vec<Type>,
        /// What it stores about target extension types (D150371).
        target_infos: Vec<TargetInfo>,
        /// Its constants, in any order. Equal constants need not be one entry.
        constants: Vec<Constant>,
        /// Its global variables.
        variables: Vec<Variable>,
        /// Its functions.
        functions: Vec<Function>,
    }
}

/// The three fields that D150371 stores with a target extension type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct TargetInfo {
    /// The target extension type.
    pub of: TypeId,
    /// `layout`: the type that stands in for it in memory, or `void`.
    pub layout: TypeId,
    /// `canBeGlobal`.
    pub can_be_global: bool,
    /// `hasZeroInit`.
    pub has_zero_init: bool,
}

sparse! {
    /// What variables and functions have in common.
    Symbol {
        /// Empty for one that is only numbered.
        name: Text,
        /// The type of a variable's value, or of a function.
        ty: TypeId,
        /// Its linkage.
        linkage: Linkage,
        /// Its visibility.
        visibility: Visibility,
        /// Its DLL storage class.
        dll_storage: DllStorage,
        /// Whether its address matters.
        unnamed_addr: UnnamedAddr,
        /// `dso_local`. Local linkage, and a visibility other than the default, imply it.
        dso_local: bool,
        /// The address space of its address.
        address_space: u32,
        /// `align`, in bytes.
        alignment: Option<u64>,
        /// Empty for none.
        section: Text,
    }
}

sparse! {
    /// A global variable.
    Variable {
        /// Its name, type and linkage.
        symbol: Symbol,
        /// `constant`, as opposed to `global`.
        constant: bool,
        /// None for a declaration.
        initializer: Option<ConstantId>,
        /// `thread_local`, and its model.
        thread_local: Option<TlsModel>,
        /// `externally_initialized`.
        externally_initialized: bool,
    }
}

sparse! {
    /// A function.
    Function {
        /// Its name, type and linkage.
        symbol: Symbol,
        /// LLVM's number for its calling convention.
        calling_convention: u32,
        /// Whether it has a body, which is not held here.
        defined: bool,
    }
}

keywords! {
    /// How a symbol is linked.
    Linkage {
        External = "external",
        AvailableExternally = "available_externally",
        LinkOnce = "linkonce",
        LinkOnceOdr = "linkonce_odr",
        Weak = "weak",
        WeakOdr = "weak_odr",
        Appending = "appending",
        Internal = "internal",
        Private = "private",
        ExternWeak = "extern_weak",
        Common = "common",
    }
}

keywords! {
    /// Who may see a symbol.
    Visibility { Default = "default", Hidden = "hidden", Protected = "protected", }
}

keywords! {
    /// Whether a symbol crosses the border of a DLL. The first has no word in the text.
    DllStorage { Default = "default", Import = "dllimport", Export = "dllexport", }
}

keywords! {
    /// Where a symbol's address does not matter. The first has no word in the text.
    UnnamedAddr { None = "none", Global = "unnamed_addr", Local = "local_unnamed_addr", }
}

keywords! {
    /// How a thread-local variable is reached. The first has no word in the text.
    TlsModel {
        GeneralDynamic = "generaldynamic",
        LocalDynamic = "localdynamic",
        InitialExec = "initialexec",
        LocalExec = "localexec",
    }
}

/// A place in a table of constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
pub struct ConstantId(pub u32);

impl ConstantId {
    /// The place as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A value and its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct Constant {
    /// Its type.
    pub ty: TypeId,
    /// Its value.
    pub value: Value,
}

/// The value of a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Value {
    /// `zeroinitializer`, `null` or 0.
    Zero,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// The bits of an integer or a float, in words of 64, the lowest first. Missing words are 0.
    /// From LLVM 23 on, a file may give those of every element of a vector so.
    Bits(Vec<u64>),
    /// An array of `i8`.
    String(crate::Bytes),
    /// An array or vector of integers or floats of at most 64 bits: the bits of each element.
    Data(Vec<u64>),
    /// The elements of an array or a vector, or the fields of a struct.
    Aggregate(Vec<ConstantId>),
    /// The address of the variable at this index.
    Variable(u32),
    /// The address of the function at this index.
    Function(u32),
    /// Something that a reader passed over, such as a constant expression.
    Unmodelled,
}

impl Module {
    /// The symbols of its variables, then of its functions.
    pub fn symbols(&self) -> impl Iterator<Item = &Symbol> {
        let variables = self.variables.iter().map(|variable| &variable.symbol);
        variables.chain(self.functions.iter().map(|function| &function.symbol))
    }

    /// The same as [`symbols`](Self::symbols), to be changed.
    pub fn symbols_mut(&mut self) -> impl Iterator<Item = &mut Symbol> {
        let variables = self.variables.iter_mut().map(|variable| &mut variable.symbol);
        variables.chain(self.functions.iter_mut().map(|function| &mut function.symbol))
    }
}
