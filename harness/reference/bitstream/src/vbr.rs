//! Branch-free conversion between a value and its VBR chunks, for up to [`Chunks::COUNT`] chunks
//! held in one word. Operand lengths are close to random, so a loop over chunks mispredicts.

use crate::format::low_mask;

/// Chunks of `W` bits, for `W` from 2 to 8.
pub(crate) struct Chunks<const W: u32>;

/// `pattern`, again every `stride` bits.
const fn repeat(pattern: u64, stride: u32) -> u64 {
    let (mut word, mut at) = (0, 0);
    while at < 64 {
        word |= pattern << at;
        at += stride;
    }
    word
}

impl<const W: u32> Chunks<W> {
    /// How many chunks fit both three rounds of pairing and the 56 bits of an unaligned word.
    pub(crate) const COUNT: u32 = if 56 / W < 8 { 56 / W } else { 8 };
    /// The continuation bit of each chunk.
    pub(crate) const MORE: u64 = repeat(1 << (W - 1), W) & low_mask(W * Self::COUNT);
    /// The payload of the lower half of each group of 2, 4 and 8 chunks, once that half is packed.
    const LOWER: [u64; 3] = [
        repeat(low_mask(W - 1), 2 * W),
        repeat(low_mask(2 * (W - 1)), 4 * W),
        low_mask(4 * (W - 1)),
    ];

    /// Drops the continuation bits of `word`, which is zero past its last chunk.
    #[inline(always)]
    pub(crate) fn pack(word: u64) -> u64 {
        let [a, b, c] = Self::LOWER;
        let word = (word & a) | ((word >> 1) & (a << (W - 1)));
        let word = (word & b) | ((word & !b) >> 2);
        (word & c) | ((word & !c) >> 4)
    }

    /// The chunks of a value that fits in [`Self::COUNT`] of them, and their length in bits.
    #[inline(always)]
    pub(crate) fn encode(value: u64) -> (u64, u32) {
        let lower = Self::LOWER[2];
        let (more, width) = Self::shape(value);
        (Self::spread((value & lower) | ((value & !lower) << 4)) | more, width)
    }

    /// The same for two values in a row, each of which fits in four chunks.
    #[inline(always)]
    pub(crate) fn encode_pair(first: u64, second: u64) -> (u64, u32) {
        let both = Self::spread(first | second << (4 * W));
        let ((first_more, first_width), (more, width)) = (Self::shape(first), Self::shape(second));
        let second = (both >> (4 * W) | more) << first_width;
        (both & low_mask(4 * W) | first_more | second, first_width + width)
    }

    /// Spreads each of two groups of four payloads over its four chunks.
    #[inline(always)]
    fn spread(word: u64) -> u64 {
        let [a, b, _] = Self::LOWER;
        let word = (word & b) | ((word & !b) << 2);
        word + (word & !a)
    }

    /// The continuation bits of a value, and its length.
    #[inline(always)]
    fn shape(value: u64) -> (u64, u32) {
        // A float's exponent gives the highest bit. Baseline x86-64 has only BSR for that, which
        // is slow on AMD.
        let exponent = ((value | 1) as i64 as f64).to_bits() >> 52;
        Self::BY_TOP_BIT[(exponent + 1) as usize % 64]
    }

    /// For each position of a value's highest bit: its continuation bits, and its length.
    const BY_TOP_BIT: &[(u64, u32); 64] = &{
        let (mut table, mut top) = ([(0, 0); 64], 0);
        while top < Self::COUNT * (W - 1) {
            let before_last = top / (W - 1) * W;
            table[top as usize] = (Self::MORE & low_mask(before_last), before_last + W);
            top += 1;
        }
        table
    };
}
