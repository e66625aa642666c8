//! LLVM's IR in safe Rust, as each release from 16 on has it: whole modules as bitcode and as text, and
//! their types and layouts.
//!
//! This program reads a file, walks its functions, adds one, and writes the file again:
//!
//! ```no_run
#![doc = include_str!("../examples/add_function.rs")]
//! ```
//!
//! Types can be used without a module:
//!
//! ```
//! use bitparity_ir::{DataLayout, Layouts, Release, Types};
//!
//! let release: Release = "22".parse()?;
//! let data_layout = DataLayout::parse("e-i64:64-i128:128", release)?;
//! let mut types = Types::new(release);
//! let pair = types.parse("{ i8, i128 }", &data_layout)?;
//!
//! let layout = Layouts::new(&types, &data_layout).of(pair)?;
//! assert_eq!((layout.alloc_bytes, layout.abi.bytes), (32, 16));
//! assert_eq!(*layout.offsets, [0, 16]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | In LLVM | Here |
//! |---|---|
//! | `Type`, and the uniquing in `LLVMContext` | [`Types`] |
//! | The types of `LLParser` and `AsmWriter` | [`Types::parse`], [`Types::display`] |
//! | `DataLayout::parse` | [`DataLayout`] |
//! | `DataLayout`'s queries, `StructLayout` | [`Layouts`] |
//! | `getTargetTypeInfo`, `TargetExtType::checkParams` | [`target_types`] |
//! | `Module`, and all that it holds | [`module`] |
//! | `BitcodeReader`, `BitcodeWriter`, `ValueEnumerator` | [`bitcode`] |
//! | `LLParser`, `AsmWriter` | [`text`] |
//! | `Verifier` | [`verify`], [`problems`] |
//! | `llvm-diff` | [`compare`] |
//! | `LLVMBitCodes.h` | [`codes`] |
//! | `irsymtab`, and a module's summary and hash | [`lto`] |
//! | `sdata` of D150371 | [`structured`] |
//! | `Intrinsic`, and its tables from TableGen | [`intrinsics`] |

#![forbid(unsafe_code)]

pub mod bitcode;
mod bounds;
pub mod codes;
pub mod compare;
mod convert;
#[doc(hidden)]
pub mod cores;
pub mod data_layout;
mod error;
mod facts;
mod import;
pub mod intrinsics;
mod landmarks;
mod layout;
pub mod limits;
pub mod losses;
pub mod lto;
pub mod module;
mod records;
mod release;
mod spelling;
pub mod structured;
mod target_info;
pub mod target_types;
pub mod text;
mod triple;
mod types;
mod verify;

pub use bitparity_model::Text;
pub use bitparity_model::types::{Name, Type, TypeId};
pub use convert::convert;
pub use data_layout::DataLayout;
pub use error::{Error, Place};
pub use landmarks::landmarks;
pub use layout::{Alignment, Layout, LayoutError, Layouts, Reason};
pub use release::{Release, UnknownRelease};
pub use text::{ParseError, ParseErrorKind, is_blank};
pub use types::{Position, Stored, TypeError, Types, scalar_bits};
pub use verify::{problems, verify};
