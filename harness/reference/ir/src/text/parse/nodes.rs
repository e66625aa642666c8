//! The fields of a debug node, by its kind's table.

use num_bigint::{BigInt, Sign};

use super::state::Parser;
use crate::module::{
    Integer, List, Metadata, MetadataId, MetadataTable, Node, NodeKind, Origin, Value,
};
use crate::records::fields::{Field, Style};
use crate::records::nodes::DW_OP_CONSTS;
use crate::release::Rule;
use crate::text::error::{Parsed, broken, placed};
use crate::text::lex::Token;
use crate::{Release, facts};

/// A node as it is being read.
struct Draft {
    kind: NodeKind,
    /// The operands of a `GenericDINode`.
    generic: Vec<u32>,
    cells: Vec<u32>,
    /// An enumerator's value, whose width depends on whether it is unsigned.
    value: Option<BigInt>,
}

impl Draft {
    /// What the text has left out. `seen` has a bit for each field that it has.
    fn lack(&self, release: Release, seen: u64) -> Option<String> {
        let fields =
            || (0..).zip(self.kind.fields()).map(|(index, own)| (own, seen >> index & 1 == 1));
        let has = |name| fields().any(|(field, is_given)| is_given && field.name == name);
        let holds = |first: Option<u32>| first.is_some_and(|first| release.reaches(first));
        let is_empty = |field: &Field| {
            let slot = self.kind.shape().column(field.column).slot;
            slot.is_some_and(|slot| self.cells[usize::from(slot)] == 0)
        };
        let lacking = fields().find(|&(field, is_given)| match is_given {
            true => holds(field.need.filled) && is_empty(field),
            false => holds(field.need.given),
        });
        Some(match (lacking, self.kind) {
            (Some((field, true)), _) => format!("something in its `{}`", field.name),
            (Some((field, false)), _) => format!("the field `{}`", field.name),
            (_, NodeKind::File) if has("checksum") != has("checksumkind") => {
                "both `checksumkind` and `checksum`, or neither".into()
            }
            (_, NodeKind::CompileUnit) if has("language") == has("sourceLanguageName") => {
                "exactly one field for its language".into()
            }
            (_, NodeKind::CompileUnit) if has("sourceLanguageVersion") && has("language") => {
                "`sourceLanguageName` for its `sourceLanguageVersion`".into()
            }
            _ => return None,
        })
    }

    /// Sets a field's bits of its column.
    fn set(&mut self, field: &Field, number: u64) {
        let shape = self.kind.shape();
        let column = shape.column(field.column);
        let marks = field
            .only
            .filter(|&(own, _, are_set)| own == field.column && are_set)
            .map_or(0, |(_, bits, _)| bits);
        let rest = shape.get(&self.cells, column) & !(field.largest() << field.shift);
        shape.set(&mut self.cells, column, rest | number << field.shift | marks);
    }
}

/// The narrowest that holds a value, with its sign if it has or must have one.
fn narrowest(value: &BigInt, is_signed: bool) -> Integer {
    let bits = match value.sign() {
        Sign::Minus => (value + 1_u8).bits() + 1,
        _ => (value.bits() + u64::from(is_signed)).max(1),
    };
    Integer::wrapping(bits as u32, value)
}

impl Parser<'_> {
    /// The cells of a node whose word has been passed.
    pub(super) fn fields(&mut self, kind: NodeKind) -> Parsed<Vec<u32>> {
        let (start, release, shape, mut seen) = (self.start(), self.release(), kind.shape(), 0_u64);
        let mut draft = Draft { kind, generic: vec![0], cells: shape.blank.clone(), value: None };
        shape.set(&mut draft.cells, shape.column(0), kind.header(release));
        self.lexer().expect("`(`")?;
        if kind == NodeKind::Expression {
            return self.elements(draft.cells);
        }
        while self.lexer().has_item(seen == 0, "`)`")? {
            let label = &self.syntax.lexer.token;
            let is_it = |field: &Field| {
                *label == Token::Label(field.name)
                    && field.first > 0
                    && release.reaches(field.first)
            };
            let index = kind.fields().iter().position(is_it).filter(|index| seen >> index & 1 == 0);
            let index =
                self.lexer().require(index, "a field that this release has, once, and a colon")?;
            seen |= 1 << index;
            self.field(&kind.fields()[index], &mut draft)?;
        }
        if let Some(lack) = draft.lack(release, seen) {
            return Err(broken(start, "metadata", format!("a `{}` needs {lack}", kind.word())));
        }
        if let Some(value) = draft.value.take() {
            let is_unsigned = shape.get(&draft.cells, shape.column(0)) & 2 != 0;
            if is_unsigned && value.sign() == Sign::Minus {
                return Err(broken(start, "metadata", "an unsigned enumerator cannot be negative"));
            }
            let index =
                self.module.metadata.integers.insert_full(narrowest(&value, !is_unsigned)).0;
            shape.set(&mut draft.cells, shape.column(3), index as u64 + 1);
        }
        match kind {
            NodeKind::Generic => Ok([draft.generic, draft.cells].concat()),
            _ => Ok(draft.cells),
        }
    }

    fn elements(&mut self, mut cells: Vec<u32>) -> Parsed<Vec<u32>> {
        let header = cells.len();
        while self.lexer().has_item(cells.len() == header, "`)`")? {
            let kind =
                if self.lexer().word().starts_with("DW_ATE") { "encoding" } else { "operation" };
            let element = self.word_or_number(kind)?;
            cells.extend([element as u32, (element >> 32) as u32]);
        }
        Ok(cells)
    }

    fn word_or_number(&mut self, kind: &str) -> Parsed<u64> {
        let (release, lexer) = (self.release(), self.lexer());
        match lexer.take(facts::words(kind, release).find(|word| lexer.is(word.spelling)))? {
            Some(word) => Ok(word.number),
            None => lexer.number("a number, or a word that this release has for this field"),
        }
    }

    fn is_at_number(&self) -> bool {
        matches!(self.syntax.lexer.token, Token::Number(_))
            || self.syntax.lexer.word().starts_with('-')
    }

    fn signed(&mut self) -> Parsed<u64> {
        let start = self.start();
        i64::try_from(self.integer()?)
            .map(|value| value as u64)
            .map_err(|_| broken(start, "metadata", "the number does not fit 64 bits"))
    }

    fn long(&mut self, number: u64) -> Parsed<MetadataId> {
        let constant =
            self.module.number(self.module.common.long, &[number]).map_err(placed(self.start()))?;
        Ok(self.module.metadata.add_value(Value::Constant(constant)))
    }

    fn optional_string(&mut self, keeps_empty: bool) -> Parsed<Option<MetadataId>> {
        let text = self.lexer().quoted()?;
        Ok((keeps_empty || !text.is_empty()).then(|| self.string(text)))
    }

    fn field(&mut self, field: &Field, draft: &mut Draft) -> Parsed<()> {
        let (slot, operand) = match field.style {
            Style::String(slot) => (slot, self.optional_string(false)?),
            Style::LastString(slot) => {
                (slot, self.optional_string(self.release().has(Rule::EmptySource))?)
            }
            Style::Size(_) if !self.release().has(Rule::SizesAsMetadata) => {
                return self.number_field(field, draft);
            }
            Style::Size(slot) if self.is_at_number() => {
                let number = self.lexer().number("a number of 64 bits")?;
                (slot, Some(self.long(number)?))
            }
            Style::Bound(slot) | Style::Limit(slot) if self.is_at_number() => {
                (slot, Some(self.signed().and_then(|number| self.long(number))?))
            }
            Style::ExpressionBound(slot) if self.is_at_number() => {
                let (number, kind) = (self.signed()?, NodeKind::Expression);
                let cells = [
                    kind.header(self.release()) as u32,
                    DW_OP_CONSTS as u32,
                    0,
                    number as u32,
                    (number >> 32) as u32,
                ];
                let table = &mut self.module.metadata;
                let node =
                    Node { kind, distinct: false, cells: List::new(&mut table.cells, &cells) };
                (slot, Some(table.push(Metadata::Node(node), Origin::default())))
            }
            Style::Operand(slot)
            | Style::Scope(slot)
            | Style::Size(slot)
            | Style::Bound(slot)
            | Style::Limit(slot)
            | Style::ExpressionBound(slot) => (slot, self.metadata_operand()?),
            Style::GenericHeader => {
                return self
                    .optional_string(false)
                    .map(|header| draft.generic[0] = MetadataTable::cell(header));
            }
            Style::GenericOperands => {
                return self.operand_list().map(|cells| draft.generic.extend(cells));
            }
            Style::Words => return self.integer().map(|value| draft.value = Some(value)),
            _ => return self.number_field(field, draft),
        };
        draft.cells[usize::from(slot)] = MetadataTable::cell(operand);
        Ok(())
    }

    fn number_field(&mut self, field: &Field, draft: &mut Draft) -> Parsed<()> {
        let start = self.start();
        let number = match field.style {
            Style::Signed => self.signed()?,
            Style::PlusOne => {
                u64::from(self.lexer().number::<u32>("a number of 32 bits")?.wrapping_add(1))
            }
            Style::Bool => self
                .lexer()
                .one_of(&["false", "true"])?
                .ok_or_else(|| self.lexer().unexpected("`true` or `false`"))?
                as u64,
            Style::Word(kind) => self.word_or_number(kind)?,
            Style::Flags(kind) => {
                let mut all = self.word_or_number(kind)?;
                while self.lexer().eat("|")? {
                    all |= self.word_or_number(kind)?;
                }
                all
            }
            // A checksum's kind has no number in a text.
            Style::Listed(words) if !self.is_at_number() || words[0].is_empty() => self
                .lexer()
                .one_of(words)?
                .ok_or_else(|| self.lexer().unexpected("a word that this field may have"))?
                as u64,
            Style::Integer => {
                let integer = narrowest(&self.integer()?, false);
                self.module.metadata.integers.insert_full(integer).0 as u64 + 1
            }
            _ => self.lexer().number("a number of at most 64 bits")?,
        };
        let limit = match field.need.within {
            Some([least, most]) if !(least..=most).contains(&(number as i64)) => {
                Some(format!("from {least} to {most}"))
            }
            _ if number > field.largest() => Some(format!("at most {}", field.largest())),
            _ => (field.need.later)
                .filter(|&(_, own, first)| number == own && !self.release().reaches(first))
                .map(|(word, _, first)| format!("`{word}` only from LLVM {first} on")),
        };
        if let Some(limit) = limit {
            return Err(broken(start, "metadata", format!("`{}` is {limit}", field.name)));
        }
        draft.set(field, number);
        Ok(())
    }
}
