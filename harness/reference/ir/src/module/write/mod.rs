//! Writes a module as LLVM's `BitcodeWriter` would, byte for byte.

mod constants;
mod edition;
mod fixed;
mod globals;
mod mangle;
mod numbering;
mod symtab;
mod types;

use bitparity_bitstream::{Abbreviation, Dialect, Op, Wrapper, Writer};
use bitparity_model::module::Module;
use edition::Edition;
use numbering::Numbering;

use super::interned::at_symbol;
use super::reserved::is_reserved;
use super::triple::Triple;
use super::{Error, Form, Interned};
use crate::Release;
use crate::codes::{MAGIC, block, module};
use crate::structured::StringTable;

/// The LLVM that a file says it comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Producer {
    /// Its release.
    pub release: Release,
    /// The revision that some builds put after the version in the symbol table, or empty.
    pub revision: String,
}

impl From<Release> for Producer {
    fn from(release: Release) -> Self {
        Self { release, revision: String::new() }
    }
}

/// Whether [`write`] knows the files of this release: 16, 19 or 22.
pub fn can_write(release: Release) -> bool {
    Edition::of(release).is_some()
}

/// The file that LLVM writes for this module, or with [`Form::Schema`] would write under D150371.
/// A release that is named by its major version alone is 16.0.6, 19.1.7 or 22.1.8.
///
/// A module that LLVM's verifier would refuse is an error, and so is one outside the modelled
/// subset: with a function body, or a symbol named as an intrinsic or a runtime library call.
pub fn write(module: &Module, producer: impl Into<Producer>, form: Form) -> Result<Vec<u8>, Error> {
    let Producer { release, revision } = producer.into();
    let edition = Edition::of(release).ok_or_else(|| {
        Error::not_modelled(format!("writing for LLVM {release}, as opposed to 16, 19 or 22,"))
    })?;
    let interned = Interned::new(module, release)?;
    let (minor, patch) = release.point().unwrap_or(edition.point);
    let dialect = if form == Form::Schema { Dialect::ExtArray } else { Dialect::Standard };
    let file = File {
        out: Writer::new(MAGIC, dialect)?,
        strings: StringTable::default(),
        numbering: Numbering::new(&interned, form)?,
        interned: &interned,
        version: format!("{}.{minor}.{patch}", edition.major),
        revision,
        edition,
        form,
    };
    let stream = file.write()?;
    let Some(cpu) = Triple::new(&module.triple, edition.major).wrapper_cpu() else {
        return Ok(stream);
    };
    let too_long = || Error::new("limit", "the file is too long for Apple's wrapper");
    let mut wrapped = Wrapper::wrap(&stream, cpu).ok_or_else(too_long)?;
    wrapped.resize(wrapped.len().next_multiple_of(16), 0);
    Ok(wrapped)
}

/// Refuses the names whose entries in a file depend on more than is modelled.
pub(crate) fn check_names(module: &Module) -> Result<(), Error> {
    match module.symbols().enumerate().find(|(_, symbol)| is_reserved(&symbol.name)) {
        Some((index, symbol)) => {
            let what = "the name of an intrinsic or of a runtime library call";
            Err(at_symbol(index, symbol, Error::not_modelled(what)))
        }
        None => Ok(()),
    }
}

struct File<'a> {
    out: Writer,
    strings: StringTable,
    interned: &'a Interned,
    numbering: Numbering,
    edition: &'static Edition,
    version: String,
    revision: String,
    form: Form,
}

type Written = Result<(), Error>;

fn is_char6(operand: &u64) -> bool {
    u8::try_from(*operand).is_ok_and(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
}

fn widened(bytes: &[u8]) -> Vec<u64> {
    bytes.iter().map(|&byte| byte.into()).collect()
}

impl File<'_> {
    fn write(mut self) -> Result<Vec<u8>, Error> {
        self.identification()?;
        self.out.enter_block(block::MODULE, 3)?;
        self.record(None, module::VERSION, &[2])?;
        self.block_info()?;
        self.types()?;
        self.globals()?;
        let offset = self.define(module::VSTOFFSET, &[Op::Fixed(32)])?;
        self.record(Some(offset), module::VSTOFFSET, &[0])?;
        let offset_field = self.out.bit() - 32;
        self.constants()?;
        self.fixed_tables()?;
        // Counted from the word before the identification block, which is the magic number.
        let offset = self.out.bit() / 32;
        self.value_symtab()?;
        self.out.end_block()?;

        if let Some(symtab) = self.symtab()? {
            blob(&mut self.out, block::SYMTAB, &symtab)?;
        }
        blob(&mut self.out, block::STRTAB, self.strings.bytes())?;
        let mut bytes = self.out.finish()?;
        let shifted = (offset << (offset_field % 8)).to_le_bytes();
        let field = bytes[(offset_field / 8) as usize..].iter_mut();
        field.zip(shifted).for_each(|(byte, bits)| *byte |= bits);
        Ok(bytes)
    }

    /// Defines an abbreviation for records with this code.
    fn define(&mut self, code: u32, ops: &[Op]) -> Result<u32, Error> {
        Ok(self.out.define(&Abbreviation([&[Op::Literal(code.into())], ops].concat()))?)
    }

    fn record(&mut self, abbreviation: Option<u32>, code: u32, operands: &[u64]) -> Written {
        Ok(self.out.record(abbreviation, code, operands, None)?)
    }

    /// A record of text, under an abbreviation of Char6 if there is one and the text fits it.
    fn text(&mut self, char6: Option<u32>, code: u32, text: &str) -> Written {
        // LLVM widens a `char`, which is signed on the hosts that are modelled, to 32 bits.
        let operands: Vec<u64> = text.bytes().map(|byte| (byte as i8 as u32).into()).collect();
        self.record(char6.filter(|_| operands.iter().all(is_char6)), code, &operands)
    }
}

fn blob(out: &mut Writer, block: u32, bytes: &[u8]) -> Written {
    out.enter_block(block, 3)?;
    let abbreviation = out.define(&Abbreviation(vec![Op::Literal(1), Op::Blob]))?;
    out.record(Some(abbreviation), 1, &[], Some(bytes))?;
    Ok(out.end_block()?)
}
