//! An entry as a row of fields. One description serves to measure it, to hold it against a file,
//! and to write it.

use bitparity_bitstream::Op;

use super::scopes::Scopes;
use super::{Entry, Oddity, Record};

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// What is done with each field.
pub(crate) trait Pen {
    fn fixed(&mut self, value: u64, width: u32);

    /// A reader keeps the low `kept` bits of its value.
    fn vbr(&mut self, value: u64, width: u32, kept: u32);

    /// The length of a blob whose bytes are among the operands, and which only its own chunks tell.
    fn inline_length(&mut self) -> u64;

    fn align(&mut self);

    fn bytes(&mut self, bytes: &[u8]);

    /// The next field holds this operand.
    fn operand(&mut self, _index: usize) {}
}

/// How many chunks a VBR needs.
#[inline]
pub(crate) fn chunks_for(value: u64, width: u32) -> u32 {
    (64 - value.leading_zeros()).div_ceil((width - 1).max(1)).max(1)
}

/// The chunks that a writer gives a value.
pub(crate) fn chunks(value: u64, width: u32) -> impl Iterator<Item = u32> {
    let (count, more) = (chunks_for(value, width), 1 << (width - 1));
    (0..count).map(move |at| {
        ((value >> (at * (width - 1))) as u32 & (more - 1)) | if at + 1 < count { more } else { 0 }
    })
}

/// What a reader makes of chunks; none unless they are one whole VBR.
pub(crate) fn value_of(chunks: &[u32], width: u32, kept: u32) -> Option<u64> {
    let mut value = 0_u64;
    for (at, &chunk) in chunks.iter().enumerate() {
        (chunk >> (width - 1) == u32::from(at + 1 < chunks.len())).then_some(())?;
        value |= u64::from(chunk & ((1 << (width - 1)) - 1))
            .checked_shl((at as u32).checked_mul(width - 1)?)?;
    }
    (!chunks.is_empty()).then_some(value & u64::MAX >> (64 - kept))
}

/// Hands each field of `entry` to `pen`, up to a block's length. The error says why the entry cannot
/// be written.
#[inline]
pub(crate) fn spell(entry: &Entry<'_>, scopes: &Scopes, pen: &mut impl Pen) -> Result<(), String> {
    let id = match entry {
        Entry::End { .. } => 0,
        Entry::Enter { .. } | Entry::Skipped { .. } => 1,
        Entry::Define(_) => 2,
        Entry::Record(record) => record.abbreviation.unwrap_or(3),
        Entry::Unreadable { .. } => return Ok(()),
    };
    if u64::from(id) >> scopes.id_width() != 0 {
        return Err(format!(
            "abbreviation id {id} does not fit the block's {} bits",
            scopes.id_width()
        ));
    }
    pen.fixed(id.into(), scopes.id_width());
    match entry {
        Entry::Record(record @ Record { abbreviation: Some(id), .. }) => {
            let undefined = || format!("abbreviation {id} is not defined here");
            abbreviated(record, &scopes.abbreviation(*id).ok_or_else(undefined)?.0, pen)?;
        }
        Entry::Record(Record { blob: Some(_), .. }) => {
            return Err("a blob needs an abbreviation".into());
        }
        Entry::Record(Record { code, operands, .. }) => {
            pen.vbr((*code).into(), 6, 32);
            pen.vbr(operands.len() as u64, 6, 32);
            for (index, &operand) in operands.iter().enumerate() {
                pen.operand(index);
                pen.vbr(operand, 6, 64);
            }
        }
        &(Entry::Enter { block, width } | Entry::Skipped { block, width, .. }) => {
            pen.vbr(block.into(), 8, 32);
            pen.vbr(width.into(), 4, 32);
            pen.align();
        }
        Entry::Define(abbreviation) => {
            pen.vbr(abbreviation.0.len() as u64, 5, 32);
            abbreviation.0.iter().for_each(|&op| definition(op, pen));
        }
        Entry::End { .. } | Entry::Unreadable { .. } => pen.align(),
    }
    Ok(())
}

fn definition(op: Op, pen: &mut impl Pen) {
    let (encoding, data) = match op {
        Op::Literal(value) => {
            pen.fixed(1, 1);
            return pen.vbr(value, 8, 64);
        }
        Op::Fixed(width) => (1, Some(width.into())),
        Op::Vbr(width) => (2, Some(width.into())),
        Op::Array => (3, None),
        Op::Char6 => (4, None),
        Op::Blob => (5, None),
        Op::ExtArray(last) => (6, Some(last)),
    };
    pen.fixed(encoding << 1, 4);
    data.into_iter().for_each(|data| pen.vbr(data, 5, 64));
}

/// Says whether the value fits.
#[inline]
fn scalar(op: Op, value: u64, kept: u32, pen: &mut impl Pen) -> bool {
    match op {
        Op::Literal(literal) => return literal & u64::MAX >> (64 - kept) == value,
        Op::Fixed(0) | Op::Vbr(0) => return value == 0,
        Op::Fixed(width @ ..=32) if value >> width == 0 => pen.fixed(value, width),
        Op::Vbr(width @ ..=32) if width > 1 || value == 0 => pen.vbr(value, width, kept),
        Op::Char6 => match CHAR6.iter().position(|&known| u64::from(known) == value) {
            Some(code) => pen.fixed(code as u64, 6),
            None => return false,
        },
        _ => return false,
    }
    true
}

#[inline]
fn abbreviated(record: &Record<'_>, ops: &[Op], pen: &mut impl Pen) -> Result<(), String> {
    let Record { code, operands, blob, .. } = record;
    let (mut next, mut blob) = (0, blob.as_deref());
    let mut rest = match ops.split_first() {
        Some((&first, rest)) if scalar(first, (*code).into(), 32, pen) => rest,
        _ => return Err(format!("the abbreviation does not take code {code}")),
    };
    fn operand(
        op: Op,
        operands: &[u64],
        next: &mut usize,
        pen: &mut impl Pen,
    ) -> Result<u64, String> {
        let value = *operands.get(*next).ok_or("the abbreviation needs more operands")?;
        pen.operand(*next);
        *next += 1;
        match scalar(op, value, 64, pen) {
            true => Ok(value),
            false => Err(format!("operand {}, {value}, does not fit {op}", *next - 1)),
        }
    }
    while let Some((&op, after)) = rest.split_first() {
        rest = after;
        match (op, after) {
            (Op::Array, &[element]) => {
                pen.vbr((operands.len() - next) as u64, 6, 32);
                while next < operands.len() {
                    operand(element, operands, &mut next, pen)?;
                }
                rest = &[];
            }
            (Op::ExtArray(last), _) if last < after.len() as u64 => {
                let count = *operands.get(next).ok_or("the abbreviation needs more operands")?;
                let tuple = rest.split_off(..=last as usize).expect("it is shorter");
                pen.vbr(count, 6, 32);
                next += 1;
                for &field in (0..count).flat_map(|_| tuple) {
                    operand(field, operands, &mut next, pen)?;
                }
            }
            (Op::Blob, _) => {
                if let Some(bytes) = blob.take_if(|_| after.is_empty()) {
                    pen.vbr(bytes.len() as u64, 6, 32);
                    pen.align();
                    pen.bytes(bytes);
                } else {
                    let length = pen.inline_length();
                    pen.align();
                    (0..length).try_for_each(|_| {
                        operand(Op::Fixed(8), operands, &mut next, pen).map(drop)
                    })?;
                }
                pen.align();
            }
            _ => drop(operand(op, operands, &mut next, pen)?),
        }
    }
    match (operands.len() - next, blob) {
        (0, None) => Ok(()),
        (0, _) => Err("the abbreviation does not end in a blob".into()),
        (surplus, _) => {
            Err(format!("the abbreviation has no place for the last {surplus} operands"))
        }
    }
}

/// Adds up the bits of an entry that has no oddity.
#[derive(Default)]
pub(crate) struct Measure {
    pub(crate) bits: u64,
    /// Whether it may have one that takes no further bits.
    pub(crate) is_doubtful: bool,
}

impl Pen for Measure {
    #[inline]
    fn fixed(&mut self, _: u64, width: u32) {
        self.bits += u64::from(width);
    }

    #[inline]
    fn vbr(&mut self, value: u64, width: u32, kept: u32) {
        let chunks = if value >> (width - 1) == 0 { 1 } else { chunks_for(value, width) };
        self.bits += u64::from(chunks * width);
        self.is_doubtful |= chunks * (width - 1) > kept;
    }

    fn inline_length(&mut self) -> u64 {
        self.is_doubtful = true;
        0
    }

    fn align(&mut self) {
        self.is_doubtful = true;
    }

    fn bytes(&mut self, _: &[u8]) {}
}

/// Bits of a file, which are zero past its end.
pub(crate) fn bits_at(file: &[u8], bit: u64, width: u32) -> u32 {
    let bytes = file.iter().skip((bit / 8) as usize).take(5);
    let window = bytes.rev().fold(0_u64, |window, &byte| window << 8 | u64::from(byte));
    (window >> (bit % 8) & ((1 << width) - 1)) as u32
}

/// The field that holds an operand.
#[derive(Clone, Copy)]
pub(crate) struct OperandField {
    pub(crate) operand: usize,
    pub(crate) bit: u64,
    pub(crate) bits: u64,
    /// The width of its chunks, if it is a VBR.
    pub(crate) chunk: Option<u32>,
}

/// Holds an entry against the stream that it was read from.
pub(crate) struct Inspect<'a> {
    stream: &'a [u8],
    at: u64,
    field: u32,
    pub(crate) oddities: Vec<Oddity>,
    /// Whether padding is among them, and whether a VBR is that takes more chunks than it needs.
    pub(crate) padding: bool,
    pub(crate) long_vbr: bool,
    pub(crate) operands: Vec<OperandField>,
    /// How many of those to note, and the operand of the next field.
    wanted: usize,
    operand: Option<usize>,
}

impl<'a> Inspect<'a> {
    pub(crate) fn new(stream: &'a [u8], at: u64, wanted: usize) -> Self {
        let (oddities, operands) = Default::default();
        Self {
            stream,
            at,
            field: 0,
            oddities,
            padding: false,
            long_vbr: false,
            operands,
            wanted,
            operand: None,
        }
    }

    fn pass(&mut self, bits: u64, chunk: Option<u32>) {
        if let Some(operand) = self.operand.take().filter(|_| self.operands.len() < self.wanted) {
            self.operands.push(OperandField { operand, bit: self.at, bits, chunk });
        }
        self.at += bits;
    }

    fn note(&mut self, chunks: Option<Vec<u32>>) {
        self.oddities.extend(chunks.map(|chunks| Oddity { field: self.field, chunks }));
        self.field += 1;
    }

    fn chunks(&self, width: u32) -> impl Iterator<Item = u32> + Clone + use<'a> {
        let (stream, at, mut more) = (self.stream, self.at, true);
        (0..).map_while(move |index| {
            let chunk = bits_at(stream, at + index * u64::from(width), width);
            std::mem::replace(&mut more, chunk >> (width - 1) == 1).then_some(chunk)
        })
    }
}

impl Pen for Inspect<'_> {
    fn fixed(&mut self, _: u64, width: u32) {
        self.pass(width.into(), None);
    }

    fn vbr(&mut self, value: u64, width: u32, _: u32) {
        let found = self.chunks(width);
        let is_odd = !found.clone().eq(chunks(value, width));
        self.long_vbr |= is_odd;
        self.note(is_odd.then(|| found.clone().collect()));
        self.pass(found.count() as u64 * u64::from(width), Some(width));
    }

    fn inline_length(&mut self) -> u64 {
        let found: Vec<u32> = self.chunks(6).collect();
        let length = value_of(&found, 6, 32).unwrap_or(0);
        self.at += found.len() as u64 * 6;
        self.note((found != [0]).then_some(found));
        length
    }

    fn align(&mut self) {
        let width = self.at.wrapping_neg() as u32 % 32;
        let padding = bits_at(self.stream, self.at, width);
        self.padding |= padding != 0;
        self.note((padding != 0).then(|| vec![padding]));
        self.at += u64::from(width);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.at += bytes.len() as u64 * 8;
    }

    fn operand(&mut self, index: usize) {
        self.operand = Some(index);
    }
}
