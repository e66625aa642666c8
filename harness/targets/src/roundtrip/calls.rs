//! The questions of the target, and their answers.

use bitparity_model::Bytes;
use bitparity_model::stream::Stream;
use bitparity_protocol::{Call, Rejection, Verb};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::stream::{Reading, ToRead};

/// Writes a stream. It is valid, unless the side [checks](crate::stream::CHECKED_WRITES) that.
pub const WRITE: Call<Stream, Output> = Call::compact(Verb::Produce, "roundtrip");

/// Reads what the other side wrote.
pub const READ: Call<ToRead, Reading> = Call::compact(Verb::Consume, "roundtrip");

/// What a writer made of its input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Output {
    /// It wrote this file.
    Bytes(Bytes),
    /// It refused.
    Rejected(Rejection),
}
