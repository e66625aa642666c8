//! How to start a program.

use std::ffi::OsString;
use std::fmt;

/// How to start a program. No shell is involved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    /// The executable.
    pub path: OsString,
    /// Its arguments.
    pub arguments: Vec<OsString>,
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [&self.path].into_iter().chain(&self.arguments);
        f.write_str(&shell_words::join(words.map(|word| word.to_string_lossy())))
    }
}
