//! Do both sides encode, decode, mangle and verify this intrinsic's signature alike?
//!
//! A case names an intrinsic and holds no signature. The check fetches that from the oracle and
//! hands it to the implementation, so a stored case means the same for every release.

mod calls;
mod case;
mod compare;
mod contrast;
mod declarations;
mod facts;
mod generate;
mod instances;
mod naive;
mod placements;
mod reached;
mod shrink;
pub mod spell;
mod tables;

use bitparity_protocol::{Stop, Strength};
pub use calls::{
    All, CANDIDATES, DANGLING, DECODE, DEFINITIONS, ENCODE, ENTRY, Encoded, Given, IDENTIFY,
    INSTANTIATE, Identified, Installed, Instantiated, OWN_TABLES, PLACE, Placed, SIZES, ToEncode,
    VERIFY,
};
use case::Subject;
pub use case::{Declaration, Instance, Placement, types_of};
pub use facts::{Known, Language, ValueType};

use crate::target::Question;
use crate::{Features, Sides, Target, target};

/// The target.
pub const TARGET: Target = Target {
    name: "intrinsic",
    question: "Do both encode, decode, mangle and verify this intrinsic's signature alike?",
    component: "Intrinsics",
    is_quick: true,
    features: reached::FEATURES,
    generate: |u, facts| Box::new(generate::case(u, facts)),
    parse: target::parse::<Subject>,
};

impl Question for Subject {
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        sides.is_plain = self.is_plain(sides.oracle_major());
        match self {
            Self::AllTables => tables::installed(sides, reached),
            Self::AllSignatures => instances::installed(sides, reached),
            Self::Definitions(definitions) => tables::generated(definitions, sides, reached),
            Self::Entry(name) => tables::entry(name, sides, reached),
            Self::Size(name) => tables::size(name, sides, reached),
            Self::Instance(case) if case.is_whole() => instances::check(case, sides, reached),
            Self::Declaration(case) if case.is_whole() => declarations::check(case, sides, reached),
            Self::Placement(case) if !case.types.is_empty() => {
                placements::check(case, sides, reached)
            }
            _ => Err(Stop::Skipped("the case lacks a type, or a name in `llvm.`".into())),
        }
        .map(|()| Strength::Upstream)
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        contrast::subjects(self, sides)
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        shrink::smaller_cases(self)
    }
}
