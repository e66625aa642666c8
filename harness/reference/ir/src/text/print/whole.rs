//! The order of a module's text.

use std::fmt;

use indexmap::IndexSet;

use super::printer::{Out, Printer, put};
use super::structs;
use super::types::Printed;
use crate::limits::TEXT_PER_ENTITY;
use crate::module::{ConstantKind, Global, GlobalKind, Module, Origin, Slot};
use crate::records::symbols::SELECTIONS;
use crate::release::Rule;
use crate::spelling::{Named, Quoted};
use crate::{Error, Name, TypeId};

/// The text that the module's release prints for it, without comments. That of a file from before
/// LLVM 16 has its typed pointers and old fields, and is otherwise spelled as 16 spells it.
pub fn print(module: &Module) -> Result<String, Error> {
    printed(module, None).map(|(text, _)| text)
}

/// The same text, and for each instruction, debug record and node: where it was read, and the index at
/// which its line starts.
pub fn print_with_origins(module: &Module) -> Result<(String, Vec<(Origin, usize)>), Error> {
    printed(module, Some(Vec::new()))
}

fn printed(
    module: &Module,
    origins: Option<Vec<(Origin, usize)>>,
) -> Result<(String, Vec<(Origin, usize)>), Error> {
    let mut printer = Printer { origins, ..Printer::new(module) };
    match printer.module() {
        Ok(()) => Ok((printer.out.text, printer.origins.unwrap_or_default())),
        Err(fmt::Error) => Err(too_long(module)),
    }
}

pub(super) fn too_long(module: &Module) -> Error {
    Error::new("limit", format!("its text is longer than {} MiB", limit(module) >> 20))
}

fn limit(module: &Module) -> usize {
    let data = module.constants.iter().map(|(_, constant)| match &constant.kind {
        ConstantKind::Data(data) => 1 + data.len() / 64,
        kind => 1 + kind.parts().len(),
    });
    let bodies = module.symbols().map(|global| {
        1 + global.body.as_ref().map_or(0, |body| body.instructions.len() + body.values.len())
    });
    let bytes = (module.metadata.bytes.len() + module.assembly.len()) / 64;
    let entities = data.chain(bodies).sum::<usize>()
        + module.metadata.len()
        + module.metadata.cells.len() / 16
        + bytes;
    entities.saturating_mul(TEXT_PER_ENTITY).saturating_add(64 << 20)
}

impl<'m> Printer<'m> {
    pub(super) fn new(module: &'m Module) -> Self {
        Self {
            module,
            release: module.release(),
            out: Out { text: String::new(), limit: limit(module) },
            struct_numbers: Default::default(),
            global_numbers: Default::default(),
            groups: Default::default(),
            nodes: Vec::new(),
            node_numbers: vec![0; module.metadata.len()],
            locations: Default::default(),
            origins: None,
            function: None,
            other_locals: Default::default(),
            program_space: module
                .layout()
                .ok()
                .and_then(|layout| layout.address_space("P"))
                .unwrap_or(0),
            is_alone: false,
            references: None,
        }
    }

    fn module(&mut self) -> fmt::Result {
        let module = self.module;
        self.number_globals();
        let header = [
            ("source_filename", &module.source_filename),
            ("target datalayout", &module.data_layout),
            ("target triple", &module.triple),
        ];
        for (words, text) in header.into_iter().filter(|(_, text)| !text.is_empty()) {
            put!(self, "{words} = {}\n", Quoted(text))?;
        }
        self.assembly()?;
        self.structs()?;
        let objects =
            module.globals_of(GlobalKind::Function).chain(module.globals_of(GlobalKind::Variable));
        for id in objects.filter_map(|global| global.comdat).collect::<IndexSet<_>>() {
            let comdat = &module.comdats[id];
            let selection = SELECTIONS
                .get(usize::from(comdat.selection).wrapping_sub(1))
                .unwrap_or(&SELECTIONS[0]);
            put!(self, "\n${} = comdat {selection}\n", Named(&comdat.name))?;
        }
        for kind in [GlobalKind::Variable, GlobalKind::Alias, GlobalKind::IFunc] {
            self.paragraph(module.globals_of(kind), Self::global)?;
        }
        module.globals_of(GlobalKind::Function).try_for_each(|function| self.function(function))?;
        let groups = std::mem::take(&mut self.groups);
        self.paragraph(groups.into_iter().enumerate(), |printer, (number, set)| {
            put!(printer, "attributes #{number} = {{")?;
            printer.set(set, true)?;
            printer.text(" }")
        })?;
        self.paragraph(&module.named_metadata, Self::named_metadata)?;
        let nodes = std::mem::take(&mut self.nodes);
        self.paragraph(nodes.into_iter().enumerate(), |printer, (number, id)| {
            printer.starts(module.metadata.origin(id));
            put!(printer, "!{number} = ")?;
            printer.node(id)
        })
    }

    /// A line for each item, after an empty one.
    fn paragraph<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        each: impl Fn(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        items.into_iter().enumerate().try_for_each(|(index, item)| {
            self.text_if(index == 0, "\n")?;
            each(self, item)?;
            self.text("\n")
        })
    }

    /// What a function's body holds is numbered when that is printed.
    pub(super) fn number_globals(&mut self) {
        let module = self.module;
        let own = |printer: &mut Self, global: &'m Global| {
            if global.name.is_empty() {
                printer.global_numbers.insert(global.address, printer.global_numbers.len());
            }
            printer.groups.extend(module.attributes.at(global.attributes, Slot::Function));
        };
        for global in module.symbols().filter(|global| global.kind != GlobalKind::Function) {
            own(self, global);
            global.attachments.iter().for_each(|attachment| self.number_nodes(attachment.node));
        }
        module
            .named_metadata
            .iter()
            .flat_map(|named| &named.operands)
            .for_each(|&id| self.number_nodes(id));
        module.globals_of(GlobalKind::Function).for_each(|function| own(self, function));
    }

    fn assembly(&mut self) -> fmt::Result {
        let (all, is_one) = (&self.module.assembly, self.release.has(Rule::AssemblyInLines));
        let lines = all
            .split_inclusive(|&byte| byte == b'\n')
            .map(|line| line.strip_suffix(b"\n").unwrap_or(line));
        self.paragraph(lines.enumerate(), |printer, (index, line)| {
            printer.text_if(is_one && index == 0, "module asm\n")?;
            put!(printer, "{}{}", if is_one { "    " } else { "module asm " }, Quoted(line))
        })
    }

    /// Gives all that are in use.
    pub(super) fn number_structs(&mut self) -> Vec<TypeId> {
        let (types, found) = (&self.module.types, structs::find(self.module));
        let numbered =
            found.iter().filter(|&&id| matches!(types[id].name(), Some(Name::Number(_))));
        self.struct_numbers = numbered.copied().zip((0..).map(Name::Number)).collect();
        found
    }

    fn structs(&mut self) -> fmt::Result {
        let (types, mut found) = (&self.module.types, self.number_structs());
        let is_numbered = |id: &TypeId| matches!(types[*id].name(), Some(Name::Number(_)));
        // D150371's definitions stand before any use, and so each after its parts.
        found.sort_by_key(|id| {
            (!types.is_declared(*id), !is_numbered(id), types.is_declared(*id).then_some(*id))
        });
        self.paragraph(found, |printer, id| {
            let printed = |id, defined| Printed {
                types,
                id,
                defined,
                numbers: Some(&printer.struct_numbers),
            };
            match types.stored(id).ok().filter(|_| types.is_declared(id)) {
                Some(stored) => put!(
                    printer,
                    "type {} {{ layout: type {}, canBeGlobal: i1 {}, hasZeroInit: i1 {} }}",
                    printed(id, false),
                    printed(stored.layout, false),
                    stored.can_be_global,
                    stored.has_zero_init
                ),
                None => put!(printer, "{}", printed(id, true)),
            }
        })
    }
}
