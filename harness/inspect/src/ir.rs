//! The numbers of LLVM IR's blocks and records that these tools look at.

pub(crate) const MAGIC: [u8; 4] = *b"BC\xc0\xde";
pub(crate) const WRAPPER_MAGIC: [u8; 4] = [0xde, 0xc0, 0x17, 0x0b];

pub(crate) const MODULE: u32 = 8;
pub(crate) const CONSTANTS: u32 = 11;
pub(crate) const FUNCTION: u32 = 12;
pub(crate) const IDENTIFICATION: u32 = 13;
pub(crate) const VALUE_SYMTAB: u32 = 14;
pub(crate) const METADATA: u32 = 15;
pub(crate) const TYPES: u32 = 17;
pub(crate) const METADATA_KINDS: u32 = 22;
pub(crate) const STRTAB: u32 = 23;

/// Records of the module block.
pub(crate) mod module {
    pub(crate) const VERSION: u32 = 1;
    pub(crate) const FUNCTION: u32 = 8;
    pub(crate) const VST_OFFSET: u32 = 13;
    /// Those that define a value: variables, functions, both kinds of alias, and ifuncs.
    pub(crate) const SYMBOLS: [u32; 5] = [7, FUNCTION, 9, 14, 15];

    /// The operand of a function's record that says whether it is only declared. From version 2 on,
    /// the name comes first.
    pub(crate) fn is_declaration(version: u64) -> usize {
        if version >= 2 { 4 } else { 2 }
    }
}

/// Whether a record of the type table is D150371's target type. LLVM 23's byte type has the same
/// code, and one operand.
pub(crate) fn has_fields(code: u32, operands: &[u64]) -> bool {
    code == 27 && operands.len() > 1
}
