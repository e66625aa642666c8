//! Takes a case from its generator to a report. No target's logic lives here.
//!
//! ```text
//! run, replay, triage -> Judge -> Tally -> reduce -> finding folder, Summary -> report
//! ```
//!
//! This crate is the inside of the `bitparity` program and its fuzz targets, not an interface
//! for other programs.

#![forbid(unsafe_code)]
// These macros panic on a closed pipe.
#![deny(clippy::print_stdout, clippy::print_stderr)]

pub mod baseline;
pub mod campaign;
pub mod child;
pub mod corpus;
pub mod coverage;
mod earlier;
mod error;
pub mod export;
mod extent;
pub mod files;
mod folder;
mod guard;
pub mod interrupt;
mod json;
mod judge;
pub mod known;
mod lanes;
mod ledger;
mod lists;
mod meters;
pub mod oracles;
mod out;
pub mod promote;
mod provenance;
pub mod reduce;
mod releases;
pub mod replay;
pub mod report;
mod row;
pub mod run;
pub mod scratch;
pub mod seeds;
mod setup;
pub mod stored;
pub mod summary;
pub mod text;
mod trace;
pub mod triage;
pub mod worker;

pub use error::{Error, Result};
pub use guard::Guarded;
pub use judge::{Judge, Outcome, Verdict};
pub use ledger::Tally;
pub use out::Out;
pub use provenance::Build;
pub use releases::Releases;
pub use setup::{Setup, Subject};
