//! The questions of the target, and their answers.

use bitparity_model::Bytes;
use bitparity_model::stream::Stream;
use bitparity_model::structured::{Field, Form};
use bitparity_protocol::{Call, Outcome, Verb};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::records::Data;
use crate::module::Buildable;

/// Writes a file with structured data.
pub const PRODUCE: Call<ToProduce, Outcome<Produced>> = Call::compact(Verb::Produce, "schema");

/// Reads or lowers such a file.
pub const CONSUME: Call<ToConsume, Outcome<Consumed>> = Call::compact(Verb::Consume, "schema");

/// The input of [`PRODUCE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToProduce {
    /// Records of any schema, in a [`file`] of their own.
    Data(Data),
    /// A module whose target extension types have their fields.
    Module {
        /// The module.
        module: Buildable,
        /// How the fields are written.
        form: Form,
        /// As in [`ToWrite`](crate::module::ToWrite).
        revision: String,
    },
}

/// A file that was written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Produced {
    /// The file.
    pub bytes: Bytes,
    /// Its entries, since LLVM cannot read ExtArray. LLVM must write the same bytes for them.
    pub stream: Stream,
}

/// The input of [`CONSUME`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToConsume {
    /// A [`file`] of records, to be read.
    Data(Bytes),
    /// A module's file, to be written again as released LLVM would.
    Lower(Bytes),
}

/// The answer to [`CONSUME`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consumed {
    /// The fields of each record.
    Records(Vec<Vec<Field>>),
    /// The lowered file.
    Lowered(Bytes),
}
