//! A regular expression for a static.

use std::ops::Deref;
use std::sync::OnceLock;

use regex::Regex;

/// It is compiled at its first use. A `LazyLock` would name `Regex::new` in the static, and the build of
/// every fuzzer would then compile all of that library.
pub(super) struct Pattern(&'static str, OnceLock<Regex>);

impl Pattern {
    pub(super) const fn new(source: &'static str) -> Self {
        Self(source, OnceLock::new())
    }
}

impl Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| Regex::new(self.0).expect("it is valid"))
    }
}
