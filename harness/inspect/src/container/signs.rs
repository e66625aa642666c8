//! What a file's name and its first bytes say of bitcode in it.

use std::path::Path;

use bitparity_ir::codes::MAGIC;

use crate::ir::WRAPPER_MAGIC;

/// The other bitstreams that LLVM's projects write.
const OTHER_MAGICS: [&[u8]; 5] = [b"CPCH", b"DIAG", b"RMRK", b"DDEP", b"\xe2\x9c\xa8\x0e"];

/// The word after the magic number: LLVM opens an identification block, or else a module.
const IDENTIFICATION: [u8; 4] = [0x35, 0x14, 0, 0];
const MODULE: [u8; 4] = [0x21, 0x0c, 0, 0];

/// Formats that can hold bitcode and are not opened: their first bytes, and words that follow "is".
const PACKINGS: [(&[u8], &str); 7] = [
    (b"\x1f\x8b", "compressed with gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd"),
    (b"\xfd7zXZ", "compressed with xz"),
    (b"BZh", "compressed with bzip2"),
    (b"PK\x03\x04", "a zip archive"),
    (b"xar!", "a xar archive, as Apple's linker bundles bitcode (`xar -x` unpacks it)"),
    (b"\x50\xed\x55\xba", "a CUDA fat binary"),
];

pub(super) fn is_bitcode(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC) || bytes.starts_with(&WRAPPER_MAGIC)
}

pub(super) fn is_stream(head: &[u8]) -> bool {
    is_bitcode(head) || OTHER_MAGICS.iter().any(|magic| head.starts_with(magic))
}

/// Whether what follows the magic number is as in bitcode, whatever that number is.
pub(super) fn goes_on_as_bitcode(head: &[u8]) -> bool {
    match head.as_chunks().0 {
        [_, IDENTIFICATION | MODULE, ..] => true,
        [_, _, offset, _, _, MAGIC, ..] => u32::from_le_bytes(*offset) == 20,
        _ => false,
    }
}

/// Whether at least half of a magic number is that of bitcode, or of its wrapper.
pub(crate) fn is_near_magic(head: &[u8]) -> bool {
    let is_near = |magic: [u8; 4]| head.iter().zip(magic).filter(|(a, b)| *a == b).count() >= 2;
    is_near(MAGIC) || is_near(WRAPPER_MAGIC)
}

pub(super) fn starts_as_bitcode(bytes: &[u8]) -> bool {
    is_bitcode(bytes) && goes_on_as_bitcode(bytes)
}

pub(super) fn packing(head: &[u8]) -> Option<&'static str> {
    PACKINGS.iter().find(|(magic, _)| head.starts_with(magic)).map(|(_, kind)| *kind)
}

fn ends_in(name: &Path, endings: &[&str]) -> bool {
    name.extension().is_some_and(|own| endings.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

/// Such as `a.bc` and `a.bc.gz`.
pub(super) fn is_named_as_bitcode(name: &Path) -> bool {
    let is_packed = ends_in(name, &["gz", "zst", "xz", "bz2", "zip"]);
    let name = if is_packed { &name.with_extension("") } else { name };
    ends_in(name, &["bc", "air", "dxil", "metallib"])
}

pub(super) fn is_named_as_object(name: &Path) -> bool {
    ends_in(name, &["o", "obj"])
}

/// Whether a file of this name may well hold bitcode.
pub fn is_named_as_related(name: &Path) -> bool {
    is_named_as_bitcode(name)
        || is_named_as_object(name)
        || ends_in(name, &["a", "lib", "rlib", "bca", "wasm", "pch", "pcm", "cso"])
}
