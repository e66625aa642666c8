//! The build of LLVM that a file says it comes from.

use std::str::FromStr;

use crate::{Release, UnknownRelease};

/// One build of LLVM.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Producer {
    /// Its release. A major version alone stands for the last version of it that is known.
    pub release: Release,
    /// What follows the numbers of its version, such as `-rust-1.95.0-stable` or `git`.
    pub suffix: String,
    /// The revision that some builds put after the version in the symbol table, or empty.
    pub revision: String,
    /// Whether `char` is signed on its host. LLVM widens the bytes of some names through that type.
    pub signed_char: bool,
}

impl From<Release> for Producer {
    /// A plain build on this host.
    fn from(release: Release) -> Self {
        let (suffix, revision) = Default::default();
        Self { release, suffix, revision, signed_char: std::ffi::c_char::MIN != 0 }
    }
}

impl FromStr for Producer {
    type Err = UnknownRelease;

    /// A release, and after a full version perhaps a suffix.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match Release::of_producer(&format!("LLVM{text}")) {
            Some((release, suffix)) if release.point().is_some() => {
                Ok(Self { suffix: suffix.into(), ..release.into() })
            }
            _ => text.parse::<Release>().map(Self::from),
        }
    }
}

impl Producer {
    /// None for `main` with no number.
    pub(super) fn version(&self) -> Option<String> {
        let (minor, patch) = self.release.point().unwrap_or(self.release.column().point);
        Some(format!("{}.{minor}.{patch}{}", self.release.number()?, self.suffix))
    }
}
