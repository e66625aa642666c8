//! Metadata as an operand, as an attachment, and under a name.

use std::fmt;

use smallvec::SmallVec;

use super::printer::Reference;
use super::printer::{Printer, put};
use crate::module::{Attachment, Id, Metadata, MetadataId, NamedMetadata, NodeKind, NodeView};
use crate::spelling::{Quoted, is_name_byte};

impl Printer<'_> {
    /// Numbers a node and those that it leads to, each before its operands. An expression has no number.
    pub(super) fn number_nodes(&mut self, id: MetadataId) {
        let table = &self.module.metadata;
        if self.node_numbers[id.index()] != 0 {
            return;
        }
        let mut stack = vec![id];
        while let Some(id) = stack.pop() {
            let is_new = |node: &NodeView<'_>| {
                node.kind != NodeKind::Expression && self.node_numbers[id.index()] == 0
            };
            let Some(node) = table.node(id).filter(is_new) else { continue };
            let next = self.nodes.len() as u32 + 1;
            self.node_numbers[id.index()] = match node.kind == NodeKind::Location && !node.distinct
            {
                true => *self.locations.entry([node.operands, node.numbers]).or_insert(next),
                false => next,
            };
            if self.node_numbers[id.index()] == next {
                self.nodes.push(id);
                stack.extend(table.operands(id).flatten().rev());
            }
        }
    }

    pub(super) fn metadata(&mut self, id: Option<MetadataId>) -> fmt::Result {
        let (Some(id), table) = (id, &self.module.metadata) else { return self.text("null") };
        match table[id] {
            Metadata::String(_) => put!(self, "!{}", Quoted(table.string(id).unwrap_or_default())),
            Metadata::Value(value) => self.typed(value),
            Metadata::Arguments(_) => {
                self.text("!DIArgList(")?;
                self.joined(table.operands(id).flatten(), ", ", |printer, id| match table[id] {
                    Metadata::Value(value) => printer.typed(value),
                    _ => printer.text("<badref>"),
                })?;
                self.text(")")
            }
            Metadata::Node(node) if node.kind == NodeKind::Expression => self.node(id),
            Metadata::Node(_) if self.gathers(Reference::Node(id)) => self.text("!"),
            Metadata::Node(_) => put!(self, "!{}", self.node_numbers[id.index()].wrapping_sub(1)),
        }
    }

    /// `!name`, in which a byte may be escaped.
    fn identifier(&mut self, name: &[u8]) -> fmt::Result {
        self.text("!")?;
        name.iter().enumerate().try_for_each(|(index, &byte)| {
            match is_name_byte(byte) && !(index == 0 && byte.is_ascii_digit()) {
                true => put!(self, "{}", char::from(byte)),
                false => put!(self, "\\{byte:02X}"),
            }
        })
    }

    pub(super) fn attachments(&mut self, before: &str, attachments: &[Attachment]) -> fmt::Result {
        let kinds = &self.module.metadata_kinds;
        let name = |own: &Attachment| kinds.get(own.kind as usize).map_or(&[][..], |name| name);
        let mut attachments = SmallVec::<[_; 4]>::from_slice(attachments);
        if self.is_alone {
            attachments.sort_by_key(name);
        }
        attachments.iter().try_for_each(|attachment| {
            self.text(before)?;
            self.identifier(name(attachment))?;
            self.text(" ")?;
            self.metadata(Some(attachment.node))
        })
    }

    pub(super) fn named_metadata(&mut self, named: &NamedMetadata) -> fmt::Result {
        self.starts(named.origin);
        self.identifier(&named.name)?;
        self.text(" = !{")?;
        self.joined(&named.operands, ", ", |printer, &id| printer.metadata(Some(id)))?;
        self.text("}")
    }
}
