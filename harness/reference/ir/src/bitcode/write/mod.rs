//! Writes a module as LLVM's `BitcodeWriter` would, byte for byte.

mod abbreviations;
mod attributes;
mod block_users;
mod body;
mod constants;
mod file;
mod globals;
mod instruction;
mod locals;
mod mangle;
mod metadata;
mod metadata_order;
mod numbering;
mod producer;
mod symtab;
mod types;
mod whole;

pub use producer::Producer;
pub use whole::write;
