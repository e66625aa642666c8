//! Do both sides lower these types, constants and globals to the same SPIR-V, and is it valid?
//!
//! A case for LLVM's back end is a [`Unit`], and one for MLIR a [`Dialect`]. The oracle also holds
//! the validator, which gives the third opinion on the modules of both sides.

mod binary;
mod check;
mod dialect;
mod faults;
mod flaw;
mod generate;
mod reached;
mod shrink;
mod spell;
mod triggers;
mod unit;
mod verdict;

use bitparity_model::Bytes;
pub use dialect::{Ask, Dialect};
use serde::{Deserialize, Serialize};
pub use unit::{Constant, Function, Global, Linkage, Parameter, Step, Triple, Unit, Value};

use crate::layout::{MLIR, Outcome};
use crate::protocol::{Call, Rejection, Verb};
use crate::target::{self, Question};
use crate::{Features, Role, Sides, Stop, Strength, Target};

/// The target.
pub static TARGET: Target = Target {
    name: "spirv",
    question: "Do both lower these types, constants and globals to the same SPIR-V, and is it valid?",
    features: reached::FEATURES,
    generate: |u, oracle| match oracle.name == MLIR {
        true => Box::new(Spirv::Dialect(dialect::generate(u))),
        false => Box::new(Spirv::Unit(generate::unit(u))),
    },
    parse: target::parse::<Spirv>,
};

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

/// What the validator holds a module to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rules {
    /// The specification alone.
    Universal,
    /// Vulkan 1.3.
    Vulkan,
    /// The same, with the scalar block layout.
    VulkanScalar,
    /// The same, and a function may return a pointer: see [`Unit::resources`].
    VulkanScalarRelaxed,
}

impl Answer {
    /// The answer for a unit.
    pub fn of_module(module: Result<Vec<u8>, Rejection>) -> Self {
        Self { module: Some(module.map(Bytes).into()), ..Self::default() }
    }
}

impl Question for Spirv {
    /// LLVM's back end leaks state from one module to the next, so only its agreement is taken as
    /// it comes. Anything else is decided again, by a fresh process.
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        let is_generated = |name: &String| generate::EXTENSIONS.contains(&name.as_str());
        sides.is_plain =
            matches!(self, Self::Unit(unit) if unit.extensions.iter().all(is_generated));
        let ours = sides.ask(Role::Implementation, LOWER, self)?;
        let mut judge = |call| {
            let answers = [&ours, &sides.ask(Role::Oracle, call, self)?];
            *reached = Features::default();
            match self {
                Self::Unit(unit) => check::unit(unit, answers, sides, reached),
                Self::Dialect(dialect) => dialect.check(answers, sides, reached),
            }
        };
        let mut result = judge(LOWER);
        if matches!(result, Err(Stop::Finding(_) | Stop::BothRejected)) {
            result = judge(LOWER_AFRESH);
        }
        result.map(|()| Strength::Upstream).map_err(|stop| {
            stop.reproduced_by(|| match self {
                Self::Unit(unit) => spell::reproducer(unit),
                Self::Dialect(dialect) => dialect.reproducer(),
            })
        })
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        let smaller: Vec<_> = match self {
            Self::Unit(unit) => shrink::smaller_units(unit).map(Self::Unit).collect(),
            Self::Dialect(dialect) => dialect.smaller().map(Self::Dialect).collect(),
        };
        smaller.into_iter()
    }
}
