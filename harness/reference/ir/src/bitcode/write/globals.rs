//! The records of the module block: comdats, triple, data layout, sections and the globals.

use bitparity_bitstream::Op::{Array, Char6, Fixed, Literal, Vbr};
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::file::{File, Written, is_char6};
use super::numbering::bits_for;
use crate::codes::module as code;
use crate::module::{Align, ConstantId, Global, GlobalKind, Module};
use crate::records::numbers::{DLL_STORAGE, LINKAGE, THREAD_LOCAL, UNNAMED_ADDR, VISIBILITY};
use crate::records::symbols::{self, Field};
use crate::release::Rule;
use crate::{Error, Text};

/// The names of sections, and of garbage collectors.
type Names<'a> = [IndexSet<&'a Text, RandomState>; 2];

impl<'a> File<'a> {
    pub(super) fn globals(&mut self) -> Written {
        let module = self.module;
        for index in 0..self.numbering.comdats.len() {
            let comdat = &module.comdats[self.numbering.comdats[index]];
            let [offset, length] = self.strings.add(&comdat.name);
            self.record(None, code::COMDAT, &[offset, length, comdat.selection.into()])?;
        }
        let texts = [
            (code::TRIPLE, &module.triple),
            (code::DATALAYOUT, &module.data_layout),
            (code::ASM, &module.assembly),
        ];
        for (code, text) in texts.into_iter().filter(|(_, text)| !text.is_empty()) {
            self.text(None, code, text)?;
        }
        let mut names = Names::default();
        for global in module.symbols() {
            for (at, code, name) in
                [(0, code::SECTIONNAME, &global.section), (1, code::GCNAME, &global.collector)]
            {
                if !name.is_empty() && names[at].insert(name) {
                    self.text(None, code, name)?;
                }
            }
        }
        let short_form = self.define_short_form(names[0].len())?;

        let name = &module.source_filename;
        let seven_or_eight = Fixed(if name.is_ascii() { 7 } else { 8 });
        let character = if name.iter().all(is_char6) { Char6 } else { seven_or_eight };
        let abbreviation = self.define(code::SOURCE_FILENAME, &[Array, character])?;
        self.push_bytes(name);
        self.emit(Some(abbreviation), code::SOURCE_FILENAME)?;

        if self.release.has(Rule::SymbolIds) {
            self.symbol_ids()?;
        }
        module.symbols().try_for_each(|global| self.global(global, &names, short_form))
    }

    /// The abbreviation for a variable with none of the later fields.
    fn define_short_form(&mut self, sections: usize) -> Result<Option<u32>, Error> {
        let variables = || self.module.globals_of(GlobalKind::Variable);
        let Some(last_type) = variables().map(|variable| self.numbering.ty(variable.ty)).max()
        else {
            return Ok(None);
        };
        let functions = self.module.globals_of(GlobalKind::Function);
        let counted = variables()
            .chain(functions.filter(|_| self.release.has(Rule::FunctionAlignmentsCounted)));
        let up_to = |highest| if highest == 0 { Literal(0) } else { Fixed(bits_for(highest)) };
        let alignments = up_to(Align::operand(counted.filter_map(|global| global.alignment).max()));
        let (ty, sections) = (Fixed(bits_for(last_type)), up_to(sections as u64));
        self.define(
            code::GLOBALVAR,
            &[Vbr(8), Vbr(8), ty, Vbr(6), Vbr(6), Fixed(5), alignments, sections],
        )
        .map(Some)
    }

    fn symbol_ids(&mut self) -> Written {
        let module = self.module;
        let kind = module.metadata_kinds.iter().position(|name| name == "guid");
        let id = |global: &Global| {
            let attached =
                global.attachments.iter().find(|attachment| Some(attachment.kind as usize) == kind);
            let given = attached.and_then(|attachment| {
                let number =
                    module.metadata.constant(module.metadata.operands(attachment.node).next()??)?;
                module.constants[number].kind.low()
            });
            let is_hashed =
                global.is_declaration() || global.kind == GlobalKind::Alias || global.is_reserved();
            let hash = || u128::from_le_bytes(md5::compute(identifier(module, global)).0) as u64;
            given.or_else(|| is_hashed.then(hash))
        };
        let ids = self
            .numbering
            .constants
            .iter()
            .map(|&constant| module.global_at(constant).and_then(id).unwrap_or(0));
        self.operands.extend(ids.flat_map(|id| [id >> 32, id & 0xffff_ffff]));
        let abbreviation = self.define(code::GUIDLIST, &[Array, Fixed(32)])?;
        self.emit(Some(abbreviation), code::GUIDLIST)
    }

    fn global(&mut self, global: &Global, names: &Names<'_>, short_form: Option<u32>) -> Written {
        let layout = match global.kind {
            GlobalKind::Variable => &symbols::VARIABLE,
            GlobalKind::Function => &symbols::FUNCTION,
            GlobalKind::Alias => &symbols::ALIAS,
            GlobalKind::IFunc => &symbols::IFUNC,
        };
        self.operands.extend(self.strings.add(&global.name));
        for (field, _) in layout.fields().filter(|&(_, first)| self.release.reaches(first)) {
            self.operands.push(self.field(global, field, names));
        }
        let short = 2 + layout.least;
        if global.kind == GlobalKind::Variable
            && self.operands[short..].iter().all(|&operand| operand == 0)
        {
            self.operands.truncate(short);
            return self.emit(short_form, layout.code);
        }
        if let Some(at) = layout.position(Field::PartitionOffset) {
            self.operands[2 + at] = self.strings.add(&global.partition)[0];
        }
        self.emit(None, layout.code)
    }

    fn field(&self, global: &Global, field: Field, names: &Names<'_>) -> u64 {
        let from_one = |index: Option<usize>| index.map_or(0, |index| index as u64 + 1);
        let constant = |id: Option<ConstantId>| id.map_or(0, |id| self.numbering.constant(id) + 1);
        match field {
            Field::Type => self.numbering.ty(global.ty),
            Field::VariableBits => {
                u64::from(self.module.address_space(global)) << 2 | 2 | u64::from(global.constant)
            }
            Field::Initializer => constant(global.value),
            Field::Target => constant(global.value).saturating_sub(1),
            Field::Linkage => LINKAGE.of(global.linkage),
            Field::Alignment => Align::operand(global.alignment),
            Field::PreferredAlignment => Align::operand(global.preferred_alignment),
            Field::Section => from_one(names[0].get_index_of(&global.section)),
            Field::Visibility => VISIBILITY.of(global.visibility),
            Field::ThreadLocal => THREAD_LOCAL.of(global.thread_local),
            Field::UnnamedAddr => UNNAMED_ADDR.of(global.unnamed_addr),
            Field::ExternallyInitialized => global.externally_initialized.into(),
            Field::DllStorage => DLL_STORAGE.of(global.dll_storage),
            Field::Comdat => {
                from_one(global.comdat.and_then(|id| self.numbering.comdats.get_index_of(&id)))
            }
            Field::Attributes => self.numbering.attributes(global.attributes),
            Field::DsoLocal => global.is_dso_local().into(),
            Field::PartitionOffset => 0,
            Field::PartitionLength => global.partition.len() as u64,
            Field::Sanitizers => global.sanitizers.into(),
            Field::CodeModel => global.code_model.into(),
            Field::Convention => global.convention.into(),
            Field::IsDeclaration => global.body.is_none().into(),
            Field::Collector => from_one(names[1].get_index_of(&global.collector)),
            Field::Prologue => constant(global.prologue),
            Field::Prefix => constant(global.prefix),
            Field::Personality => constant(global.personality),
            Field::AddressSpace => self.module.address_space(global).into(),
        }
    }
}

/// What tells a global from those of other modules.
fn identifier(module: &Module, global: &Global) -> Vec<u8> {
    let name = global.name.strip_prefix(b"\x01").unwrap_or(&global.name);
    match &module.source_filename[..] {
        _ if !global.is_local() => name.into(),
        [] => [b"<unknown>;", name].concat(),
        file => [file, b";", name].concat(),
    }
}
