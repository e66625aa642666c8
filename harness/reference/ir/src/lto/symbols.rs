//! What a symbol table should say of each symbol, and where one says otherwise.

use std::collections::HashMap;

use super::table::flag;
use super::{Row, SymbolTable};
use crate::Release;
use crate::module::{Global, GlobalKind, Linkage, Module, UnnamedAddr};
use crate::records::numbers::VISIBILITY;
use crate::release::Rule;

/// What a symbol is if it has each flag.
const PROPERTIES: [(u32, &str); 12] = [
    (flag::UNDEFINED, "undefined"),
    (flag::WEAK, "weak"),
    (flag::COMMON, "common"),
    (flag::GLOBAL, "global"),
    (flag::FUNCTION, "a function"),
    (flag::THREAD_LOCAL, "thread-local"),
    (flag::INDIRECT, "an alias"),
    (flag::USED, "marked as used"),
    (flag::OMITTABLE, "one that the linker may omit"),
    (flag::UNNAMED_ADDR, "unnamed_addr"),
    (1, "hidden"),
    (2, "protected"),
];

/// The flags that follow from a symbol's own record, and from whether it leads into a function.
pub(crate) fn flags(symbol: &Global, is_code: bool) -> u32 {
    use Linkage::{Common, ExternWeak, LinkOnce, LinkOnceOdr, Weak, WeakOdr};
    let (linkage, address) = (symbol.linkage, symbol.unnamed_addr);
    let is_variable = symbol.kind == GlobalKind::Variable;
    let is_unchanging = !is_variable || symbol.constant;
    let bits = [
        (flag::FURTHER, linkage == Common || !symbol.section.is_empty()),
        (flag::UNDEFINED, symbol.is_undefined()),
        (flag::WEAK, matches!(linkage, LinkOnce | LinkOnceOdr | Weak | WeakOdr | ExternWeak)),
        (flag::COMMON, linkage == Common),
        (flag::THREAD_LOCAL, symbol.thread_local.is_some()),
        (
            flag::OMITTABLE,
            linkage == LinkOnceOdr
                && (address == UnnamedAddr::Global
                    || (address == UnnamedAddr::Local && is_unchanging)),
        ),
        (flag::GLOBAL, !symbol.is_local()),
        (
            flag::INTERNAL,
            linkage == Linkage::Private
                || symbol.is_reserved()
                || (is_variable && symbol.section == "llvm.metadata"),
        ),
        (flag::UNNAMED_ADDR, address == UnnamedAddr::Global),
        (flag::FUNCTION, is_code),
        (flag::INDIRECT, symbol.kind == GlobalKind::Alias),
    ];
    let set = bits.iter().filter(|(_, is_set)| *is_set);
    set.fold(VISIBILITY.of(symbol.visibility) as u32, |flags, (bit, _)| flags | bit)
}

fn quoted(text: &[u8]) -> String {
    format!("`{}`", text[..text.len().min(300)].escape_ascii())
}

fn text_difference(what: &str, stored: &[u8], right: &[u8]) -> Option<String> {
    (stored != right)
        .then(|| format!("{what} is {} in it, and {} in the module", quoted(stored), quoted(right)))
}

impl Row<'_> {
    fn is_for_linker(&self) -> bool {
        self.flags & (flag::GLOBAL | flag::INTERNAL) == flag::GLOBAL
    }

    fn flag_difference(&self, right: u32, compared: u32) -> Option<String> {
        let differing = (self.flags ^ right) & compared;
        let &(bit, property) = PROPERTIES.iter().find(|(bit, _)| differing & bit != 0)?;
        let (stored, right) = if right & bit == 0 { ("", " not") } else { (" not", "") };
        let name = quoted(self.name);
        Some(format!("it says that {name} is{stored} {property}, and in the module it is{right}"))
    }

    fn difference(&self, right: &Self, compared: u32) -> Option<String> {
        let name = quoted(self.name);
        let texts = [
            ("a symbol", self.name, right.name),
            (&format!("the symbol behind {name}"), self.ir_name, right.ir_name),
            (&format!("the section of {name}"), self.section, right.section),
            (&format!("the fallback of {name}"), self.fallback, right.fallback),
        ];
        let others =
            [("comdat", self.comdat != right.comdat), ("size", self.common != right.common)];
        (texts.iter().find_map(|(what, stored, right)| text_difference(what, stored, right)))
            .or_else(|| self.flag_difference(right.flags, compared))
            .or_else(|| {
                let (what, _) = others.iter().find(|(_, differs)| *differs)?;
                Some(format!("it gives {name} another {what} than the module does"))
            })
    }
}

impl SymbolTable<'_> {
    /// The first thing that it tells a linker otherwise than `right`, a table that `release` has made afresh.
    pub fn difference(&self, right: &Self, release: Release) -> Option<String> {
        let compared = if release.has(Rule::FirstTripleKept) { !flag::USED } else { u32::MAX };
        let [libraries, right_libraries] = [self, right].map(|table| table.libraries.concat());
        let texts = [
            ("the triple", self.triple, right.triple),
            ("the source file", self.source_filename, right.source_filename),
            ("the linker's options", self.linker_options, right.linker_options),
            ("the list of libraries", &libraries, &right_libraries),
        ];
        let of_header =
            texts.iter().find_map(|(what, own, right)| text_difference(what, own, right));
        of_header.or_else(|| {
            self.modules.iter().zip(&right.modules).find_map(|(own, right)| {
                let [own, right] = [own, right]
                    .map(|rows| rows.iter().filter(|row| row.is_for_linker()).collect::<Vec<_>>());
                let (has, needs) = (own.len(), right.len());
                let unequal = own.iter().zip(&right).filter(|(own, right)| own != right);
                (unequal.filter_map(|(own, right)| own.difference(right, compared)).next()).or_else(
                    || {
                        (has != needs)
                            .then(|| format!("it has {has} global symbols, and the module {needs}"))
                    },
                )
            })
        })
    }

    /// The first thing that it says otherwise than the modules' records do. Mangled names, comdats,
    /// the sizes of common symbols and those of inline assembly are not compared.
    pub fn contradiction(&self, modules: &[&Module]) -> Option<String> {
        // LLVM makes another table where files have been joined.
        let first = modules.first().filter(|_| modules.len() == self.modules.len())?;
        let of_header = [
            ("the triple", self.triple, &first.triple),
            ("the source file", self.source_filename, &first.source_filename),
        ];
        (of_header.iter().find_map(|(what, own, right)| text_difference(what, own, right)))
            .or_else(|| self.modules.iter().zip(modules).find_map(|(a, b)| contradiction(a, b)))
    }
}

fn contradiction(rows: &[Row<'_>], module: &Module) -> Option<String> {
    const OF_LINKAGE: u32 = flag::WEAK | flag::GLOBAL;
    const OF_RECORD: u32 = !(flag::USED | flag::INTERNAL);
    // A writer may declare intrinsics for the time of its work alone.
    let is_compared = |name: &[u8]| !name.is_empty() && !name.starts_with(b"llvm.");
    let named = rows.iter().filter(|row| is_compared(row.ir_name));
    let mut left: HashMap<_, _> = named.map(|row| (row.ir_name, row)).collect();
    let of_symbol =
        module.symbols().filter(|symbol| is_compared(&symbol.name)).find_map(|symbol| {
            let Some(row) = left.remove(&*symbol.name) else {
                return Some(format!("it lacks the module's {}", quoted(&symbol.name)));
            };
            let is_object = matches!(symbol.kind, GlobalKind::Variable | GlobalKind::Function);
            let right = flags(symbol, symbol.kind == GlobalKind::Function);
            row.flag_difference(right, if is_object { OF_RECORD } else { OF_LINKAGE }).or_else(
                || {
                    let what =
                        (is_object && *row.section != *symbol.section).then(|| quoted(row.name))?;
                    text_difference(&format!("the section of {what}"), row.section, &symbol.section)
                },
            )
        });
    let surplus = || left.keys().min().map(|name| quoted(name));
    of_symbol.or_else(|| Some(format!("it has {}, which the module lacks", surplus()?)))
}
