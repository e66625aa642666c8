//! The questions of the target, and their inputs.

use bitparity_model::Bytes;
use bitparity_model::module::Module;
use bitparity_protocol::{Call, Outcome, Verb};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::buildable::Buildable;

/// Verifies a module and writes its file.
pub const WRITE: Call<ToWrite, Outcome<Bytes>> = Call::compact(Verb::Produce, "module");

/// Reads a file of one module, and does not verify it.
pub const READ: Call<Bytes, Outcome<Module>> = Call::compact(Verb::Consume, "module");

/// The `source_filename` of a text that gives none.
pub const SOURCE_FILENAME: &str = "input.ll";

/// The input of [`WRITE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct ToWrite {
    /// The module.
    pub source: Source,
    /// What the oracle puts after its version in the symbol table.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub revision: String,
}

/// A module, valid or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// As data. LLVM gives each defined function a small body.
    Module(Buildable),
    /// In LLVM's text.
    Text(String),
    /// As a file, to be read and written again. Only an oracle is asked this.
    File(Bytes),
}
