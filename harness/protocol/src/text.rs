//! Bytes as text.

use std::borrow::Cow;

/// UTF-8, or whatever a byte order mark says, without that mark.
pub fn text(bytes: &[u8]) -> Result<Cow<'_, str>, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, encoding, true) => {
            let before = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
            let line = before.split('\n').count();
            Err(format!("line {line}: the text is not {}", encoding.name()))
        }
    }
}
