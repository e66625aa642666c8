//! Does structured data survive its schema's abbreviation, and mean the same to LLVM once lowered?
//!
//! D150371 never landed, so LLVM judges what it can: the bits of each record, which it writes under
//! the unrolled abbreviation; each stored layout type and property; and the lowered file.

mod calls;
mod case;
mod compare;
mod data;
mod generate;
mod lifted;
mod reached;
mod records;
mod table;

use bitparity_protocol::{Stop, Strength};
pub use calls::{CONSUME, Consumed, PRODUCE, Produced, ToConsume, ToProduce};
use case::Case;
use lifted::Lifted;
pub use records::{Data, file};

use crate::module::{self, Source};
use crate::roundtrip::Roundtrip;
use crate::target::Question;
use crate::{Features, Sides, Target, plain, target};

/// The target.
pub const TARGET: Target = Target {
    name: "schema",
    question: "Does structured data survive its schema abbreviation, and mean the same to LLVM once \
               lowered?",
    component: "IR",
    is_quick: true,
    features: reached::FEATURES,
    generate: |u, facts| Box::new(generate::case(u, facts)),
    parse: target::parse::<Case>,
};

impl Question for Case {
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        sides.is_plain = matches!(self, Self::Lifted(lifted) if plain::module(&lifted.module));
        match self {
            Self::Data(data) => data.check(sides, reached),
            Self::Lifted(lifted) => lifted.check(sides, reached),
        }
        .map(|()| Strength::Lowered)
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        match self {
            Self::Data(data) if data.follows_schema() => {
                Question::contrast(&Roundtrip(data.expected()), sides)
            }
            Self::Data(_) => {
                Err(Stop::Skipped("LLVM has no part in records that break their schema".into()))
            }
            Self::Lifted(lifted) => {
                module::contrast::written(Source::Module(lifted.module.clone()), sides)
            }
        }
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        let smaller: Box<dyn Iterator<Item = Self>> = match self {
            Self::Data(data) => Box::new(data.smaller().map(Self::Data)),
            Self::Lifted(lifted) => Box::new(lifted.smaller().map(Self::Lifted)),
        };
        smaller
    }
}
