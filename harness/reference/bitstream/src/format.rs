//! The constants of the format, from LLVM's "Bitcode File Format".

/// The id of the BLOCKINFO block.
pub const BLOCKINFO: u32 = 0;

/// Which encodings an abbreviation may use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// Those of released LLVM.
    #[default]
    Standard,
    /// Also encoding 6, ExtArray, which D150371 proposed and no release accepts.
    ExtArray,
}

/// Abbreviation ids.
pub(crate) mod id {
    pub(crate) const END_BLOCK: u32 = 0;
    pub(crate) const ENTER_SUBBLOCK: u32 = 1;
    pub(crate) const DEFINE_ABBREV: u32 = 2;
    pub(crate) const UNABBREV_RECORD: u32 = 3;
    pub(crate) const FIRST_DEFINED: u32 = 4;
}

/// Encodings of an abbreviation's operands.
pub(crate) mod encoding {
    pub(crate) const FIXED: u64 = 1;
    pub(crate) const VBR: u64 = 2;
    pub(crate) const ARRAY: u64 = 3;
    pub(crate) const CHAR6: u64 = 4;
    pub(crate) const BLOB: u64 = 5;
    pub(crate) const EXT_ARRAY: u64 = 6;
}

/// Record codes of BLOCKINFO.
pub(crate) mod info {
    pub(crate) const SETBID: u32 = 1;
    pub(crate) const BLOCKNAME: u32 = 2;
    pub(crate) const SETRECORDNAME: u32 = 3;
}

pub(crate) const TOP_LEVEL_ID_WIDTH: u32 = 2;

/// The widest abbreviation id, Fixed field or VBR chunk that LLVM reads.
pub(crate) const MAX_WIDTH: u32 = 32;

pub(crate) const CHAR6: &[u8; 64] =
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// The low `bits` bits, for `bits` below 64.
#[inline(always)]
pub(crate) const fn low_mask(bits: u32) -> u64 {
    (1 << bits) - 1
}
