//! Reads a module as it is: nothing is upgraded, and typed pointers are kept.

mod attributes;
mod body;
mod constants;
mod contents;
mod cursor;
mod file;
mod globals;
mod instruction;
mod metadata;
mod nodes;
mod shares;
mod state;
mod strict;
mod table;
mod types;

pub use contents::{Contents, Depth, ReadOptions};
pub(super) use file::each_module;
pub use file::read;
