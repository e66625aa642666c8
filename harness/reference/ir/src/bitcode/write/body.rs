//! The block of a function.

use super::abbreviations::NAMES;
use super::block_users::BlockUsers;
use super::file::{File, Written, is_char6};
use crate::Error;
use crate::codes::{block, function as code, metadata, value_symtab};
use crate::module::{
    Body, DebugRecord, DebugRecordKind, Global, Metadata, MetadataId, NodeKind, Value,
};

impl File<'_> {
    /// Gives the word at which a lazy reader enters it.
    pub(super) fn body(
        &mut self,
        function: &Global,
        body: &Body,
        users: &BlockUsers,
    ) -> Result<u64, Error> {
        if body.layout.is_empty() {
            return Err(Error::new("block-count", "its body has no blocks"));
        }
        self.out.enter_block(block::FUNCTION, self.release.column().function_width)?;
        let word = self.out.bit() / 32 - 2;
        self.locals.enter(self.module, &mut self.numbering, function, body)?;
        self.record(None, code::DECLAREBLOCKS, &[body.layout.len() as u64])?;
        self.constants(self.locals.first as usize, false)?;
        self.function_metadata(function)?;

        let (mut last_location, mut has_attachments) = (None, !function.attachments.is_empty());
        for &block in &body.layout {
            for &id in body.instructions_of(block) {
                let instruction = &body.instructions[id];
                let extras = body.extras(instruction);
                let written = self.instruction(function, body, instruction, extras);
                written.map_err(|error| error.near(|| body.origin(id).place()))?;
                self.locals.next += u32::from(instruction.ty != self.module.common.void);
                if let Some(location) = instruction.location {
                    self.location(location, last_location.replace(location))?;
                }
                extras.records.iter().try_for_each(|record| self.debug_record(record))?;
                has_attachments |= !extras.attachments.is_empty();
            }
        }
        self.operands
            .extend(users.of(function, body).into_iter().map(|user| self.numbering.constant(user)));
        if !self.operands.is_empty() {
            self.emit(None, code::BLOCKADDR_USERS)?;
        }
        self.local_names(body)?;
        if has_attachments {
            self.attachments(function, body)?;
        }
        self.numbering.forget_constants(self.locals.first as usize);
        self.out.end_block()?;
        Ok(word)
    }

    #[inline]
    fn location(&mut self, id: MetadataId, last: Option<MetadataId>) -> Written {
        if last == Some(id) {
            return self.record(None, code::DEBUG_LOC_AGAIN, &[]);
        }
        let node = self.module.metadata.node(id).filter(|node| node.kind == NodeKind::Location);
        self.push_node(node.ok_or_else(|| {
            Error::new("debug-location", "`!dbg` on an instruction is no `DILocation`")
        })?);
        // It has no header, and one more than its scope.
        self.operands[3] += 1;
        // LLVM's writer keeps only the lower half of an atom's group.
        self.operands.iter_mut().skip(6).for_each(|atom| *atom &= 0xffff_ffff);
        let operands = &self.operands[1..];
        self.out.record(
            self.shared.instructions.of(code::DEBUG_LOC, operands.len()),
            code::DEBUG_LOC,
            operands,
            None,
        )?;
        self.operands.clear();
        Ok(())
    }

    /// A `#dbg_value` of a value that has been defined names that, and not its metadata.
    fn debug_record(&mut self, record: &DebugRecord) -> Written {
        let order = record.kind.record_order().iter();
        self.operands.extend(order.map(|&at| self.numbering.metadata.number(record.operands[at])));
        if let (DebugRecordKind::Value, Metadata::Value(value)) =
            (record.kind, self.module.metadata[record.operands[0]])
            && let Some(distance @ 1..) =
                self.locals.next.checked_sub(self.locals.number(&self.numbering, value))
        {
            self.operands[3] = distance.into();
            let code = code::DEBUG_RECORD_VALUE_SIMPLE;
            return self.emit(self.shared.instructions.of(code, 4), code);
        }
        self.emit(None, record.kind.code())
    }

    fn local_names(&mut self, body: &Body) -> Written {
        if body.names().len() == 0 {
            return Ok(());
        }
        self.out.enter_block(block::VALUE_SYMTAB, 4)?;
        let [any, ascii, char6, block_char6] = NAMES;
        for (value, name) in body.names() {
            let (abbreviation, code) = match (value, name.iter().all(is_char6)) {
                (Value::Block(_), is_char6) => {
                    (if is_char6 { block_char6 } else { any }, value_symtab::BBENTRY)
                }
                (_, true) => (char6, value_symtab::ENTRY),
                _ => (if name.is_ascii() { ascii } else { any }, value_symtab::ENTRY),
            };
            self.operands.push(self.locals.number(&self.numbering, value).into());
            self.push_bytes(name);
            self.emit(Some(abbreviation), code)?;
        }
        Ok(self.out.end_block()?)
    }

    fn attachments(&mut self, function: &Global, body: &Body) -> Written {
        self.out.enter_block(block::ATTACHMENTS, 3)?;
        let of_instructions = (0_u64..)
            .zip(body.walk())
            .map(|(index, (_, one))| (Some(index), body.extras(one).attachments));
        for (index, attachments) in
            [(None, &function.attachments[..])].into_iter().chain(of_instructions)
        {
            if !attachments.is_empty() {
                self.operands.extend(index);
                self.push_attachments(attachments);
                self.emit(None, metadata::ATTACHMENT)?;
            }
        }
        Ok(self.out.end_block()?)
    }
}
