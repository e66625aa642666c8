//! Goes down through containers within containers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use object::CompressedFileRange;

use super::inner::{Content, Inner, Place};
use super::input::{Input, Window};
use super::part::{MAX_DEPTH, Part};
use super::{objects, offload, shaders, signs, streams};

/// How many bytes the compressed sections of one file may unpack to.
const MAX_UNPACKED: u64 = 1 << 30;

#[derive(Default)]
pub(super) struct Search {
    /// As in [`Opened`](super::Opened).
    pub(super) unopened: Vec<String>,
    unpacked: u64,
    /// The members of a thin archive. One that is listed twice is looked at once.
    members: HashSet<PathBuf>,
    /// Where a thin archive's members are counted from.
    folder: Option<PathBuf>,
}

/// Bytes of a file, and how they were come to.
#[derive(Clone, Copy)]
pub(super) struct At<'a, 'n> {
    pub(super) window: Window<'a>,
    pub(super) name: &'n str,
    pub(super) depth: usize,
}

type Parts<'a> = Result<Vec<Part<'a>>, String>;

impl<'a> At<'a, '_> {
    fn subject(&self) -> &str {
        if self.name.is_empty() { "the file" } else { self.name }
    }

    fn bytes(self) -> Result<&'a [u8], String> {
        self.window.bytes().map_err(|why| format!("{}: {why}", self.subject()))
    }

    pub(super) fn whole(self) -> Parts<'a> {
        let (name, start) = (self.name.into(), self.window.start);
        Ok(vec![Part { name, start, bytes: self.bytes()?.into() }])
    }

    pub(super) fn streams(self) -> Parts<'a> {
        let bytes = self.bytes()?;
        let ranges = streams::split(bytes);
        let is_one = ranges.len() == 1;
        let parts = (1..).zip(ranges).map(|(number, range)| Part {
            name: if is_one {
                self.name.into()
            } else {
                joined(self.name, &format!("file {number}"))
            },
            start: self.window.start + range.start as u64,
            bytes: bytes[range].into(),
        });
        Ok(parts.collect())
    }
}

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.into() } else { format!("{outer}, {inner}") }
}

impl Search {
    pub(super) fn new(input: &Input) -> Self {
        let folder = input.path.as_deref().and_then(Path::parent).map(Into::into);
        Self { folder, ..Self::default() }
    }

    /// Notes that something is not opened. `what` follows "is".
    pub(super) fn close<'a>(&mut self, at: At<'_, '_>, what: &str) -> Parts<'a> {
        self.unopened.push(format!("{} is {what}", at.subject()));
        Ok(Vec::new())
    }

    /// The kind of container that it is, and the bitstreams in it.
    pub(super) fn container<'a>(&mut self, at: At<'a, '_>) -> Option<(&'static str, Parts<'a>)> {
        let listers = [objects::list, shaders::list, offload::list];
        let (kind, inner) = listers.iter().find_map(|list| list(at.window))?;
        let inner = inner.and_then(|inner| match at.depth < MAX_DEPTH && fit(&inner, at.window) {
            true => Ok(inner),
            false => Err("its parts overlap, lie past its end or nest too deep".into()),
        });
        let inner = inner.map_err(|why| format!("{} is {kind}, but {why}", at.subject()));
        let parts = inner.and_then(|inner| {
            let mut parts = Vec::new();
            for one in inner {
                let name = &joined(at.name, &one.name);
                parts.extend(self.inner(At { name, depth: at.depth + 1, ..at }, one)?);
            }
            Ok(parts)
        });
        Some((kind, parts))
    }

    /// `at` has the container's bytes, and the name and depth of what is in it.
    fn inner<'a>(&mut self, at: At<'a, '_>, Inner { place, content, .. }: Inner) -> Parts<'a> {
        let input = match place {
            Place::Bytes(range) => {
                let window = at.window.within(range).expect("it has been seen to fit");
                return self.content(At { window, ..at }, content);
            }
            Place::Compressed(stored) => self.unpack(at, stored)?,
            Place::Elsewhere(path) => match self.member(at, &path).transpose() {
                Some(member) => member,
                None => return Ok(Vec::new()),
            },
        };
        match input {
            Ok(input) => {
                let parts = self.content(At { window: input.window(), ..at }, content)?;
                Ok(parts.into_iter().map(Part::into_owned).collect())
            }
            Err(what) => self.close(at, &what),
        }
    }

    /// The outer error is for a damaged section, and the inner for one that is left closed.
    fn unpack(
        &mut self,
        at: At<'_, '_>,
        stored: CompressedFileRange,
    ) -> Result<Result<Input, String>, String> {
        if stored.uncompressed_size > MAX_UNPACKED - self.unpacked {
            let limit = MAX_UNPACKED >> 20;
            return Ok(Err(format!("compressed, and would unpack past the limit of {limit} MiB")));
        }
        self.unpacked += stored.uncompressed_size;
        match stored.data(at.window).and_then(|data| data.decompress()) {
            Ok(bytes) => Ok(Ok(bytes.into_owned().into())),
            Err(error) => Err(format!("{} does not unpack: {error}", at.name)),
        }
    }

    /// None if it has been looked at before.
    fn member(&mut self, at: At<'_, '_>, path: &Path) -> Result<Option<Input>, String> {
        let folder = self.folder.as_ref().filter(|_| at.depth == 1);
        let folder =
            folder.ok_or("another file, and the folder of its thin archive is not known")?;
        let unreadable = |error| format!("another file, which cannot be read: {error}");
        let path = folder.join(path).canonicalize().map_err(unreadable)?;
        match path.is_file() {
            true if self.members.insert(path.clone()) => {
                Input::open(&path).map(Some).map_err(unreadable)
            }
            true => Ok(None),
            false => Err("no regular file".into()),
        }
    }

    pub(super) fn content<'a>(&mut self, at: At<'a, '_>, content: Content) -> Parts<'a> {
        let head = at.window.head();
        match content {
            Content::Streams => at.streams(),
            Content::Stream => at.whole(),
            Content::Anything => match objects::by_first_bytes(at.window) {
                Some(content) => self.content(at, content),
                None => Ok(Vec::new()),
            },
            Content::Unknown if streams::fill(at.bytes()?) => at.streams(),
            Content::Unknown => self.close(at, "bitcode at its start, and other data after that"),
            Content::Closed(what) => self.close(at, &what),
            Content::Container => match (self.container(at), signs::packing(at.window)) {
                (Some((_, parts)), _) => parts,
                (None, Some(packing)) => self.close(at, packing),
                _ if streams::split(at.bytes()?).is_empty() => Ok(Vec::new()),
                _ => self.close(at, "meant for programs, and in no format that is known"),
            },
            Content::File(name) => match self.container(at) {
                Some((_, parts)) => parts,
                // A linker gives LLVM the whole of a member.
                None if signs::is_stream(head) || signs::goes_on_as_bitcode(head) => at.whole(),
                None => self.by_name(at, &name),
            },
        }
    }

    /// A file whose first bytes are those of no bitstream and no container.
    pub(super) fn by_name<'a>(&mut self, at: At<'a, '_>, name: &Path) -> Parts<'a> {
        let unreadable = |error| format!("{}: {error}", at.subject());
        if signs::is_named_as_bitcode(name) || signs::has_module_block(at.window) {
            self.as_stream(at)
        } else if signs::is_named_as_object(name)
            && signs::has_bitcode(at.window).map_err(unreadable)?
        {
            self.close(at, "in no format that is known, and has bitcode in it")
        } else {
            Ok(Vec::new())
        }
    }

    /// A file that is to be a bitstream, whatever its first bytes are.
    pub(super) fn as_stream<'a>(&mut self, at: At<'a, '_>) -> Parts<'a> {
        signs::packing(at.window).map_or_else(|| at.whole(), |packing| self.close(at, packing))
    }
}

/// Parts that overlap could make the work grow faster than the file.
fn fit(inner: &[Inner], container: Window<'_>) -> bool {
    let mut left = Some(container.length);
    inner.iter().all(|one| {
        let range = match &one.place {
            Place::Bytes(range) => range.clone(),
            Place::Compressed(stored) => {
                stored.offset..stored.offset.saturating_add(stored.compressed_size)
            }
            Place::Elsewhere(_) => 0..0,
        };
        left =
            left.zip(container.within(range)).and_then(|(left, own)| left.checked_sub(own.length));
        left.is_some()
    })
}
