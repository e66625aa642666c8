//! Direct3D's DXBC containers, and Metal's libraries.

use super::inner::{Content, Inner, Listed, label, number};
use super::input::Window;

pub(super) fn list(file: Window<'_>) -> Listed {
    match file.head().first_chunk()? {
        b"DXBC" => Some(("a DXBC container", file.bytes().and_then(dxbc))),
        b"MTLB" => Some(("a Metal library", file.bytes().and_then(metallib))),
        _ => None,
    }
}

/// A part is a name and a size. That of a program, of its debug form or of its reflection then has
/// a version, a size, and a header that says where the bitcode lies, counted from that header.
fn dxbc(file: &[u8]) -> Result<Vec<Inner>, String> {
    let (mut inner, tag) = (Vec::new(), |at: u64| file.get(at as usize..)?.get(..4));
    for index in 0..number::<4>(file, 28)? {
        let part = number::<4>(file, 32 + 4 * index)?;
        let (size, header) = (number::<4>(file, part + 4)?, part + 16);
        if size >= 24 && tag(header) == Some(b"DXIL") {
            let bytes = (header + number::<4>(file, header + 8)?, number::<4>(file, header + 12)?);
            let name = label("part", tag(part).unwrap_or_default());
            inner.push(Inner::new(name, bytes, Content::Streams));
        }
    }
    Ok(inner)
}

/// The last range in the header holds one wrapped module for each function.
fn metallib(file: &[u8]) -> Result<Vec<Inner>, String> {
    let bytes = (number::<8>(file, 72)?, number::<8>(file, 80)?);
    Ok(vec![Inner::new("bitcode".into(), bytes, Content::Streams)])
}
