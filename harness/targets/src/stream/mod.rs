//! What the targets about bitstreams have in common.

pub(crate) mod compare;
pub(crate) mod fields;
pub(crate) mod generate;
pub(crate) mod in_force;
mod misfit;
pub(crate) mod naive;
mod reading;
pub(crate) mod shrink;

pub use fields::Field;
pub use in_force::definitions_used;
pub use naive::{Change, Damage};
pub use reading::{
    ALL_OR_NOTHING, BLOBS_AS_OPERANDS, BlockInfo, CHECKED_WRITES, Details, EXT_ARRAY, Entry,
    Reading, SAME_REASONS, SKIP_BLOCKS, ToRead,
};

pub(crate) const BLOCKINFO: u32 = 0;
pub(crate) const SETBID: u32 = 1;
pub(crate) const BLOCKNAME: u32 = 2;
pub(crate) const SETRECORDNAME: u32 = 3;
pub(crate) const FIRST_DEFINED_ID: u32 = 4;
pub(crate) const WRAPPER_MAGIC: [u8; 4] = [0xde, 0xc0, 0x17, 0x0b];

/// The characters of Char6, in the order of their codes.
const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
