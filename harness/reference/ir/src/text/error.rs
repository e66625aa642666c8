//! What is wrong with a text, and where.

use crate::{Error, TypeError};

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
    /// LLVM accepts it, but a [`Types`](crate::Types) cannot hold it.
    #[error("{0} is not modelled")]
    NotModelled(&'static str),
    /// It is well formed, but not a valid type.
    #[error(transparent)]
    Type(#[from] TypeError),
    /// It is well formed, but breaks a rule of modules.
    #[error(transparent)]
    Module(Error),
}

/// An error at a byte of the text.
pub(super) type Located = Box<(usize, ParseErrorKind)>;

pub(super) fn at(offset: usize, kind: impl Into<ParseErrorKind>) -> Located {
    Box::new((offset, kind.into()))
}

pub(super) type Parsed<T> = Result<T, Located>;

/// An error for a rule of modules.
#[cold]
pub(super) fn broken(offset: usize, rule: &'static str, message: impl ToString) -> Located {
    at(offset, ParseErrorKind::Module(Error::new(rule, message)))
}

/// Gives the errors of a module's own methods their place.
pub(super) fn placed(offset: usize) -> impl FnOnce(Error) -> Located {
    move |error| at(offset, ParseErrorKind::Module(error))
}

impl From<ParseErrorKind> for Error {
    fn from(kind: ParseErrorKind) -> Self {
        let rule = match kind {
            ParseErrorKind::Module(error) => return error,
            ParseErrorKind::Type(error) => return error.into(),
            ParseErrorKind::Syntax { .. } => "syntax",
            ParseErrorKind::Undefined(_) => "undefined",
            ParseErrorKind::Redefined(_) => "redefined",
            ParseErrorKind::UsedEarly(_) => "used-early",
            ParseErrorKind::Recursive(_) => "recursive",
            ParseErrorKind::NotModelled(_) => "not-modelled",
        };
        Self::new(rule, kind)
    }
}

/// Turns bytes of a text into lines and columns. It is quick for bytes that come in order.
pub(super) struct Lines<'a> {
    text: &'a str,
    offset: usize,
    place: (usize, usize),
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { text, offset: 0, place: (1, 1) }
    }

    pub(super) fn at(&mut self, offset: usize) -> (usize, usize) {
        if offset < self.offset {
            *self = Self::new(self.text);
        }
        let between = &self.text[std::mem::replace(&mut self.offset, offset)..offset];
        self.place = match between.rsplit_once('\n') {
            Some((lines, last)) => {
                (self.place.0 + lines.matches('\n').count() + 1, last.chars().count() + 1)
            }
            None => (self.place.0, self.place.1 + between.chars().count()),
        };
        self.place
    }
}
