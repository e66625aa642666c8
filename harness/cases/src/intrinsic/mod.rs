//! Do both sides encode, decode, mangle and verify this intrinsic's signature alike?
//!
//! A case names an intrinsic and holds no signature. The check fetches that from the oracle and
//! hands it to the implementation, so a stored case means the same for every release.

mod calls;
mod compare;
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

use bitparity_model::intrinsics::{Definition, Place, Usage};
use bitparity_model::types::{Type, TypeId};
pub use calls::*;
pub use facts::{Known, Language, ValueType};
use serde::{Deserialize, Serialize};
pub use tables::types_of;

use crate::layout::Table;
use crate::target::{self, Question};
use crate::{Features, Sides, Stop, Strength, Target, plain};

/// The target.
pub static TARGET: Target = Target {
    name: "intrinsic",
    question: "Do both encode, decode, mangle and verify this intrinsic's signature alike?",
    features: reached::FEATURES,
    generate: |u, oracle| Box::new(generate::case(u, oracle)),
    parse: target::parse::<Subject>,
};

/// A case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Subject {
    /// The oracle's own definitions: both tables, every entry decoded, every value type's size.
    AllTables,
    /// One instance of each of the oracle's intrinsics.
    AllSignatures,
    /// Definitions for TableGen.
    Definitions(Vec<Definition>),
    /// The entry of the intrinsic with this name, in the oracle's own tables.
    Entry(String),
    /// The size of the value type with this name.
    Size(String),
    Instance(Instance),
    Declaration(Declaration),
    Placement(Placement),
}

/// An intrinsic with overload types.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instance {
    /// Its name without them.
    pub intrinsic: String,
    /// The types and their parts.
    pub types: Table,
    /// Which of those they are, whether or not they suit the intrinsic.
    pub overloads: Vec<TypeId>,
}

/// A function that may be an intrinsic, rightly declared or not.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Declaration {
    /// Its name.
    pub name: String,
    /// The last of these is its type.
    pub types: Table,
    /// What the module does with it.
    pub usage: Usage,
    /// Whether it comes through the parser, which corrects its name, or through the API.
    pub parsed: bool,
}

/// A type at a place where tokens are restricted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    /// The last of these is the type.
    pub types: Table,
    /// The place.
    pub place: Place,
}

impl Instance {
    /// Whether its overload types are all in its table.
    pub fn is_whole(&self) -> bool {
        self.overloads.iter().all(|id| id.index() < self.types.len())
    }
}

impl Declaration {
    /// Whether it has a function type, and a name that the C API can take.
    pub fn is_whole(&self) -> bool {
        let is_named = self.name.starts_with("llvm.") && !self.name.contains('\0');
        is_named && matches!(self.types.last(), Some(Type::Function { .. }))
    }
}

impl Subject {
    /// Plain are the types that every release has, and the tables of 16, 19 and 22.
    fn is_plain(&self, major: u32) -> bool {
        match self {
            Self::Instance(Instance { types, .. })
            | Self::Declaration(Declaration { types, .. })
            | Self::Placement(Placement { types, .. }) => {
                let is_common =
                    |ty: &Type| !matches!(ty, Type::Byte(_) | Type::X86Mmx | Type::Target { .. });
                types.len() <= plain::SIZE && types.iter().all(is_common)
            }
            _ => [16, 19, 22].contains(&major),
        }
    }
}

impl Question for Subject {
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        sides.is_plain = self.is_plain(compare::major(sides));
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

    fn shrink(&self) -> impl Iterator<Item = Self> {
        shrink::smaller_cases(self)
    }
}
