//! The limits that keep time and memory linear in the size of a stream. LLVM has none of them.

use std::mem;
use std::sync::Arc;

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

const fn abbreviation_bytes(operands: usize) -> usize {
    160 + 40 * operands
}

/// Refuses a definition that is past [`TABLE_BYTES`] by itself, while it is still being read.
pub(crate) fn check_definition(operands: usize) -> Result<(), Limit> {
    if abbreviation_bytes(operands) > TABLE_BYTES { Err(Limit::Tables) } else { Ok(()) }
}

/// What a definition, or a record of BLOCKINFO, adds to the tables.
#[derive(Clone, Copy)]
pub(crate) struct Cost(usize);

impl Cost {
    pub(crate) fn of_abbreviation(operands: usize) -> Self {
        Self(abbreviation_bytes(operands))
    }

    pub(crate) fn of_name(operands: &[u64], blob: &[u8]) -> Self {
        Self(64 + operands.len() + blob.len())
    }
}

/// Keeps count of [`TABLE_BYTES`].
#[derive(Clone, Default)]
pub(crate) struct Tables {
    all: usize,
    /// The parts of `all` in the open BLOCKINFO, and in the last complete one.
    draft: usize,
    block_info: usize,
    /// The part in replaced tables that an open block was still using.
    replaced: usize,
}

impl Tables {
    pub(crate) fn charge(&mut self, Cost(bytes): Cost) -> Result<(), Limit> {
        if bytes > TABLE_BYTES - self.all {
            return Err(Limit::Tables);
        }
        self.all += bytes;
        Ok(())
    }

    pub(crate) fn charge_draft(&mut self, cost: Cost) -> Result<(), Limit> {
        self.charge(cost).map(|()| self.draft += cost.0)
    }

    pub(crate) fn refund(&mut self, Cost(bytes): Cost) {
        self.all -= bytes;
    }

    /// BLOCKINFO has ended. `old` has each list of the table that it replaces, and `own` is the one
    /// that this block itself had inherited.
    pub(crate) fn replace<'a, T: 'a>(
        &mut self,
        mut old: impl Iterator<Item = &'a Arc<T>>,
        own: &Arc<T>,
    ) {
        let bytes = mem::replace(&mut self.block_info, mem::take(&mut self.draft));
        if old.any(|list| Arc::strong_count(list) > 1 + usize::from(Arc::ptr_eq(list, own))) {
            self.replaced += bytes;
        } else {
            self.all -= bytes;
        }
    }

    /// No block is open any more.
    pub(crate) fn settle(&mut self) {
        self.all -= mem::take(&mut self.replaced);
    }
}

/// Keeps count of [`SURPLUS_LITERALS`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Surplus(pub(crate) u64);

impl Surplus {
    /// The count after a record that has so many.
    #[inline(always)]
    pub(crate) fn plus(self, literals: u64) -> Result<Self, Limit> {
        Some(Self(self.0 + literals)).filter(|sum| sum.0 <= SURPLUS_LITERALS).ok_or(Limit::Literals)
    }
}
