//! Integers of any width.

use num_bigint::{BigInt, BigUint, Sign};
use smallvec::SmallVec;

/// The bits of a number in words of 64, the lowest first. The highest word is not zero.
pub type Words = SmallVec<[u64; 2]>;

/// An integer that carries its own width.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Integer {
    /// Its width.
    pub bits: u32,
    /// Its value.
    pub words: Words,
}

impl Integer {
    /// Bits above the width are cut off.
    pub fn new(bits: u32, words: impl IntoIterator<Item = u64>) -> Self {
        let mut words: Words = words.into_iter().take(bits.div_ceil(64) as usize).collect();
        if let Some(top) = words.get_mut(bits as usize / 64) {
            *top &= (1 << (bits % 64)) - 1;
        }
        while words.last() == Some(&0) {
            words.pop();
        }
        Self { bits, words }
    }

    /// A value, wrapped around to this width.
    pub(crate) fn wrapping(bits: u32, value: &BigInt) -> Self {
        match value.sign() {
            Sign::Minus => {
                let mask = BigInt::from((BigUint::from(1_u8) << bits) - 1_u8);
                Self::new(bits, (value & mask).iter_u64_digits())
            }
            _ => Self::new(bits, value.iter_u64_digits()),
        }
    }

    /// Its lowest word.
    pub fn low(&self) -> u64 {
        self.words.first().copied().unwrap_or(0)
    }

    /// Its lowest word, with its sign extended if it is narrower.
    pub fn signed_low(&self) -> i64 {
        sign_extended(self.low(), self.bits)
    }

    pub(crate) fn unsigned(&self) -> BigInt {
        let halves = self.words.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        BigUint::new(halves.collect()).into()
    }

    pub(crate) fn signed(&self) -> BigInt {
        let value = self.unsigned();
        match self.bits > 0 && value.bits() == u64::from(self.bits) {
            true => value - (BigInt::from(1) << self.bits),
            false => value,
        }
    }
}

pub(crate) fn sign_extended(word: u64, bits: u32) -> i64 {
    let spare = 64 - bits.clamp(1, 64);
    (word << spare) as i64 >> spare
}
