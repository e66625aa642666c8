use std::fmt;

use crate::spelling::clipped;

/// Why a release refuses a data layout string.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The specifier at fault.
    pub specifier: String,
    /// The byte of the string at which it starts.
    pub offset: usize,
    /// What is wrong with it.
    pub kind: ErrorKind,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let specifier = clipped(self.specifier.escape_debug());
        write!(f, "`{specifier}` at byte {}: {}", self.offset, self.kind)
    }
}

impl std::error::Error for Error {}

/// What is wrong with a specifier.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// Nothing stands between two separators, or after the last.
    #[error("a specifier is empty")]
    Empty,
    /// Its first letter means nothing.
    #[error("no specifier starts with this character")]
    Unknown,
    /// It has too few parts, or too many.
    #[error("expected the form {0}")]
    Form(&'static str),
    /// A part is no number, or is out of range.
    #[error("the {what} must be a number from {min} to {max}")]
    Number {
        /// What the part means.
        what: &'static str,
        /// The least that it may be.
        min: u64,
        /// The most that it may be.
        max: u64,
    },
    /// An alignment is not a power of two of bytes.
    #[error("the {0} must be 8 times a power of two")]
    Alignment(&'static str),
    /// The preferred alignment is the smaller one.
    #[error("the preferred alignment is less than the ABI alignment")]
    PreferredBelowAbi,
    /// `i8` is given another alignment than one byte.
    #[error("the ABI alignment of i8 must be 8")]
    ByteAlignment,
    /// The index is the wider one.
    #[error("the index is wider than the pointer")]
    IndexTooWide,
    /// Address space 0 is said not to be plain.
    #[error("address space 0 cannot be non-integral, unstable or have external state")]
    AddressSpaceZero,
    /// The letter after `m:` means nothing.
    #[error("the mangling must be one of a, e, l, m, o, w and x")]
    Mangling,
    /// A letter after `p` means nothing, or contradicts another.
    #[error("{0}")]
    Flag(&'static str),
    /// The name of an address space cannot be used.
    #[error("{0}")]
    Name(&'static str),
    /// Other releases accept it.
    #[error("{what} exists only in LLVM {releases}")]
    NotInRelease {
        /// What this release lacks.
        what: &'static str,
        /// The releases that have it.
        releases: String,
    },
}
