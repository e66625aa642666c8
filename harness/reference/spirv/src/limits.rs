//! Limits of size and nesting. All but the first are SPIR-V's own universal limits.

use crate::error::{Result, ensure};

/// How deep types may nest, through pointers too.
pub const DEPTH: usize = 512;

/// How deep structs may nest in one another.
pub const STRUCT_DEPTH: u32 = 255;

/// How many members a struct may have.
pub const MEMBERS: usize = 16_383;

/// How many parameters a function may have.
pub const PARAMETERS: usize = 255;

/// How many global variables a module may have.
pub const VARIABLES: usize = 65_535;

/// How many words an instruction may have.
pub const WORDS: usize = 65_535;

/// The largest id bound.
pub const BOUND: u32 = 4_194_303;

/// The depth one level below `depth`, where the outside is 0.
pub(crate) fn deeper(depth: usize) -> Result<usize> {
    ensure!(depth < DEPTH, Limit, "types nest deeper than {DEPTH}");
    Ok(depth + 1)
}
