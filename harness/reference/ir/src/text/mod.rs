//! Types and modules in the syntax of LLVM's assembly language.

mod lex;
mod module;
mod parse;
mod print;
mod resolve;

pub(crate) use module::module;
pub(crate) use print::{Quoted, clipped};

use crate::{DataLayout, Type, TypeError, TypeId, Types};

/// The types that are one word.
static KEYWORDS: [(&str, Type); 13] = [
    ("void", Type::Void),
    ("label", Type::Label),
    ("metadata", Type::Metadata),
    ("token", Type::Token),
    ("half", Type::Half),
    ("bfloat", Type::Bfloat),
    ("float", Type::Float),
    ("double", Type::Double),
    ("x86_fp80", Type::X86Fp80),
    ("fp128", Type::Fp128),
    ("ppc_fp128", Type::PpcFp128),
    ("x86_amx", Type::X86Amx),
    ("x86_mmx", Type::X86Mmx),
];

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
type Located = Box<(usize, ParseErrorKind)>;

fn at(offset: usize, kind: impl Into<ParseErrorKind>) -> Located {
    Box::new((offset, kind.into()))
}

impl Types {
    /// Reads any number of definitions such as `%pair = type { i8, i32 }`, then a type. With no
    /// type after them, the result is the last one defined. Structs that the table already has may
    /// be used by name.
    ///
    /// Typed pointers such as `i8*` are read as `ptr`. The data layout gives `addrspace("A")` and
    /// its like their numbers.
    pub fn parse(&mut self, text: &str, data_layout: &DataLayout) -> Result<TypeId, ParseError> {
        Ok(self.read(text, data_layout, true)?.expect("there is a definition or a type"))
    }

    /// Reads definitions and nothing else, as they stand at the top of a module.
    pub fn define(&mut self, text: &str, data_layout: &DataLayout) -> Result<(), ParseError> {
        self.read(text, data_layout, false).map(drop)
    }

    fn read(
        &mut self,
        text: &str,
        data_layout: &DataLayout,
        then_a_type: bool,
    ) -> Result<Option<TypeId>, ParseError> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let tree = parse::tree(text, data_layout, self.release(), then_a_type);
        let last = tree.and_then(|tree| resolve::resolve(&tree, self)).map(|(_, last)| last);
        last.map_err(|error| {
            let ((line, column), kind) = (line_and_column(text, error.0), error.1);
            ParseError { line, column, kind }
        })
    }
}

/// Whether a text has nothing but space and comments.
pub fn is_blank(text: &str) -> bool {
    lex::Lexer::new(text, crate::Release::default()).is_ok_and(|it| it.token == lex::Token::End)
}

fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..offset];
    let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1;
    (before.matches('\n').count() + 1, column)
}
