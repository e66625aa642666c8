use std::fmt;

use crate::limits::Limit;
use crate::scopes::Misfit;
use crate::{Flaw, Place};

/// A rule of the format that a file breaks.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it and its fields mean")]
pub enum ReadRule {
    #[error("the file has {file} bytes, too few for its wrapper header")]
    WrapperCutShort { file: usize },
    #[error("the wrapper claims {size} bytes from byte {offset}, but the file has {file}")]
    WrapperPastEnd { offset: u32, size: u32, file: usize },
    #[error("the stream has {bytes} bytes, too few for a magic number")]
    NoMagic { bytes: usize },
    #[error("the stream ends inside this entry")]
    Truncated,
    #[error("the stream ends before the END_BLOCK of this block")]
    UnclosedBlock,
    #[error("END_BLOCK stands outside any block")]
    EndOutsideBlock,
    #[error("a block's abbreviation ids are {width} bits wide, not 1 to 32")]
    IdWidth { width: u32 },
    #[error("a block claims {words} words, but the stream has {left} left")]
    BlockPastEnd { words: u32, left: u64 },
    #[error("a VBR value goes on past {bits} bits")]
    UnterminatedVbr { bits: u32 },
    #[error("a count of {count} is more than the stream has bits")]
    ImplausibleCount { count: u64 },
    #[error("a blob claims {bytes} bytes and their padding, but the stream has {left} left")]
    BlobPastEnd { bytes: u32, left: u64 },
    #[error("abbreviation id {id} is not defined: the highest in this block is {highest}")]
    UndefinedAbbreviation { id: u32, highest: u32 },
    #[error("an abbreviation is defined with no operands")]
    EmptyAbbreviation,
    #[error(
        "an abbreviation's operand has encoding {encoding}, {}",
        if *encoding == 6 { "ExtArray, which no LLVM release reads" } else { "which does not exist" }
    )]
    InvalidEncoding { encoding: u32 },
    #[error("an abbreviation's Fixed or VBR operand is {width} bits wide, more than 32")]
    FieldTooWide { width: u64 },
    #[error("the record's abbreviation cannot be used: {0}")]
    IllegalAbbreviation(Flaw),
    #[error("BLOCKINFO has a definition or a name before its first SETBID")]
    NoSetBid,
    #[error("a SETBID record has no block id")]
    EmptySetBid,
    #[error(transparent)]
    Limit(Limit),
}

impl ReadRule {
    /// A name for the rule that stays the same from release to release.
    pub fn name(&self) -> &'static str {
        match self {
            Self::WrapperCutShort { .. } | Self::WrapperPastEnd { .. } => "wrapper",
            Self::NoMagic { .. } | Self::Truncated => "truncated",
            Self::UnclosedBlock => "unclosed-block",
            Self::EndOutsideBlock => "end-outside-block",
            Self::IdWidth { .. } => "id-width",
            Self::BlockPastEnd { .. } => "block-past-end",
            Self::UnterminatedVbr { .. } => "unterminated-vbr",
            Self::ImplausibleCount { .. } => "implausible-count",
            Self::BlobPastEnd { .. } => "blob-past-end",
            Self::UndefinedAbbreviation { .. } => "undefined-abbreviation",
            Self::EmptyAbbreviation => "empty-abbreviation",
            Self::InvalidEncoding { .. } => "invalid-encoding",
            Self::FieldTooWide { .. } => "field-too-wide",
            Self::IllegalAbbreviation(flaw) => match flaw {
                Flaw::CodeNotScalar => "code-not-scalar",
                Flaw::ArrayPosition => "array-position",
                Flaw::ArrayOfLiteral => "array-of-literal",
                Flaw::ArrayOfAggregate => "array-of-aggregate",
                Flaw::TupleCutShort => "tuple-cut-short",
                Flaw::TupleField => "tuple-field",
            },
            Self::NoSetBid | Self::EmptySetBid => "malformed-blockinfo",
            Self::Limit(_) => "limit",
        }
    }
}

impl From<Misfit> for ReadRule {
    fn from(misfit: Misfit) -> Self {
        match misfit {
            Misfit::NoSubject => Self::NoSetBid,
            Misfit::EmptySetBid => Self::EmptySetBid,
            Misfit::Limit(limit) => Self::Limit(limit),
        }
    }
}

/// Why a file does not read, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReadError(Box<(ReadRule, Place, u64)>);

impl ReadError {
    pub(crate) fn new(rule: ReadRule, place: Place, field_bit: u64) -> Self {
        Self(Box::new((rule, place, field_bit)))
    }

    pub(crate) fn before_stream(bit: u64, rule: ReadRule) -> Self {
        Self::new(rule, Place { bit, ..Place::default() }, bit)
    }

    /// The broken rule.
    pub fn rule(&self) -> &ReadRule {
        &self.0.0
    }

    /// The entry that breaks it.
    pub fn place(&self) -> &Place {
        &self.0.1
    }

    /// The first bit of the offending field of that entry; for a truncated entry, the end of the
    /// stream.
    pub fn field_bit(&self) -> u64 {
        self.0.2
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.rule())?;
        if self.field_bit() != self.place().bit {
            write!(f, " (at bit {})", self.field_bit())?;
        }
        Ok(())
    }
}

impl std::error::Error for ReadError {}

/// A broken rule and the bit of its field in the stream, before the reader adds the place.
pub(super) type Fault = Box<(ReadRule, u64)>;
