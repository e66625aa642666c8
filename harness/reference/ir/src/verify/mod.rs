//! The rules that a module must keep, beyond those of its records.

mod accesses;
mod attachments;
mod attributes;
mod calls;
mod constants;
mod context;
mod debug_kinds;
mod debug_nodes;
mod debug_uses;
mod dominance;
mod exceptions;
mod expressions;
mod flow;
mod funclets;
mod links;
mod named;
mod operands;
mod swift;
mod symbols;
mod tbaa;
mod whole;

pub(crate) use context::{DEBUG_INFO, typed};
pub(crate) use operands::operand_types;
pub(crate) use whole::{Era, basics, problems_in};
pub use whole::{problems, verify};
