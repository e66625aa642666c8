//! Finds the bitstreams in a file.

mod guess;
mod objects;
mod shaders;

use std::ops::Range;

use bitparity_bitstream::{Dialect, Reader, Wrapper};
pub(crate) use guess::guess;

use crate::ir::{MAGIC, WRAPPER_MAGIC};

/// How deep containers may lie in each other: an object in an archive in a universal file is 3.
const MAX_DEPTH: usize = 8;

/// One raw or wrapped bitstream within a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Where it is, such as `member a.o, section .llvmbc`; empty if it is the whole file.
    pub name: String,
    /// Its bytes in the file.
    pub bytes: Range<usize>,
}

/// What a file is, and the bitstreams in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opened {
    /// The kind of container, such as `an archive`; none for a bitstream on its own.
    pub container: Option<&'static str>,
    /// At least one.
    pub parts: Vec<Part>,
}

/// The kind of container that bitstreams one after another are.
pub(crate) const CONCATENATED: &str = "several files joined";

/// What a container holds.
enum Inner {
    /// A file of any kind.
    File(String, Range<usize>),
    /// Bitstreams one after another, perhaps with zeros between them.
    Streams(String, Range<usize>),
}

/// A container's kind and contents, or what is wrong with it; none for any other file.
type Listed = Option<(&'static str, Result<Vec<Inner>, String>)>;

/// Any file that is no known container is taken for a bitstream, since one may have any magic
/// number. The error says why a container cannot be opened, or that it holds none.
pub fn open(file: &[u8]) -> Result<Opened, String> {
    let mut parts = Vec::new();
    let container = search(file, 0..file.len(), "", 0, &mut parts)?;
    if container.is_none() && is_bitcode(file) {
        streams(file, 0..file.len(), "", &mut parts);
    }
    match (container, parts.len()) {
        (Some(kind), 0) => Err(format!("the file is {kind} with no bitcode in it")),
        (None, 2..) => Ok(Opened { container: Some(CONCATENATED), parts }),
        (None, _) => Ok(Opened {
            container,
            parts: vec![Part { name: String::new(), bytes: 0..file.len() }],
        }),
        _ => Ok(Opened { container, parts }),
    }
}

/// As [`open`], but a file that seems to be something else than a bitstream is an error too.
pub fn open_known(file: &[u8]) -> Result<Opened, String> {
    let opened = open(file)?;
    let reads = || {
        let reader = Reader::new(file, Dialect::ExtArray);
        reader.is_ok_and(|mut reader| {
            std::iter::from_fn(|| reader.skim().map(|entry| entry.map(drop)).transpose())
                .all(|entry| entry.is_ok())
        })
    };
    match guess(file).filter(|_| opened.container.is_none() && !reads()) {
        Some(kind) => Err(format!("the file seems to be {kind}")),
        None => Ok(opened),
    }
}

/// Whether it is a container that holds a bitstream, or that is too damaged to tell.
pub(crate) fn may_hold_bitcode(file: &[u8]) -> bool {
    let mut parts = Vec::new();
    search(file, 0..file.len(), "", 0, &mut parts).is_err() || !parts.is_empty()
}

fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&WRAPPER_MAGIC)
}

fn search(
    file: &[u8],
    bytes: Range<usize>,
    name: &str,
    depth: usize,
    parts: &mut Vec<Part>,
) -> Result<Option<&'static str>, String> {
    let own = &file[bytes.clone()];
    let Some((kind, inner)) = objects::list(own).or_else(|| shaders::list(own)) else {
        // A linker gives LLVM the whole of a member.
        parts.extend((depth > 0 && is_bitcode(own)).then(|| Part { name: name.into(), bytes }));
        return Ok(None);
    };
    let broken = |why: &str| {
        format!("{} is {kind}, but {why}", if name.is_empty() { "the file" } else { name })
    };
    let inner = inner.map_err(|why| broken(&why))?;
    let ranges = || inner.iter().map(|(Inner::File(_, range) | Inner::Streams(_, range))| range);
    // Parts that overlap could make the work grow faster than the file.
    if depth == MAX_DEPTH
        || ranges().any(|range| range.end > own.len())
        || ranges().map(Range::len).sum::<usize>() > own.len()
    {
        return Err(broken("its parts overlap, lie past its end or nest too deep"));
    }
    for one in inner {
        let within = |range: Range<usize>| bytes.start + range.start..bytes.start + range.end;
        match one {
            Inner::File(own, range) => {
                search(file, within(range), &joined(name, &own), depth + 1, parts)?;
            }
            Inner::Streams(own, range) => streams(file, within(range), &joined(name, &own), parts),
        }
    }
    Ok(Some(kind))
}

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() { inner.into() } else { format!("{outer}, {inner}") }
}

/// Splits where one file ends and, after any zeros, another starts. A linker joins sections so.
fn streams(file: &[u8], mut bytes: Range<usize>, name: &str, parts: &mut Vec<Part>) {
    let first = parts.len();
    // A marker that bitcode could have been embedded is a zero byte, or nothing.
    while let Some(start) = bytes.clone().find(|&at| file[at] != 0) {
        let end = start + length(&file[start..bytes.end]).unwrap_or(bytes.end - start);
        parts.push(Part { name: name.into(), bytes: start..end });
        bytes.start = end;
    }
    if parts.len() > first + 1 {
        (1..)
            .zip(&mut parts[first..])
            .for_each(|(number, part)| part.name = joined(name, &format!("file {number}")));
    }
}

/// The length of the first file, if only zeros or another file follow it.
fn length(bytes: &[u8]) -> Option<usize> {
    let ends_at = |at: usize| {
        let rest = &bytes[at..];
        let next = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];
        next.is_empty() || is_bitcode(next)
    };
    if let Some(Wrapper { offset, size, .. }) = Wrapper::strip(bytes).ok()?.0 {
        return Some((offset as usize + size as usize).max(1)).filter(|&end| ends_at(end));
    }
    let mut reader = Reader::new(bytes, Dialect::Standard).ok()?;
    reader.skip_blocks(|_| true);
    loop {
        let bitparity_bitstream::Entry::Skipped(_) = reader.read().ok()?? else { return None };
        let end = (reader.bit() / 8) as usize;
        if ends_at(end) {
            return Some(end);
        }
    }
}

/// A little-endian number of `N` bytes in a header.
fn number<const N: usize>(bytes: &[u8], at: usize) -> Result<usize, String> {
    let field = bytes
        .get(at..)
        .and_then(|rest| rest.first_chunk::<N>())
        .ok_or("it ends inside a header")?;
    Ok(field.iter().rev().fold(0_usize, |number, &byte| number << 8 | usize::from(byte)))
}

fn span(start: usize, length: usize) -> Range<usize> {
    start..start.saturating_add(length)
}
