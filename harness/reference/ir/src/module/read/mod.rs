//! Reads what is modelled of any module, and passes over the rest.

mod constants;
mod globals;
mod table;
mod types;

use bitparity_bitstream::{self as bitstream, BLOCKINFO, Dialect, Entry, Reader, RecordRef};
use bitparity_model::module::{Module, Symbol};
use table::Table;

use super::{Error, Form, Place};
use crate::codes::{Block, MAGIC, block, identification, module as code, strtab, symtab};
use crate::limits::NAME_SHARING;
use crate::structured::string_at;
use crate::{DataLayout, Release, TypeId};

/// The blocks that LLVM's linkers pass over by their lengths, or that no module has. It reads any
/// other that it knows, and so takes a wrong length there.
const SKIPPED: [u32; 7] = [
    block::FUNCTION,
    block::METADATA,
    block::ATTACHMENTS,
    block::USE_LIST,
    block::MODULE_STRTAB,
    block::SUMMARY,
    block::FULL_LTO_SUMMARY,
];

/// One module of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contents {
    /// What is modelled of it. Typed pointers are read as `ptr`. It need not be valid: LLVM's
    /// reader checks less than its parser and verifier do, and this one follows it.
    pub module: Module,
    /// The identification string, such as `LLVM22.1.8`. It is empty before LLVM 3.8.
    pub producer: String,
    /// The revision that the symbol table gives after the version, in some builds of LLVM.
    pub revision: String,
    /// How its target extension types are written.
    pub form: Form,
    /// The record of each variable, and then of each function.
    pub places: Vec<bitstream::Place>,
    /// The name and the linkage of each alias and ifunc, from LLVM 5 on.
    pub aliases: Vec<Symbol>,
    /// Each type of the file's table, and the first bit of its record.
    pub type_bits: Vec<(TypeId, u64)>,
    /// The first thing that is not in `module`, and its place.
    pub passed_over: Option<(String, bitstream::Place)>,
}

/// Reads each module of a raw or wrapped file of any LLVM from 3.2 on, and refuses a type table
/// that the reader of `release` would. Nothing is upgraded but the types.
///
/// [`Dialect::ExtArray`] stands for all of D150371: type code 27 is then a target extension type
/// with fields, and not the byte type of LLVM 23.
pub fn read(file: &[u8], release: Release, dialect: Dialect) -> Result<Vec<Contents>, Error> {
    let mut modules = Vec::new();
    let mut budget = file.len().saturating_mul(NAME_SHARING).saturating_add(1 << 20);
    let (mut reader, mut outlines) = (open(file, dialect)?, outline(file, dialect)?.into_iter());
    reader.skip_blocks(|id| {
        let is_known = id == BLOCKINFO || Block::of(id).is_some();
        !is_known || SKIPPED.contains(&id)
    });
    while let Some(id) = top_level_block(&mut reader)? {
        let Some(outline) = (id == block::MODULE).then(|| outlines.next()).flatten() else {
            records(&mut reader, |_, _| Ok(()))?;
            continue;
        };
        let Outline { producer, strings, symtab } = outline;
        let revision = symtab.and_then(|(_, table)| revision(table, strings)).unwrap_or_default();
        let module = ModuleReader {
            contents: Contents { producer, revision, ..Contents::default() },
            release,
            dialect,
            strings,
            budget: &mut budget,
            version: 0,
            table: Table::default(),
            sections: Vec::new(),
            program_space: None,

            places: Default::default(),
        };
        modules.push(module.read(&mut reader)?);
    }
    match modules.is_empty() {
        true => Err(Error::new("no-module", "the file holds no module")),
        false => Ok(modules),
    }
}

/// The identification string of a file's first module.
pub(super) fn producer(file: &[u8]) -> Result<String, Error> {
    let first = outline(file, Dialect::ExtArray)?.into_iter().next();
    Ok(first.map(|outline| outline.producer).unwrap_or_default())
}

pub(crate) fn open(file: &[u8], dialect: Dialect) -> Result<Reader<'_>, Error> {
    let reader = Reader::new(file, dialect)?;
    if reader.magic() != MAGIC {
        return Err(Error::new(
            "magic",
            "the file is not LLVM IR bitcode: its magic is not BC C0 DE",
        ));
    }
    Ok(reader)
}

/// Enters the next block that is not skipped. LLVM does not look at the last eight bytes.
pub(crate) fn top_level_block(reader: &mut Reader<'_>) -> Result<Option<u32>, Error> {
    while reader.bits_left() > 64 {
        if let Some(Entry::Enter(header)) = reader.read()? {
            return Ok(Some(header.id));
        }
    }
    Ok(None)
}

/// Hands each record of the open block, and its index there, to `each`, up to the block's end.
/// Gives the place of that.
pub(crate) fn records<'a>(
    reader: &mut Reader<'a>,
    mut each: impl FnMut(RecordRef<'_, 'a>, &dyn Fn() -> bitstream::Place) -> Result<(), Error>,
) -> Result<bitstream::Place, Error> {
    let (depth, start) = (reader.depth(), reader.place());
    let mut count = 0;
    loop {
        let (bit, is_inner) = (reader.bit(), reader.depth() > depth);
        let place = || {
            let mut place = start.clone();
            (place.bit, place.record) = (bit, count);
            place
        };
        match reader.read()? {
            Some(Entry::Record(record)) if !is_inner => {
                each(record, &place).map_err(|error| error.at(Place::Record(place())))?;
                count += 1;
            }
            Some(Entry::End { .. }) | None if !is_inner => return Ok(place()),
            _ => {}
        }
    }
}

/// What the blocks around a module say of it. The strings come after it, so they are found first.
#[derive(Default)]
pub(crate) struct Outline<'a> {
    producer: String,
    pub(crate) strings: &'a [u8],
    /// The first bit of the symbol table's record, and its bytes.
    pub(crate) symtab: Option<(u64, &'a [u8])>,
}

pub(crate) fn outline(file: &[u8], dialect: Dialect) -> Result<Vec<Outline<'_>>, Error> {
    let mut reader = open(file, dialect)?;
    reader.skip_blocks(|id| ![block::IDENTIFICATION, block::STRTAB, block::SYMTAB].contains(&id));
    let (mut outlines, mut next, mut with_strings) = (Vec::new(), Outline::default(), 0);
    while reader.bits_left() > 64 {
        let entry = reader.read().map(|entry| match entry {
            Some(Entry::Skipped(header) | Entry::Enter(header)) => Some(header.id),
            _ => None,
        });
        let (id, mut blob) = (entry?, None);
        if reader.depth() > 0 {
            records(&mut reader, |record, place| {
                match (id, record.code) {
                    (Some(block::IDENTIFICATION), identification::STRING) => {
                        next.producer = lossy(record.operands)
                    }
                    (Some(block::STRTAB), strtab::BLOB) | (Some(block::SYMTAB), symtab::BLOB) => {
                        blob = Some((place().bit, record.blob.unwrap_or_default()))
                    }
                    _ => {}
                }
                Ok(())
            })?;
        }
        match id {
            Some(block::MODULE) => outlines.push(std::mem::take(&mut next)),
            Some(block::SYMTAB) => {
                outlines.last_mut().into_iter().for_each(|last| last.symtab = last.symtab.or(blob))
            }
            Some(block::STRTAB) => {
                let (_, strings) = blob.unwrap_or_default();
                outlines[with_strings..].iter_mut().for_each(|outline| outline.strings = strings);
                with_strings = outlines.len();
            }
            _ => {}
        }
    }
    Ok(outlines)
}

fn revision(symtab: &[u8], strings: &[u8]) -> Option<String> {
    let word = |at: usize| Some(u32::from_le_bytes(*symtab.as_chunks().0.get(at)?).into());
    let producer = string_at(strings, word(1)?, word(2).filter(|&length| length < 256)?)?;
    Some(str::from_utf8(producer).ok()?.split_once(' ')?.1.into())
}

/// LLVM keeps the low byte of each operand.
fn bytes(operands: &[u64]) -> Vec<u8> {
    operands.iter().map(|&operand| operand as u8).collect()
}

fn lossy(operands: &[u64]) -> String {
    String::from_utf8_lossy(&bytes(operands)).into()
}

struct ModuleReader<'a> {
    contents: Contents,
    release: Release,
    dialect: Dialect,
    strings: &'a [u8],
    /// How many more bytes the names of symbols and of their sections may take.
    budget: &'a mut usize,
    version: u64,
    table: Table,
    sections: Vec<String>,
    program_space: Option<u32>,

    /// Those of the variables, and of the functions.
    places: [Vec<bitstream::Place>; 2],
}

impl ModuleReader<'_> {
    fn read(mut self, reader: &mut Reader<'_>) -> Result<Contents, Error> {
        loop {
            let place = reader.place();
            match reader.read()? {
                Some(Entry::Record(record)) => (self.record(record.code, record.operands, &place))
                    .map_err(|error| error.at(Place::Record(place)))?,
                Some(Entry::Enter(header)) => self.block(header.id, reader, &place)?,
                Some(Entry::Skipped(header)) => match header.id {
                    block::FUNCTION => self.pass_over("a function's body", &place),
                    block::METADATA => self.pass_over("metadata", &place),
                    block::USE_LIST => self.pass_over("the order of a use list", &place),
                    id => self.pass_over(&format!("block {id}"), &place),
                },
                Some(Entry::Define { .. }) => {}
                Some(Entry::End { .. }) | None => return self.finish(),
            }
        }
    }

    fn pass_over(&mut self, what: &str, place: &bitstream::Place) {
        self.contents.passed_over.get_or_insert_with(|| (what.into(), place.clone()));
    }

    fn block(
        &mut self,
        id: u32,
        reader: &mut Reader<'_>,
        start: &bitstream::Place,
    ) -> Result<(), Error> {
        if [block::ATTRIBUTES, block::ATTRIBUTE_GROUPS].contains(&id) {
            self.pass_over("an attribute", start);
        }
        match id {
            block::TYPES => self.types(reader, start),
            block::CONSTANTS => self.constants(reader),
            block::VALUE_SYMTAB if self.version < 2 => records(reader, |record, _| {
                self.name(record.code, record.operands);
                Ok(())
            })
            .map(drop),
            _ => records(reader, |_, _| Ok(())).map(drop),
        }
    }

    fn record(
        &mut self,
        code: u32,
        operands: &[u64],
        place: &bitstream::Place,
    ) -> Result<(), Error> {
        let module = &mut self.contents.module;
        match code {
            code::VERSION => match operands.first() {
                Some(&version) if version as u32 <= 2 => self.version = u64::from(version as u32),
                _ => return Err(Error::new("version", "a module's version must be 0, 1 or 2")),
            },
            code::TRIPLE => module.triple = lossy(operands),
            code::DATALAYOUT => module.datalayout = lossy(operands),
            code::SOURCE_FILENAME => module.source_filename = lossy(operands),
            code::SECTIONNAME => self.sections.push(lossy(operands)),
            code::GLOBALVAR => self.variable(operands, place)?,
            code::FUNCTION => self.function(operands, place)?,
            code::ALIAS | code::ALIAS_OLD | code::IFUNC => self.alias(code, operands, place),
            code::VSTOFFSET => {}
            _ => self.pass_over(&format!("record {code} of a module"), place),
        }
        Ok(())
    }

    /// The address space of a function whose record gives none.
    fn program_space(&mut self) -> u32 {
        *self.program_space.get_or_insert_with(|| {
            let layout = DataLayout::parse(&self.contents.module.datalayout, self.release);
            layout.ok().and_then(|layout| layout.address_space("P")).unwrap_or(0)
        })
    }

    fn finish(mut self) -> Result<Contents, Error> {
        self.check_constants()?;
        self.contents.places = self.places.concat();
        Ok(self.contents)
    }
}
