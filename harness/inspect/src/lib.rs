//! Tools for users' files. They work where there is no LLVM.
//!
//! This crate is the inside of the `bitparity` program, not an interface for other programs.

#![forbid(unsafe_code)]

pub mod check;
pub mod container;
pub mod diff;
pub mod dump;
mod ir;
pub mod listing;
mod locate;
mod names;
pub mod reduce;
pub mod text;
