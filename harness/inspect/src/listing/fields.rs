//! An entry as a row of fields. One description serves to measure it, to hold it against a file,
//! and to write it.

use bitparity_bitstream::Op;

use super::line::{Entry, Record};
use super::scopes::Scopes;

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

    /// Takes a run of operands of one kind all at once, if it can, and says whether it did.
    #[inline(always)]
    fn run(&mut self, _element: Op, _values: &[u64]) -> bool {
        false
    }
}

/// For each width of a VBR, and each count of a value's leading zeros: how many chunks it needs.
/// The lengths of operands are close to random, so neither a branch nor a division will do.
static CHUNKS: [[u8; 65]; 33] = {
    let (mut table, mut at) = ([[1; 65]; 33], 0);
    while at < 33 * 64 {
        let (width, zeros) = (at / 64, at % 64);
        table[width][zeros] = (64 - zeros).div_ceil(if width > 1 { width - 1 } else { 1 }) as u8;
        at += 1;
    }
    table
};

/// How many chunks a VBR needs.
#[inline]
pub(crate) fn chunks_for(value: u64, width: u32) -> u32 {
    CHUNKS[width as usize][value.leading_zeros() as usize].into()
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
        Entry::Record(record) => return spell_record(record, scopes, pen),
        Entry::Unreadable { .. } => return Ok(()),
    };
    spell_id(id, scopes, pen)?;
    match entry {
        &(Entry::Enter { block, width } | Entry::Skipped { block, width, .. }) => {
            pen.vbr(block.into(), 8, 32);
            pen.vbr(width.into(), 4, 32);
            pen.align();
        }
        Entry::Define(abbreviation) => {
            pen.vbr(abbreviation.0.len() as u64, 5, 32);
            abbreviation.0.iter().for_each(|&op| definition(op, pen));
        }
        _ => pen.align(),
    }
    Ok(())
}

/// Whether a record that was read from so many bits surely has no oddity.
#[inline(always)]
pub(crate) fn is_plain(record: &Record<'_>, scopes: &Scopes, bits: u64) -> bool {
    let mut measure = Measure::default();
    spell_record(record, scopes, &mut measure).is_ok()
        && !measure.is_doubtful
        && measure.bits == bits
}

#[inline(always)]
fn spell_id(id: u32, scopes: &Scopes, pen: &mut impl Pen) -> Result<(), String> {
    if u64::from(id) >> scopes.id_width() != 0 {
        return Err(format!(
            "abbreviation id {id} does not fit the block's {} bits",
            scopes.id_width()
        ));
    }
    pen.fixed(id.into(), scopes.id_width());
    Ok(())
}

#[inline(always)]
fn spell_record(record: &Record<'_>, scopes: &Scopes, pen: &mut impl Pen) -> Result<(), String> {
    spell_id(record.abbreviation.unwrap_or(3), scopes, pen)?;
    match record {
        Record { abbreviation: Some(id), .. } => {
            let undefined = || format!("abbreviation {id} is not defined here");
            abbreviated(record, &scopes.abbreviation(*id).ok_or_else(undefined)?.0, pen)
        }
        Record { blob: Some(_), .. } => Err("a blob needs an abbreviation".into()),
        Record { code, operands, .. } => {
            pen.vbr((*code).into(), 6, 32);
            pen.vbr(operands.len() as u64, 6, 32);
            if !pen.run(Op::Vbr(6), operands) {
                for (index, &operand) in operands.iter().enumerate() {
                    pen.operand(index);
                    pen.vbr(operand, 6, 64);
                }
            }
            Ok(())
        }
    }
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
#[inline(always)]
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
    #[inline(always)]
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
                if pen.run(element, &operands[next..]) {
                    next = operands.len();
                }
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

/// Adds up the bits that an entry which has been read would take if it had no oddity.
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
        let chunks = chunks_for(value, width);
        self.bits += u64::from(chunks * width);
        self.is_doubtful |= chunks * (width - 1) > kept;
    }

    /// The values have just been read, so they fit.
    #[inline(always)]
    fn run(&mut self, element: Op, values: &[u64]) -> bool {
        match element {
            Op::Fixed(width) => self.bits += values.len() as u64 * u64::from(width),
            Op::Char6 => self.bits += values.len() as u64 * 6,
            Op::Vbr(width @ 2..=32) => {
                let (mut chunks, mut all) = (0, 0);
                for &value in values {
                    chunks += u64::from(chunks_for(value, width));
                    all |= value;
                }
                self.bits += chunks * u64::from(width);
                self.is_doubtful |= chunks_for(all, width) * (width - 1) > 64;
            }
            _ => return false,
        }
        true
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
