//! What these tools know of LLVM IR's records, beyond their codes.

use bitparity_ir::codes::TARGET_TYPE_WITH_FIELDS;

pub(crate) const WRAPPER_MAGIC: [u8; 4] = [0xde, 0xc0, 0x17, 0x0b];

/// The operand of a function's record that says whether it is only declared. From version 2 on,
/// the name comes first.
pub(crate) fn is_declaration(version: u64) -> usize {
    if version >= 2 { 4 } else { 2 }
}

/// Whether a record of the type table is D150371's target type. LLVM 23's byte type has the same
/// code, and one operand.
pub(crate) fn has_fields(code: u32, operands: &[u64]) -> bool {
    code == TARGET_TYPE_WITH_FIELDS && operands.len() > 1
}
