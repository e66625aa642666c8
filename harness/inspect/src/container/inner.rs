//! What each kind of container says that it holds.

use std::ops::Range;
use std::path::PathBuf;

use object::CompressedFileRange;

/// One thing in a container.
pub(super) struct Inner {
    /// Such as `member a.o`.
    pub(super) name: String,
    pub(super) place: Place,
    pub(super) content: Content,
}

pub(super) enum Place {
    Bytes(Range<u64>),
    Compressed(CompressedFileRange),
    /// Another file, from the container's folder.
    Elsewhere(PathBuf),
}

#[derive(Clone)]
pub(super) enum Content {
    /// A file of any kind, with this name.
    File(PathBuf),
    /// Bitstreams one after another.
    Streams,
    /// One bitstream, and nothing else.
    Stream,
    /// Whatever its first bytes say.
    Anything,
    /// A container that has no use but to hold programs.
    Container,
    /// Data that starts as bitcode does, and may go on as anything.
    Unknown,
    /// Something that is not opened, in words that follow "it is".
    Closed(String),
}

impl Inner {
    pub(super) fn new(name: String, (start, length): (u64, u64), content: Content) -> Self {
        Self { name, place: Place::Bytes(start..start.saturating_add(length)), content }
    }
}

/// A container's kind and contents, or what is wrong with it; none for any other file.
pub(super) type Listed = Option<(&'static str, Result<Vec<Inner>, String>)>;

/// A little-endian number of `N` bytes in a header.
pub(super) fn number<const N: usize>(bytes: &[u8], at: u64) -> Result<u64, String> {
    let field = usize::try_from(at).ok().and_then(|at| bytes.get(at..)?.first_chunk::<N>());
    let field = field.ok_or("it ends inside a header")?;
    Ok(field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
}

/// The name of a member or a section, safe to print.
pub(super) fn label(kind: &str, name: &[u8]) -> String {
    format!("{kind} {}", name[..name.len().min(1024)].escape_ascii())
}
