//! The limits that keep time and memory linear in the size of a stream. LLVM has none of them.

/// How deep blocks may nest. Real modules nest three or four deep.
pub const DEPTH: usize = 1024;

/// The memory that the abbreviations and BLOCKINFO tables in force at one time may take. An
/// abbreviation counts 160 bytes and 40 for each operand; a name, 64 bytes and its length.
pub const TABLE_BYTES: usize = 8 << 20;

/// How many literal operands a record may yield for each of its bits without counting against
/// [`SURPLUS_LITERALS`].
pub const LITERALS_PER_BIT: u64 = 16;

/// How many literal operands beyond [`LITERALS_PER_BIT`] a whole stream may yield. Without this,
/// one long abbreviation and many three-bit records cost the square of their size.
pub const SURPLUS_LITERALS: u64 = 1 << 24;

/// A limit that a stream went past.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// See [`DEPTH`].
    #[error("blocks nest deeper than the limit of {DEPTH}")]
    Depth,
    /// See [`TABLE_BYTES`].
    #[error("the abbreviations and names in force pass the limit of {} MiB", TABLE_BYTES >> 20)]
    Tables,
    /// See [`SURPLUS_LITERALS`].
    #[error(
        "records of a few bits each expand to more than the limit of {SURPLUS_LITERALS} literal \
         operands"
    )]
    Literals,
    /// The allocator refused the memory for one record.
    #[error("there is not enough memory for a record of {0} operands")]
    Memory(u64),
}

pub(crate) const fn abbreviation_bytes(operands: usize) -> usize {
    160 + 40 * operands
}

pub(crate) const fn name_bytes(length: usize) -> usize {
    64 + length
}
