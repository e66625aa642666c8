//! The line of one thing in a module, apart from the rest of the text.

use std::fmt;

use foldhash::HashMap;

use super::printer::{Printer, Reference, put};
use super::types::Printed;
use super::whole::too_long;
use crate::module::{
    BlockId, Body, DebugRecordKind, Global, GlobalId, GlobalKind, Id, InstructionId, Linkage,
    MetadataId, Module, Origin, Value,
};
use crate::records::symbols::SELECTIONS;
use crate::spelling::Quoted;
use crate::{Error, Name, Release, TypeId};

/// What has a line of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Entity {
    /// By its index in [`HEADERS`].
    Header(usize),
    Struct(TypeId),
    /// Of a function, only its head.
    Symbol(GlobalId),
    Step(GlobalId, Step),
    /// By its index among the named metadata.
    Named(usize),
    Node(MetadataId),
}

/// A line of a function's body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Label(BlockId),
    /// By its index among those before the instruction.
    Record(InstructionId, u32),
    Instruction(InstructionId),
}

pub(crate) const HEADERS: [&str; 4] =
    ["source_filename =", "target datalayout =", "target triple =", "module asm"];

/// Whether no object file would have its name.
pub(crate) fn is_nameless(global: &Global) -> bool {
    global.name.is_empty() || (global.linkage == Linkage::Private && !global.is_reserved())
}

impl Entity {
    pub(crate) fn origin(self, module: &Module) -> Origin {
        match self {
            Self::Header(index) if HEADERS[index].contains("datalayout") => module.layout_origin,
            Self::Header(_) | Self::Struct(_) => Origin::default(),
            Self::Symbol(id) => module.globals[id].origin,
            Self::Step(id, step) => match (step, body_of(module, id)) {
                (Step::Label(block), body) => body.origin(body.instructions_of(block)[0]),
                (Step::Record(id, index), body) => {
                    body.extras(&body.instructions[id]).records[index as usize].origin
                }
                (Step::Instruction(id), body) => body.origin(id),
            },
            Self::Named(index) => module.named_metadata[index].origin,
            Self::Node(id) => module.metadata.origin(id),
        }
    }
}

fn body_of(module: &Module, id: GlobalId) -> &Body {
    module.globals[id].body.as_ref().expect("it has steps")
}

/// Prints one line at a time.
pub(crate) struct Lines<'m>(Printer<'m>);

impl<'m> Lines<'m> {
    /// Its lines have the numbers of the whole text.
    pub(crate) fn shown(module: &'m Module) -> Self {
        let mut printer = Printer { is_alone: true, ..Printer::new(module) };
        printer.number_globals();
        printer.number_structs();
        module.globals_of(GlobalKind::Function).for_each(|one| printer.number_function(one));
        Self(printer)
    }

    /// Its lines have no [`Reference`], call each struct by its class, and are spelled alike for
    /// every release.
    pub(crate) fn shapes(module: &'m Module, classes: HashMap<TypeId, Name>) -> Self {
        let mut printer = Printer::new(module);
        // A line may be asked for several times.
        printer.out.limit = printer.out.limit.saturating_mul(4);
        (printer.release, printer.is_alone, printer.program_space) = (Release::MAIN, true, 0);
        (printer.struct_numbers, printer.references) = (classes, Some(Vec::new()));
        Self(printer)
    }

    /// The error says that all the lines together have passed the limit of a text.
    pub(crate) fn of(&mut self, entity: Entity) -> Result<(&str, &[Reference]), Error> {
        let printer = &mut self.0;
        printer.out.limit = printer.out.limit.saturating_sub(printer.out.text.len());
        printer.out.text.clear();
        printer.references.iter_mut().for_each(Vec::clear);
        printer.entity(entity).map_err(|_| too_long(printer.module))?;
        Ok((&printer.out.text, printer.references.as_deref().unwrap_or_default()))
    }
}

impl Printer<'_> {
    fn entity(&mut self, entity: Entity) -> fmt::Result {
        let module = self.module;
        if let Entity::Symbol(id) | Entity::Step(id, _) = entity
            && self
                .function
                .as_ref()
                .is_none_or(|(own, _)| own.address != module.globals[id].address)
        {
            self.enter(&module.globals[id]);
        }
        match entity {
            Entity::Header(index) => {
                let assembly = module.assembly.strip_suffix(b"\n").unwrap_or(&module.assembly);
                let all = [&module.source_filename, &module.data_layout, &module.triple, assembly];
                put!(self, "{} {}", HEADERS[index], Quoted(all[index]))
            }
            Entity::Struct(id) => {
                let numbers = Some(&self.struct_numbers);
                put!(self, "{}", Printed { types: &module.types, id, defined: true, numbers })
            }
            Entity::Symbol(id) => self.symbol(&module.globals[id]),
            Entity::Step(id, step) => self.step(body_of(module, id), step),
            Entity::Named(index) => self.named_metadata(&module.named_metadata[index]),
            Entity::Node(id) if self.references.is_some() => self.node(id),
            Entity::Node(id) => {
                put!(self, "!{} = ", self.node_numbers[id.index()].wrapping_sub(1))?;
                self.node(id)
            }
        }
    }

    fn symbol(&mut self, global: &Global) -> fmt::Result {
        if global.kind == GlobalKind::Function { self.head(global) } else { self.global(global) }?;
        let selection = global.comdat.map(|id| usize::from(self.module.comdats[id].selection));
        let word = selection.and_then(|number| SELECTIONS.get(number.wrapping_sub(1)));
        word.map_or(Ok(()), |word| put!(self, " ; comdat {word}"))
    }

    fn step(&mut self, body: &Body, step: Step) -> fmt::Result {
        match step {
            Step::Label(block) => self.value(Value::Block(block)).and_then(|()| self.text(":")),
            Step::Record(id, index) => {
                let record = &body.extras(&body.instructions[id]).records[index as usize];
                self.debug_record(record.kind, record.operands())
            }
            Step::Instruction(id) => match self.as_record(body, id) {
                Some((kind, operands)) => self.debug_record(kind, &operands),
                None => self.whole_instruction(body, id),
            },
        }
    }

    /// The debug record that a call of `llvm.dbg.*` stands for.
    fn as_record(
        &self,
        body: &Body,
        id: InstructionId,
    ) -> Option<(DebugRecordKind, Vec<MetadataId>)> {
        let call = Some(&body.instructions[id]).filter(|call| call.opcode.is_call())?;
        let [Value::Constant(callee), arguments @ ..] = body.operands(call) else { return None };
        let name = self.module.global_at(*callee)?.name.strip_prefix(b"llvm.dbg.")?;
        let kind = DebugRecordKind::named(&format!("dbg_{}", name.escape_ascii()), Release::MAIN)?;
        let nodes = arguments.iter().map(|&value| match value {
            Value::Metadata(id) => Some(id),
            _ => None,
        });
        Some((kind, nodes.chain([call.location]).collect::<Option<_>>()?))
    }
}
