//! Compares two programs, whatever their numbering, the order of their tables, or their producers.
//!
//! The names of local values, of structs and of private symbols have no meaning. Nor have the order of
//! symbols, the attributes of an intrinsic's declaration, metadata that nothing leads to, and a source's
//! name that only one program gives.
//!
//! ```
//! use bitparity_ir::{compare, text};
//!
//! let parse = |line| {
//!     let text = format!("define i8 @f(i8 %a) {{ {line} ret i8 %b }}");
//!     text::parse(&text, "", Default::default())
//! };
//! let mut changes = Vec::new();
//! let modules = [parse("%b = add nsw i8 %a, 1")?, parse("%b = add i8 %a, 1")?];
//! compare::programs(modules, &mut |change| changes.push(change))?;
//! assert_eq!(changes.len(), 1);
//! assert_eq!(changes[0].subject, "@f");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod align;
mod bodies;
mod change;
mod met;
mod nodes;
mod normal;
mod pairing;
mod structs;
mod symbols;

pub use align::Aligner;
pub use change::{Change, Line};
use pairing::Pairing;

use crate::Error;
use crate::module::Module;

/// Hands each change to `report`. The error is for modules whose lines pass the
/// [limit of a text](crate::limits::TEXT_PER_ENTITY).
pub fn programs(mut modules: [Module; 2], report: &mut dyn FnMut(Change)) -> Result<(), Error> {
    normal::normalize(&mut modules);
    let (classes, namesakes) = structs::classes(&modules);
    let mut pairing = Pairing::new(&modules, classes, report);
    pairing.tables(&namesakes)?;
    pairing.symbols()
}
