//! Prints a module as LLVM's `AsmWriter` does, without the comments.

mod body;
mod constants;
mod globals;
mod instruction;
mod metadata;
mod nodes;
mod printer;
mod structs;
mod types;
mod whole;

pub use whole::{print, print_with_origins};
