//! Object files, archives and Apple's universal files.

use object::read::archive::ArchiveFile;
use object::read::macho::{FatArch, MachOFatFile32, MachOFatFile64};
use object::{FileKind, Object, ObjectSection};

use super::{Inner, Listed, span};
use crate::names::shown;

/// Where `-fembed-bitcode`, rustc and `-ffat-lto-objects` put bitcode.
const SECTIONS: [&[u8]; 3] = [b".llvmbc", b"__bitcode", b".llvm.lto"];

pub(super) fn list(file: &[u8]) -> Listed {
    let (kind, inner) = match FileKind::parse(file).ok()? {
        // Its members are other files.
        FileKind::Archive if file.starts_with(b"!<thin>") => ("a thin archive", Ok(Vec::new())),
        FileKind::Archive => ("an archive", members(file)),
        FileKind::Elf32 | FileKind::Elf64 => ("an ELF file", sections(file)),
        FileKind::MachO32 | FileKind::MachO64 => ("a Mach-O file", sections(file)),
        FileKind::Pe32 | FileKind::Pe64 => ("a PE file", sections(file)),
        // COFF has no magic number to speak of, so a file that does not parse may be anything.
        FileKind::Coff | FileKind::CoffBig => ("a COFF file", Ok(sections(file).ok()?)),
        FileKind::MachOFat32 => {
            ("a universal file", Ok(slices(MachOFatFile32::parse(file).ok()?.arches())))
        }
        FileKind::MachOFat64 => {
            ("a universal file", Ok(slices(MachOFatFile64::parse(file).ok()?.arches())))
        }
        _ => return None,
    };
    Some((kind, inner.map_err(|error| format!("it does not parse: {error}"))))
}

fn range((offset, size): (u64, u64)) -> std::ops::Range<usize> {
    span(offset as usize, size as usize)
}

fn sections(file: &[u8]) -> object::Result<Vec<Inner>> {
    let object = object::File::parse(file)?;
    let with_bitcode = object.sections().filter_map(|section| {
        let name = section.name_bytes().ok().filter(|name| SECTIONS.contains(name))?;
        Some(Inner::Streams(format!("section {}", shown(name)), range(section.file_range()?)))
    });
    Ok(with_bitcode.collect())
}

fn members(file: &[u8]) -> object::Result<Vec<Inner>> {
    let members: Vec<_> = ArchiveFile::parse(file)?.members().collect::<Result<_, _>>()?;
    Ok(members
        .iter()
        .map(|member| {
            Inner::File(format!("member {}", shown(member.name())), range(member.file_range()))
        })
        .collect())
}

fn slices(arches: &[impl FatArch]) -> Vec<Inner> {
    let slice = |arch: &_| {
        Inner::File(
            format!("slice {:?}", FatArch::architecture(arch)),
            range(FatArch::file_range(arch)),
        )
    };
    arches.iter().map(slice).collect()
}
