//! Sorts a tool's words into the kinds of rejection.

use bitparity_protocol::Rejection;

/// A rejection whose kind is that of the first row whose words are in the message.
pub(super) fn classified(reasons: &[(&str, &str)], message: &str) -> Rejection {
    Rejection::new(
        reasons.iter().find(|(words, _)| message.contains(words)).map(|row| row.1),
        message,
    )
}
