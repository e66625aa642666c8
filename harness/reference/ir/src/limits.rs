//! The limits that keep the stack small and the cost linear. LLVM has none of them.

/// How deep types may nest, through named structs too. Real programs stay below 100.
pub const DEPTH: usize = 512;

/// How many bytes of a type [`Types::brief`](crate::Types::brief) shows. Literal types that share
/// their parts can print to a text that is exponentially longer than their table.
pub const BRIEF_BYTES: usize = 200;
