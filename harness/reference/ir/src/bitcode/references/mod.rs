//! Which operands of a module's records are the numbers of other records.
//!
//! This is for tools that take records out of a file and number the rest anew. It refuses nothing, so it
//! also serves for a file that does not read.

mod body;
mod constants;
mod links;
mod metadata;
mod numbering;
mod symbols;
mod types;

pub use links::{Links, Need, Reference, Space, Spelling};
pub use numbering::Numbering;
pub use symbols::declare;
