//! The two containers in which clang keeps the code for devices. A linker joins several of either,
//! with zeros between them.

use super::inner::{Content, Inner, Listed, label, number};
use super::input::Window;

const BINARY: &[u8] = b"\x10\xff\x10\xad";
pub(super) const BUNDLE: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const COMPRESSED_BUNDLE: &[u8] = b"CCOB";
/// The kind of image that is bitcode.
const BITCODE: u64 = 2;

fn kind(bytes: &[u8]) -> Option<&'static str> {
    let is_bundle = bytes.starts_with(BUNDLE) || bytes.starts_with(COMPRESSED_BUNDLE);
    is_bundle
        .then_some("an offload bundle")
        .or(bytes.starts_with(BINARY).then_some("an offload binary"))
}

pub(super) fn is_one(head: &[u8]) -> bool {
    kind(head).is_some()
}

pub(super) fn list(file: Window<'_>) -> Listed {
    Some((kind(file.head())?, file.bytes().and_then(joined)))
}

fn joined(file: &[u8]) -> Result<Vec<Inner>, String> {
    let (mut inner, mut end) = (Vec::new(), 0);
    while let Some(start) = (end..file.len()).find(|&at| file[at] != 0) {
        let (rest, origin) = (&file[start..], start as u64);
        let mut close = |what: String| {
            let name = format!("the bytes from {start} on");
            inner.push(Inner::new(name, (origin, rest.len() as u64), Content::Closed(what)));
            rest.len() as u64
        };
        let length = match number::<4>(rest, 4) {
            _ if rest.starts_with(BUNDLE) => bundle(rest, origin, &mut inner)?,
            _ if rest.starts_with(COMPRESSED_BUNDLE) => {
                close("a compressed offload bundle (`clang-offload-bundler` unpacks it)".into())
            }
            _ if !rest.starts_with(BINARY) => return Err(format!("byte {start} starts no other")),
            Ok(1) => binary(rest, origin, &mut inner)?,
            version => close(format!("an offload binary of version {}", version?)),
        };
        if !(1..=rest.len() as u64).contains(&length) {
            return Err(format!("the one at byte {start} claims {length} bytes"));
        }
        end = start + length as usize;
    }
    Ok(inner)
}

/// A header with the whole length and the place of one entry, which has the kind and the place of
/// the image.
fn binary(bytes: &[u8], origin: u64, inner: &mut Vec<Inner>) -> Result<u64, String> {
    let entry = number::<8>(bytes, 16)?;
    let is_bitcode = number::<2>(bytes, entry)? == BITCODE;
    let image =
        (origin.saturating_add(number::<8>(bytes, entry + 24)?), number::<8>(bytes, entry + 32)?);
    let content = if is_bitcode { Content::Streams } else { Content::File("".into()) };
    inner.push(Inner::new(format!("image {}", inner.len() + 1), image, content));
    number::<8>(bytes, 8)
}

/// A count, and for each image its place and its name.
fn bundle(bytes: &[u8], origin: u64, inner: &mut Vec<Inner>) -> Result<u64, String> {
    let (mut at, mut end) = (BUNDLE.len() as u64 + 8, 0);
    for _ in 0..number::<8>(bytes, at - 8)? {
        let [start, length, of_name] = [0, 8, 16].map(|field| number::<8>(bytes, at + field));
        let (start, length, of_name) = (start?, length?, of_name?);
        let name = bytes[at as usize + 24..].get(..of_name as usize).ok_or("it ends in a name")?;
        let image = (origin.saturating_add(start), length);
        inner.push(Inner::new(label("image", name), image, Content::File("".into())));
        (at, end) = (at + 24 + of_name, end.max(start.saturating_add(length)));
    }
    Ok(end.max(at))
}
