//! The text of a node, by its kind's table.

use std::fmt;

use super::printer::{Printer, put};
use crate::module::{ConstantKind, Integer, MetadataId, NodeKind, NodeView};
use crate::records::fields::{Field, Show, Style};
use crate::records::nodes::DW_OP_CONSTS;
use crate::spelling::Quoted;
use crate::text::payloads::words_for;
use crate::{Type, facts};

const DW_ATE_SIGNED_FIXED: u64 = 0x0d;
const DW_OP_STACK_VALUE: u64 = 0x9f;
const DW_OP_LLVM_CONVERT: u64 = 0x1001;

/// How many elements follow an operation of a `DIExpression` as its arguments.
fn arguments(operation: &str) -> usize {
    match operation.trim_start_matches("DW_OP_") {
        "LLVM_convert"
        | "LLVM_fragment"
        | "LLVM_extract_bits_sext"
        | "LLVM_extract_bits_zext"
        | "bregx" => 2,
        "constu" | "consts" | "deref_size" | "plus_uconst" | "regx" => 1,
        "LLVM_tag_offset" | "LLVM_entry_value" | "LLVM_arg" => 1,
        other => other.starts_with("breg").into(),
    }
}

impl Printer<'_> {
    pub(super) fn node(&mut self, id: MetadataId) -> fmt::Result {
        let table = &self.module.metadata;
        let Some(node) = table.node(id) else { return Ok(()) };
        self.text_if(node.distinct, "distinct ")?;
        if node.kind == NodeKind::Tuple {
            return self.text("!").and_then(|()| self.operand_list(table.operands(id)));
        }
        put!(self, "!{}(", node.kind.word())?;
        self.elements(node)?;
        let shown: Vec<_> =
            node.kind.fields().iter().filter(|field| self.is_shown(id, node, field)).collect();
        self.joined(shown, ", ", |printer, field| {
            put!(printer, "{}: ", field.name)?;
            printer.field(id, node, field)
        })?;
        self.text(")")
    }

    fn operand_list(&mut self, operands: impl Iterator<Item = Option<MetadataId>>) -> fmt::Result {
        self.text("{")?;
        self.joined(operands, ", ", Self::metadata)?;
        self.text("}")
    }

    fn spelling(&self, kind: &str, number: u64) -> Option<&'static str> {
        facts::words(kind, self.release)
            .find(|word| word.number == number)
            .map(|word| word.spelling)
    }

    /// An expression that is not well formed is printed as numbers.
    fn elements(&mut self, node: NodeView<'_>) -> fmt::Result {
        let (mut elements, mut words) = (node.elements(), Vec::new());
        while let Some(operation) = elements.next() {
            let word = self.spelling("operation", operation);
            let count = word.map_or(0, arguments);
            let own: Vec<_> = elements.by_ref().take(count).collect();
            let Some(word) = word.filter(|_| own.len() == count) else {
                return self
                    .joined(node.elements(), ", ", |printer, element| put!(printer, "{element}"));
            };
            words.push(word.to_owned());
            words.extend(own.iter().enumerate().map(|(index, &argument)| {
                let encoding = self
                    .spelling("encoding", argument)
                    .filter(|_| operation == DW_OP_LLVM_CONVERT && index == 1);
                encoding.map_or_else(|| argument.to_string(), Into::into)
            }));
        }
        self.text(&words.join(", "))
    }

    /// The integer that an operand is, if it is one.
    fn integer(&self, operand: Option<MetadataId>) -> Option<Integer> {
        let constant = &self.module.constants[self.module.metadata.constant(operand?)?];
        match (&self.module.types[constant.ty], &constant.kind) {
            (&Type::Integer(bits), ConstantKind::Zero) => Some(Integer::new(bits, [])),
            (&Type::Integer(bits), ConstantKind::Bits(words)) => {
                Some(Integer::new(bits, words.iter().copied()))
            }
            _ => None,
        }
    }

    fn is_shown(&self, id: MetadataId, node: NodeView<'_>, field: &Field) -> bool {
        let (table, shape) = (&self.module.metadata, node.kind.shape());
        let has = |column: u8, bits: u64| node.word(shape.column(column)) & bits != 0;
        let (column, is_text) = (shape.column(field.column), |id: Option<MetadataId>| {
            id.is_some_and(|id| table.string(id) != Some(b""))
        });
        match (field.show, field.style) {
            _ if field.only.is_some_and(|(column, bits, are_set)| has(column, bits) != are_set) => {
                false
            }
            (Show::Never, _) => false,
            (Show::Always(first), _) if self.release.reaches(first) => true,
            (Show::When(column, bits), _) if has(column, bits) => true,
            (_, Style::GenericHeader) => is_text(table.operands(id).next().flatten()),
            (_, Style::GenericOperands) => node.operands.len() > 1,
            (_, Style::String(_)) => is_text(node.reference(column)),
            (_, Style::Size(_)) => match node.reference(column) {
                None => node.word(column) != 0,
                size => self.integer(size).is_none_or(|size| !size.words.is_empty()),
            },
            _ if column.slot.is_some() => node.reference(column).is_some(),
            _ => field.part_of(node.word(column)) != field.default,
        }
    }

    fn string(&mut self, operand: Option<MetadataId>) -> fmt::Result {
        match operand.map_or(Some(&[][..]), |id| self.module.metadata.string(id)) {
            Some(text) => put!(self, "{}", Quoted(text)),
            None => self.metadata(operand),
        }
    }

    fn field(&mut self, id: MetadataId, node: NodeView<'_>, field: &Field) -> fmt::Result {
        let (table, column) = (&self.module.metadata, node.kind.shape().column(field.column));
        let operand = node.reference(column);
        let constant = |bound: NodeView<'_>| match bound.elements().take(4).collect::<Vec<_>>()[..]
        {
            [DW_OP_CONSTS, number] | [DW_OP_CONSTS, number, DW_OP_STACK_VALUE] => {
                Some(number as i64)
            }
            _ => None,
        };
        match (field.style, self.integer(operand)) {
            (Style::String(_) | Style::LastString(_), _) => self.string(operand),
            (Style::GenericHeader, _) => self.string(table.operands(id).next().flatten()),
            (Style::GenericOperands, _) => self.operand_list(table.operands(id).skip(1)),
            (Style::Bound(_), Some(bound)) => put!(self, "{}", bound.signed()),
            (Style::Size(_), Some(size)) => put!(self, "{}", size.unsigned()),
            (Style::Size(_), _) if operand.is_none() => put!(self, "{}", node.word(column)),
            (Style::ExpressionBound(_), _) => {
                match operand.and_then(|id| table.node(id)).and_then(constant) {
                    Some(number) => put!(self, "{number}"),
                    None => self.metadata(operand),
                }
            }
            _ if column.slot.is_some() => self.metadata(operand),
            (Style::Words | Style::Integer, _) => {
                let is_signed = node
                    .number("isUnsigned")
                    .map_or(node.number("encoding") == Some(DW_ATE_SIGNED_FIXED), |bit| bit == 0);
                let value = node.integer(column).map(if is_signed {
                    Integer::signed
                } else {
                    Integer::unsigned
                });
                put!(self, "{}", value.unwrap_or_default())
            }
            (style, _) => self.number_field(style, field.part_of(node.word(column))),
        }
    }

    fn number_field(&mut self, style: Style, number: u64) -> fmt::Result {
        let word = match style {
            Style::Signed => return put!(self, "{}", number as i64),
            Style::Rotated => {
                return put!(
                    self,
                    "{}",
                    (if number & 1 == 1 { !(number >> 1) } else { number >> 1 }) as i64
                );
            }
            Style::PlusOne => return put!(self, "{}", number - 1),
            Style::Bool => return put!(self, "{}", number != 0),
            Style::Flags(kind) => return self.flag_words(kind, number),
            Style::Word(kind) => self.spelling(kind, number),
            Style::Listed(words) => words.get(number as usize).copied(),
            _ => None,
        };
        if let Some(word) = word { self.text(word) } else { put!(self, "{number}") }
    }

    fn flag_words(&mut self, kind: &str, number: u64) -> fmt::Result {
        // Two pairs of bits are each one number.
        let mut known: Vec<_> =
            facts::words(kind, self.release).map(|word| (word.spelling, word.number)).collect();
        let pairs = [3, 3 << 16].into_iter().filter(|_| kind == "flag");
        pairs.for_each(|pair: u64| {
            known.retain(|&(_, own)| own & pair == 0 || own == number & pair)
        });
        let (words, rest) = words_for(number, known);
        let rest = (rest != 0 || words.is_empty()).then(|| rest.to_string());
        self.joined(words.into_iter().chain(rest.as_deref()), " | ", Self::text)
    }
}
