//! Which blocks of a libLLVM have run, by one-shot breakpoints. The library needs no rebuild and no
//! symbols but those that it exports.
//!
//! A [`Meter`] finds the blocks in the library's file, and lists them on a *board*: a file that it
//! shares with its workers. A worker that is [armed](arm) puts a breakpoint on each block that is not
//! yet marked there. When one is hit, it marks the block and takes the breakpoint away. So a mark
//! outlives its worker, and code that has run once runs at full speed.

#![allow(unsafe_code)]

mod blocks;
mod board;
mod components;
mod frames;
mod fuzzers;
mod meter;
mod survey;
mod traps;

pub use fuzzers::Edges;
pub use meter::{Meter, Reached};
pub use traps::{arm, reclaim_traps};
