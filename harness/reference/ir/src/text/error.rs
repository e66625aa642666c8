//! What is wrong with a text, and where.

use crate::TypeError;

/// Why a text is not a type, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {kind}")]
#[non_exhaustive]
pub struct ParseError {
    /// The line, from 1.
    pub line: usize,
    /// The character within it, from 1.
    pub column: usize,
    /// What is wrong there.
    pub kind: ParseErrorKind,
}

/// What is wrong with a text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// It breaks the grammar.
    #[error("expected {expected}, found {found}")]
    Syntax {
        /// What could have stood there.
        expected: &'static str,
        /// What does.
        found: String,
    },
    /// A name has no definition.
    #[error("`{0}` is not defined")]
    Undefined(String),
    /// A name has two.
    #[error("`{0}` is defined twice")]
    Redefined(String),
    /// A name for something other than a struct is used too early.
    #[error("`{0}` is not a struct, so it must be defined before it is used")]
    UsedEarly(String),
    /// A struct contains itself, which LLVM refuses.
    #[error("`{0}` contains itself")]
    Recursive(String),
    /// LLVM accepts it, but a [`Types`] cannot hold it.
    #[error("{0} is not modelled")]
    NotModelled(&'static str),
    /// It is well formed, but not a valid type.
    #[error(transparent)]
    Type(#[from] TypeError),
    /// It is well formed, but breaks a rule of modules.
    #[error(transparent)]
    Module(crate::module::Error),
}

/// An error at a byte of the text.
pub(super) type Located = Box<(usize, ParseErrorKind)>;

pub(super) fn at(offset: usize, kind: impl Into<ParseErrorKind>) -> Located {
    Box::new((offset, kind.into()))
}

pub(super) fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1;
    (before.matches('\n').count() + 1, column)
}
