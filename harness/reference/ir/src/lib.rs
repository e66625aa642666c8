//! LLVM's types, data layouts and target extension types, as each release from 16 on has them.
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
//! | `BitcodeWriter`, `BitcodeReader`, `LLParser` and `Verifier`, for globals | [`module`] |
//! | `LLVMBitCodes.h` | [`codes`] |
//! | `irsymtab`, and a module's summary and hash | [`lto`] |
//! | `sdata` of D150371 | [`structured`] |
//! | `Intrinsic`, and its tables from TableGen | [`intrinsics`] |

#![forbid(unsafe_code)]

mod bounds;
pub mod codes;
pub mod data_layout;
pub mod intrinsics;
mod landmarks;
mod layout;
pub mod limits;
pub mod lto;
pub mod module;
mod release;
mod spelling;
pub mod structured;
pub mod target_types;
mod text;
mod types;

pub use bitparity_model::types::{Name, Type, TypeId};
pub use data_layout::DataLayout;
pub use landmarks::landmarks;
pub use layout::{Alignment, Layout, LayoutError, Layouts, Reason};
pub use release::{Release, UnknownRelease};
pub use text::{ParseError, ParseErrorKind, is_blank};
pub use types::{Position, TypeError, Types};
