//! The output buffer, and the primitive fields that go into it.

use crate::format::{CHAR6, low_mask};
use crate::plan::Scalar;
use crate::vbr::Chunks;

/// The inverse of `CHAR6`, with 64 for any other byte.
const CHAR6_CODES: [u8; 256] = {
    let (mut codes, mut code) = ([64; 256], 0);
    while code < 64 {
        codes[CHAR6[code] as usize] = code as u8;
        code += 1;
    }
    codes
};

/// The end of what is written. As two plain words it stays in registers.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub(super) bit: u64,
    /// The bits after the last whole byte.
    pending: u64,
}

impl Mark {
    #[inline(always)]
    fn byte(self) -> usize {
        (self.bit / 8) as usize
    }
}

/// What is written so far. `storage` is longer than that, and its rest is undefined.
#[derive(Default)]
pub(super) struct Output {
    storage: Vec<u8>,
    pub(super) mark: Mark,
}

impl Output {
    /// Starts an entry. It counts only once the caller stores the pen's mark in `self.mark`.
    #[inline(always)]
    pub(super) fn pen(&mut self) -> Pen<'_> {
        Pen { mark: self.mark, storage: &mut self.storage }
    }

    pub(super) fn patch_word(&mut self, byte: usize, word: u32) {
        self.storage[byte..byte + 4].copy_from_slice(&word.to_le_bytes());
    }

    pub(super) fn into_bytes(mut self) -> Vec<u8> {
        self.storage.truncate(self.mark.byte());
        self.storage
    }
}

pub(super) struct Pen<'a> {
    storage: &'a mut Vec<u8>,
    pub(super) mark: Mark,
}

impl Pen<'_> {
    /// Appends a field of at most 56 bits. Every call stores a whole word, which is cheaper than
    /// a branch on whether one is full.
    #[inline(always)]
    pub(super) fn put(&mut self, value: u64, width: u32) {
        let (byte, used) = (self.mark.byte(), self.mark.bit as u32 % 8);
        let word = self.mark.pending | value << used;
        match self.storage.get_mut(byte..byte + 8) {
            Some(slot) => slot.copy_from_slice(&word.to_le_bytes()),
            None => grow_with_word(self.storage, byte, word),
        }
        self.mark.bit += u64::from(width);
        self.mark.pending = word >> ((used + width) & 56);
    }

    /// A VBR of a common width.
    #[inline(always)]
    pub(super) fn vbr<const W: u32>(&mut self, value: u64) {
        if value >> (W - 1) == 0 {
            return self.put(value, W);
        }
        if value >> (Chunks::<W>::COUNT * (W - 1)) != 0 {
            return self.vbr_by_chunks(value, W);
        }
        let (chunks, width) = Chunks::<W>::encode(value);
        self.put(chunks, width);
    }

    /// Two values as VBR6, in one store if both are small, as they mostly are.
    #[inline(always)]
    pub(super) fn vbr6_pair(&mut self, first: u64, second: u64) {
        if (first | second) >> 5 == 0 {
            self.put(first | second << 6, 12);
        } else if (first | second) >> 20 == 0 {
            let (chunks, width) = Chunks::<6>::encode_pair(first, second);
            self.put(chunks, width);
        } else {
            self.vbr::<6>(first);
            self.vbr::<6>(second);
        }
    }

    /// Any VBR. With a width of 1 the value must be zero.
    #[inline(always)]
    pub(super) fn vbr_by_chunks(&mut self, mut value: u64, width: u32) {
        let payload = low_mask(width - 1);
        while value > payload {
            self.put(value & payload | (payload + 1), width);
            value >>= width - 1;
        }
        self.put(value, width);
    }

    /// Appends `value` as `scalar`, if that can hold it.
    #[inline(always)]
    pub(super) fn scalar(&mut self, scalar: Scalar, value: u64) -> bool {
        match scalar {
            Scalar::Literal(literal) => return value == literal,
            Scalar::Fixed { mask, .. } if value > mask => return false,
            Scalar::Fixed { width, .. } => self.put(value, width),
            Scalar::Vbr6 => self.vbr::<6>(value),
            Scalar::Vbr8 => self.vbr::<8>(value),
            // One-bit chunks have no payload.
            Scalar::Vbr(1) if value != 0 => return false,
            Scalar::Vbr(width) => self.vbr_by_chunks(value, width),
            Scalar::Char6 => match usize::try_from(value).ok().and_then(|c| CHAR6_CODES.get(c)) {
                Some(&code @ ..64) => self.put(code.into(), 6),
                _ => return false,
            },
        }
        true
    }

    /// Pads with zeros to a 32-bit boundary.
    #[inline(always)]
    pub(super) fn align(&mut self) {
        self.put(0, self.mark.bit.wrapping_neg() as u32 % 32);
    }

    /// Appends bytes between two 32-bit boundaries.
    #[inline(always)]
    pub(super) fn aligned_bytes(&mut self, bytes: &[u8]) {
        self.align();
        match self.storage.get_mut(self.mark.byte()..self.mark.byte() + bytes.len()) {
            Some(slot) => slot.copy_from_slice(bytes),
            None => grow_with(self.storage, self.mark.byte(), bytes),
        }
        self.mark.bit += bytes.len() as u64 * 8;
        self.align();
    }
}

/// By value, so that the word need not be in memory on the common path.
#[cold]
#[inline(never)]
fn grow_with_word(storage: &mut Vec<u8>, at: usize, word: u64) {
    grow_with(storage, at, &word.to_le_bytes());
}

/// Puts `bytes` at `at`, past the end of `storage`, and adds room for what follows.
#[cold]
#[inline(never)]
fn grow_with(storage: &mut Vec<u8>, at: usize, bytes: &[u8]) {
    storage.truncate(at);
    storage.extend_from_slice(bytes);
    // The vector doubles its capacity by itself. Filling it in small steps keeps the zeros in
    // the cache until they are overwritten.
    storage.resize(storage.len() + storage.len().clamp(256, 16 << 10), 0);
}
