//! Object files, archives and Apple's universal files.

use std::ffi::OsStr;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;

use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{CompressionFormat, FileKind, Object, ObjectSection, ReadRef, SectionKind};

use super::inner::{Content, Inner, Listed, Place, label};
use super::input::Window;
use super::{offload, signs};

/// A Java class has the magic number of a universal file, and its version in place of the count.
const MAX_SLICES: usize = 42;

pub(super) fn list(file: Window<'_>) -> Listed {
    let universal = |slices: Vec<Inner>| {
        (slices.len() <= MAX_SLICES).then_some(("a universal file", Ok(slices)))
    };
    let (kind, inner) = match file.head() {
        head if head.starts_with(b"\0asm") => return Some(("a WebAssembly file", wasm(file))),
        head if head.starts_with(b"!<arch>\n") => ("an archive", members(file)),
        head if head.starts_with(b"!<thin>\n") => ("a thin archive", members(file)),
        head if head.starts_with(b"<bigaf>\n") => ("an AIX archive", members(file)),
        _ => match FileKind::parse(file).ok()? {
            FileKind::Elf32 | FileKind::Elf64 => ("an ELF file", sections(file)),
            FileKind::MachO32 | FileKind::MachO64 => ("a Mach-O file", sections(file)),
            FileKind::Pe32 | FileKind::Pe64 => ("a PE file", sections(file)),
            // COFF has no magic number to speak of, so a file that does not parse may be anything.
            FileKind::Coff | FileKind::CoffBig => ("a COFF file", Ok(sections(file).ok()?)),
            FileKind::MachOFat32 => universal(slices(MachOFatFile32::parse(file).ok()?.arches()))?,
            FileKind::MachOFat64 => universal(slices(MachOFatFile64::parse(file).ok()?.arches()))?,
            _ => return None,
        },
    };
    Some((kind, inner.map_err(|error| format!("it does not parse: {error}"))))
}

/// What a section of this name is for, if that is bitcode or may be.
pub(super) fn purpose(name: &[u8]) -> Option<Content> {
    Some(match name {
        // From `-fembed-bitcode` and rustc, and from `-gmodules`.
        b".llvmbc" | b"__bitcode" | b"__clangast" | b"clangast" => Content::Streams,
        // From `-ffat-lto-objects`. A linker gives LLVM the whole of it.
        b".llvm.lto" => Content::Stream,
        b".llvm.offloading" | b"__bundle" => Content::Container,
        _ if name.starts_with(offload::BUNDLE) => Content::File("".into()),
        _ => return None,
    })
}

/// Any other section is judged by its first bytes.
pub(super) fn by_first_bytes(section: Window<'_>) -> Option<Content> {
    match section.head() {
        head if signs::starts_as_bitcode(head) => Some(Content::Unknown),
        head if offload::is_one(head) && section.length > head.len() as u64 => {
            Some(Content::File("".into()))
        }
        _ => None,
    }
}

fn in_place(file: Window<'_>, (start, length): (u64, u64)) -> Option<Content> {
    by_first_bytes(file.within(start..start.saturating_add(length))?)
}

fn sections(file: Window<'_>) -> object::Result<Vec<Inner>> {
    let (object, mut inner) = (object::File::parse(file)?, Vec::new());
    for section in object.sections() {
        let (name, Some(bytes)) = (section.name_bytes().unwrap_or_default(), section.file_range())
        else {
            continue;
        };
        let is_code_or_dwarf = section.kind() == SectionKind::Text
            || [&b".debug_"[..], b".zdebug_", b"__zdebug_"].iter().any(|own| name.starts_with(own));
        if is_code_or_dwarf && purpose(name).is_none() {
            continue;
        }
        let stored = section.compressed_file_range()?;
        let is_compressed = stored.format != CompressionFormat::None;
        let other = || if is_compressed { Some(Content::Anything) } else { in_place(file, bytes) };
        if let Some(content) = purpose(name).or_else(other) {
            let mut one = Inner::new(label("section", name), bytes, content);
            if is_compressed {
                one.place = Place::Compressed(stored);
            }
            inner.push(one);
        }
    }
    Ok(inner)
}

/// After a header, each section is an id and a length. One with the id 0 starts with its name.
/// The `object` crate would read the whole file.
fn wasm(file: Window<'_>) -> Result<Vec<Inner>, String> {
    let (mut inner, mut at) = (Vec::new(), 8);
    // Its sections 1 and 4 are whole modules and components.
    let is_component = file.head().get(6) == Some(&1);
    // The place of what a length at this byte stands before.
    let counted = |at: u64| {
        let mut rest = file.within(at..file.length)?.head().take(5);
        let length = leb128::read::unsigned(&mut rest).ok()?;
        let start = at + 5 - rest.limit();
        (start + length <= file.length).then_some((start, length))
    };
    while let Ok(&[id]) = file.read_bytes_at(at, 1) {
        let broken = || format!("its section at byte {at} passes its end");
        let (start, length) = counted(at + 1).ok_or_else(broken)?;
        if id == 0 {
            let (name, of_name) = counted(start).ok_or_else(broken)?;
            let left = (start + length).checked_sub(name + of_name).ok_or_else(broken)?;
            let bytes = (name + of_name, left);
            let name = file.read_bytes_at(name, of_name).map_err(|()| broken())?;
            let content = purpose(name).or_else(|| in_place(file, bytes));
            inner.extend(content.map(|content| Inner::new(label("section", name), bytes, content)));
        } else if is_component && matches!(id, 1 | 4) {
            let name = format!("the module at byte {start}");
            inner.push(Inner::new(name, (start, length), Content::File("".into())));
        }
        at = start + length;
    }
    Ok(inner)
}

fn members(file: Window<'_>) -> object::Result<Vec<Inner>> {
    let members = ArchiveFile::parse(file)?.members().map(|member| {
        let member = member?;
        let path = || OsStr::from_bytes(&member.name()[..member.name().len().min(4096)]).into();
        let name = label("member", member.name());
        let mut one = Inner::new(name, member.file_range(), Content::File(path()));
        if member.is_thin() {
            one.place = Place::Elsewhere(path());
        }
        Ok(one)
    });
    members.collect()
}

fn slices(arches: &[impl FatArch]) -> Vec<Inner> {
    let slice = |arch: &_| {
        let name = format!("slice {:?}", FatArch::architecture(arch));
        Inner::new(name, FatArch::file_range(arch), Content::File("".into()))
    };
    arches.iter().map(slice).collect()
}
