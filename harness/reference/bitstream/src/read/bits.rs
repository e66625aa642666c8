//! A position in a stream, and the primitive fields that start there.
//!
//! Reading past the end gives zeros and is noticed once an entry, by [`Bits::overran`], not once
//! a field. That is sound because zeros end every VBR, and each count is checked against the bits
//! that are left before its loop starts.

use super::error::{Fault, ReadRule};
use crate::format::{CHAR6, low_mask};
use crate::plan::Scalar;
use crate::vbr::Chunks;

#[derive(Clone, Copy)]
pub(super) struct Bits<'a> {
    pub(super) data: &'a [u8],
    pub(super) at: u64,
}

impl<'a> Bits<'a> {
    #[inline(always)]
    pub(super) fn end(self) -> u64 {
        self.data.len() as u64 * 8
    }

    #[inline(always)]
    pub(super) fn left(self) -> u64 {
        self.end().saturating_sub(self.at)
    }

    #[inline(always)]
    pub(super) fn overran(self) -> bool {
        self.at > self.end()
    }

    /// The fault of the field that starts at `field`. If the stream ended first, that is the fault.
    #[inline(always)]
    pub(super) fn fault(self, field: u64, rule: ReadRule) -> Fault {
        #[cold]
        #[inline(never)]
        fn boxed(at: u64, end: u64, field: u64, rule: ReadRule) -> Fault {
            Box::new(if at > end { (ReadRule::Truncated, end) } else { (rule, field) })
        }
        boxed(self.at, self.end(), field, rule)
    }

    #[inline(always)]
    pub(super) fn check_end(self) -> Result<(), Fault> {
        if self.overran() { Err(self.fault(self.at, ReadRule::Truncated)) } else { Ok(()) }
    }

    /// At least the next 57 bits.
    #[inline(always)]
    pub(super) fn peek(self) -> u64 {
        #[cold]
        #[inline(never)]
        fn last_bytes(data: &[u8], byte: usize) -> u64 {
            let rest = data.get(byte..).unwrap_or_default();
            rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte))
        }
        let byte = (self.at / 8) as usize;
        let word = match self.data.get(byte..byte + 8).and_then(<[u8]>::first_chunk) {
            Some(&bytes) => u64::from_le_bytes(bytes),
            None => last_bytes(self.data, byte),
        };
        word >> (self.at % 8)
    }

    /// A field of at most 32 bits.
    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & low_mask(width);
        self.at += u64::from(width);
        value
    }

    /// A 64-bit VBR of a common width.
    #[inline(always)]
    pub(super) fn vbr<const W: u32>(&mut self) -> Result<u64, Fault> {
        let word = self.peek();
        if word >> (W - 1) & 1 == 0 {
            self.at += u64::from(W);
            return Ok(word & low_mask(W - 1));
        }
        let last = !word & Chunks::<W>::MORE;
        if last == 0 {
            return self.vbr_by_chunks(W, 64);
        }
        self.at += u64::from(last.trailing_zeros() + 1);
        Ok(Chunks::<W>::pack(word & (last ^ (last - 1))))
    }

    /// A VBR that LLVM reads into 32 bits: a code, a count or a block's id.
    #[inline(always)]
    pub(super) fn vbr32(&mut self, width: u32) -> Result<u32, Fault> {
        let (word, payload) = (self.peek(), low_mask(width - 1));
        let more = word >> (width - 1) & 1;
        if more & (word >> (2 * width - 1)) != 0 {
            return self.vbr_by_chunks(width, 32).map(|value| value as u32);
        }
        self.at += u64::from(width) << more;
        Ok((word & payload | (word >> 1 & payload << (width - 1)) & more.wrapping_neg()) as u32)
    }

    /// Any VBR. Like LLVM, this drops the payload that the last chunk has past `bits`, and
    /// gives up only when a further chunk would start there.
    #[inline(always)]
    pub(super) fn vbr_by_chunks(&mut self, width: u32, bits: u32) -> Result<u64, Fault> {
        // The position goes in and out by value, so that the callers can keep it in a register.
        #[inline(never)]
        fn chunks(mut from: Bits<'_>, width: u32, bits: u32) -> Result<(u64, u64), Fault> {
            let (field, mut value, mut shift) = (from.at, 0, 0);
            loop {
                let chunk = from.fixed(width);
                value |= (chunk & low_mask(width - 1)) << shift;
                if chunk >> (width - 1) == 0 {
                    return Ok((value, from.at));
                }
                shift += width - 1;
                if shift >= bits {
                    return Err(from.fault(field, ReadRule::UnterminatedVbr { bits }));
                }
            }
        }
        let value;
        (value, self.at) = chunks(*self, width, bits)?;
        Ok(value)
    }

    #[inline(always)]
    pub(super) fn scalar(&mut self, scalar: Scalar) -> Result<u64, Fault> {
        Ok(match scalar {
            Scalar::Literal(value) => value,
            Scalar::Fixed { width, mask } => {
                let value = self.peek() & mask;
                self.at += u64::from(width);
                value
            }
            Scalar::Vbr6 => self.vbr::<6>()?,
            Scalar::Vbr8 => self.vbr::<8>()?,
            Scalar::Vbr(width) => self.vbr_by_chunks(width, 64)?,
            Scalar::Char6 => CHAR6[self.fixed(6) as usize].into(),
        })
    }

    /// Moves to a 32-bit boundary.
    ///
    /// LLVM holds the stream a 64-bit word at a time, and aligns by keeping the last 32 bits of
    /// that word or none. So where a file's length is no multiple of four, the boundaries in its
    /// last word count back from its end.
    pub(super) fn align(&mut self) {
        let word_end = self.at.next_multiple_of(64).min(self.end());
        if self.at <= word_end {
            self.at = if word_end - self.at >= 32 { word_end - 32 } else { word_end };
        }
    }

    pub(super) fn blob(&mut self) -> Result<&'a [u8], Fault> {
        let field = self.at;
        let bytes = self.vbr32(6)?;
        self.align();
        let (padded, left) = (u64::from(bytes).next_multiple_of(4), self.left() / 8);
        if self.overran() || padded > left {
            return Err(self.fault(field, ReadRule::BlobPastEnd { bytes, left }));
        }
        let start = (self.at / 8) as usize;
        self.at += padded * 8;
        Ok(&self.data[start..][..bytes as usize])
    }
}
