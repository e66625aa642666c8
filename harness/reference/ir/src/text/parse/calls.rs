//! `call`, `invoke` and `callbr`.

use super::draft::Draft;
use super::state::{Listed, Parser};
use crate::module::{ConstantKind, InlineAssembly, Opcode, Slot, Value};
use crate::records::instructions::ASSEMBLY_WORDS;
use crate::release::Rule;
use crate::text::error::{Parsed, broken};
use crate::{Type, TypeId};

impl Parser<'_> {
    pub(super) fn call(&mut self, draft: &mut Draft) -> Parsed<()> {
        let mut sets = Vec::new();
        draft.instruction.variant = self.convention()?;
        self.attributes_of(Slot::Result, &mut sets)?;
        let (pointer, start, given) = (self.code_pointer()?, self.start(), self.ty()?);
        let assembly = self.lexer().eat("asm")?.then(|| self.inline_assembly(given)).transpose()?;
        match assembly {
            Some(_) => self.operand_slot(draft),
            None => self.operand(pointer, draft)?,
        }
        self.lexer().expect("`(`")?;
        while self.lexer().has_item(draft.operands.len() == 1, "`)`")? {
            // A `musttail` call hands on its caller's further arguments.
            if self.lexer().eat("...")? {
                self.lexer().expect("`)`")?;
                break;
            }
            let ty = self.ty()?;
            self.attributes_of(Slot::Parameter(draft.operands.len() as u32 - 1), &mut sets)?;
            self.operand(ty, draft)?;
        }
        draft.instruction.subject = match self.module.types[given] {
            Type::Function { .. } => given,
            _ => self.intern(
                Type::Function {
                    result: given,
                    parameters: draft.types[1..].into(),
                    variadic: false,
                },
                start,
            )?,
        };
        if let Some(assembly) = assembly {
            let kind = ConstantKind::Assembly(
                InlineAssembly { ty: draft.instruction.subject, ..assembly }.into(),
            );
            draft.operands[0] =
                Value::Constant(self.module.constants.leaf(self.module.common.pointer, kind));
        }
        self.refuse_debug_intrinsic(draft.operands[0], start)?;
        draft.attributes.others = self.module.attributes.add_list(sets);
        self.function_attributes(&mut draft.attributes)?;
        self.bundles(draft)?;

        if draft.instruction.opcode != Opcode::Call {
            self.lexer().expect("`to`")?;
            self.typed_operand(draft)?;
        }
        match draft.instruction.opcode {
            Opcode::Invoke => {
                self.lexer().expect("`unwind`").and_then(|()| self.typed_operand(draft))
            }
            Opcode::CallBr => self.bracketed(draft),
            _ => Ok(()),
        }
    }

    /// Keeps the callee's place until its function type is known.
    fn operand_slot(&self, draft: &mut Draft) {
        draft.operands.push(Value::Constant(self.module.common.null));
        draft.types.push(self.module.common.pointer);
    }

    fn inline_assembly(&mut self, ty: TypeId) -> Parsed<InlineAssembly> {
        let (lexer, mut flags) = (self.lexer(), 0);
        for (bit, word) in ASSEMBLY_WORDS.into_iter().enumerate() {
            flags |= u8::from(lexer.eat(word)?) << bit;
        }
        let text = lexer.quoted()?;
        lexer.expect("`,`")?;
        Ok(InlineAssembly { ty, flags, text, constraints: lexer.quoted()? })
    }

    fn refuse_debug_intrinsic(&self, callee: Value, start: usize) -> Parsed<()> {
        match callee {
            Value::Constant(id)
                if self.release().has(Rule::DebugRecords)
                    && self
                        .module
                        .global_at(id)
                        .is_some_and(|global| global.is_debug_intrinsic()) =>
            {
                Err(self.foreign(
                    start,
                    "calls of `llvm.dbg.*`: records such as `#dbg_value` have taken their place",
                ))
            }
            _ => Ok(()),
        }
    }

    fn bundles(&mut self, draft: &mut Draft) -> Parsed<()> {
        if !self.lexer().eat("[")? {
            return Ok(());
        }
        while draft.bundles.is_empty() || self.lexer().has_item(false, "`]`")? {
            let (start, tag, mut operands) = (self.start(), self.lexer().quoted()?, Vec::new());
            self.lexer().expect("`(`")?;
            while self.lexer().has_item(operands.is_empty(), "`)`")? {
                operands.push(self.ty().and_then(|ty| self.value(ty))?);
            }
            if !self.release().has(Rule::MetadataInBundles)
                && operands.iter().any(|one| matches!(one, Value::Metadata(_)))
            {
                return Err(broken(
                    start,
                    "not-in-release",
                    "a bundle holds metadata only from LLVM 20 on",
                ));
            }
            let tag = self.listed(Listed::BundleTag, tag);
            draft.bundles.push(self.locals().body.bundle(tag, &operands));
        }
        Ok(())
    }
}
