//! The order of a file's blocks.

use bitparity_bitstream::Op::{Array, Blob, Char6, Fixed, Vbr};
use bitparity_bitstream::{Dialect, Wrapper, Writer};
use bitparity_model::structured::Form;

use super::abbreviations::block_info;
use super::file::{File, Written};
use super::numbering::Numbering;
use super::producer::Producer;
use super::{block_users, symtab};
use crate::codes::{
    MAGIC, block, bundle_tag, identification, metadata, module as code, sync_scope, value_symtab,
};
use crate::module::{GlobalKind, Module};
use crate::triple::Triple;
use crate::{Error, Text};

/// The file that LLVM writes for this module when it does not keep the order of use lists; or, in
/// another `form`, that it would write under D150371. The producer has the module's major version.
///
/// The module is not verified. Without [`assembly_symbols`](Module::assembly_symbols), one that has
/// assembly of its own gets no symbol table, as with `llvm-as`.
pub fn write(module: &Module, producer: &Producer, form: Form) -> Result<Vec<u8>, Error> {
    let release = module.release();
    let version =
        producer.version().ok_or_else(|| Error::not_modelled("writing for LLVM's main"))?;
    if producer.release.major() != release.major() {
        return Err(Error::new(
            "release",
            format!("the module is of LLVM {release}, and not of {version}"),
        ));
    }
    let dialect = if form == Form::Schema { Dialect::ExtArray } else { Dialect::Standard };
    let mut file = File {
        module,
        release,
        producer,
        form,
        data_layout: module.layout()?,
        out: Writer::new(MAGIC, dialect)?,
        strings: Default::default(),
        numbering: Numbering::new(module, form)?,
        locals: Default::default(),
        shared: Default::default(),
        block_numbers: Default::default(),
        operands: Vec::new(),
        patches: Vec::new(),
    };
    file.identification(&version)?;
    file.module_block()?;
    let built_by = format!("{version} {}", producer.revision);
    if let Some(table) =
        symtab::build(module, &file.data_layout, built_by.trim_end(), &mut file.strings)?
    {
        file.blob(block::SYMTAB, &table)?;
    }
    let strings = std::mem::take(&mut file.strings);
    file.blob(block::STRTAB, strings.bytes())?;

    let mut stream = file.out.finish()?;
    for (bit, value) in file.patches {
        let shifted = (u64::from(value) << (bit % 8)).to_le_bytes();
        stream[(bit / 8) as usize..].iter_mut().zip(shifted).for_each(|(byte, bits)| *byte |= bits);
    }
    let Some(cpu) = Triple::new(&module.triple.lossy(), release).wrapper_cpu() else {
        return Ok(stream);
    };
    let too_long = || Error::new("limit", "the file is too long for Apple's wrapper");
    let mut wrapped = Wrapper::wrap(&stream, cpu).ok_or_else(too_long)?;
    wrapped.resize(wrapped.len().next_multiple_of(16), 0);
    Ok(wrapped)
}

impl File<'_> {
    fn identification(&mut self, version: &str) -> Written {
        self.out.enter_block(block::IDENTIFICATION, 5)?;
        let string = self.define(identification::STRING, &[Array, Char6])?;
        self.text(Some(string), identification::STRING, format!("LLVM{version}").as_bytes())?;
        let epoch = self.define(identification::EPOCH, &[Vbr(6)])?;
        self.record(Some(epoch), identification::EPOCH, &[0])?;
        Ok(self.out.end_block()?)
    }

    fn module_block(&mut self) -> Written {
        let module = self.module;
        self.out.enter_block(block::MODULE, 3)?;
        self.record(None, code::VERSION, &[2])?;
        self.shared = block_info(&mut self.out, self.release, self.numbering.type_bits())?;
        self.types()?;
        self.attributes()?;
        self.globals()?;
        let offset = self.define(code::VSTOFFSET, &[Fixed(32)])?;
        self.record(Some(offset), code::VSTOFFSET, &[0])?;
        let offset_field = self.out.bit() - 32;
        self.constants(self.module.order.len(), true)?;
        self.metadata_kinds()?;
        self.module_metadata()?;
        self.names(block::BUNDLE_TAGS, 3, bundle_tag::TAG, &module.bundle_tags)?;
        self.names(block::SYNC_SCOPES, 2, sync_scope::NAME, &module.sync_scopes)?;

        // Offsets count words from the one before the identification block, which is the magic number.
        let (users, mut bodies) = (block_users::find(module), Vec::new());
        for function in module.globals_of(GlobalKind::Function) {
            if let Some(body) = &function.body {
                let word =
                    self.body(function, body, &users).map_err(|error| function.blame(error))?;
                bodies.push([self.numbering.constant(function.address), word]);
            }
        }
        self.patches.push((offset_field, (self.out.bit() / 32) as u32));
        self.out.enter_block(block::VALUE_SYMTAB, 4)?;
        let entry = self.define(value_symtab::FNENTRY, &[Vbr(8), Vbr(8)])?;
        bodies.iter().try_for_each(|body| self.record(Some(entry), value_symtab::FNENTRY, body))?;
        self.out.end_block()?;
        Ok(self.out.end_block()?)
    }

    fn metadata_kinds(&mut self) -> Written {
        self.out.enter_block(block::METADATA_KINDS, 3)?;
        for (id, name) in (0..).zip(&self.module.metadata_kinds) {
            self.operands.push(id);
            self.push_chars(name, 64);
            self.emit(None, metadata::KIND)?;
        }
        Ok(self.out.end_block()?)
    }

    fn names(&mut self, id: u32, width: u32, code: u32, names: &[Text]) -> Written {
        self.out.enter_block(id, width)?;
        for name in names {
            self.push_chars(name, 64);
            self.emit(None, code)?;
        }
        Ok(self.out.end_block()?)
    }

    fn blob(&mut self, id: u32, bytes: &[u8]) -> Written {
        self.out.enter_block(id, 3)?;
        let abbreviation = self.define(1, &[Blob])?;
        self.out.record(Some(abbreviation), 1, &[], Some(bytes))?;
        Ok(self.out.end_block()?)
    }
}
