//! The ways in which a side can say no.

use std::fmt;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::Crash;

/// A value, or the reason why the input has none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome<T> {
    /// The input is valid.
    Accepted(T),
    /// It is not.
    Rejected(Rejection),
}

impl<T> Outcome<T> {
    /// The value, if there is one.
    pub fn accepted(&self) -> Option<&T> {
        match self {
            Self::Accepted(value) => Some(value),
            Self::Rejected(_) => None,
        }
    }
}

impl<T> From<Result<T, Rejection>> for Outcome<T> {
    fn from(result: Result<T, Rejection>) -> Self {
        result.map_or_else(Self::Rejected, Self::Accepted)
    }
}

/// Why a side refused an input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Rejection {
    /// The kind of reason, from the target's list. Two rejections agree only if this is the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The side's own words.
    pub message: String,
    /// Where in the input, if that is bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bit: Option<u64>,
}

impl Rejection {
    /// A rejection with no position.
    pub fn new(kind: Option<&str>, message: impl ToString) -> Self {
        Self { kind: kind.map(Into::into), message: message.to_string(), bit: None }
    }

    /// Its kind, or a word for none.
    pub fn kind(&self) -> &str {
        self.kind.as_deref().unwrap_or("unclassified")
    }

    /// Its kind or, for want of one, its words up to the first that may be a value. This keeps the
    /// faults of a side that gives no kinds apart.
    pub fn class(&self) -> String {
        let is_wording = |c: &char| c.is_alphabetic() || " -_:,".contains(*c);
        let words = || self.message.chars().take_while(is_wording).take(80).collect::<String>();
        self.kind.clone().unwrap_or_else(|| words().trim_end_matches([' ', ':', ',', '-']).into())
    }

    /// Whether both have a kind, and it is the same.
    pub fn same_kind(&self, other: &Self) -> bool {
        self.kind.is_some() && self.kind == other.kind
    }
}

/// Why a side gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoAnswer {
    /// It declines this input. Reasons are counted, so they should hold no values.
    Unsupported(String),
    /// It died, panicked or passed its memory limit.
    Crashed {
        /// Why, without anything that changes from case to case.
        cause: String,
        /// The last that it printed.
        words: String,
        /// Its symptom.
        crash: Box<Crash>,
    },
    /// It did not answer in time.
    Hung {
        /// As for a crash.
        cause: String,
        /// The last that it printed.
        words: String,
    },
    /// It could not be started, or broke the protocol.
    Broken(String),
}

impl fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(why) | Self::Broken(why) => f.write_str(why),
            Self::Crashed { cause, .. } | Self::Hung { cause, .. } => f.write_str(cause),
        }
    }
}
