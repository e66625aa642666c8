//! Shrinks a bitstream, whether or not it reads, while a test holds.
//!
//! It works on the file's entries, so every candidate has right lengths and offsets.

mod cause;
mod graph;
mod llvm;
mod moves;
mod reducer;
mod structure;

use bitparity_bitstream::Dialect;
use bitparity_ir::codes::MAGIC;
pub use cause::Cause;
pub use llvm::SameError;
use reducer::{Candidate, Reducer};
pub use reducer::{Fault, Plan, Reduced, Test};

use crate::listing::Listing;

/// The error is for a file with no stream, or is that of the test or of saving.
pub fn reduce(file: &[u8], plan: Plan<'_>) -> Result<Reduced, String> {
    let (listing, bits) = Listing::read(file, Dialect::Standard)
        .map_err(|error| format!("it has no stream to shrink: {error}"))?;
    let places = plan
        .cause
        .map_or_else(|| plan.test.iter().filter_map(|test| test.entry()).collect(), Cause::places);
    // An error at the end of something may lie on the first bit of what follows.
    let marked = places
        .iter()
        .map(|bit| bits.partition_point(|start| start <= bit).saturating_sub(1))
        .collect();
    let is_module = listing.frame.magic == MAGIC && !listing.lines.is_empty();
    let mut reducer = Reducer::new(Candidate { listing, marked }, file, plan);
    if is_module {
        structure::prune(&mut reducer)?;
    }
    // The other moves break records, and a reader stops at the first that is broken. So a second fault
    // could hide behind the cause.
    if reducer.plan.cause.is_none() {
        moves::exhaust(&mut reducer)?;
    }
    Ok(reducer.finish())
}
