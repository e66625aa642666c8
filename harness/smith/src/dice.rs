//! Choices drawn from a fuzzer's bytes.

use arbitrary::Unstructured;

pub(crate) struct Dice<'a> {
    bytes: Unstructured<'a>,
    /// A program takes more choices than most inputs have bytes.
    rest: fastrand::Rng,
}

impl<'a> Dice<'a> {
    pub(crate) fn new(bytes: &mut Unstructured<'a>) -> Self {
        let seed = bytes.arbitrary().unwrap_or(0);
        let bytes = Unstructured::new(bytes.bytes(bytes.len()).unwrap_or_default());
        // Neighbouring seeds would give the same numbers, one step apart.
        Self { bytes, rest: fastrand::Rng::with_seed(seed).fork() }
    }

    /// A number from 0 to one less than `count`, or 0.
    pub(crate) fn below(&mut self, count: usize) -> usize {
        match count {
            0 | 1 => 0,
            _ if self.bytes.is_empty() => self.rest.u32(..count as u32) as usize,
            // One byte would favour the first choices of a long list.
            33.. => self.bytes.arbitrary::<u16>().map_or(0, |word| usize::from(word) % count),
            _ => self.bytes.int_in_range(0..=count - 1).unwrap_or(0),
        }
    }

    pub(crate) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) + 1 == count
    }

    pub(crate) fn pick<'t, T>(&mut self, choices: &'t [T]) -> Option<&'t T> {
        choices.get(self.below(choices.len()))
    }

    /// For what would use up the input, and has no structure that a fuzzer could find.
    pub(crate) fn noise(&mut self) -> u64 {
        self.rest.u64(..)
    }

    /// A number of at most `bits` bits that is often small, the largest, or next to a power of two.
    pub(crate) fn boundary(&mut self, bits: u32) -> u128 {
        let largest = u128::MAX >> (128 - bits.clamp(1, 128));
        let number = match self.below(10) {
            0 => 0,
            1 => 1,
            2 | 3 => self.below(32) as u128,
            4 => largest,
            5 => largest / 2 + self.below(2) as u128,
            6 | 7 => (1 << self.below(bits.min(128) as usize)) - self.below(2) as u128,
            _ => (u128::from(self.noise()) << 64 | u128::from(self.noise())) >> self.below(128),
        };
        number & largest
    }
}
