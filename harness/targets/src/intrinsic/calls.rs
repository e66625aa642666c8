//! The questions of the target, and their answers.

use bitparity_model::intrinsics::{Definition, Descriptor, Intrinsic, Tables};
use bitparity_protocol::{Call, Outcome, Verb};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::Language;
use super::case::{Declaration, Instance, Placement};

/// Gives an instance's name and type.
pub const INSTANTIATE: Call<Given<Instance>, Outcome<Instantiated>> =
    Call::compact(Verb::Produce, "intrinsic");
/// Says which intrinsic a declaration is, and what it should be named.
pub const IDENTIFY: Call<Given<Declaration>, Option<Identified>> =
    Call::compact(Verb::Consume, "intrinsic");
/// Verifies the module of a declaration that is an intrinsic. It gives the function's final name.
pub const VERIFY: Call<Given<Declaration>, Outcome<String>> =
    Call::compact(Verb::Consume, "intrinsic-module");
/// Says whether a type may stand at a place.
pub const PLACE: Call<Placement, Placed> = Call::compact(Verb::Consume, "intrinsic-token");
/// Makes the tables of some definitions.
pub const ENCODE: Call<ToEncode, Encoded> = Call::compact(Verb::Produce, "intrinsic-table");

/// For an implementation: decodes each entry of the tables.
pub const DECODE: Call<Tables, Vec<Outcome<Vec<Descriptor>>>> =
    Call::compact(Verb::Consume, "intrinsic-table");
/// Gives the size in bits of each value type, or null if it has none.
pub const SIZES: Call<Vec<String>, Vec<Option<u64>>> = Call::compact(Verb::Produce, "value-type");

/// For an oracle: gives the intrinsics that a function of this name could be, in the order of
/// their ids. For the empty name it gives all.
pub const CANDIDATES: Call<String, Vec<Intrinsic>> = Call::compact(Verb::Produce, "intrinsic-list");
/// For an oracle: gives its own definitions.
pub const DEFINITIONS: Call<All, Installed> = Call::new(Verb::Produce, "intrinsic-definitions");
/// For an oracle: runs TableGen on its own definitions.
pub const OWN_TABLES: Call<All, Encoded> = Call::new(Verb::Consume, "intrinsic-definitions");

/// For an oracle: gives one intrinsic, and its own tables with no other word than that one's.
pub const ENTRY: Call<String, (Intrinsic, Tables)> =
    Call::compact(Verb::Produce, "intrinsic-entry");

/// The kind of an oracle's rejection in [`VERIFY`] if its parser left the module pointing to freed
/// memory.
pub const DANGLING: &str = "dangling";

/// The input of a question that has none.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct All {}

/// A case, with the intrinsics that bear on it as the oracle has them.
#[derive(Clone, Debug, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Given<T> {
    /// The intrinsics.
    pub intrinsics: Vec<Intrinsic>,
    /// The case.
    pub case: T,
}

/// The answer to [`INSTANTIATE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Instantiated {
    /// The mangled name.
    pub name: String,
    /// The function type, as it is printed.
    pub signature: String,
}

/// The answer to [`IDENTIFY`], if the function is an intrinsic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Identified {
    /// Which one.
    pub intrinsic: String,
    /// The name that goes with the function's type, if that matches the signature.
    pub name: Outcome<String>,
}

/// The answer to [`PLACE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct Placed {
    /// Whether it is a target extension type with `IsTokenLike`.
    pub token_like: bool,
    /// Whether it may stand there.
    pub verdict: Outcome<()>,
}

/// The input of [`ENCODE`].
#[derive(Clone, Debug, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
pub struct ToEncode {
    /// In the order of their ids.
    pub definitions: Vec<Definition>,
    /// Whether an implementation is to leave out what has no code, as TableGen does, instead of
    /// refusing it.
    pub drop_uncoded: bool,
}

/// The answer to [`ENCODE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Encoded {
    /// The definitions are valid.
    Accepted {
        /// Their tables.
        tables: Tables,
        /// The value types among them that have no code, sorted.
        uncoded: Vec<String>,
    },
    /// They are not.
    Rejected(bitparity_protocol::Rejection),
    /// TableGen died, and said this. The worker that ran it lives on.
    Died(String),
}

/// The answer to [`DEFINITIONS`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Installed {
    /// Each intrinsic's name and definition, in the order of their ids.
    pub definitions: Vec<(String, Definition)>,
    /// What they are written in.
    pub language: Language,
}
