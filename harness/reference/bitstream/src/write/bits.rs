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

/// The end of what is written.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    /// Whole bytes.
    bytes: usize,
    /// The bits after them, fewer than 8, and their count.
    pending: u64,
    pending_bits: u32,
}

impl Mark {
    pub(super) fn bit(self) -> u64 {
        self.bytes as u64 * 8 + u64::from(self.pending_bits)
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
        self.storage.truncate(self.mark.bytes);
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
        let Mark { bytes, pending, pending_bits } = self.mark;
        let (word, bits) = (pending | value << pending_bits, pending_bits + width);
        match self.storage.get_mut(bytes..bytes.wrapping_add(8)) {
            Some(slot) => slot.copy_from_slice(&word.to_le_bytes()),
            None => grow_with(self.storage, bytes, &word.to_le_bytes()),
        }
        self.mark = Mark {
            bytes: bytes + (bits / 8) as usize,
            pending: word >> (bits & 56),
            pending_bits: bits % 8,
        };
    }

    /// A VBR of a common width.
    #[inline(always)]
    pub(super) fn vbr<const W: u32>(&mut self, value: u64) {
        if value >> (Chunks::<W>::COUNT * (W - 1)) != 0 {
            return self.vbr_by_chunks(value, W);
        }
        let (chunks, width) = Chunks::<W>::encode(value);
        self.put(chunks, width);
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
        let used = self.mark.bytes as u32 % 4 * 8 + self.mark.pending_bits;
        self.put(0, used.wrapping_neg() % 32);
    }

    /// Appends bytes between two 32-bit boundaries.
    #[inline(always)]
    pub(super) fn aligned_bytes(&mut self, bytes: &[u8]) {
        self.align();
        match self.storage.get_mut(self.mark.bytes..self.mark.bytes + bytes.len()) {
            Some(slot) => slot.copy_from_slice(bytes),
            None => grow_with(self.storage, self.mark.bytes, bytes),
        }
        self.mark.bytes += bytes.len();
        self.align();
    }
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
