//! A reader and writer of the LLVM bitstream format, with the ExtArray encoding of D150371.
//!
//! Within its [`limits`], and with [`Dialect::Standard`], the [`Reader`] accepts exactly what
//! LLVM's `BitstreamCursor` accepts when every record goes through `readRecord`. The [`Writer`]
//! gives the bytes of LLVM's `BitstreamWriter`, and refuses whatever would not read back.
//!
//! ```
//! use bitparity_bitstream::{Abbreviation, Dialect, Entry, Op, Reader, Writer};
//!
//! let mut writer = Writer::new(*b"DEMO", Dialect::Standard)?;
//! writer.enter_block(8, 3)?;
//! let text = writer.define(&Abbreviation(vec![Op::Literal(7), Op::Array, Op::Char6]))?;
//! writer.record(Some(text), 7, &[b'h'.into(), b'i'.into()], None)?;
//! writer.end_block()?;
//! let bytes = writer.finish()?;
//!
//! let mut reader = Reader::new(&bytes, Dialect::Standard)?;
//! while let Some(entry) = reader.read()? {
//!     if let Entry::Record(record) = entry {
//!         assert_eq!((record.code, record.operands), (7, &[104, 105][..]));
//!     }
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | LLVM | Here |
//! |---|---|
//! | `SimpleBitstreamCursor` | `read/bits.rs` |
//! | `BitstreamCursor::advance`, `EnterSubBlock`, `SkipBlock` | `read/mod.rs` |
//! | `readRecord`, `skipRecord` | `read/record.rs` |
//! | `ReadAbbrevRecord` | `read/definition.rs` |
//! | `BitstreamBlockInfo`, `ReadBlockInfoBlock` | `block_info.rs`, `scopes.rs` |
//! | `BitstreamWriter` | `write/` |
//! | `SkipBitcodeWrapperHeader` | `wrapper.rs` |

#![forbid(unsafe_code)]

mod block_info;
mod format;
pub mod limits;
mod place;
mod plan;
mod read;
mod scopes;
mod stream;
mod vbr;
mod wrapper;
mod write;

pub use bitparity_model::stream::{Abbreviation, Item, Op, Record, Stream};
pub use block_info::BlockInfo;
pub use format::{BLOCKINFO, Dialect};
pub use place::Place;
pub use plan::Flaw;
pub use read::{BlockHeader, Entry, ReadError, ReadRule, Reader, RecordRef};
pub use stream::{read_stream, write_stream};
pub use wrapper::Wrapper;
pub use write::{WriteError, WriteRule, Writer};
