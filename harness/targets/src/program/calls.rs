//! The questions of the target, and their inputs.

use bitparity_model::Bytes;
use bitparity_protocol::{Call, Outcome, Verb};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// Parses a program, and writes its file. An oracle verifies it first.
pub const WRITE: Call<ToWrite, Outcome<Written>> = Call::compact(Verb::Produce, "program");

/// Reads a file of one module, and prints it. An oracle verifies it first.
pub const READ: Call<Bytes, Outcome<String>> = Call::compact(Verb::Consume, "program");

/// Parses a program, verifies it and prints it. Only an oracle is asked this.
pub const RESPELL: Call<String, Outcome<String>> = Call::compact(Verb::Consume, "program-text");

/// Loads a file as ThinLTO does: lazily, and one function at a time. Then writes it with its use-list
/// order and its summary, and reads that summary. Only the linked oracle answers this.
pub const THIN: Call<ToThin, Outcome<Bytes>> = Call::compact(Verb::Consume, "program-thin");

/// Says whether a reader or parser, and then the verifier, take a program that may have a mistake. Only an
/// implementation is asked this.
pub const JUDGE: Call<Source, Outcome<()>> = Call::compact(Verb::Consume, "program-verdict");

/// The input of [`JUDGE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// A program's text.
    Text(String),
    /// A file of one module.
    File(Bytes),
}

/// The extension that a writer declares if its files are LLVM's byte for byte, and a reader if its text
/// is LLVM's but for comments. Any other is judged by what its files and texts mean to LLVM.
pub const EXACT: &str = "exact";

/// The input of [`WRITE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct ToWrite {
    /// The program. Its `source_filename` is empty unless it gives one.
    pub text: String,
    /// What the oracle puts after its version in the symbol table.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub revision: String,
}

/// The input of [`THIN`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct ToThin {
    /// The bitcode.
    pub file: Bytes,
    /// Whether it is loaded for an import, which reads each node of metadata only when that is needed.
    pub is_imported: bool,
}

/// The answer to [`WRITE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Written {
    /// The bitcode.
    pub file: Bytes,
    /// From an oracle: the program that it has parsed, as it prints that.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub printed: String,
}
