//! The pen that holds an entry against the file that it was read from, and notes its oddities.

use super::fields::{Pen, chunks, value_of};
use super::line::Oddity;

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
