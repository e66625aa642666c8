//! Direct3D's DXBC containers, and Metal's libraries.

use super::{Inner, Listed, number, span};
use crate::names::shown;

pub(super) fn list(file: &[u8]) -> Listed {
    match file.first_chunk()? {
        b"DXBC" => Some(("a DXBC container", dxbc(file))),
        b"MTLB" => Some(("a Metal library", metallib(file))),
        _ => None,
    }
}

/// A part is a name and a size. That of a program, of its debug form or of its reflection then has
/// a version, a size, and a header that says where the bitcode lies, counted from that header.
fn dxbc(file: &[u8]) -> Result<Vec<Inner>, String> {
    let mut inner = Vec::new();
    for index in 0..number::<4>(file, 28)? {
        let part = number::<4>(file, 32 + 4 * index)?;
        let (size, header) = (number::<4>(file, part + 4)?, part + 16);
        if size >= 24 && file.get(header..header + 4) == Some(b"DXIL") {
            let bytes =
                span(header + number::<4>(file, header + 8)?, number::<4>(file, header + 12)?);
            inner.push(Inner::Streams(format!("part {}", shown(&file[part..part + 4])), bytes));
        }
    }
    Ok(inner)
}

/// The last range in the header holds one wrapped module for each function.
fn metallib(file: &[u8]) -> Result<Vec<Inner>, String> {
    Ok(vec![Inner::Streams("bitcode".into(), span(number::<8>(file, 72)?, number::<8>(file, 80)?))])
}
