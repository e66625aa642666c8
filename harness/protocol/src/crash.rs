//! What tells one death of a side from another.

use std::fmt;

/// A worker may print a line that starts with this to standard error, to say what it is about to
/// risk. If it then dies, the rest of the line becomes part of the finding's signature.
pub const CONTEXT: &str = "context: ";

/// Prints such a line.
pub fn announce(what: &str) {
    // One write: standard error has no buffer.
    let line = format!("{CONTEXT}{what}\n");
    eprint!("{line}");
}

/// A dying worker may print lines that start with this, each with the name of a function on its
/// stack, the innermost first.
pub const FRAME: &str = "frame: ";

/// The symptom of a death. It holds no value of a case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Crash {
    /// The signal, the exit code, or the limit that was passed.
    pub ending: String,
    /// The assertion that failed, or the message of a panic.
    pub assertion: Option<String>,
    /// The functions that were running, the innermost first.
    pub frames: Vec<String>,
}

impl fmt::Display for Crash {
    /// The ending and the assertion.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.ending)?;
        self.assertion.iter().try_for_each(|assertion| write!(f, ": {assertion}"))
    }
}
