//! The text of an instruction, by its form's table.

use super::draft::Draft;
use super::state::{Listed, Parser};
use crate::module::{BlockId, Flags, Instruction, InstructionId, Opcode, Value};
use crate::records::forms::Piece;
use crate::records::instructions::{FLAG_WORDS, OPERATIONS, ORDERINGS, TAIL_WORDS};
use crate::text::error::{Parsed, broken, placed};
use crate::text::lex::Token;
use crate::{Type, TypeId};

impl Parser<'_> {
    pub(super) fn instruction(&mut self, block: BlockId) -> Parsed<InstructionId> {
        let (place, release) = ((self.start(), self.origin()), self.release());
        let name =
            if let Token::Name(name) = &self.lexer().token { Some(name.clone()) } else { None };
        let lexer = self.lexer();
        let name = lexer.take(name)?;
        if name.is_some() {
            lexer.expect("`=`")?;
        }
        let tail = lexer
            .take(TAIL_WORDS.iter().find(|(word, _)| lexer.is(word)).map(|&(_, flag)| flag))?;
        let opcode = Opcode::named(lexer.word())
            .filter(|&opcode| opcode.is_in(release) && (tail.is_none() || opcode == Opcode::Call));
        let opcode = lexer.require(opcode, "an instruction")?;
        let mut draft = Draft::new(Instruction::new(opcode, self.module.common.void));
        draft.instruction.flags = tail.unwrap_or_default();
        opcode.form().text.iter().try_for_each(|&piece| self.piece(piece, &mut draft))?;

        let mut attachments = Vec::new();
        while self.lexer().eat(",")? {
            match self.attachment()? {
                location if location.kind == 0 => draft.instruction.location = Some(location.node),
                other => attachments.push(other),
            }
        }
        // Of two of one kind, the later stays.
        attachments.reverse();
        attachments.sort_by_key(|attachment| attachment.kind);
        attachments.dedup_by_key(|attachment| attachment.kind);

        let Draft { mut instruction, mut operands, types, indices, bundles, attributes } = draft;
        if let (Opcode::ShuffleVector, [_, _, Value::Constant(mask)]) = (opcode, &mut operands[..])
        {
            *mask = self.mask(*mask).map_err(placed(place.0))?;
        }
        self.module
            .infer(&mut instruction, &operands, &types, &indices)
            .map_err(placed(place.0))?;
        let is_general = matches!(opcode, Opcode::Call | Opcode::Select | Opcode::Phi);
        if is_general
            && instruction.flags.intersects(Flags::FAST)
            && !self.module.types.holds_floats(instruction.ty)
        {
            let message = format!("`{}` has fast-math flags, and gives no floats", opcode.word());
            return Err(broken(place.0, "operand-type", message));
        }
        let locals = self.locals.as_mut().expect("a body is being read");
        let (id, function) =
            (locals.define_instruction(self.module, name, instruction, place)?, locals.function);
        locals.body.place(block, id, &operands);
        if !(indices.is_empty() && bundles.is_empty() && attachments.is_empty()) {
            locals.body.set_indices(id, &indices);
            locals.body.set_bundles(id, &bundles);
            locals.body.set_attachments(id, &attachments);
        }
        self.use_groups(function, Some(id), attributes);
        Ok(id)
    }

    pub(super) fn flags(&mut self, opcode: Opcode) -> Parsed<Flags> {
        let (allowed, mut all) = (opcode.allowed(self.release()), Flags::empty());
        while let Some(&(word, flags)) =
            FLAG_WORDS.iter().find(|(word, _)| self.syntax.lexer.is(word))
        {
            if !allowed.intersects(flags) {
                return Err(
                    self.foreign(self.start(), format_args!("`{word}` on `{}`", opcode.word()))
                );
            }
            if all.contains(flags)
                && opcode != Opcode::GetElementPtr
                && !Flags::FAST.contains(flags)
            {
                return Err(self.lexer().unexpected("each flag once"));
            }
            all |= self.lexer().advance().map(|_| flags)?;
        }
        Ok(all)
    }

    pub(super) fn predicate(&mut self, opcode: Opcode) -> Parsed<u16> {
        let (first, words) = opcode.predicates();
        let index =
            self.lexer().one_of(words)?.ok_or_else(|| self.lexer().unexpected("a predicate"))?;
        Ok(first + index as u16)
    }

    pub(super) fn operand(&mut self, ty: TypeId, draft: &mut Draft) -> Parsed<()> {
        draft.operands.push(self.value(ty)?);
        draft.types.push(ty);
        Ok(())
    }

    pub(super) fn typed_operand(&mut self, draft: &mut Draft) -> Parsed<()> {
        self.ty().and_then(|ty| self.operand(ty, draft))
    }

    /// Passes over a comma, unless an attachment follows it.
    fn has_more(&mut self) -> Parsed<bool> {
        let lexer = self.lexer();
        Ok(lexer.is(",") && !matches!(lexer.peek(), Token::Metadata(_)) && lexer.eat(",")?)
    }

    /// Passes over a comma and this word.
    fn has_trailing(&mut self, word: &str) -> Parsed<bool> {
        let lexer = self.lexer();
        Ok(lexer.is(",") && lexer.next_is(word) && lexer.eat(",")?)
    }

    pub(super) fn bracketed(&mut self, draft: &mut Draft) -> Parsed<()> {
        let before = draft.operands.len();
        self.lexer().expect("`[`")?;
        while self.lexer().has_item(draft.operands.len() == before, "`]`")? {
            self.typed_operand(draft)?;
        }
        Ok(())
    }

    fn piece(&mut self, piece: Piece, draft: &mut Draft) -> Parsed<()> {
        let (opcode, common) = (draft.instruction.opcode, self.module.common);
        match piece {
            Piece::Word(word) => {
                let is_there = self.lexer().is(word);
                self.lexer().require(is_there.then_some(()), word)?;
            }
            Piece::Comma => self.lexer().expect("`,`")?,
            Piece::Flags => draft.instruction.flags |= self.flags(opcode)?,
            Piece::Typed => self.typed_operand(draft)?,
            Piece::TypedList(least, most) => {
                for index in 0..most {
                    if index >= least && !self.has_more()? {
                        break;
                    } else if (1..least).contains(&index) {
                        self.lexer().expect("`,`")?;
                    }
                    self.typed_operand(draft)?;
                }
            }
            Piece::Alike => self.operand(draft.types[0], draft)?,
            Piece::Pad => self.operand(common.token, draft)?,
            Piece::Result => draft.instruction.ty = self.ty()?,
            Piece::Subject => draft.instruction.subject = self.ty()?,
            Piece::Predicate => draft.instruction.variant = self.predicate(opcode)?,
            Piece::Operation => {
                let (release, word) = (self.release(), self.lexer().word());
                let found = OPERATIONS
                    .iter()
                    .position(|&(own, first)| own == word && release.reaches(first));
                draft.instruction.variant =
                    self.lexer().require(found, "an atomic operation that this release has")?
                        as u16;
            }
            Piece::Atomic(count) => self.atomic(count, &mut draft.instruction)?,
            Piece::Align if self.has_trailing("align")? => {
                self.lexer().advance()?;
                draft.instruction.alignment = self.alignment()?;
            }
            Piece::Align => {}
            Piece::Returned => match self.ty()? {
                ty if ty == common.void => {}
                ty => self.operand(ty, draft)?,
            },
            Piece::Allocation => self.allocation(draft)?,
            Piece::Indices => {
                while self.has_more()? {
                    draft.indices.push(self.lexer().number("an index")?);
                }
            }
            Piece::Cases => {
                self.lexer().expect("`[`")?;
                while !self.lexer().eat("]")? {
                    self.piece(Piece::TypedList(2, 2), draft)?;
                }
            }
            Piece::Bracketed => self.bracketed(draft)?,
            Piece::Unwind if self.lexer().eat("to")? => self.lexer().expect("`caller`")?,
            Piece::Unwind => {
                draft.instruction.flags.set(Flags::UNWINDS, opcode == Opcode::CatchSwitch);
                self.typed_operand(draft)?;
            }
            Piece::Incoming => {
                while if draft.operands.is_empty() {
                    self.lexer().is("[")
                } else {
                    self.has_more()?
                } {
                    self.lexer().expect("`[`")?;
                    self.operand(draft.instruction.ty, draft)?;
                    self.lexer().expect("`,`")?;
                    self.operand(common.label, draft)?;
                    self.lexer().expect("`]`")?;
                }
            }
            Piece::Clauses => {
                draft.instruction.flags.set(Flags::CLEANUP, self.lexer().eat("cleanup")?);
                while let Some(is_filter) = self.lexer().one_of(&["catch", "filter"])? {
                    draft.indices.push(is_filter as u32);
                    self.typed_operand(draft)?;
                }
            }
            Piece::Call => self.call(draft)?,
        }
        Ok(())
    }

    fn atomic(&mut self, count: usize, instruction: &mut Instruction) -> Parsed<()> {
        if matches!(instruction.opcode, Opcode::Load | Opcode::Store)
            && !instruction.flags.contains(Flags::ATOMIC)
        {
            return Ok(());
        }
        let start = self.start();
        if self.lexer().eat("syncscope")? {
            self.lexer().expect("`(`")?;
            let name = self.lexer().quoted()?;
            self.lexer().expect("`)`")?;
            let scope = u8::try_from(self.listed(Listed::SyncScope, name));
            instruction.scope = scope.map_err(|_| {
                broken(start, "limit", "LLVM has room for 256 synchronization scopes")
            })?;
        }
        for ordering in &mut instruction.orderings[..count] {
            *ordering = self
                .lexer()
                .one_of(&ORDERINGS)?
                .ok_or_else(|| self.lexer().unexpected("an atomic ordering"))?
                as u8
                + 1;
        }
        Ok(())
    }

    fn allocation(&mut self, draft: &mut Draft) -> Parsed<()> {
        let start = self.start();
        if !["align", "addrspace"].into_iter().any(|word| self.syntax.lexer.next_is(word))
            && self.has_more()?
        {
            self.typed_operand(draft)?;
        } else {
            let one = self.module.number(self.module.common.word, &[1]).map_err(placed(start))?;
            draft.operands.push(Value::Constant(one));
        }
        self.piece(Piece::Align, draft)?;
        let space =
            if self.has_trailing("addrspace")? { self.syntax.address_space()? } else { None };
        draft.instruction.ty = self.intern(Type::Pointer(space.unwrap_or(0)), start)?;
        Ok(())
    }
}
