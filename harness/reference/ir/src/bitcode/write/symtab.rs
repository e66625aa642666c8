//! The symbol table, from which linkers take a file's symbols without reading its module.

use foldhash::{HashMap, HashSet};

use super::mangle::{Mangler, object};
use crate::lto::symbols::flags;
use crate::lto::table::{
    COMDAT_WORDS, HEADER_WORDS, MODULE_WORDS, NO_COMDAT, ROW_WORDS, WIDE_SIZES, flag,
};
use crate::module::{
    ComdatId, ConstantId, ConstantKind, DllStorage, Global, GlobalKind, Linkage, Module, Opcode,
};
use crate::release::Rule;
use crate::structured::StringTable;
use crate::triple::Triple;
use crate::{DataLayout, Error, facts};

struct Builder<'a> {
    module: &'a Module,
    triple: Triple<'a>,
    strings: &'a mut StringTable,
    mangler: Mangler<'a>,
    /// LLVM numbers the symbols with no name afresh for the linker's options, which may then name the
    /// wrong one.
    exporter: Mangler<'a>,
    by_name: HashMap<&'a [u8], &'a Global>,
    comdat_numbers: HashMap<ComdatId, u32>,
    comdats: Vec<u64>,
    symbols: Vec<u64>,
    further: Vec<u64>,
    options: Vec<u8>,
}

/// None where LLVM writes no table. The strings up to that point are added all the same.
pub(super) fn build(
    module: &Module,
    layout: &DataLayout,
    producer: &str,
    strings: &mut StringTable,
) -> Result<Option<Vec<u8>>, Error> {
    if !module.assembly.is_empty() && module.assembly_symbols.is_none() {
        return Ok(None);
    }
    let [producer, triple_string, source] =
        [producer.as_bytes(), &module.triple, &module.source_filename]
            .map(|text| strings.add(text));
    if module.data_layout.is_empty() {
        return Ok(None);
    }
    let text = module.triple.lossy();
    let triple = Triple::new(&text, module.release());
    let operands =
        |name| module.named(name).iter().map(|&node| module.metadata.operands(node).flatten());
    let string = |id| module.metadata.string(id);
    let options =
        operands("llvm.linker.options").flatten().filter_map(string).filter(|_| triple.is_coff());
    let libraries = operands("llvm.dependent-libraries").filter_map(|mut all| string(all.next()?));
    let libraries: Vec<_> =
        libraries.filter(|_| triple.is_elf()).flat_map(|name| strings.add(name)).collect();
    let mut builder = Builder {
        module,
        mangler: Mangler::new(module, layout),
        exporter: Mangler::new(module, layout),
        by_name: module
            .symbols()
            .filter(|_| triple.is_coff())
            .map(|global| (&global.name[..], global))
            .collect(),
        comdat_numbers: HashMap::default(),
        comdats: Vec::new(),
        symbols: Vec::new(),
        further: Vec::new(),
        options: options.flat_map(|option| [b" ", option].concat()).collect(),
        triple,
        strings,
    };
    if !builder.add_all()? {
        return Ok(None);
    }

    let Builder { comdats, symbols, further, options, .. } = builder;
    let (options, mut end) = (strings.add(options), HEADER_WORDS);
    let mut range = |words: usize, row: usize| {
        end += words;
        [(end - words) * 4, words / row].map(|number| number as u64)
    };
    let (modules, of_comdats) =
        (range(MODULE_WORDS, MODULE_WORDS), range(comdats.len(), COMDAT_WORDS));
    let rows = [
        range(symbols.len(), ROW_WORDS),
        range(further.len(), ROW_WORDS + usize::from(has_wide_sizes(module))),
    ];
    let header = [
        producer,
        modules,
        of_comdats,
        rows[0],
        rows[1],
        triple_string,
        source,
        options,
        range(libraries.len(), 2),
    ];
    let words =
        [module.release().column().symbol_table].into_iter().chain(header.into_iter().flatten());
    let words = words
        .chain([0, rows[0][1], 0])
        .chain(comdats)
        .chain(symbols)
        .chain(further)
        .chain(libraries);
    Ok(Some(words.flat_map(|word| (word as u32).to_le_bytes()).collect()))
}

fn has_wide_sizes(module: &Module) -> bool {
    module.release().column().symbol_table >= WIDE_SIZES.into()
}

/// The global that a constant is, behind any casts.
fn stripped(module: &Module, mut id: ConstantId) -> ConstantId {
    while let ConstantKind::Expression(expression) = &module.constants[id].kind
        && let (Opcode::BitCast | Opcode::AddrSpaceCast, [inner]) =
            (expression.opcode, &expression.operands[..])
    {
        id = *inner;
    }
    id
}

impl Builder<'_> {
    /// False if LLVM gives up.
    fn add_all(&mut self) -> Result<bool, Error> {
        let (module, release) = (self.module, self.module.release());
        let lists = ["llvm.used", "llvm.compiler.used"]
            .map(|name| module.globals[module.global_named(name)?].value);
        let listed =
            lists.into_iter().flatten().flat_map(|list| module.constants[list].kind.parts());
        let used: HashSet<_> = listed.map(|&id| stripped(module, id)).collect();
        let is_called = facts::runtime_calls(&self.triple, release);

        let kinds =
            [GlobalKind::Function, GlobalKind::Variable, GlobalKind::Alias, GlobalKind::IFunc];
        for global in kinds.into_iter().flat_map(|kind| module.globals_of(kind)) {
            let is_used = used.contains(&global.address)
                || is_called(&global.name)
                || (global.name.is_empty() && release.has(Rule::UnnamedRuntimeCall));
            if !self.add(global, is_used)? {
                return Ok(false);
            }
        }
        let offset_table =
            [("_GLOBAL_OFFSET_TABLE_".into(), flag::UNDEFINED | flag::USED | flag::GLOBAL)];
        let implied = &offset_table[..self.triple.names_offset_table().into()];
        for (name, flags) in module.assembly_symbols.as_deref().unwrap_or(implied) {
            self.symbols.extend(self.strings.add(name).into_iter().chain(self.strings.add("")));
            self.symbols.extend([NO_COMDAT, *flags].map(u64::from));
        }
        Ok(true)
    }

    fn linker_name(&mut self, global: &Global) -> Result<[u64; 2], Error> {
        let prefix: &[u8] = if global.dll_storage == DllStorage::Import { b"__imp_" } else { b"" };
        Ok(self.strings.add([prefix, &self.mangler.name(global)?].concat()))
    }

    fn add(&mut self, global: &Global, is_used: bool) -> Result<bool, Error> {
        let (module, names) =
            (self.module, [self.linker_name(global)?, self.strings.add(&global.name)]);
        let Some(object) = object(module, global) else { return Ok(false) };
        let mut flags = flags(global, object.kind != GlobalKind::Variable)
            | if is_used { flag::USED } else { 0 };
        let mut further = None;
        if global.linkage == Linkage::Common {
            let size = [
                self.mangler.size(global.ty, global)?,
                global.alignment.map_or(0, |align| align.bytes()),
            ];
            self.further(&mut further)[0] = size;
        }
        let Some(comdat) = object.comdat.map_or(Ok(Some(NO_COMDAT)), |id| self.comdat(id))? else {
            return Ok(false);
        };
        if self.triple.is_coff() {
            if !global.is_declaration() {
                self.options.extend(self.exporter.coff_options(global, &self.triple)?);
            }
            if flags & flag::WEAK != 0 && global.kind == GlobalKind::Alias {
                let fallback = global.value.and_then(|id| module.global_at(stripped(module, id)));
                let Some(fallback) = fallback else { return Ok(false) };
                self.further(&mut further);
                self.further(&mut further)[1] = self.linker_name(fallback)?;
            }
        }
        if !object.section.is_empty() {
            self.further(&mut further);
            self.further(&mut further)[2] = self.strings.add(&object.section);
        }
        flags |= if further.is_some() { flag::FURTHER } else { 0 };
        self.symbols.extend(names.into_iter().flatten().chain([comdat, flags].map(u64::from)));
        if let Some([[size, align], fallback, section]) = further {
            let size = [size].into_iter().chain(has_wide_sizes(module).then_some(size >> 32));
            self.further.extend(size.chain([align]).chain(fallback).chain(section));
        }
        Ok(true)
    }

    /// A symbol's size and alignment, its fallback and its section.
    fn further<'r>(&mut self, row: &'r mut Option<[[u64; 2]; 3]>) -> &'r mut [[u64; 2]; 3] {
        row.get_or_insert_with(|| [[0, 0], self.strings.add(""), self.strings.add("")])
    }

    /// For COFF a comdat goes by the symbol of its name, and LLVM gives up if there is none.
    fn comdat(&mut self, id: ComdatId) -> Result<Option<u32>, Error> {
        if let Some(&number) = self.comdat_numbers.get(&id) {
            return Ok(Some(number));
        }
        let (comdat, mut number) =
            (&self.module.comdats[id], (self.comdats.len() / COMDAT_WORDS) as u32);
        let name = match self.by_name.get(&comdat.name[..]) {
            Some(leader) if leader.is_local() => None,
            Some(&leader) => Some(self.mangler.name(leader)?),
            None if self.triple.is_coff() => return Ok(None),
            None => Some(comdat.name.to_vec()),
        };
        match name {
            Some(name) => self.comdats.extend(
                self.strings.add(name).into_iter().chain([u64::from(comdat.selection) - 1]),
            ),
            None => number = NO_COMDAT,
        }
        self.comdat_numbers.insert(id, number);
        Ok(Some(number))
    }
}
