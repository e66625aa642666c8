//! Types and modules in the syntax of LLVM's assembly language.

mod error;
mod lex;
mod module;
mod parse;
mod print;
mod resolve;

use error::line_and_column;
pub use error::{ParseError, ParseErrorKind};
pub(crate) use module::module;

use crate::{DataLayout, TypeId, Types};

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
