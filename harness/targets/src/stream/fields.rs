//! A stream spelled out as the fields that its bits hold.
//!
//! This is a second, naive statement of the format. It says whether a case is valid without
//! asking the reference, names the field at a bit, and spells streams that no real writer would.
//! Stored `decode` cases mean what it spells, so its choices for invalid streams must not change.

use std::fmt;

use bitparity_model::stream::{Abbreviation, Item, Op, Record, Stream};
use serde::{Deserialize, Serialize};

use super::in_force::{InForce, first_value};
use super::{BLOCKNAME, SETBID, SETRECORDNAME, WRAPPER_MAGIC};
use crate::draw::ones;

/// The part that a field plays in its entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the `Display` names say it")]
pub enum Field {
    AbbreviationId,
    BlockId,
    IdWidth,
    Alignment,
    BlockLength,
    OpCount,
    OpIsLiteral(usize),
    OpEncoding(usize),
    OpValue(usize),
    Code,
    Count,
    Operand(usize),
    BlobLength,
    Blob,
    BlobPadding,
}

impl Field {
    /// The name without an index.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::AbbreviationId => "abbreviation id",
            Self::BlockId => "block id",
            Self::IdWidth => "abbreviation id width",
            Self::Alignment => "alignment",
            Self::BlockLength => "block length",
            Self::OpCount => "operand count of the definition",
            Self::OpIsLiteral(_) => "literal flag of definition operand",
            Self::OpEncoding(_) => "encoding of definition operand",
            Self::OpValue(_) => "value of definition operand",
            Self::Code => "record code",
            Self::Count => "element count",
            Self::Operand(_) => "operand",
            Self::BlobLength => "blob length",
            Self::Blob => "blob",
            Self::BlobPadding => "padding after the blob",
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OpIsLiteral(at)
            | Self::OpEncoding(at)
            | Self::OpValue(at)
            | Self::Operand(at) => {
                write!(f, "{} {at}", self.name())
            }
            _ => f.write_str(self.name()),
        }
    }
}

/// How a field is written.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form<'a> {
    Fixed {
        width: u32,
        value: u64,
    },
    Vbr {
        width: u32,
        value: u64,
    },
    Bytes(&'a [u8]),
    /// Zeros up to a 32-bit boundary.
    Padding,
    /// A word to be filled in by the matching `EndPadding`.
    Length,
    /// The padding that ends a block.
    EndPadding,
}

impl Form<'_> {
    /// What to add to a field's name to tell its encodings apart.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Fixed { .. } => " (fixed)",
            Self::Vbr { .. } => " (VBR)",
            _ => "",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelled<'a> {
    pub(crate) item: usize,
    pub(crate) field: Field,
    pub(crate) form: Form<'a>,
}

pub(crate) struct Spelling<'a> {
    pub(crate) fields: Vec<Spelled<'a>>,
    /// The first reason why a writer may refuse the stream.
    pub(crate) invalid: Option<&'static str>,
    item: usize,
}

impl<'a> Spelling<'a> {
    pub(crate) fn of(stream: &'a Stream) -> Self {
        let fields = Vec::with_capacity(stream.items.len() * 8);
        let mut spelling = Self { fields, invalid: None, item: 0 };
        let mut in_force = InForce::new();
        spelling.need(stream.magic != WRAPPER_MAGIC, "the magic number is the wrapper's");
        for (index, item) in stream.items.iter().enumerate() {
            spelling.item = index;
            spelling.entry(item, &in_force, &stream.items);
            in_force.pass(index, item);
        }
        spelling.need(in_force.depth() == 0, "a block is not closed");
        spelling
    }

    /// How many fields and bytes of blobs there are.
    pub(crate) fn size(&self) -> usize {
        let size = |one: &Spelled<'_>| if let Form::Bytes(all) = one.form { all.len() } else { 1 };
        self.fields.iter().map(size).sum()
    }

    fn need(&mut self, holds: bool, otherwise: &'static str) {
        if !holds {
            self.invalid.get_or_insert(otherwise);
        }
    }

    fn push(&mut self, field: Field, form: Form<'a>) {
        self.fields.push(Spelled { item: self.item, field, form });
    }

    fn fixed(&mut self, field: Field, width: u32, value: u64) {
        self.need(value <= ones(width), "a value does not fit its field");
        self.push(field, Form::Fixed { width: width.min(64), value });
    }

    fn vbr(&mut self, field: Field, width: u32, value: u64) {
        self.push(field, Form::Vbr { width: width.min(64), value });
    }

    fn entry(&mut self, item: &'a Item, in_force: &InForce, items: &[Item]) {
        let id = match item {
            Item::End => 0,
            Item::Enter { .. } => 1,
            Item::Define(_) => 2,
            Item::Record(record) => record.abbreviation.unwrap_or(3),
        };
        self.fixed(Field::AbbreviationId, in_force.block.width, id.into());
        let is_block = matches!(item, Item::Enter { .. });
        self.need(is_block || in_force.depth() > 0, "only blocks may stand at the top level");
        let has_subject = !in_force.in_block_info() || in_force.subject.is_some();
        match item {
            Item::End => self.push(Field::Alignment, Form::EndPadding),
            &Item::Enter { block, width } => {
                self.need(!in_force.in_block_info(), "BLOCKINFO holds a block");
                self.need((1..=32).contains(&width), "a block's id width is not 1 to 32");
                self.vbr(Field::BlockId, 8, block.into());
                self.vbr(Field::IdWidth, 4, width.into());
                self.push(Field::Alignment, Form::Padding);
                self.push(Field::BlockLength, Form::Length);
            }
            Item::Define(abbreviation) => {
                self.need(has_subject, "BLOCKINFO lacks a SETBID");
                self.definition(abbreviation);
            }
            Item::Record(record) => {
                let is_name = matches!(record.code, BLOCKNAME | SETRECORDNAME);
                self.need(has_subject || !is_name, "BLOCKINFO lacks a SETBID");
                if in_force.in_block_info() && matches!(record.code, SETBID | SETRECORDNAME) {
                    self.need(first_value(record).is_some(), "a BLOCKINFO record lacks its id");
                }
                match in_force.definition(record).map(|index| &items[index]) {
                    Some(Item::Define(abbreviation)) => self.abbreviated(record, &abbreviation.0),
                    _ => self.unabbreviated(record),
                }
            }
        }
    }

    fn definition(&mut self, Abbreviation(ops): &Abbreviation) {
        self.need(!ops.is_empty(), "an abbreviation is empty");
        self.vbr(Field::OpCount, 5, ops.len() as u64);
        for (index, &op) in ops.iter().enumerate() {
            self.fixed(Field::OpIsLiteral(index), 1, matches!(op, Op::Literal(_)).into());
            self.need(!matches!(op, Op::Fixed(33..) | Op::Vbr(33..)), "a field is too wide");
            let (encoding, value) = match op {
                Op::Literal(value) => {
                    self.vbr(Field::OpValue(index), 8, value);
                    continue;
                }
                Op::Fixed(width) => (1, Some(width.into())),
                Op::Vbr(width) => (2, Some(width.into())),
                Op::Array => (3, None),
                Op::Char6 => (4, None),
                Op::Blob => (5, None),
                Op::ExtArray(last) => (6, Some(last)),
            };
            self.fixed(Field::OpEncoding(index), 3, encoding);
            if let Some(value) = value {
                self.vbr(Field::OpValue(index), 5, value);
            }
        }
    }

    fn unabbreviated(&mut self, record: &Record) {
        self.need(record.abbreviation.is_none(), "a record's abbreviation is not defined");
        self.need(record.blob.is_none(), "a record does not match its abbreviation");
        self.vbr(Field::Code, 6, record.code.into());
        self.vbr(Field::Count, 6, record.operands.len() as u64);
        for (index, &value) in record.operands.iter().enumerate() {
            self.vbr(Field::Operand(index), 6, value);
        }
    }

    fn abbreviated(&mut self, record: &'a Record, ops: &[Op]) {
        const MISMATCH: &str = "a record does not match its abbreviation";
        let Some((&code, mut ops)) = ops.split_first() else { return };
        self.scalar(Field::Code, code, record.code.into());
        let (mut taken, mut has_blob) = (0, false);
        while let Some((&op, after)) = ops.split_first() {
            ops = after;
            let left = record.operands.len().saturating_sub(taken);
            let (tuple, count) = match op {
                Op::Array => {
                    self.need(after.len() == 1, "an Array is not second to last");
                    self.vbr(Field::Count, 6, left as u64);
                    (&after[..after.len().min(1)], left)
                }
                Op::ExtArray(last) => {
                    self.need(last < after.len() as u64, "an ExtArray lacks its fields");
                    let count = record.operands.get(taken).copied().unwrap_or(0);
                    self.need(count < left as u64, MISMATCH);
                    self.vbr(Field::Operand(taken), 6, count);
                    taken += 1;
                    let fields = last.saturating_add(1).min(after.len() as u64) as usize;
                    (&after[..fields], count.min(left.div_ceil(fields.max(1)) as u64) as usize)
                }
                Op::Blob => {
                    self.need(after.is_empty(), "a blob is not last");
                    has_blob = true;
                    self.blob(record.blob.as_deref().unwrap_or_default());
                    continue;
                }
                _ => {
                    self.operand(record, op, &mut taken);
                    continue;
                }
            };
            let takes_bits = |op: &Op| matches!(op, Op::Fixed(1..) | Op::Vbr(1..) | Op::Char6);
            self.need(tuple.iter().all(takes_bits), "an array's element takes no bits, or nests");
            ops = &after[tuple.len()..];
            for &op in std::iter::repeat_n(tuple, count).flatten() {
                self.operand(record, op, &mut taken);
            }
        }
        self.need(taken == record.operands.len() && has_blob == record.blob.is_some(), MISMATCH);
    }

    /// The next operand, or zero if they have run out.
    fn operand(&mut self, record: &Record, op: Op, taken: &mut usize) {
        self.scalar(Field::Operand(*taken), op, record.operands.get(*taken).copied().unwrap_or(0));
        *taken += 1;
    }

    fn scalar(&mut self, field: Field, op: Op, value: u64) {
        const MISFIT: &str = "a value does not fit its field";
        match op {
            Op::Literal(literal) => self.need(value == literal, MISFIT),
            Op::Fixed(0) | Op::Vbr(0) => self.need(value == 0, MISFIT),
            Op::Fixed(width) => self.fixed(field, width, value),
            Op::Vbr(width) => {
                self.need(width > 1 || value == 0, MISFIT);
                self.vbr(field, width, value);
            }
            Op::Char6 => {
                let code = match u8::try_from(value) {
                    Ok(c @ b'a'..=b'z') => Some(c - b'a'),
                    Ok(c @ b'A'..=b'Z') => Some(c - b'A' + 26),
                    Ok(c @ b'0'..=b'9') => Some(c - b'0' + 52),
                    Ok(b'.') => Some(62),
                    Ok(b'_') => Some(63),
                    _ => None,
                };
                self.need(code.is_some(), MISFIT);
                self.fixed(field, 6, code.unwrap_or(0).into());
            }
            Op::Array | Op::Blob | Op::ExtArray(_) => self.need(false, "a scalar is an aggregate"),
        }
    }

    fn blob(&mut self, bytes: &'a [u8]) {
        self.vbr(Field::BlobLength, 6, bytes.len() as u64);
        self.push(Field::Alignment, Form::Padding);
        self.push(Field::Blob, Form::Bytes(bytes));
        self.push(Field::BlobPadding, Form::Padding);
    }
}
