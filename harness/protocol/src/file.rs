//! What `bitparity check` asks LLVM about a user's file. These are not targets: nothing
//! generates their inputs.

use bitparity_model::Bytes;
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::{Call, Rejection, Verb};

/// Reads every record with `BitstreamCursor`.
pub const DIGEST: Call<Bytes, Digested> = Call::compact(Verb::Consume, "file-stream");
/// Reads each module with the IR reader, then verifies it.
pub const LOAD: Call<Bytes, Loaded> = Call::compact(Verb::Consume, "file-module");
/// Reads and prints each module, and says what LLVM then holds.
pub const READINGS: Call<Bytes, Answered<Vec<Reading>>> =
    Call::compact(Verb::Consume, "file-readings");
/// Reads each module as linkers do. They put off its metadata, pass over blocks by their lengths and
/// follow offsets, where the plain reader does not.
pub const LINK: Call<Bytes, Answered<()>> = Call::compact(Verb::Consume, "file-link");
/// Reads and prints the summary or the combined index of each module that has one.
pub const SUMMARIES: Call<Bytes, Answered<()>> = Call::compact(Verb::Consume, "file-summaries");
/// Makes a symbol table from the modules. Unless the flag is set, it makes none if
/// it would give a linker the file's own.
pub const SYMBOLS: Call<(Bytes, bool), Answered<Option<Table>>> =
    Call::compact(Verb::Consume, "file-symbols");
/// Reads each module, and writes it as a file of its own.
pub const REWRITE: Call<Bytes, Answered<Vec<Bytes>>> = Call::compact(Verb::Consume, "file-rewrite");
/// Reads each module, and gives its text.
pub const PRINT: Call<Bytes, Answered<Vec<String>>> = Call::compact(Verb::Consume, "file-print");
/// Compares each module of a file with what another release gave for it under [`REWRITE`].
pub const COMPARE: Call<(Bytes, Vec<Bytes>), Answered<Vec<Misreadings>>> =
    Call::compact(Verb::Consume, "file-compare");

/// An answer, or LLVM's words against the file.
pub type Answered<T> = Result<T, String>;

/// A symbol table, and its strings.
pub type Table = [Bytes; 2];

/// Those of one module.
pub type Misreadings = Vec<Misreading>;

/// What LLVM holds of a module that it has read and upgraded.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct Reading {
    /// Its data layout.
    pub datalayout: String,
    /// The functions whose names start with `llvm.`.
    pub intrinsics: Vec<String>,
    /// Those of them that are used, and that are none of this LLVM's intrinsics.
    pub unknown_intrinsics: Vec<String>,
    /// The reader's warnings.
    pub warnings: Vec<String>,
    /// What the verifier printed before them.
    pub reasons: String,
}

/// A symbol or an instruction that a release has read as something else.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Misreading {
    /// The symbol's name, or its number if it has none.
    pub symbol: String,
    /// For an instruction: its index in the function, and how many that has.
    pub instruction: Option<(usize, usize)>,
    /// Its text in the file.
    pub meant: String,
    /// Its text once the other release has read and written it.
    pub read: String,
}

/// A summary of the records outside BLOCKINFO, which shows that two readers saw the same.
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
pub struct Digest {
    /// How many there are.
    pub records: u64,
    /// The sum, modulo 2^64, of each one's code, operands and blob length.
    pub checksum: u64,
}

impl Digest {
    /// Adds one record.
    #[inline]
    pub fn add(&mut self, code: u32, operands: &[u64], blob: Option<&[u8]>) {
        let start = u64::from(code) + blob.map_or(0, |blob| blob.len() as u64);
        let sum = operands.iter().fold(start, |sum, &operand| sum.wrapping_add(operand));
        self.records += 1;
        self.checksum = self.checksum.wrapping_add(sum);
    }
}

/// The answer to [`DIGEST`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Digested {
    /// The records up to the end, or up to the error.
    pub digest: Digest,
    /// What stopped the cursor.
    pub error: Option<Rejection>,
}

/// The answer to [`LOAD`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loaded {
    /// It reads and verifies.
    Verified,
    /// It reads, and the verifier says this.
    Unverified(String),
    /// The reader says this.
    Unreadable(String),
}
