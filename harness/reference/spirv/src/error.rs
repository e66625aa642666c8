use std::fmt;

/// Why something has no place in a SPIR-V module, or why a text is no type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Error {
    /// The rule that it breaks.
    pub rule: Rule,
    /// The cause, for a person.
    pub message: String,
    /// The innermost type, or the line and column, at which it does.
    pub place: Option<String>,
}

impl Error {
    /// Gives the error a place, unless it has one.
    pub(crate) fn at(mut self, place: impl FnOnce() -> String) -> Self {
        self.place.get_or_insert_with(place);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        f.write_str(&self.message)
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

macro_rules! rules {
    ($($(#[$doc:meta])* $variant:ident = $name:literal,)*) => {
        /// A kind of [`Error`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Rule { $($(#[$doc])* $variant,)* }

        impl Rule {
            /// Its name in the protocol and in JSON.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

rules! {
    /// A text breaks the grammar.
    Syntax = "syntax",
    /// A number in a text is out of range.
    Number = "number",
    /// A struct's name is undefined or taken, or the struct contains itself.
    StructName = "struct-name",
    /// SPIR-V has nothing like this type.
    NoSuchType = "no-such-type",
    /// It has no integer of this width.
    IntegerWidth = "integer-width",
    /// It has no float of this format.
    FloatFormat = "float-format",
    /// It has no vector of this length.
    VectorLength = "vector-length",
    /// A type cannot be part of this one.
    Element = "element",
    /// A matrix has 2 to 4 columns, which are vectors of floats.
    Matrix = "matrix",
    /// A runtime array stands where it may not.
    RuntimeArray = "runtime-array",
    /// An image's operands are out of range, or do not go together.
    Image = "image",
    /// This image cannot be sampled.
    SampledImage = "sampled-image",
    /// A target extension type has the wrong parameters.
    Parameters = "parameters",
    /// No storage class stands for this address space.
    AddressSpace = "address-space",
    /// It needs an extension that is off.
    Extension = "extension",
    /// It is only for kernels, or only for shaders.
    Environment = "environment",
    /// A function is variadic.
    Variadic = "variadic",
    /// A variable cannot have this type or storage class.
    Variable = "variable",
    /// A variable cannot have this initializer.
    Initializer = "initializer",
    /// A constant does not fit its type.
    Constant = "constant",
    /// A function, a call or a return does not fit its signature.
    Function = "function",
    /// Offsets or strides are missing, misaligned or overlapping, or a type has no layout.
    Layout = "layout",
    /// It is past one of the [`limits`](crate::limits), or a size does not fit its word.
    Limit = "limit",
}

impl Rule {
    pub(crate) fn error(self, message: impl Into<String>) -> Error {
        Error { rule: self, message: message.into(), place: None }
    }
}

/// Returns an error of this rule unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $rule:ident, $($message:tt)+) => {
        if !$condition {
            return Err($crate::Rule::$rule.error(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;
