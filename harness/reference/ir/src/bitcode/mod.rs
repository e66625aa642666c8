//! Reads and writes files of bitcode.
//!
//! ```
//! use bitparity_ir::bitcode::{self, Form, Producer, ReadOptions};
//! use bitparity_ir::{Release, text};
//!
//! let release: Release = "22.1.8".parse()?;
//! let module = text::parse("@answer = constant i32 42", "answer.ll", release)?;
//! let file = bitcode::write(&module, &Producer::from(release), Form::Stock)?;
//!
//! let read = bitcode::read(&file, ReadOptions::default())?;
//! assert_eq!(read[0].producer, "LLVM22.1.8");
//! assert!(read[0].module.global_named("answer").is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod examine;
pub(crate) mod outline;
mod read;
pub mod references;
pub mod strings;
mod write;

pub use bitparity_bitstream::Dialect;
pub use bitparity_model::structured::Form;
pub use examine::{DROPPED_DEBUG_INFO, SILENT, examine};
pub use read::{Contents, Depth, ReadOptions, read};
pub use write::{Producer, write};
