//! The name and the input of a question, whatever its types.

use std::any::Any;
use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// The direction of a question.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// Turn a case into bytes or answers.
    Produce,
    /// Read what another side produced.
    Consume,
}

impl Verb {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Produce => "produce",
            Self::Consume => "consume",
        }
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The name of a question on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// Its verb.
    pub verb: Verb,
    /// Its target.
    pub target: &'static str,
}

/// The input of any question, or its answer.
pub trait Input: Any {
    /// Appends it as JSON.
    fn write_json(&self, out: &mut Vec<u8>);
}

impl<T: Serialize + Any> Input for T {
    fn write_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("questions and answers are plain data");
    }
}
