//! Do both sides accept this data layout, and give these types the same text, size, alignments,
//! offsets and properties?

mod answer;
mod compare;
mod faults;
pub(crate) mod generate;
mod mlir;
mod reached;
pub(crate) mod shrink;
pub(crate) mod spell;
mod table;

pub use answer::{Answer, Measured, MlirSizes, Outcome, Size, Sizes, TargetType, Traits};
use serde::{Deserialize, Serialize};

pub use table::Table;

use crate::protocol::{Call, Key, Verb};
use crate::target::{self, Question};
use crate::{Features, Role, Sides, Stop, Strength, Target, plain};

/// The target.
pub static TARGET: Target = Target {
    name: "layout",
    question: "Do both accept this data layout, and give these types the same size, alignments, \
               offsets and properties?",
    features: reached::FEATURES,
    generate: |u, oracle| Box::new(generate::case(u, oracle)),
    parse: target::parse::<Layout>,
};

/// Builds and measures the types of a case.
pub const MEASURE: Call<Layout, Answer> = Call::new(Verb::Produce, "layout");

/// Gives the default data layout of a triple. It is no part of the target: `bitparity layout`
/// asks it.
pub const DEFAULT_LAYOUT: Call<String, Outcome<String>> = Call::new(Verb::Produce, "triple-layout");

/// The name that an oracle gives itself if its answers hold [`Answer::mlir`].
pub const MLIR: &str = "mlir";

/// The name of the struct that [`Layout::text`] asks about.
pub const SUBJECT: &str = "t";

/// A case.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// The data layout string, valid or not.
    pub datalayout: String,
    /// Types to build, valid or not. Each is measured.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub types: Table,
    /// Type definitions to parse, valid or not. The answer is how `%t` is printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Layout {
    /// The line of LLVM's text that sets the data layout.
    pub fn header(&self) -> String {
        format!("target datalayout = {}\n", spell::quoted(&self.datalayout))
    }
}

impl Question for Layout {
    const EXPORTED: &'static [Key] = &[MEASURE.key];

    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        sides.is_plain =
            self.types.len() <= plain::SIZE && self.text.as_deref().is_none_or(plain::type_text);
        let mut compare = || {
            let ours = sides.ask(Role::Implementation, MEASURE, self)?;
            let theirs = sides.ask(Role::Oracle, MEASURE, self)?;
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
        compare().map_err(|stop: Stop| stop.reproduced_by(|| spell::reproducer(self, None)))
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        shrink::smaller_cases(self)
    }
}
