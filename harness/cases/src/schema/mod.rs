//! Does structured data survive its schema's abbreviation, and mean the same to LLVM once lowered?
//!
//! D150371 never landed, so LLVM judges what it can: the bits of each record, which it writes under
//! the unrolled abbreviation; each stored layout type and property; and the lowered file.

mod data;
mod generate;
mod lifted;
mod table;

use bitparity_model::Bytes;
use bitparity_model::stream::Stream;
use bitparity_model::structured::{Field, Form};
pub use data::{Data, file};
use lifted::Lifted;
use serde::{Deserialize, Serialize};

use crate::features::features;
use crate::layout::Outcome;
use crate::module::Buildable;
use crate::protocol::{Call, Verb};
use crate::roundtrip::Roundtrip;
use crate::stream::fields::Spelling;
use crate::target::{self, Question};
use crate::{Features, Finding, Role, Sides, Stop, Strength, Target, plain};

/// The target.
pub static TARGET: Target = Target {
    name: "schema",
    question: "Does structured data survive its schema abbreviation, and mean the same to LLVM once \
               lowered?",
    features: FEATURES,
    generate: |u, oracle| Box::new(generate::case(u, &oracle.facts)),
    parse: target::parse::<Case>,
};

features! {
    Abbreviated = "data.abbreviated", Bare = "data.schema-less", NoFields = "data.no-fields",
    SharedKey = "data.shared-key", Boolean = "field.boolean", Narrow = "field.up-to-32-bits",
    Over32 = "field.over-32-bits", Over64 = "field.over-64-bits", Type = "field.type",
    Schema = "module.schema", Schemaless = "module.schema-less", NoTargets = "module.no-target-type",
    SeveralTargets = "module.several-target-types", TypeParameters = "module.type-parameters",
    IntegerParameters = "module.integer-parameters", VoidLayout = "stored.void-layout",
    SizedLayout = "stored.layout", Global = "stored.can-be-global", ZeroInit = "stored.has-zero-init",
    Declared = "stored.declared", Lowered = "lower.same-bytes";
    "write.wrong-layout", "write.wrong-properties", "lower.wrong-layout", "lower.wrong-properties",
}

/// Writes a file with structured data.
pub const PRODUCE: Call<ToProduce, Outcome<Produced>> = Call::new(Verb::Produce, "schema");
/// Reads or lowers such a file.
pub const CONSUME: Call<ToConsume, Outcome<Consumed>> = Call::new(Verb::Consume, "schema");

/// The input of [`PRODUCE`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Produced {
    /// The file.
    pub bytes: Bytes,
    /// Its entries, since LLVM cannot read ExtArray. LLVM must write the same bytes for them.
    pub stream: Stream,
}

/// The input of [`CONSUME`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToConsume {
    /// A [`file`] of records, to be read.
    Data(Bytes),
    /// A module's file, to be written again as released LLVM would.
    Lower(Bytes),
}

/// The answer to [`CONSUME`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consumed {
    /// The fields of each record.
    Records(Vec<Vec<Field>>),
    /// The lowered file.
    Lowered(Bytes),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Case {
    Data(Data),
    Lifted(Lifted),
}

impl Question for Case {
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        sides.is_plain = matches!(self, Self::Lifted(lifted) if plain::module(&lifted.module));
        match self {
            Self::Data(data) => data.check(sides, reached),
            Self::Lifted(lifted) => lifted.check(sides, reached),
        }
        .map(|()| Strength::Lowered)
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        let smaller: Box<dyn Iterator<Item = Self>> = match self {
            Self::Data(data) => Box::new(data.smaller().map(Self::Data)),
            Self::Lifted(lifted) => Box::new(lifted.smaller().map(Self::Lifted)),
        };
        smaller
    }
}

fn wrong(signature: &str, details: impl std::fmt::Display) -> Stop {
    Finding::divergence(signature, format!("{signature}: {details}")).into()
}

/// LLVM's writer must give `bytes` for `stream`.
fn same_bits(sides: &mut Sides<'_>, stream: Stream, bytes: &[u8]) -> Result<(), Stop> {
    let case = Roundtrip(stream);
    if let Some(why) = Spelling::of(&case.0).invalid {
        return Err(wrong("the entries are no valid stream", why));
    }
    match case.write(sides, Role::Oracle)? {
        theirs if *theirs == *bytes => Ok(()),
        theirs => Err(case.bytes_differ(&Spelling::of(&case.0), bytes.into(), theirs).into()),
    }
}
