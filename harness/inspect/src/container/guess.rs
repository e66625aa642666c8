//! What a file seems to be, when it is no bitstream.

const KINDS: &[(&[u8], &str)] = &[
    (b"\x03\x02\x23\x07", "a SPIR-V module"),
    (b"\x07\x23\x02\x03", "a SPIR-V module"),
    (b"ML\xefR", "MLIR bytecode, which is no LLVM bitstream"),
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
    Some(if crate::listing::is_listing(&text) == Some(true) {
        "text: a dump (`bitparity asm` turns it into a bitstream)"
    } else if text.lines().any(|line| starts.iter().any(|start| line.starts_with(start))) {
        "text: LLVM IR (`llvm-as` turns it into bitcode)"
    } else {
        "text"
    })
}
