//! What a file holds for linkers, beside its modules: summaries, hashes and the symbol table.
//!
//! LLVM's writer works all three out from a module, and a linker believes them without looking at
//! the module.

mod hash;
pub(crate) mod symbols;
pub(crate) mod table;

use std::ops::{Range, RangeInclusive};

use bitparity_bitstream::{BLOCKINFO, Dialect, Entry, Reader};
use hash::Hasher;
pub use table::{Row, SymbolTable};

use crate::bitcode::outline::{Outline, open, outline, pass, records, top_level_block};
use crate::codes::{block, module, summary};
use crate::{Error, Release, codes};

/// Two of a summary's flags.
const SPLIT: u64 = 1 << 3;
const UNIFIED: u64 = 1 << 9;

/// A raw or wrapped file, as a linker sees it.
#[derive(Clone, Debug, Default)]
pub struct Object<'a> {
    /// One for each module.
    pub units: Vec<Unit>,
    /// The first symbol table, which is the only one that LLVM looks at.
    pub table: Option<StoredTable<'a>>,
}

/// The bytes of a symbol table, and those of its strings.
#[derive(Clone, Copy, Debug)]
pub struct StoredTable<'a> {
    /// The first bit of its record.
    pub bit: u64,
    bytes: &'a [u8],
    strings: &'a [u8],
}

/// One module's block.
#[derive(Clone, Debug, Default)]
pub struct Unit {
    /// What it is for.
    pub role: Role,
    /// The first bit of its block of metadata.
    pub metadata: Option<u64>,
    /// Whether it has assembly outside its functions, whose symbols a linker must be told too.
    pub has_assembly: bool,
    /// Its summary.
    pub summary: Option<Summary>,
    /// Its hash, if it has one that is to be of its own bytes.
    pub hash: Option<Hash>,
}

/// A module's hash.
#[derive(Clone, Copy, Debug)]
pub struct Hash {
    /// The first bit of its record.
    pub bit: u64,
    /// Whether it is that of the module as it is.
    pub is_right: bool,
}

/// What a module's block is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It holds a program.
    #[default]
    Program,
    /// It holds only the summary of one, and its symbols' names: clang's `-fthin-link-bitcode`.
    ThinLink,
    /// It holds the summaries of several, joined.
    CombinedIndex,
}

/// A block with a summary.
#[derive(Clone, Debug)]
pub struct Summary {
    /// Where it lies.
    pub bits: Range<u64>,
    /// Whether it is for ThinLTO, and not for full LTO.
    pub is_thin: bool,
    /// Its version, and the first bit of the record that gives it.
    pub version: Option<(u64, u64)>,
    /// Whether it says that the module is split for control-flow integrity or whole-program vtables,
    /// or is for unified LTO. A link that uses one of these needs that said of every module.
    pub is_promised: bool,
}

/// The versions of the summary that a release reads. Those of `main` have no known end.
pub fn summary_versions(release: Release) -> RangeInclusive<u64> {
    1..=release.column().summary
}

/// Whether LLVM, as it looks for a module's summary, comes to bits that do not read. It passes over
/// every block before that by its length.
pub fn goes_astray(file: &[u8]) -> bool {
    let Ok(mut reader) = open(file, Dialect::Standard) else { return false };
    reader.skip_blocks(|id| id != block::MODULE);
    while let Ok(Some(_)) = top_level_block(&mut reader) {
        if pass(&mut reader).is_err() {
            return true;
        }
    }
    false
}

impl<'a> StoredTable<'a> {
    /// See [`SymbolTable::read`].
    pub fn read(self) -> Result<Option<SymbolTable<'a>>, Error> {
        SymbolTable::read(self.bytes, self.strings)
    }
}

impl<'a> Object<'a> {
    /// Takes what can be found. Whether the modules are valid is for [`crate::bitcode::read`] to say.
    pub fn read(file: &'a [u8]) -> Self {
        let mut object = Self::default();
        // What comes before an error is kept.
        let _ = object.fill(file);
        object
    }

    fn fill(&mut self, file: &'a [u8]) -> Result<(), Error> {
        let outlines = outline(file, Dialect::ExtArray)?;
        self.table = outlines.iter().find_map(|&Outline { strings, symtab, .. }| {
            symtab.map(|(bit, bytes)| StoredTable { bit, bytes, strings })
        });
        self.units = vec![Unit::default(); outlines.len()];
        let (mut reader, mut units) = (open(file, Dialect::ExtArray)?, self.units.iter_mut());
        reader.skip_blocks(|id| {
            let tables = [block::STRTAB, block::SYMTAB, block::SUMMARY, block::FULL_LTO_SUMMARY];
            ![BLOCKINFO, block::MODULE].contains(&id) && !tables.contains(&id)
        });
        let mut outlines = outlines.iter();
        while let Some(id) = top_level_block(&mut reader)? {
            match (id == block::MODULE).then(|| units.next().zip(outlines.next())).flatten() {
                Some((unit, outline)) => unit.fill(&mut reader, file, outline.strings)?,
                None => pass(&mut reader)?,
            }
        }
        Ok(())
    }
}

impl Unit {
    fn fill(&mut self, reader: &mut Reader<'_>, file: &[u8], strings: &[u8]) -> Result<(), Error> {
        let mut hasher = Hasher::new(file, reader.bit(), strings);
        let (mut has_program, mut has_symbols, mut lists_modules) = (false, false, false);
        loop {
            let bit = reader.bit();
            match reader.read()? {
                Some(Entry::Record(record)) => {
                    hasher.see(record.code, record.operands);
                    match record.code {
                        module::HASH => {
                            self.hash = hasher
                                .is_right(record.operands, bit)
                                .map(|is_right| Hash { bit, is_right })
                        }
                        module::VERSION | module::SOURCE_FILENAME | module::GUIDLIST => {}
                        code if codes::SYMBOLS.contains(&code) => has_symbols = true,
                        module::ASM => (has_program, self.has_assembly) = (true, true),
                        _ => has_program = true,
                    }
                }
                Some(Entry::Enter(header)) => {
                    let (mut version, mut is_promised) = (None, false);
                    records(reader, |record, bit| {
                        match (record.code, record.operands) {
                            (summary::VERSION, &[number, ..]) => {
                                version.get_or_insert((number, bit));
                            }
                            (summary::FLAGS, [flags, ..]) => {
                                is_promised = flags & (SPLIT | UNIFIED) != 0
                            }
                            _ => {}
                        }
                        Ok(())
                    })?;
                    if [block::SUMMARY, block::FULL_LTO_SUMMARY].contains(&header.id) {
                        let (bits, is_thin) = (bit..reader.bit(), header.id == block::SUMMARY);
                        self.summary.get_or_insert(Summary { bits, is_thin, version, is_promised });
                    }
                }
                Some(Entry::Skipped(header)) if header.id == block::MODULE_STRTAB => {
                    lists_modules = true
                }
                Some(Entry::Skipped(header)) => {
                    has_program = true;
                    self.metadata = self.metadata.or((header.id == block::METADATA).then_some(bit));
                }
                Some(Entry::Define { .. }) => {}
                Some(Entry::End { .. }) | None => break,
            }
        }
        if self.summary.is_some() && !has_program {
            self.role =
                if lists_modules && !has_symbols { Role::CombinedIndex } else { Role::ThinLink };
            // The hash is that of the module which it stands for.
            self.hash = None;
        }
        Ok(())
    }
}
