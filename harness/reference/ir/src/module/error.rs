use std::fmt::{self, Display};

use bitparity_bitstream::{ReadError, WriteError};

use crate::{Position, TypeError};

/// Why a module cannot be read or written, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(&'static str, Place, String, Option<usize>)>);

/// Where a module breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// Nowhere in particular.
    Module,
    /// At the symbol with this index, counting variables and then functions.
    Symbol(usize),
    /// At an entry of a file.
    Record(bitparity_bitstream::Place),
    /// In a text.
    Text {
        /// The line, from 1.
        line: usize,
        /// The character within it, from 1.
        column: usize,
    },
}

impl Error {
    pub(crate) fn new(rule: &'static str, message: impl ToString) -> Self {
        Self(Box::new((rule, Place::Module, message.to_string(), None)))
    }

    pub(crate) fn not_modelled(what: impl Display) -> Self {
        Self::new("not-modelled", format_args!("{what} is not modelled"))
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.1 = place;
        self
    }

    pub(crate) fn in_operand(mut self, index: usize) -> Self {
        self.0.3 = Some(index);
        self
    }

    /// Puts `subject` and a colon before the message.
    pub(crate) fn about(mut self, subject: impl Display) -> Self {
        self.0.2 = format!("{subject}: {}", self.0.2);
        self
    }

    /// A name for the broken rule that stays the same from release to release.
    pub fn rule(&self) -> &'static str {
        self.0.0
    }

    /// Whether LLVM may well accept the module, which is outside the modelled subset or past one
    /// of the stated limits.
    pub fn is_beyond_scope(&self) -> bool {
        matches!(self.rule(), "not-modelled" | "limit")
    }

    /// Where the rule is broken.
    pub fn place(&self) -> &Place {
        &self.0.1
    }

    /// The operand of that record, where one is at fault.
    pub fn operand(&self) -> Option<usize> {
        self.0.3
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.2
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Place::Module | Place::Symbol(_) => {}
            Place::Record(place) => write!(f, "{place}: ")?,
            Place::Text { line, column } => write!(f, "line {line}, column {column}: ")?,
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

impl From<TypeError> for Error {
    fn from(error: TypeError) -> Self {
        let rule = match &error {
            TypeError::NotInRelease { .. } => "not-in-release",
            TypeError::Width => "width",
            TypeError::AddressSpace => "address-space",
            TypeError::VectorCount => "vector-count",
            TypeError::Parameters { .. } => "target-parameters",
            TypeError::WrongLayout { .. } => "wrong-layout",
            TypeError::WrongProperties { .. } => "wrong-properties",
            TypeError::NoLayout(_) => "no-layout",
            TypeError::NameTaken(_) => "redefined",
            TypeError::NoSuchPart(_) => "type-id",
            TypeError::TooDeep => "limit",
            TypeError::Part { position, .. } => match position {
                Position::VectorElement => "vector-element",
                Position::ArrayElement => "array-element",
                Position::Field => "field",
                Position::Parameter => "parameter",
                Position::Result => "result",
                Position::Pointee => "pointee",
            },
        };
        Self::new(rule, error)
    }
}

impl From<ReadError> for Error {
    fn from(error: ReadError) -> Self {
        Self::new(error.rule().name(), error.rule()).at(Place::Record(error.place().clone()))
    }
}

/// A checked module breaks no rule of the stream, so only a limit can stop the writer.
impl From<WriteError> for Error {
    fn from(error: WriteError) -> Self {
        Self::new("limit", error.rule())
    }
}

impl From<crate::structured::Error> for Error {
    fn from(error: crate::structured::Error) -> Self {
        Self::new("structured-data", error)
    }
}
