use std::fmt;

use crate::limits::Limit;
use crate::scopes::Misfit;
use crate::{Flaw, Op, Place};

/// Why an entry would not read back as it was given.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it and its fields mean")]
pub enum WriteRule {
    #[error("this magic number marks a wrapper header")]
    WrapperMagic,
    #[error("only blocks may stand at the top level")]
    OutsideBlock,
    #[error("the block is still open")]
    UnclosedBlock,
    #[error("a block inside BLOCKINFO would be passed over")]
    BlockInBlockInfo,
    #[error("a block's abbreviation ids must be 1 to 32 bits wide, not {width}")]
    IdWidth { width: u32 },
    #[error("abbreviation id {id} does not fit the block's {width}-bit ids")]
    IdTooWide { id: u32, width: u32 },
    #[error("abbreviation id {id} is not defined in this block")]
    UndefinedAbbreviation { id: u32 },
    #[error("an abbreviation needs at least one operand")]
    EmptyAbbreviation,
    #[error("{0} is wider than 32 bits")]
    FieldTooWide(Op),
    #[error("ExtArray is not in the standard dialect")]
    ExtArray,
    #[error("the record's abbreviation cannot be used: {0}")]
    IllegalAbbreviation(Flaw),
    #[error("the record's abbreviation has a blob that is not its last operand")]
    BlobNotLast,
    #[error("the code {code} cannot be written as {field}")]
    Code { code: u32, field: Op },
    #[error("operand {index}, {value}, cannot be written as {field}")]
    Operand { index: usize, value: u64, field: Op },
    #[error("the record has {given} operands, fewer than its abbreviation needs")]
    TooFewOperands { given: usize },
    #[error("the record has {given} operands, but its abbreviation takes {taken}")]
    TooManyOperands { given: usize, taken: usize },
    #[error("the record's abbreviation ends in a blob, but none is given")]
    MissingBlob,
    #[error("a blob is given, but the record has no abbreviation that ends in one")]
    UnexpectedBlob,
    #[error("a length of {length} does not fit in 32 bits")]
    TooLong { length: u64 },
    #[error("BLOCKINFO needs a SETBID before a definition or a name")]
    NoSetBid,
    #[error("this BLOCKINFO record needs an id as its first operand")]
    MissingId,
    #[error(transparent)]
    Limit(Limit),
}

impl From<Misfit> for WriteRule {
    fn from(misfit: Misfit) -> Self {
        match misfit {
            Misfit::NoSubject => Self::NoSetBid,
            Misfit::EmptySetBid => Self::MissingId,
            Misfit::Limit(limit) => Self::Limit(limit),
        }
    }
}

/// An entry that the writer refused. Nothing of it has been written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WriteError(pub(super) Box<(WriteRule, Place)>);

impl WriteError {
    /// The rule that the entry breaks.
    pub fn rule(&self) -> &WriteRule {
        &self.0.0
    }

    /// Where the entry would have gone.
    pub fn place(&self) -> &Place {
        &self.0.1
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.rule())
    }
}

impl std::error::Error for WriteError {}
