//! The text that `asm` takes.

use std::borrow::Cow;

use bitparity_ir::codes::MAGIC;

use crate::ir::WRAPPER_MAGIC;

/// The text in a file.
pub fn decode(file: &[u8]) -> Result<Cow<'_, str>, String> {
    if file.starts_with(&MAGIC) || file.starts_with(&WRAPPER_MAGIC) {
        return Err("the file is bitcode already, and not text".into());
    }
    bitparity_protocol::text(file)
}
