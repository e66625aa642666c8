//! The blocks of a function.

use std::fmt;

use super::printer::{Printer, put};
use crate::module::{
    Body, DebugRecord, DebugRecordKind, Global, InstructionId, Local, MetadataId, Value,
};

impl<'m> Printer<'m> {
    pub(super) fn enter(&mut self, function: &'m Global) {
        self.function = Some((function, self.module.locals_of(function)));
    }

    /// Numbers the nodes that a function leads to.
    pub(super) fn number_function(&mut self, function: &Global) {
        function.attachments.iter().for_each(|attachment| self.number_nodes(attachment.node));
        let Some(body) = &function.body else { return };
        for (_, instruction) in body.walk() {
            let extras = body.extras(instruction);
            extras
                .records
                .iter()
                .flat_map(DebugRecord::operands)
                .for_each(|&id| self.number_nodes(id));
            body.in_memory_order(instruction, |value| {
                if let Value::Metadata(id) = value {
                    self.number_nodes(id);
                }
            });
            let attached = instruction
                .location
                .into_iter()
                .chain(extras.attachments.iter().map(|one| one.node));
            attached.for_each(|id| self.number_nodes(id));
        }
    }

    pub(super) fn body(&mut self, body: &'m Body) -> fmt::Result {
        self.text(" {")?;
        for (index, &block) in body.layout.iter().enumerate() {
            match self
                .function
                .as_ref()
                .and_then(|(_, locals)| locals.get(&Value::Block(block)).copied())
            {
                Some(Local::Numbered(_)) if index == 0 => self.text("\n"),
                Some(name) => put!(self, "\n{name}:\n"),
                None => Ok(()),
            }?;
            for &id in body.instructions_of(block) {
                let instruction = &body.instructions[id];
                for record in body.extras(instruction).records {
                    self.starts(record.origin);
                    self.text("    ")?;
                    self.debug_record(record.kind, record.operands())?;
                    self.text("\n")?;
                }
                self.starts(body.origin(id));
                self.text("  ")?;
                self.whole_instruction(body, id)?;
                self.text("\n")?;
            }
        }
        self.text("}")
    }

    pub(super) fn debug_record(
        &mut self,
        kind: DebugRecordKind,
        operands: &[MetadataId],
    ) -> fmt::Result {
        put!(self, "#{}(", kind.word())?;
        self.joined(operands, ", ", |printer, &id| printer.metadata(Some(id)))?;
        self.text(")")
    }

    /// With its name and its attachments.
    pub(super) fn whole_instruction(&mut self, body: &Body, id: InstructionId) -> fmt::Result {
        let instruction = &body.instructions[id];
        if instruction.ty != self.module.common.void {
            self.value(Value::Instruction(id))?;
            self.text(" = ")?;
        }
        self.instruction(body, instruction)?;
        if let Some(location) = instruction.location {
            self.text(", !dbg ")?;
            self.metadata(Some(location))?;
        }
        self.attachments(", ", body.extras(instruction).attachments)
    }
}
