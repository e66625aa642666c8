//! The symbol table, from which linkers take a file's symbols without reading its module.

use bitparity_model::module::Linkage;

use super::File;
use super::mangle::Mangler;
use crate::lto::symbols::flags;
use crate::lto::table::{HEADER_WORDS, MODULE_WORDS, NO_COMDAT, ROW_WORDS, flag};
use crate::module::Error;
use crate::module::triple::Triple;

const VERSION: u64 = 3;

impl File<'_> {
    /// None for a module with no data layout. The first strings are added all the same.
    pub(super) fn symtab(&mut self) -> Result<Option<Vec<u8>>, Error> {
        let (module, strings) = (&self.interned.module, &mut self.strings);
        let producer = format!("{} {}", self.version, self.revision);
        let [producer, triple_string, source] =
            [producer.trim_end(), &module.triple, &module.source_filename]
                .map(|text| strings.add(text));
        if self.interned.data_layout.as_str().is_empty() {
            return Ok(None);
        }
        let (triple, mut mangler) =
            (Triple::new(&module.triple, self.edition.major), Mangler::new(self.interned));
        // LLVM numbers the symbols with no name afresh for the linker's options, which may then name
        // the wrong one.
        let mut exporter = Mangler::new(self.interned);
        let (mut symbols, mut further, mut options) = (Vec::new(), Vec::new(), String::new());
        let functions = (module.variables.len()..).zip(&module.functions);
        let functions = functions.map(|(index, one)| (index, &one.symbol, None, Some(one)));
        let variables = module.variables.iter().enumerate();
        let variables = variables.map(|(index, one)| (index, &one.symbol, Some(one), None));
        for (index, symbol, variable, function) in functions.chain(variables) {
            let mangled = mangler.name(index, symbol, function)?;
            let imported = symbol.dll_storage == crate::module::DllStorage::Import;
            symbols.extend(strings.add(if imported {
                format!("__imp_{mangled}")
            } else {
                mangled
            }));
            symbols.extend(strings.add(&symbol.name));
            // LLVM 16's list of runtime library calls has entries with no name, which match.
            let is_used = symbol.name.is_empty() && self.edition.major == 16;
            let is_defined = variable.is_some_and(|variable| variable.initializer.is_some());
            let flags = flags(symbol, variable, is_defined) | if is_used { flag::USED } else { 0 };
            symbols.extend([NO_COMDAT, flags].map(u64::from));
            let is_common = symbol.linkage == Linkage::Common;
            if is_common || !symbol.section.is_empty() {
                further.extend(match is_common {
                    true => {
                        [mangler.size(symbol.ty, index, symbol)?, symbol.alignment.unwrap_or(0)]
                    }
                    false => [0, 0],
                });
                let fallback = strings.add("");
                further.extend(fallback.into_iter().chain(strings.add(&symbol.section)));
            }
            if triple.is_coff() && is_defined {
                options += &exporter.coff_options(index, symbol, &triple)?;
            }
        }
        if triple.names_offset_table() {
            symbols.extend(strings.add("_GLOBAL_OFFSET_TABLE_").into_iter().chain(strings.add("")));
            symbols.extend([NO_COMDAT, flag::UNDEFINED | flag::USED | flag::GLOBAL].map(u64::from));
        }
        let mut end = HEADER_WORDS;
        let mut range = |words: usize, row: usize| {
            end += words;
            [(end - words) * 4, words / row].map(|number| number as u64)
        };
        let (modules, comdats) = (range(MODULE_WORDS, MODULE_WORDS), range(0, 1));
        let rows = [symbols.len(), further.len()].map(|words| range(words, ROW_WORDS));
        let (options, libraries) = (strings.add(options), range(0, 1));
        let header = [
            producer,
            modules,
            comdats,
            rows[0],
            rows[1],
            triple_string,
            source,
            options,
            libraries,
        ];
        let words = [VERSION].into_iter().chain(header.into_iter().flatten());
        let words = words.chain([0, rows[0][1], 0]).chain(symbols).chain(further);
        Ok(Some(words.flat_map(|word| (word as u32).to_le_bytes()).collect()))
    }
}
