//! Structured data in records, and the abbreviation that a schema gives it (D150371).
//!
//! Fields are the operands `[count, (key offset, key length, tag, payload...)...]`. An
//! abbreviation holds all but the payloads as literals.
//!
//! ```
//! use bitparity_ir::structured::{self, Field, Kind, SchemaField, StringTable};
//! use bitparity_bitstream::Op::{Fixed, Literal};
//!
//! let mut strings = StringTable::default();
//! let schema = [SchemaField { key: "on".into(), kind: Kind::Integer(1) }];
//! let ops = structured::abbreviation(&schema, 4, &mut strings)?;
//! assert_eq!(ops, [Literal(1), Literal(0), Literal(2), Literal(16), Fixed(1)]);
//!
//! let fields = [Field { key: "on".into(), value: true.into() }];
//! let operands = structured::encode(&fields, &mut strings)?;
//! assert_eq!(structured::decode(&operands, strings.bytes())?, fields);
//! # Ok::<(), structured::Error>(())
//! ```

use bitparity_bitstream::Op;
pub use bitparity_model::structured::{Field, Kind, SchemaField, Value};
use foldhash::HashMap;

use crate::TypeId;
use crate::bounds::MAX_WIDTH;
use crate::limits::KEY_BYTES;

const TYPE_TAG: u64 = 1;
/// An integer's tag is this plus its width.
const INTEGER_TAG: u64 = 15;
/// The widest Fixed field that LLVM reads.
const MAX_FIXED: u32 = 32;

/// Why fields cannot be written or read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message says what it and its fields mean")]
pub enum Error {
    #[error("field {field}: an integer's width must be from 1 to {MAX_WIDTH} bits, not {bits}")]
    Width { field: usize, bits: u64 },
    #[error("field {field}: the value does not fit its {bits} bits")]
    Overflow { field: usize, bits: u32 },
    #[error("field {field}: no kind of value has the tag {tag}")]
    Tag { field: usize, tag: u64 },
    #[error("field {field}: type id {id} does not fit 32 bits")]
    TypeId { field: usize, id: u64 },
    #[error("field {field}: its key is {length} bytes at {offset}, but the strings are {table}")]
    KeyPastEnd { field: usize, offset: u64, length: u64, table: usize },
    #[error("field {field}: its key is not UTF-8 of at most {KEY_BYTES} bytes")]
    Key { field: usize },
    #[error("the record ends inside field {field}")]
    CutShort { field: usize },
    #[error("{0} operands follow the last field")]
    Surplus(usize),
}

/// A file's strings, with no terminators. A string that is added again keeps its first offset.
#[derive(Clone, Debug, Default)]
pub struct StringTable {
    bytes: Vec<u8>,
    offsets: HashMap<Box<[u8]>, u64>,
}

impl StringTable {
    /// The offset and length of `string`.
    pub fn add(&mut self, string: impl AsRef<[u8]>) -> [u64; 2] {
        let string = string.as_ref();
        let offset = self.offsets.get(string).copied().unwrap_or_else(|| {
            let offset = self.bytes.len() as u64;
            self.offsets.insert(string.into(), offset);
            self.bytes.extend(string);
            offset
        });
        [offset, string.len() as u64]
    }

    /// The blob of the STRTAB block.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// The string that a record names, if it lies within the table.
pub(crate) fn string_at(table: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    table.get(offset.try_into().ok()?..)?.get(..length.try_into().ok()?)
}

/// The widths of an integer's words: 64 for all but the last.
fn word_widths(bits: u32) -> impl Iterator<Item = u32> {
    (0..bits).step_by(64).map(move |start| (bits - start).min(64))
}

fn fits(bits: u32, words: &[u64]) -> bool {
    words.len() == bits.div_ceil(64) as usize
        && word_widths(bits).zip(words).all(|(width, word)| word.leading_zeros() >= 64 - width)
}

fn width(field: usize, bits: u64) -> Result<u32, Error> {
    let valid = (1..=u64::from(MAX_WIDTH)).contains(&bits);
    valid.then_some(bits as u32).ok_or(Error::Width { field, bits })
}

/// What comes before a field's payload.
fn head(field: usize, key: &str, kind: Kind, strings: &mut StringTable) -> Result<[u64; 3], Error> {
    let tag = match kind {
        Kind::Integer(bits) => INTEGER_TAG + u64::from(width(field, bits.into())?),
        Kind::Type => TYPE_TAG,
    };
    if key.len() > KEY_BYTES {
        return Err(Error::Key { field });
    }
    let [offset, length] = strings.add(key);
    Ok([offset, length, tag])
}

/// The operands of an abbreviation for fields that follow `schema`, where a type id takes
/// `type_bits`. A word of more than 32 bits is a VBR6, since LLVM reads no wider Fixed field.
pub fn abbreviation(
    schema: &[SchemaField],
    type_bits: u32,
    strings: &mut StringTable,
) -> Result<Vec<Op>, Error> {
    let mut ops = vec![Op::Literal(schema.len() as u64)];
    for (field, SchemaField { key, kind }) in schema.iter().enumerate() {
        ops.extend(head(field, key, *kind, strings)?.map(Op::Literal));
        match *kind {
            Kind::Type => ops.push(Op::Fixed(type_bits)),
            Kind::Integer(bits) => ops.extend(
                word_widths(bits)
                    .map(|width| if width > MAX_FIXED { Op::Vbr(6) } else { Op::Fixed(width) }),
            ),
        }
    }
    Ok(ops)
}

/// The operands that stand for `fields`. They are the same with an abbreviation and without.
pub fn encode(fields: &[Field], strings: &mut StringTable) -> Result<Vec<u64>, Error> {
    let mut operands = vec![fields.len() as u64];
    for (field, Field { key, value }) in fields.iter().enumerate() {
        operands.extend(head(field, key, value.kind(), strings)?);
        match value {
            Value::Type(id) => operands.push(id.0.into()),
            Value::Integer { bits, words } if fits(*bits, words) => operands.extend(words),
            Value::Integer { bits, .. } => return Err(Error::Overflow { field, bits: *bits }),
        }
    }
    Ok(operands)
}

/// The fields that `operands` stand for, all of them. `strings` is the file's string table.
pub fn decode(operands: &[u64], strings: &[u8]) -> Result<Vec<Field>, Error> {
    let (&count, mut rest) = operands.split_first().ok_or(Error::CutShort { field: 0 })?;
    let mut fields = Vec::new();
    while (fields.len() as u64) < count {
        let field = fields.len();
        let mut take = |count| rest.split_off(..count).ok_or(Error::CutShort { field });
        let &[offset, length, tag] = take(3)? else { unreachable!("three were taken") };
        let past_end = Error::KeyPastEnd { field, offset, length, table: strings.len() };
        let key = Some(string_at(strings, offset, length).ok_or(past_end)?);
        let key = key.filter(|key| key.len() <= KEY_BYTES).and_then(|key| str::from_utf8(key).ok());
        let key = key.ok_or(Error::Key { field })?.into();
        let value = match tag {
            TYPE_TAG => {
                let id = take(1)?[0];
                Value::Type(TypeId(id.try_into().map_err(|_| Error::TypeId { field, id })?))
            }
            INTEGER_TAG.. => {
                let bits = width(field, tag - INTEGER_TAG)?;
                let words = take(bits.div_ceil(64) as usize)?;
                if !fits(bits, words) {
                    return Err(Error::Overflow { field, bits });
                }
                Value::Integer { bits, words: words.to_vec() }
            }
            _ => return Err(Error::Tag { field, tag }),
        };
        fields.push(Field { key, value });
    }
    if rest.is_empty() { Ok(fields) } else { Err(Error::Surplus(rest.len())) }
}
