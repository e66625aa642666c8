//! Do both sides lower these types, constants and globals to the same SPIR-V, and is it valid?
//!
//! A case for LLVM's back end is a [`Unit`], and one for MLIR a [`Dialect`]. The oracle also holds
//! the validator, which gives the third opinion on the modules of both sides.

mod binary;
mod calls;
mod check;
mod contrast;
mod dialect;
mod faults;
mod flaw;
mod generate;
mod reached;
mod repairs;
mod reproducer;
mod rules;
mod shrink;
mod spell;
mod triggers;
mod unit;
mod verdict;

use bitparity_protocol::{Role, Stop, Strength};
pub use calls::{Answer, Death, LOWER, LOWER_AFRESH, Printed, Spirv, VALIDATE, Validation};
pub use dialect::{Ask, Dialect};
pub use rules::Rules;
pub use unit::{Constant, Function, Global, Linkage, Parameter, Step, Triple, Unit, Value};

use crate::layout::MLIR;
use crate::target::Question;
use crate::{Features, Sides, Target, target};

/// The target.
pub const TARGET: Target = Target {
    name: "spirv",
    question: "Do both lower these types, constants and globals to the same SPIR-V, and is it valid?",
    component: "SPIR-V",
    is_quick: false,
    features: reached::FEATURES,
    generate: |u, facts| match facts.name == MLIR {
        true => Box::new(Spirv::Dialect(dialect::generate(u))),
        false => Box::new(Spirv::Unit(generate::unit(u))),
    },
    parse: target::parse::<Spirv>,
};

/// How many faults of one case are repaired, one after another.
const REPAIRS: u32 = 4;
/// How many smaller cases are tried in place of a repair.
const NEAREST: usize = 32;

impl Spirv {
    /// The finding of a known fault stands only if the case without its trigger shows nothing else.
    fn check_repairing(
        &self,
        sides: &mut Sides<'_>,
        reached: &mut Features,
        repairs: u32,
    ) -> Result<Strength, Stop> {
        let result = self.check_once(sides, reached);
        let repaired = match (&result, self) {
            (Err(Stop::Finding(finding)), Self::Unit(unit)) => faults::LLVM
                .repaired(unit, finding)
                .filter(|unit| unit.flaw().is_none())
                .map(Self::Unit),
            (Err(Stop::Finding(finding)), Self::Dialect(dialect)) => {
                dialect.repaired(finding).map(Self::Dialect)
            }
            _ => None,
        };
        if repairs == 0 || !matches!(&result, Err(Stop::Finding(finding)) if finding.is_confirmed) {
            return result;
        }
        let check = |case: &Self, sides: &mut Sides<'_>| match case == self {
            true => Ok(Strength::Upstream),
            false => case.check_repairing(sides, &mut Features::default(), repairs - 1),
        };
        let repaired = repaired.as_ref().unwrap_or(self);
        let mut behind = check(repaired, sides);
        if matches!(behind, Ok(_) | Err(Stop::BothRejected)) && repaired.is_refused(sides)? {
            behind = check(&repaired.nearest_taken(sides)?, sides);
        }
        result.map_err(|stop| stop.before(behind))
    }

    fn is_refused(&self, sides: &mut Sides<'_>) -> Result<bool, Stop> {
        let Answer { types, module, .. } = sides.ask(Role::Implementation, LOWER, self)?;
        Ok(module.is_some_and(|module| module.accepted().is_none())
            || types.iter().any(|ty| ty.accepted().is_none()))
    }

    /// Of a case that the implementation refuses, no module is compared. This is the largest part
    /// of it that the implementation takes, or else the least case of its kind.
    fn nearest_taken(&self, sides: &mut Sides<'_>) -> Result<Self, Stop> {
        let mut smaller: Vec<_> = Question::shrink(self).collect();
        smaller.sort_by_cached_key(|case| serde_json::to_vec(case).map_or(0, |json| json.len()));
        for case in smaller.into_iter().rev().take(NEAREST) {
            if !case.is_refused(sides)? {
                return Ok(case);
            }
        }
        Ok(match self {
            Self::Unit(unit) => Self::Unit(unit.least()),
            Self::Dialect(dialect) => Self::Dialect(dialect.least()),
        })
    }

    /// LLVM's back end leaks state from one module to the next, so only its agreement is taken as
    /// it comes. Anything else is decided again, by a fresh process.
    fn check_once(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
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
        result.map(|()| Strength::Upstream).map_err(|stop| self.reproduced(&ours, stop))
    }

    fn reproduced(&self, ours: &Answer, mut stop: Stop) -> Stop {
        if let Stop::Finding(finding) = &mut stop
            && finding.reproducer.files.is_empty()
        {
            finding.reproducer = match self {
                Self::Dialect(dialect) if dialect.ask == Ask::Print => {
                    reproducer::of_types(dialect, None)
                }
                _ => reproducer::of_module(self, ours, finding),
            };
        }
        stop
    }
}

impl Question for Spirv {
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        self.check_repairing(sides, reached, REPAIRS)
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        let mut answers = sides.both(LOWER, self)?;
        if answers[0] != answers[1] {
            answers = sides.both(LOWER_AFRESH, self)?;
        }
        contrast::answers(&answers).map_err(|stop| self.reproduced(&answers[0], stop))
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        let smaller: Vec<_> = match self {
            Self::Unit(unit) => shrink::smaller_units(unit).map(Self::Unit).collect(),
            Self::Dialect(dialect) => dialect.smaller().map(Self::Dialect).collect(),
        };
        smaller.into_iter()
    }
}
