//! One bitstream within a file.

use std::borrow::Cow;

/// How deep containers may lie in each other: an object in an archive in a universal file is 3.
pub(crate) const MAX_DEPTH: usize = 8;

/// One raw or wrapped bitstream within a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    /// Where it is, such as `member a.o, section .llvmbc`; empty if it is the whole file.
    pub name: String,
    /// Its first byte in the file. Within a compressed section or a thin archive's member, it counts
    /// from the start of that.
    pub start: u64,
    /// Its bytes.
    pub bytes: Cow<'a, [u8]>,
}

impl Part<'_> {
    pub(super) fn into_owned(self) -> Part<'static> {
        Part { name: self.name, start: self.start, bytes: self.bytes.into_owned().into() }
    }
}
