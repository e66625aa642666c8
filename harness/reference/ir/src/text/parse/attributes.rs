//! Attributes, and their groups.

use super::state::{Grouped, Parser};
use crate::module::{
    Attribute, AttributeKind, AttributeSetId, GlobalId, InstructionId, Integer, Payload, Slot,
};
use crate::records::attributes::Class;
use crate::release::span;
use crate::text::error::{Parsed, broken};
use crate::text::lex::Token;
use crate::text::payloads;
use crate::{Text, Type};

impl Parser<'_> {
    /// None if the token at hand starts none.
    pub(super) fn attribute(&mut self, is_in_group: bool) -> Parsed<Option<Attribute>> {
        let (start, release) = (self.start(), self.release());
        if matches!(self.lexer().token, Token::String(_)) {
            let key = self.lexer().quoted()?;
            let value =
                if self.lexer().eat("=")? { self.lexer().quoted()? } else { Text::default() };
            return Ok(Some(Attribute::Custom(key, value)));
        }
        let word = self.lexer().word();
        let is_word = word.starts_with(|c: char| c.is_ascii_lowercase());
        let Some(kind) = is_word.then(|| AttributeKind::named(word, release)).flatten() else {
            return Ok(None);
        };
        if !kind.is_in(release) {
            return Err(self.foreign(
                start,
                format_args!("`{word}`, which is of LLVM {}", span(kind.majors())),
            ));
        }
        self.lexer().advance()?;
        let payload = match kind.class() {
            Class::Flag => Payload::None,
            class @ (Class::Type | Class::Range | Class::Ranges) => {
                self.lexer().expect("`(`")?;
                let payload = if class == Class::Type {
                    Payload::Type(self.ty()?)
                } else {
                    self.ranges(class)?
                };
                self.lexer().expect("`)`").map(|()| payload)?
            }
            class => Payload::Number(payloads::parse(self.lexer(), class, is_in_group, release)?),
        };
        Ok(Some(Attribute::Known(kind, payload)))
    }

    fn ranges(&mut self, class: Class) -> Parsed<Payload> {
        if class == Class::Range {
            let (start, ty) = (self.start(), self.ty()?);
            let Type::Integer(bits) = self.module.types[ty] else {
                return Err(broken(start, "attribute", "a range has an integer type"));
            };
            return Ok(Payload::Ranges([self.range(bits)?].into()));
        }
        let mut ranges = Vec::new();
        while ranges.is_empty() || self.lexer().eat(",")? {
            self.lexer().expect("`(`")?;
            ranges.push(self.range(64)?);
            self.lexer().expect("`)`")?;
        }
        Ok(Payload::Ranges(ranges.into()))
    }

    /// Two integers, and a comma between them.
    pub(super) fn range(&mut self, bits: u32) -> Parsed<[Integer; 2]> {
        let (start, first) = (self.start(), self.integer()?);
        self.lexer().expect("`,`")?;
        let ends = [first, self.integer()?].map(|end| Integer::wrapping(bits, &end));
        self.spend(start, 8 * (ends[0].words.len() + ends[1].words.len())).map(|()| ends)
    }

    /// Adds the set of a result or a parameter.
    pub(super) fn attributes_of(
        &mut self,
        slot: Slot,
        sets: &mut Vec<(Slot, AttributeSetId)>,
    ) -> Parsed<()> {
        let attributes =
            std::iter::from_fn(|| self.attribute(false).transpose()).collect::<Parsed<_>>()?;
        sets.extend(
            self.module.attributes.add_set(Attribute::sorted(attributes)).map(|set| (slot, set)),
        );
        Ok(())
    }

    pub(super) fn function_attributes(&mut self, all: &mut Grouped) -> Parsed<()> {
        self.attributes_and_groups(all, false)
    }

    fn attributes_and_groups(&mut self, all: &mut Grouped, is_in_group: bool) -> Parsed<()> {
        loop {
            let (start, word) = (self.start(), self.lexer().word());
            if ["readnone", "readonly", "writeonly"].contains(&word) {
                return Err(self.foreign(
                    start,
                    format_args!("`{word}` on a function: `memory` has taken its place"),
                ));
            } else if let Token::Group(number) = self.lexer().token {
                all.groups.push(self.lexer().advance().map(|_| number)?);
            } else if let Some(attribute) = self.attribute(is_in_group)? {
                // LLVM takes `vscale_range(0)` for no attribute.
                let is_none = matches!(attribute, Attribute::Known(kind, Payload::Number(0)) if kind.class() == Class::ScaleRange);
                all.own.extend((!is_none).then_some(attribute));
            } else {
                return Ok(());
            }
        }
    }

    /// A global, or one of its calls, gets these attributes once all groups are known.
    pub(super) fn use_groups(
        &mut self,
        global: GlobalId,
        call: Option<InstructionId>,
        attributes: Grouped,
    ) {
        if attributes != Grouped::default() {
            self.names.group_users.push((
                global,
                call,
                self.names.grouped.insert_full(attributes).0,
            ));
        }
    }

    pub(super) fn group_definition(&mut self) -> Parsed<()> {
        self.lexer().advance()?;
        let (start, mut all) = (self.start(), Grouped::default());
        let number =
            if let Token::Group(number) = self.lexer().token { Some(number) } else { None };
        let number = self.lexer().require(number, "the number of a group, such as `#0`")?;
        self.lexer().expect("`=`")?;
        self.lexer().expect("`{`")?;
        self.attributes_and_groups(&mut all, true)?;
        let is_closed = self.lexer().is("}");
        self.lexer().require(is_closed.then_some(()), "an attribute, or `}`")?;
        if all.own.is_empty() || !all.groups.is_empty() {
            return Err(broken(
                start,
                "attribute",
                "a group has at least one attribute, and no other group",
            ));
        }
        self.names.groups.entry(number).or_default().extend(all.own);
        Ok(())
    }
}
