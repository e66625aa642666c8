//! Plain data that the reference, the generators and the oracles all speak.
//!
//! Nothing here knows a rule of LLVM's. Every side depends on this crate, so a mistaken rule
//! kept here would be shared by all of them and no comparison could find it.
//!
//! ```
//! use bitparity_model::stream::{Item, Record, Stream};
//!
//! let record = Record { abbreviation: None, code: 1, operands: vec![2], blob: None };
//! let items = vec![Item::Enter { block: 8, width: 3 }, Item::Record(record), Item::End];
//! assert!(!Stream { magic: *b"BC\xc0\xde", items }.has_ext_array());
//! ```

#![forbid(unsafe_code)]

mod bytes;
pub mod intrinsics;
pub mod module;
pub mod stream;
pub mod structured;
mod text;
pub mod types;

pub use bytes::Bytes;
pub use text::Text;

#[cfg(feature = "serde")]
fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
