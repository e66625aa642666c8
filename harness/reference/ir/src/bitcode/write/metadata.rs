//! The module's block of metadata, and that of a function.

use std::ops::Range;

use bitparity_bitstream::Op::{self, Array, Blob, Fixed, Vbr};

use super::file::{File, Written};
use crate::Error;
use crate::bitcode::strings;
use crate::codes::{block, metadata as code};
use crate::module::{
    Attachment, Global, GlobalKind, Integer, Metadata, MetadataId, NodeKind, NodeView, Value,
};
use crate::records::shapes::{Form, Rest};

/// With more nodes and constants than this, the module's block has an index of them.
const UNINDEXED: usize = 25;

const LOCATION: [Op; 8] = [Fixed(1), Vbr(6), Vbr(8), Vbr(6), Vbr(6), Fixed(1), Vbr(6), Fixed(3)];
const GENERIC: [Op; 6] = [Fixed(1), Vbr(6), Fixed(1), Vbr(6), Array, Vbr(6)];

/// The ids of those two abbreviations, once a block has defined them.
#[derive(Default)]
struct Defined([Option<u32>; 2]);

impl File<'_> {
    pub(super) fn module_metadata(&mut self) -> Written {
        let (module, all) = (self.module, self.numbering.metadata.owned_by(0));
        if all.is_empty() && module.named_metadata.is_empty() {
            return Ok(());
        }
        self.out.enter_block(block::METADATA, 4)?;
        let mut defined = Defined::default();
        self.abbreviation(NodeKind::Location, &mut defined)?;
        self.abbreviation(NodeKind::Generic, &mut defined)?;
        let offset = self.define(code::INDEX_OFFSET, &[Fixed(32), Fixed(32)])?;
        let index = self.define(code::INDEX, &[Array, Vbr(6)])?;
        let others = self.strings_first(all)?;
        let is_indexed = others.len() > UNINDEXED;
        if is_indexed {
            self.record(Some(offset), code::INDEX_OFFSET, &[0, 0])?;
        }
        let (start, mut steps) = (self.out.bit(), Vec::with_capacity(others.len()));
        let mut last = start;
        for at in others {
            let id = self.numbering.metadata.order[at];
            steps.push(self.out.bit() - std::mem::replace(&mut last, self.out.bit()));
            self.metadata(id, None, &mut defined)?;
        }
        if is_indexed {
            let distance = self.out.bit() - start;
            self.patches
                .extend([(start - 64, distance as u32), (start - 32, (distance >> 32) as u32)]);
            self.record(Some(index), code::INDEX, &steps)?;
        }
        self.named_metadata()?;

        let declarations =
            module.globals_of(GlobalKind::Function).filter(|function| function.body.is_none());
        let others =
            module.globals_of(GlobalKind::Variable).chain(module.globals_of(GlobalKind::IFunc));
        for global in declarations.chain(others).filter(|global| !global.attachments.is_empty()) {
            self.operands.push(self.numbering.constant(global.address));
            self.push_attachments(&global.attachments);
            self.emit(None, code::GLOBAL_DECL_ATTACHMENT)?;
        }
        Ok(self.out.end_block()?)
    }

    fn named_metadata(&mut self) -> Written {
        let mut abbreviation = None;
        for named in &self.module.named_metadata {
            abbreviation =
                Some(abbreviation.map_or_else(|| self.define(code::NAME, &[Array, Fixed(8)]), Ok)?);
            self.push_bytes(&named.name);
            self.emit(abbreviation, code::NAME)?;
            self.operands
                .extend(named.operands.iter().map(|&id| self.numbering.metadata.number(id)));
            self.emit(None, code::NAMED_NODE)?;
        }
        Ok(())
    }

    pub(super) fn function_metadata(&mut self, function: &Global) -> Written {
        if self.locals.metadata.is_empty() && self.locals.local_metadata.is_empty() {
            return Ok(());
        }
        self.out.enter_block(block::METADATA, 3)?;
        let mut defined = Defined::default();
        for at in self.strings_first(self.locals.metadata.clone())? {
            self.metadata(self.numbering.metadata.order[at], None, &mut defined)?;
        }
        for at in 0..self.locals.local_metadata.len() {
            self.metadata(self.locals.local_metadata[at], Some(function), &mut defined)?;
        }
        Ok(self.out.end_block()?)
    }

    pub(super) fn push_attachments(&mut self, attachments: &[Attachment]) {
        let pairs = attachments
            .iter()
            .map(|one| [one.kind.into(), self.numbering.metadata.number(one.node)]);
        self.operands.extend(pairs.flatten());
    }

    /// Writes the strings that a run of the order starts with, and gives the rest of it.
    fn strings_first(&mut self, run: Range<usize>) -> Result<Range<usize>, Error> {
        let strings = self.numbering.metadata.order[run.clone()]
            .iter()
            .map_while(|&id| self.module.metadata.string(id));
        let (operands, blob) = strings::join(strings);
        let count = operands[0] as usize;
        if count > 0 {
            let abbreviation = self.define(code::STRINGS, &[Vbr(6), Vbr(6), Blob])?;
            self.out.record(Some(abbreviation), code::STRINGS, &operands, Some(&blob))?;
        }
        Ok(run.start + count..run.end)
    }

    #[inline]
    fn abbreviation(
        &mut self,
        kind: NodeKind,
        defined: &mut Defined,
    ) -> Result<Option<u32>, Error> {
        let columns = || {
            kind.shape().columns.iter().filter(|column| self.release.reaches(column.first)).count()
        };
        let (id, ops) = match kind {
            NodeKind::Location => (&mut defined.0[0], &LOCATION[..columns()]),
            NodeKind::Generic => (&mut defined.0[1], &GENERIC[..]),
            _ => return Ok(None),
        };
        if id.is_none() {
            *id = Some(self.define(kind.code(), ops)?);
        }
        Ok(*id)
    }

    #[inline]
    fn metadata(
        &mut self,
        id: MetadataId,
        function: Option<&Global>,
        defined: &mut Defined,
    ) -> Written {
        let table = &self.module.metadata;
        if let Some(node) = table.node(id) {
            let abbreviation = self.abbreviation(node.kind, defined)?;
            self.push_node(node);
            let is_distinct_tuple = node.kind == NodeKind::Tuple && node.distinct;
            return self.emit(
                abbreviation,
                if is_distinct_tuple { code::DISTINCT_NODE } else { node.kind.code() },
            );
        }
        let (ty, value) = match (table[id], function) {
            (Metadata::Value(value @ Value::Constant(id)), _) => {
                (self.module.constants[id].ty, value)
            }
            (Metadata::Value(value), Some(function)) => {
                (self.module.type_of(function, value), value)
            }
            _ => {
                self.operands.extend(
                    table.operands(id).flatten().map(|id| self.numbering.metadata.number(id)),
                );
                return self.emit(None, code::ARG_LIST);
            }
        };
        self.record(
            None,
            code::VALUE,
            &[self.numbering.ty(ty), self.locals.number(&self.numbering, value).into()],
        )
    }

    /// Adds the operands of a node's record.
    #[inline]
    pub(super) fn push_node(&mut self, node: NodeView<'_>) {
        let (shape, zero) = (node.kind.shape(), Integer::new(1, []));
        let has_size_operands = node.kind.has_size_operands(node.header());
        for (index, column) in shape.columns.iter().enumerate() {
            if !self.release.reaches(column.first) {
                break;
            }
            let operand = || {
                self.numbering
                    .metadata
                    .operand(node.operands[usize::from(column.slot.unwrap_or(0))])
            };
            let next = match column.form {
                Form::Narrow if index == 0 => node.header() | u64::from(node.distinct),
                Form::LastOperand if operand() == 0 => break,
                Form::Operand | Form::LastOperand => operand(),
                Form::Size if has_size_operands => operand(),
                Form::Scope => operand().saturating_sub(1),
                Form::Narrow | Form::Wide | Form::Size => node.word(column),
                Form::Width(of) => node.integer(shape.column(of)).unwrap_or(&zero).bits.into(),
                Form::Words | Form::Integer => {
                    let Integer { bits, words } = node.integer(column).unwrap_or(&zero);
                    let head = (words.len().max(1) as u64) << 32 | u64::from(*bits);
                    self.operands.extend((column.form == Form::Integer).then_some(head));
                    self.push_words(words);
                    continue;
                }
            };
            self.operands.push(next);
        }
        match shape.rest {
            Rest::Operands => self
                .operands
                .extend(node.operands.iter().map(|&cell| self.numbering.metadata.operand(cell))),
            Rest::Numbers => self.operands.extend(node.elements()),
            Rest::None => {}
        }
    }
}
