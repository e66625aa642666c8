//! What a file seems to be, when it is no bitstream.

const KINDS: &[(&[u8], &str)] = &[
    (b"\x03\x02\x23\x07", "a SPIR-V module"),
    (b"\x07\x23\x02\x03", "a SPIR-V module"),
    (b"ML\xefR", "MLIR bytecode, which is no LLVM bitstream"),
    (b"\0asm", "a WebAssembly module"),
    (b"\x1f\x8b", "compressed with gzip"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd"),
    (b"\xfd7zXZ", "compressed with xz"),
    (b"BZh", "compressed with bzip2"),
    (b"PK\x03\x04", "a zip archive"),
    (b"xar!", "a xar archive, as Apple's linker bundles bitcode (`xar -x` unpacks it)"),
    (b"__CLANG_OFFLOAD_BUNDLE__", "an offload bundle (`clang-offload-bundler` unpacks it)"),
    (b"\x10\xff\x10\xad", "an offload binary (`llvm-offload-binary` unpacks it)"),
    (b"\x50\xed\x55\xba", "a CUDA fat binary"),
    (b"rust\0\0\0", "Rust metadata"),
    (b"\x89PNG", "a PNG image"),
    (b"%PDF", "a PDF document"),
    (b"version https://git-lfs", "a Git LFS pointer (`git lfs pull` fetches the file)"),
    (b"BC\xef\xbf\xbd", "bitcode that was saved as UTF-8 text, which has destroyed it"),
    (b"BC\xc3\x80\xc3\x9e", "bitcode that was recoded from Latin-1 to UTF-8"),
    (b"\xff\xfeB\0C\0", "bitcode that was saved as UTF-16 text, as PowerShell's `>` does"),
    (b"QkPA3", "bitcode in Base64"),
];

/// Words that follow "the file seems to be".
pub(crate) fn guess(file: &[u8]) -> Option<&'static str> {
    if let Some((_, kind)) = KINDS.iter().find(|(magic, _)| file.starts_with(magic)) {
        return Some(kind);
    }
    let text = crate::text::decode(file).ok().filter(|text| !text.is_empty())?;
    if text.chars().any(|c| c.is_control() && !c.is_whitespace()) {
        return None;
    }
    let starts = ["; ModuleID", "source_filename", "target ", "define ", "declare ", "@"];
    Some(if crate::listing::is_listing(&text) {
        "text: a dump (`bitparity asm` turns it into a bitstream)"
    } else if text.lines().any(|line| starts.iter().any(|start| line.starts_with(start))) {
        "text: LLVM IR (`llvm-as` turns it into bitcode)"
    } else {
        "text"
    })
}
