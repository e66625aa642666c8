//! The questions of the target, and their answers.

use bitparity_model::Bytes;
use bitparity_protocol::{Call, Outcome, Rejection, Verb};
use serde::{Deserialize, Serialize};

use super::dialect::Dialect;
use super::rules::Rules;
use super::unit::Unit;

/// Lowers a case.
pub const LOWER: Call<Spirv, Answer> = Call::new(Verb::Produce, "spirv");

/// The same in a process that has seen no other case. Only an oracle is asked this.
pub const LOWER_AFRESH: Call<Spirv, Answer> = Call::new(Verb::Produce, "spirv-afresh");

/// Asks the validator, which only an oracle has. The answer is its complaint, if it has one.
pub const VALIDATE: Call<Validation, Option<String>> = Call::new(Verb::Consume, "spirv");

/// A case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Spirv {
    /// A module of LLVM's.
    Unit(#[serde(deserialize_with = "Unit::deserialize_checked")] Unit),
    /// Types of MLIR's dialect.
    Dialect(#[serde(deserialize_with = "Dialect::deserialize_checked")] Dialect),
}

/// The answer to [`LOWER`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// For a dialect: each type, up to and including the first that is rejected.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub types: Vec<Outcome<Printed>>,
    /// For a dialect that asks for it: the first type, laid out. If it cannot be, the module is
    /// rejected.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub laid_out: Option<String>,
    /// The module, if the case asks for one and all before was accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub module: Option<Outcome<Bytes>>,
    /// From an oracle whose process for this case died: what it was doing. Its answers up to that
    /// point stand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub died: Option<Death>,
}

/// A type that was read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Printed {
    /// As it is printed.
    pub text: String,
    /// The place of the first type of the case that is the same one.
    pub same_as: usize,
}

/// How an oracle's process ended without an answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Death {
    /// The pass or the step that was running.
    pub stage: String,
    /// The last that it printed, and its signal.
    pub words: String,
}

/// The input of [`VALIDATE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Validation {
    /// The module.
    pub module: Bytes,
    /// The rules to hold it to.
    pub rules: Rules,
}

impl Answer {
    /// The answer for a unit.
    pub fn of_module(module: Result<Vec<u8>, Rejection>) -> Self {
        Self { module: Some(module.map(Bytes).into()), ..Self::default() }
    }
}
