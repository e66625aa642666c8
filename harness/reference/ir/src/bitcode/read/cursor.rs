//! Takes the operands of one record in turn.

use crate::Error;
use crate::bounds::MAX_WIDTH;
use crate::module::Integer;
use crate::records::numbers::unrotate_sign;

pub(super) struct Cursor<'r> {
    pub(super) all: &'r [u64],
    pub(super) at: usize,
}

impl<'r> Cursor<'r> {
    #[inline]
    pub(super) fn new(all: &'r [u64]) -> Self {
        Self { all, at: 0 }
    }

    #[inline]
    pub(super) fn left(&self) -> usize {
        self.all.len() - self.at
    }

    #[inline]
    pub(super) fn optional(&mut self) -> Option<u64> {
        self.all.get(self.at).copied().inspect(|_| self.at += 1)
    }

    #[inline]
    pub(super) fn next(&mut self) -> Result<u64, Error> {
        self.optional().ok_or_else(|| self.too_short())
    }

    pub(super) fn take(&mut self, count: u64) -> Result<&'r [u64], Error> {
        let taken = self.all[self.at..].get(..count as usize).ok_or_else(|| self.too_short())?;
        self.at += taken.len();
        Ok(taken)
    }

    pub(super) fn rest(&mut self) -> &'r [u64] {
        &self.all[std::mem::replace(&mut self.at, self.all.len())..]
    }

    #[cold]
    fn too_short(&self) -> Error {
        Error::new(
            "record-length",
            format!("the record needs more than its {} operands", self.all.len()),
        )
    }

    /// Says that the operand which was taken last is at fault.
    #[cold]
    pub(super) fn blame(&self, error: Error) -> Error {
        match self.at.checked_sub(1) {
            Some(index) if error.rule() != "record-length" && error.operand().is_none() => {
                error.in_operand(index)
            }
            _ => error,
        }
    }

    /// The two ends of a range of integers.
    pub(super) fn range(&mut self, bits: u64) -> Result<[Integer; 2], Error> {
        let counts = if bits > 64 { self.next()? } else { 1 << 32 | 1 };
        Ok([
            integer(bits, self.take(counts & 0xffff_ffff)?)?,
            integer(bits, self.take(counts >> 32)?)?,
        ])
    }
}

pub(super) fn integer(bits: u64, words: &[u64]) -> Result<Integer, Error> {
    match bits <= MAX_WIDTH.into() {
        true => Ok(Integer::new(bits as u32, words.iter().copied().map(unrotate_sign))),
        false => Err(Error::new("width", format!("an integer cannot have {bits} bits"))),
    }
}
