//! Prints a module as LLVM's `AsmWriter` does, without the comments.

mod body;
mod constants;
pub(crate) mod entity;
mod globals;
mod instruction;
mod metadata;
mod nodes;
pub(crate) mod printer;
pub(crate) mod structs;
mod types;
mod whole;

pub use whole::{print, print_with_origins};
