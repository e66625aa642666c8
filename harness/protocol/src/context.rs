//! How a worker says what it is about to risk.

/// A worker may print a line that starts with this to standard error, to say what it is about to
/// risk. If it then dies, the rest of the line becomes part of the finding's signature.
pub const CONTEXT: &str = "context: ";

/// Prints such a line.
pub fn announce(what: &str) {
    // One write: standard error has no buffer.
    let line = format!("{CONTEXT}{what}\n");
    eprint!("{line}");
}
