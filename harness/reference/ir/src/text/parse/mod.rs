//! Reads a text in one pass, as LLVM's `LLParser` does. What is named before its definition gets its id
//! at once, and its contents later.

mod attributes;
mod body;
mod calls;
mod constants;
mod draft;
mod entities;
mod expressions;
mod finish;
mod functions;
mod globals;
mod instruction;
mod intrinsics;
mod locals;
mod metadata;
mod name_table;
mod nodes;
mod numbers;
mod state;
mod types;
mod unique;
mod uniquer;

pub use entities::parse;
pub use intrinsics::reset_intrinsics;
