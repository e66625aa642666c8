//! The blocks of a function, and the operands in them.

use super::locals::Locals;
use super::state::Parser;
use crate::module::{DebugRecord, DebugRecordKind, Id, Value};
use crate::text::error::{Parsed, broken};
use crate::text::lex::Token;
use crate::{Name, TypeId};

impl Parser<'_> {
    pub(super) fn locals(&mut self) -> &mut Locals {
        self.locals.as_mut().expect("a body is being read")
    }

    pub(super) fn body(&mut self, mut locals: Locals) -> Parsed<()> {
        let function = locals.function;
        locals
            .add_promised(self.module, self.names.promised.remove(&function).unwrap_or_default())?;
        locals.body.earlier_constants = self.module.constants.iter().len();
        self.locals = Some(locals);
        self.lexer().expect("`{`")?;
        while self.locals().body.layout.is_empty()
            || !["}", "uselistorder"].contains(&self.lexer().word())
        {
            self.block()?;
        }
        while !self.lexer().eat("}")? {
            self.use_list_order()?;
        }
        let (body, blocks) =
            self.locals.take().expect("it was put there").finish(self.release())?;
        self.own(function).body = Some(body.into());
        self.names.blocks.insert(function, blocks);
        Ok(())
    }

    fn block(&mut self) -> Parsed<()> {
        let start = self.start();
        let name = match &self.lexer().token {
            Token::Label(name) if name.bytes().all(|byte| byte.is_ascii_digit()) => Some(
                name.parse()
                    .map(Name::Number)
                    .map_err(|_| broken(start, "numbering", "the number is too large"))?,
            ),
            Token::Label(name) => Some((*name).into()),
            Token::QuotedLabel(name) if !name.is_empty() && !name.contains(&0) => {
                Some(Name::Text(name.clone()))
            }
            _ => None,
        };
        let name = self.lexer().take(name)?;
        let locals = self.locals.as_mut().expect("a body is being read");
        let block = locals.define_block(self.module, name, start)?;
        loop {
            let mut records = Vec::new();
            while self.lexer().eat("#")? {
                records.push(self.debug_record()?);
            }
            let id = self.instruction(block)?;
            let body = &mut self.locals().body;
            records.into_iter().for_each(|record| body.add_record(id, record));
            if body.instructions[id].opcode.is_terminator() {
                return Ok(());
            }
        }
    }

    fn debug_record(&mut self) -> Parsed<DebugRecord> {
        let kind = DebugRecordKind::named(self.lexer().word(), self.release());
        let kind = self.lexer().require(kind, "a kind of debug record that this release has")?;
        let mut operands = [Id::new(0); 7];
        for (index, operand) in operands.iter_mut().enumerate().take(kind.record_order().len()) {
            self.lexer().expect(if index == 0 { "`(`" } else { "`,`" })?;
            let is_value = kind != DebugRecordKind::Label && index % 4 == 0;
            *operand = if is_value { self.local_metadata()? } else { self.node()? };
        }
        self.lexer().expect("`)`").map(|()| DebugRecord {
            kind,
            operands,
            origin: Default::default(),
        })
    }

    /// An operand of this type. Outside a body it is a constant.
    pub(super) fn value(&mut self, ty: TypeId) -> Parsed<Value> {
        let start = self.start();
        match (&self.syntax.lexer.token, &mut self.locals) {
            (_, Some(_)) if ty == self.module.common.metadata => {
                self.local_metadata().map(Value::Metadata)
            }
            (Token::Name(name), Some(locals)) => {
                let value = locals.value(self.module, name.clone(), ty, start)?;
                self.lexer().advance().map(|_| value)
            }
            _ => self.constant(ty).map(Value::Constant),
        }
    }

    /// The order of a use list has no meaning, and is not kept.
    pub(super) fn use_list_order(&mut self) -> Parsed<()> {
        if self.lexer().eat("uselistorder_bb")? {
            (0..3).try_for_each(|_| self.lexer().advance().map(drop))?;
        } else {
            self.lexer().expect("`uselistorder`")?;
            self.ty().and_then(|ty| self.value(ty))?;
        }
        let (lexer, mut is_first) = (self.lexer(), true);
        lexer.expect("`,`")?;
        lexer.expect("`{`")?;
        while lexer.has_item(std::mem::take(&mut is_first), "`}`")? {
            lexer.number::<u32>("an index")?;
        }
        Ok(())
    }
}
