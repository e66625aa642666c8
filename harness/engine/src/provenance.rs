//! What this program was built from.

use std::sync::OnceLock;

/// The facts that a program's build script has gathered.
#[derive(Clone, Copy, Debug, Default)]
pub struct Build {
    /// The commit, or empty if that is not known.
    pub commit: &'static str,
    /// A hash of the sources, which is the same on every host.
    pub sources: &'static str,
}

static OWN: OnceLock<Build> = OnceLock::new();

impl Build {
    /// Makes it that of this program.
    pub fn declare(self) {
        OWN.get_or_init(|| self);
    }

    pub(crate) fn own() -> Self {
        OWN.get().copied().unwrap_or_default()
    }
}
