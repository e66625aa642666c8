//! What a side says about a case.
//!
//! An oracle leaves out what its interface cannot give, and that is not compared. An
//! implementation must give whatever the oracle gives.

use std::io;

use bitparity_protocol::{Outcome, Rejection};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// The answer to [`MEASURE`](super::MEASURE).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Answer {
    /// What the data layout says. If it is rejected, nothing else is answered.
    pub datalayout: Outcome<Traits>,
    /// Each type of the table, up to and including the first that is rejected.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<Outcome<Measured>>,
    /// The definition of `%t` in the case's text, as it is printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<Outcome<String>>,
    /// From the MLIR oracle, whose other answers are LLVM's: what MLIR says of each type. It is
    /// null for a type that LLVM gives no size.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub mlir: Vec<Option<MlirSizes>>,
}

impl Answer {
    /// An answer about the data layout alone.
    pub fn new(datalayout: Outcome<Traits>) -> Self {
        Self { datalayout, types: Vec::new(), text: None, mlir: Vec::new() }
    }
}

/// What a data layout says apart from the sizes of types.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct Traits {
    /// `E`.
    pub big_endian: bool,
    /// `A`, `G` and `P`.
    pub address_spaces: [u32; 3],
    /// The largest width of `n`, or 0.
    pub widest_native: u32,
    /// `S` in bytes, or 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack_align: Option<u64>,
    /// `F` in bytes, or 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function_align: Option<u64>,
    /// Whether that alignment is given by `Fn`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows_function: Option<bool>,
    /// The letter of `m`, or `-`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[borsh(serialize_with = "pack_letter", deserialize_with = "unpack_letter")]
    pub mangling: Option<char>,
}

/// One valid type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Measured {
    /// How it is printed; for a named struct, its definition.
    pub text: String,
    /// How it lies in memory.
    pub size: Size,
    /// What only a target extension type has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<TargetType>,
}

/// How a type lies in memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    /// It has no size.
    Unsized,
    /// It has one.
    Sized(Sizes),
    /// It should have one, but there is no right answer. The kinds are `overflow`,
    /// `missing-parameter` and `invalid-parameter`. LLVM never says this.
    Undefined(Rejection),
}

/// The numbers of a sized type. If it is scalable, they are for each unit of `vscale`.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct Sizes {
    /// Whether its size is a multiple of `vscale`.
    pub scalable: bool,
    /// Its size in bits.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bits: Option<u64>,
    /// Its store size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub store_bytes: Option<u64>,
    /// Its alloc size.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub alloc_bytes: Option<u64>,
    /// Its ABI alignment in bytes.
    pub abi_align: u64,
    /// Its preferred alignment in bytes.
    pub pref_align: u64,
    /// For a struct, the byte at which each field starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offsets: Option<Vec<u64>>,
    /// For a pointer, the width of its index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index_bits: Option<u32>,
    /// For a pointer, whether its representation is unstable.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unstable: Option<bool>,
    /// For a pointer, whether it has external state.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub external_state: Option<bool>,
}

/// What only a target extension type has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct TargetType {
    /// Its layout type as it is printed, or null if its parameters give it none.
    pub layout: Option<String>,
    /// Those that it has of `HasZeroInit`, `CanBeGlobal`, `CanBeLocal`, `CanBeVectorElement` and
    /// `IsTokenLike`, in that order.
    pub properties: Vec<String>,
}

/// What MLIR's `DataLayout` says of a type.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    BorshSerialize,
    BorshDeserialize,
)]
pub struct MlirSizes {
    /// Whether its size is a multiple of `vscale`.
    pub scalable: bool,
    /// Its size in bits.
    pub bits: u64,
    /// Its ABI alignment in bytes.
    pub abi_align: u64,
    /// Its preferred alignment in bytes.
    pub pref_align: u64,
    /// For a pointer, the width of its index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index_bits: Option<u32>,
}

fn pack_letter(letter: &Option<char>, out: &mut impl io::Write) -> io::Result<()> {
    BorshSerialize::serialize(&letter.map(u32::from), out)
}

fn unpack_letter(from: &mut impl io::Read) -> io::Result<Option<char>> {
    Ok(Option::<u32>::deserialize_reader(from)?.and_then(char::from_u32))
}
