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
        let [a, b, c] = Self::LOWER;
        let word = (value & c) | ((value & !c) << 4);
        let word = (word & b) | ((word & !b) << 2);
        let word = word + (word & !a);
        let (more, width) = Self::BY_TOP_BIT[(value | 1).ilog2() as usize];
        (word | more, width)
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
