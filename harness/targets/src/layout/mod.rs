//! Do both sides accept this data layout, and give these types the same text, size, alignments,
//! offsets and properties?

mod answer;
mod calls;
mod case;
mod compare;
mod contrast;
pub(crate) mod doubtful;
mod faults;
pub(crate) mod generate;
mod mlir;
mod reached;
mod reproducer;
pub(crate) mod shrink;
pub(crate) mod spell;
mod table;

pub use answer::{Answer, Measured, MlirSizes, Size, Sizes, TargetType, Traits};
pub use bitparity_protocol::Outcome;
use bitparity_protocol::{Key, Role, Stop, Strength};
pub use calls::{DEFAULT_LAYOUT, MEASURE};
pub use case::{Layout, MLIR, SUBJECT};
pub use table::Table;

use crate::target::Question;
use crate::{Features, Sides, Target, plain, target};

/// The target.
pub const TARGET: Target = Target {
    name: "layout",
    question: "Do both accept this data layout, and give these types the same size, alignments, \
               offsets and properties?",
    component: "DataLayout",
    is_quick: true,
    features: reached::FEATURES,
    generate: |u, facts| Box::new(generate::case(u, facts)),
    parse: target::parse::<Layout>,
};

impl Question for Layout {
    const EXPORTED: &'static [Key] = &[MEASURE.key];

    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        if self.triple.is_some() {
            return Err(Stop::Skipped("only two builds are compared on a triple".into()));
        }
        sides.is_plain =
            self.types.len() <= plain::SIZE && self.text.as_deref().is_none_or(plain::type_text);
        let mut compare = || {
            let ours = sides.ask(Role::Implementation, MEASURE, self)?;
            let theirs = sides.ask(Role::Oracle, MEASURE, self).map_err(|mut stop| {
                if sides.oracle.description().name == MLIR {
                    stop = stop.reproduced_by(|| reproducer::of_death_in_mlir(self, &ours));
                }
                match stop.blames_oracle().then(|| mlir::repaired(self)).flatten() {
                    Some(repaired) => stop.before(repaired.check(sides, &mut Features::default())),
                    None => stop,
                }
            })?;
            let fault_of_llvm = compare::answers(self, &ours, &theirs)?;
            match (sides.oracle.description().name == MLIR, fault_of_llvm) {
                (false, None) => {}
                (false, Some(fault)) => return Err(fault.into()),
                (true, None) => mlir::compare(self, &theirs)?,
                (true, Some(_)) => return Err(Stop::Skipped("LLVM itself is at fault".into())),
            }
            reached::count(self, &theirs, reached);
            Ok(Strength::Upstream)
        };
        compare().map_err(|stop: Stop| stop.reproduced_by(|| reproducer::of_case(self)))
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        contrast::layouts(self, sides)
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        shrink::smaller_cases(self)
    }
}
