//! The symbols and sections of an ELF file.

use std::fs::File;
use std::path::Path;

use memmap2::Mmap;
use object::read::elf::ElfFile64;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

/// The file of a library or a program.
pub struct Image(Mmap);

/// A function that has a symbol.
#[derive(Clone, Copy, Debug)]
pub struct Function<'a> {
    /// Its mangled name.
    pub name: &'a str,
    /// Its address in the file.
    pub address: u64,
    /// Its length in bytes.
    pub size: u64,
    /// Who could refer to it.
    pub binding: Binding<'a>,
}

/// Who could refer to a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding<'a> {
    /// Anyone, and it has one definition.
    Global,
    /// Only the source file of this name.
    File(&'a str),
    /// It is inline, a template's instance, or was hidden by the linker.
    Other,
}

impl Image {
    /// Maps a 64-bit ELF file.
    pub fn open(path: &Path) -> Result<Self, String> {
        let failed = |why: &dyn std::fmt::Display| format!("{}: {why}", path.display());
        let file = File::open(path).map_err(|error| failed(&error))?;
        // SAFETY: the loader maps a library in the same way, so nobody may change one that is in use.
        let map = unsafe { Mmap::map(&file) }.map_err(|error| failed(&error))?;
        <ElfFile64>::parse(&*map).map_err(|error| failed(&error))?;
        Ok(Self(map))
    }

    fn elf(&self) -> ElfFile64<'_> {
        ElfFile64::parse(&*self.0).expect("it parsed when it was opened")
    }

    /// The address and the contents of a section.
    pub fn section(&self, name: &str) -> Option<(u64, &[u8])> {
        let elf = self.elf();
        let section = elf.section_by_name(name)?;
        Some((section.address(), section.data().ok()?))
    }

    /// The hash by which the linker has named this build, if it has.
    pub fn build_id(&self) -> Option<&[u8]> {
        self.elf().build_id().ok()?
    }

    /// Whether it takes this symbol from another library.
    pub fn imports(&self, name: &str) -> bool {
        self.elf().dynamic_symbols().any(|one| one.is_undefined() && one.name() == Ok(name))
    }

    /// Whether its full table of symbols defines this one.
    pub fn defines(&self, name: &str) -> bool {
        self.elf().symbols().any(|one| !one.is_undefined() && one.name() == Ok(name))
    }

    /// Whether it names only what it exports.
    pub fn is_stripped(&self) -> bool {
        self.elf().symbol_table().is_none()
    }

    /// The functions that it exports.
    pub fn exports(&self) -> Vec<Function<'_>> {
        functions(self.elf().dynamic_symbols())
    }

    /// All the functions that it names.
    pub fn functions(&self) -> Vec<Function<'_>> {
        if self.is_stripped() { self.exports() } else { functions(self.elf().symbols()) }
    }
}

fn functions<'a>(symbols: impl Iterator<Item = impl ObjectSymbol<'a>>) -> Vec<Function<'a>> {
    let (mut source, mut functions) = ("", Vec::new());
    for symbol in symbols {
        let Ok(name) = symbol.name() else { continue };
        match symbol.kind() {
            // The local symbols of a source file follow its name. Those of the linker have none.
            SymbolKind::File => source = name,
            SymbolKind::Text if symbol.is_definition() => {
                let binding = match () {
                    () if symbol.is_local() && !source.is_empty() => Binding::File(source),
                    () if symbol.is_local() || symbol.is_weak() => Binding::Other,
                    () => Binding::Global,
                };
                let (address, size) = (symbol.address(), symbol.size());
                functions.push(Function { name, address, size, binding });
            }
            _ => {}
        }
    }
    functions
}
