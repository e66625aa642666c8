//! The symbol table, from which linkers take a file's symbols without reading its module.
//!
//! It is an array of 32-bit words: a header, then a row for the module, one for each symbol, and
//! one more for each symbol that is common or has a section.

use super::File;
use super::mangle::Mangler;
use crate::module::codes::VISIBILITY;
use crate::module::interned::is_local;
use crate::module::triple::Triple;
use crate::module::{Error, Linkage, Symbol, UnnamedAddr, Variable};

const VERSION: u64 = 3;
const HEADER_WORDS: usize = 19;
const MODULE_WORDS: usize = 3;
/// The words of a symbol's row, and of its further one.
const ROW_WORDS: usize = 6;
const NO_COMDAT: u64 = u32::MAX as u64;

/// `variable` is none for a function, which is always a declaration.
fn flags(symbol: &Symbol, variable: Option<&Variable>) -> u64 {
    use Linkage::{AvailableExternally, Common, ExternWeak, LinkOnce, LinkOnceOdr, Weak, WeakOdr};
    let (linkage, address) = (symbol.linkage, symbol.unnamed_addr);
    let is = |test: fn(&Variable) -> bool| variable.is_some_and(test);
    let bits = [
        (2, linkage == Common || !symbol.section.is_empty()),
        (3, !is(|variable| variable.initializer.is_some()) || linkage == AvailableExternally),
        (4, matches!(linkage, LinkOnce | LinkOnceOdr | Weak | WeakOdr | ExternWeak)),
        (5, linkage == Common),
        (8, is(|variable| variable.thread_local.is_some())),
        // The linker may leave it out of its own table.
        (
            9,
            linkage == LinkOnceOdr
                && (address == UnnamedAddr::Global
                    || (address == UnnamedAddr::Local && is(|variable| variable.constant))),
        ),
        (10, !is_local(symbol)),
        // It is of no concern to the linker.
        (
            11,
            linkage == Linkage::Private
                || (variable.is_some() && symbol.section == "llvm.metadata"),
        ),
        (12, address == UnnamedAddr::Global),
        (13, variable.is_none()),
    ];
    bits.iter()
        .fold(VISIBILITY.of(symbol.visibility), |flags, &(bit, set)| flags | u64::from(set) << bit)
}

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
            symbols.extend([NO_COMDAT, flags(symbol, variable) | u64::from(is_used) << 7]);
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
            if triple.is_coff() && variable.is_some_and(|v| v.initializer.is_some()) {
                options += &exporter.coff_options(index, symbol, &triple)?;
            }
        }
        if triple.names_offset_table() {
            let undefined_used_and_global = 1 << 3 | 1 << 7 | 1 << 10;
            symbols.extend(strings.add("_GLOBAL_OFFSET_TABLE_").into_iter().chain(strings.add("")));
            symbols.extend([NO_COMDAT, undefined_used_and_global]);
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
