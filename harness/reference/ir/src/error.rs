use std::fmt::{self, Display};

use bitparity_bitstream::{ReadError, WriteError};

use crate::{Position, TypeError};

/// Why a module cannot be read or written, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Parts>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Parts {
    rule: &'static str,
    place: Place,
    message: String,
    operand: Option<usize>,
    related: Vec<(Place, String)>,
}

/// How many further places an error names.
const RELATED: usize = 3;

/// Where a module breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// Nowhere in particular.
    Module,
    /// At the record that starts at this bit.
    Bit(u64),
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

impl Place {
    /// The first bit of its record, if it is in a file.
    pub fn bit(&self) -> Option<u64> {
        match self {
            Self::Bit(bit) | Self::Record(bitparity_bitstream::Place { bit, .. }) => Some(*bit),
            _ => None,
        }
    }
}

impl Error {
    /// An error with no place.
    #[cold]
    pub fn new(rule: &'static str, message: impl ToString) -> Self {
        let (place, message) = (Place::Module, message.to_string());
        Self(Box::new(Parts { rule, place, message, operand: None, related: Vec::new() }))
    }

    /// An error for something that LLVM may well take.
    pub fn not_modelled(what: impl Display) -> Self {
        Self::new("not-modelled", format_args!("{what} is not modelled"))
    }

    pub(crate) fn at(mut self, place: Place) -> Self {
        self.0.place = place;
        self
    }

    /// Gives it a place, unless it has one.
    pub(crate) fn near(self, place: impl FnOnce() -> Place) -> Self {
        if *self.place() == Place::Module { self.at(place()) } else { self }
    }

    pub(crate) fn in_operand(mut self, index: usize) -> Self {
        self.0.operand = Some(index);
        self
    }

    /// Puts it at `place`, and names the place that it had beside that.
    pub(crate) fn before(mut self, place: Place) -> Self {
        let old = std::mem::replace(&mut self.0.place, place);
        self.0.related.insert(0, (old, "the symptom is here".into()));
        self.0.related.retain(|(own, _)| *own != Place::Module && *own != self.0.place);
        self.0.related.truncate(RELATED);
        self
    }

    /// Names another place that may be the cause.
    pub(crate) fn beside(mut self, place: Place, message: impl ToString) -> Self {
        let Parts { place: own, related, .. } = &mut *self.0;
        let is_new = place != *own && related.iter().all(|(other, _)| *other != place);
        if place != Place::Module && is_new && related.len() < RELATED {
            related.push((place, message.to_string()));
        }
        self
    }

    /// Puts `subject` and a colon before the message.
    pub(crate) fn about(mut self, subject: impl Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// A name for the broken rule that stays the same from release to release.
    pub fn rule(&self) -> &'static str {
        self.0.rule
    }

    /// Whether LLVM may well accept the module, which is outside the modelled subset or past one
    /// of the stated limits.
    pub fn is_beyond_scope(&self) -> bool {
        matches!(self.rule(), "not-modelled" | "limit")
    }

    /// Where the rule is broken.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// The first bit of the record at fault, if there is one.
    pub fn bit(&self) -> Option<u64> {
        self.place().bit()
    }

    /// Up to three other places, at which the cause may lie.
    pub fn related(&self) -> &[(Place, String)] {
        &self.0.related
    }

    /// The operand of that record, where one is at fault.
    pub fn operand(&self) -> Option<usize> {
        self.0.operand
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place() {
            Place::Module => {}
            Place::Bit(bit) => write!(f, "bit {bit}: ")?,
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

/// Only a number that is too large for its field can stop the writer of the stream.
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
