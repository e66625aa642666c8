//! Choices drawn from a fuzzer's bytes.

use arbitrary::Unstructured;

/// None of these fail: exhausted input gives the first or smallest choice, and generators stop
/// adding to a case once `is_empty` holds.
pub(crate) trait Draw {
    /// A number from `low` to `high`.
    fn range(&mut self, low: u32, high: u32) -> u32;

    /// A number of at most `bits` bits.
    fn bits(&mut self, bits: u32) -> u64;

    /// True about once in `n` draws.
    fn one_in(&mut self, n: u32) -> bool {
        self.range(1, n) == n
    }

    fn index(&mut self, len: usize) -> usize {
        self.range(0, len as u32 - 1) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())]
    }

    /// A number of at most `bits` bits that is often at, or next to, a power of two whose
    /// exponent is a multiple of `step`.
    fn boundary(&mut self, bits: u32, step: u32) -> u64 {
        let max = ones(bits);
        let choice = self.range(0, 7);
        if choice < 2 {
            return self.bits(bits.min(5));
        }
        let exponent = (self.range(0, bits.div_ceil(step)) * step).min(bits);
        match choice {
            2 => ones(exponent),
            3 => ones(exponent).saturating_add(1).min(max),
            4 => max - self.bits(bits.min(1)),
            5 => self.bits(bits.min(10)),
            _ => self.bits(exponent),
        }
    }
}

impl Draw for Unstructured<'_> {
    fn range(&mut self, low: u32, high: u32) -> u32 {
        self.int_in_range(low..=high).unwrap_or(low)
    }

    fn bits(&mut self, bits: u32) -> u64 {
        self.int_in_range(0..=ones(bits)).unwrap_or(0)
    }
}

/// The number whose low `bits` bits are set.
pub(crate) fn ones(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits.min(64)).unwrap_or(0)
}

/// Bytes for a long run of values, which would otherwise use up the fuzzer's input.
pub(crate) fn stretch(u: &mut Unstructured<'_>, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(u.bits(16)).fill(&mut bytes);
    bytes
}
