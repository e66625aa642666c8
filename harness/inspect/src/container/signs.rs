//! What a file's name and its first bytes say of bitcode in it.

use std::path::Path;

use bitparity_ir::codes::MAGIC;
use object::ReadRef;

use super::input::Window;
use crate::ir::WRAPPER_MAGIC;

/// The other bitstreams that LLVM's projects write.
const OTHER_MAGICS: [&[u8]; 5] = [b"CPCH", b"DIAG", b"RMRK", b"DDEP", b"\xe2\x9c\xa8\x0e"];

/// The word after the magic number: LLVM opens an identification block, or else a module.
const IDENTIFICATION: [u8; 4] = [0x35, 0x14, 0, 0];
const MODULE: [u8; 4] = [0x21, 0x0c, 0, 0];
/// After a module it opens a symbol table, a string table or another module.
const AFTER_MODULE: [[u8; 4]; 4] = [[0x65, 0x0c, 0, 0], [0x5d, 0x0c, 0, 0], IDENTIFICATION, MODULE];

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

/// Whether a module's block opens near the start, and its length leads to what follows a module.
/// This holds of bitcode whose first words are lost.
pub(super) fn has_module_block(file: Window<'_>) -> bool {
    let words = file.first(96).as_chunks().0;
    (2..).zip(words.windows(2)).filter(|(_, pair)| pair[0] == MODULE).any(|(body, pair)| {
        let end = 4 * (body + u64::from(u32::from_le_bytes(pair[1])));
        let next = file.read_bytes_at(end, 4);
        end == file.length || next.is_ok_and(|next| AFTER_MODULE.iter().any(|word| word == next))
    })
}

/// Whether bitcode starts anywhere in it. A text is not read on: OBJ is a format for meshes too, and
/// a library may be a linker's script.
pub(super) fn has_bitcode(file: Window<'_>) -> std::io::Result<bool> {
    let is_in = |piece: &[u8]| {
        memchr::memmem::find_iter(piece, &MAGIC).any(|at| goes_on_as_bitcode(&piece[at..]))
    };
    Ok(file.first(4096).contains(&0) && file.any_piece(is_in)?)
}

pub(super) fn packing(file: Window<'_>) -> Option<&'static str> {
    let packing = PACKINGS.iter().find(|(magic, _)| file.head().starts_with(magic));
    let is_tar = || file.read_bytes_at(257, 5) == Ok(b"ustar") && !is_stream(file.head());
    packing.map(|(_, kind)| *kind).or_else(|| is_tar().then_some("a tar archive"))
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

/// An object, or an archive of them.
pub(super) fn is_named_as_object(name: &Path) -> bool {
    ends_in(name, &["o", "obj", "a", "lib", "rlib", "bca", "wasm"])
}

/// Whether a file of this name may well hold bitcode.
pub fn is_named_as_related(name: &Path) -> bool {
    is_named_as_bitcode(name) || is_named_as_object(name) || ends_in(name, &["pch", "pcm", "cso"])
}
