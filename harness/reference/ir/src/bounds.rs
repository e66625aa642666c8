//! LLVM's own bounds on the numbers in a type.

/// The widest integer or byte type.
pub(crate) const MAX_WIDTH: u32 = 1 << 23;

pub(crate) const MAX_ADDRESS_SPACE: u32 = (1 << 24) - 1;
