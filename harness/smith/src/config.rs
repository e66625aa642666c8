use std::ops::RangeInclusive;

/// The major versions of LLVM that are known. A later one counts as the last of them.
pub const RELEASES: RangeInclusive<u32> = 16..=23;

/// What to generate.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The major version that the text is for, up to the last that must still take it.
    pub releases: RangeInclusive<u32>,
    /// About how many instructions it has. By default most programs have from ten to two hundred, and
    /// a few have thousands.
    pub instructions: Option<u32>,
}

impl Config {
    /// For one release.
    pub fn new(release: u32) -> Self {
        Self { releases: release..=release, instructions: None }
    }
}
