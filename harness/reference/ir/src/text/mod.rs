//! Types and modules in the syntax of LLVM's assembly language.
//!
//! ```
//! use bitparity_ir::text;
//!
//! let module = text::parse("@half = global float 0.5", "half.ll", "22".parse()?)?;
//! assert!(text::print(&module)?.contains("@half = global float 5.000000e-01"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod floats;
mod lex;
mod numbers;
mod parse;
pub(crate) mod payloads;
pub(crate) mod print;

pub use error::{ParseError, ParseErrorKind};
pub use lex::is_blank;
pub use parse::{parse, reset_intrinsics};
pub use print::{print, print_with_origins};
