//! Reads the body of a record.
//!
//! Skipping is the same code with `KEEP` off, so both accept the same records. (LLVM's
//! `skipRecord` accepts some that its `readRecord` rejects.)

use super::bits::Bits;
use super::error::{Fault, ReadRule};
use crate::Flaw;
use crate::format::low_mask;
use crate::limits::Limit;
use crate::plan::{Plan, Scalar, Step};
use crate::vbr::Chunks;

/// The operands of the current record. The storage is never cleared, only written over.
#[derive(Default)]
pub(super) struct Operands {
    storage: Vec<u64>,
    len: usize,
}

impl Operands {
    #[inline(always)]
    pub(super) fn as_slice(&self) -> &[u64] {
        &self.storage[..self.len]
    }

    /// Room for `count` more operands, whose field starts at `bits`.
    #[inline(always)]
    fn extend(&mut self, count: usize, bits: Bits<'_>) -> Result<&mut [u64], Fault> {
        let start = self.len;
        self.len += count;
        if self.len > self.storage.len() {
            self.grow(bits)?;
        }
        Ok(&mut self.storage[start..self.len])
    }

    #[cold]
    fn grow(&mut self, bits: Bits<'_>) -> Result<(), Fault> {
        // Slack is bounded, so that memory follows the largest record.
        let size = self.len + self.len.min(1 << 18);
        if self.storage.try_reserve_exact(size - self.storage.len()).is_err() {
            let limit = Limit::Memory(std::mem::take(&mut self.len) as u64);
            return Err(bits.fault(bits.at, ReadRule::Limit(limit)));
        }
        self.storage.resize(size, 0);
        Ok(())
    }
}

/// A record's code and blob.
pub(super) type Body<'a> = (u32, Option<&'a [u8]>);

#[inline(always)]
pub(super) fn unabbreviated<'a, const KEEP: bool>(
    bits: &mut Bits<'a>,
    operands: &mut Operands,
) -> Result<Body<'a>, Fault> {
    operands.len = 0;
    let code = bits.vbr32(6)?;
    let count = count(bits, 1)?;
    array::<KEEP>(bits, Scalar::Vbr6, count, operands)?;
    Ok((code, None))
}

#[inline(always)]
pub(super) fn abbreviated<'a, const KEEP: bool>(
    bits: &mut Bits<'a>,
    plan: &Plan,
    operands: &mut Operands,
) -> Result<Body<'a>, Fault> {
    operands.len = 0;
    // LLVM keeps the low 32 bits of a code.
    let code = match plan.code {
        Scalar::Literal(code) => code,
        scalar => bits.scalar(scalar)?,
    } as u32;
    scalars::<KEEP>(bits, &plan.head, operands)?;
    let blob = match *plan.tail {
        [] => None,
        [Step::Array(element)] => {
            let count = count(bits, 1)?;
            array::<KEEP>(bits, element, count, operands)?;
            None
        }
        _ => {
            let blob;
            (blob, bits.at) = rare_steps::<KEEP>(*bits, &plan.tail, operands)?;
            blob
        }
    };
    Ok((code, blob))
}

#[inline(never)]
fn rare_steps<'a, const KEEP: bool>(
    mut bits: Bits<'a>,
    steps: &[Step],
    operands: &mut Operands,
) -> Result<(Option<&'a [u8]>, u64), Fault> {
    let bits = &mut bits;
    for step in steps {
        match step {
            &Step::Scalar(scalar) => scalars::<KEEP>(bits, &[scalar], operands)?,
            &Step::Array(element) => {
                let count = count(bits, 1)?;
                array::<KEEP>(bits, element, count, operands)?;
            }
            Step::Tuples(fields) => tuples::<KEEP>(bits, fields, operands)?,
            Step::Blob => return Ok((Some(bits.blob()?), bits.at)),
            Step::InlineBlob => {
                let blob = bits.blob()?;
                if KEEP {
                    let slots = operands.extend(blob.len(), *bits)?;
                    slots.iter_mut().zip(blob).for_each(|(slot, &byte)| *slot = byte.into());
                }
            }
            &Step::Illegal(flaw) => {
                let field = bits.at;
                // LLVM reads an Array's count before it looks at the element.
                if let Flaw::ArrayPosition | Flaw::ArrayOfLiteral | Flaw::ArrayOfAggregate = flaw {
                    count(bits, 1)?;
                }
                return Err(bits.fault(field, ReadRule::IllegalAbbreviation(flaw)));
            }
        }
    }
    Ok((None, bits.at))
}

/// The count of elements of `fields` values each.
#[inline(always)]
fn count(bits: &mut Bits<'_>, fields: usize) -> Result<usize, Fault> {
    let field = bits.at;
    let count = bits.vbr32(6)?;
    let values = u64::from(count) * fields as u64;
    if values >= bits.end() {
        return Err(bits.fault(field, ReadRule::ImplausibleCount { count: values }));
    }
    Ok(count as usize)
}

#[inline(always)]
fn scalars<const KEEP: bool>(
    bits: &mut Bits<'_>,
    fields: &[Scalar],
    operands: &mut Operands,
) -> Result<(), Fault> {
    if KEEP {
        for (slot, &field) in operands.extend(fields.len(), *bits)?.iter_mut().zip(fields) {
            *slot = bits.scalar(field)?;
        }
    } else {
        for &field in fields {
            bits.scalar(field)?;
        }
    }
    Ok(())
}

#[inline(always)]
fn array<const KEEP: bool>(
    bits: &mut Bits<'_>,
    element: Scalar,
    count: usize,
    operands: &mut Operands,
) -> Result<(), Fault> {
    if count as u64 * element.min_bits() > bits.left() {
        return Err(overrun(*bits, &[element]));
    }
    let slots = if KEEP { operands.extend(count, *bits)? } else { &mut [] };
    match element {
        Scalar::Vbr6 => vbr6_run::<KEEP>(bits, count, slots)?,
        Scalar::Fixed { .. } | Scalar::Char6 if !KEEP => {
            bits.at += count as u64 * element.min_bits();
        }
        Scalar::Fixed { width, mask } => {
            for slot in slots {
                *slot = bits.peek() & mask;
                bits.at += u64::from(width);
            }
        }
        _ if KEEP => {
            for slot in slots {
                *slot = bits.scalar(element)?;
            }
        }
        _ => {
            for _ in 0..count {
                bits.scalar(element)?;
            }
        }
    }
    Ok(())
}

/// Most of any real file is runs of VBR6. Finding where a value ends is the serial step, so this
/// finds two ends in each word that it loads, or takes four values of one chunk each.
#[inline(always)]
fn vbr6_run<const KEEP: bool>(
    bits: &mut Bits<'_>,
    count: usize,
    slots: &mut [u64],
) -> Result<(), Fault> {
    let mut index = 0;
    while index < count {
        let word = bits.peek();
        if word & Chunks::<6>::MORE & low_mask(24) == 0 && index + 4 <= count {
            if KEEP {
                slots[index..index + 4].copy_from_slice(&[0, 6, 12, 18].map(|at| word >> at & 31));
            }
            bits.at += 24;
            index += 4;
            continue;
        }
        let ends = !word & Chunks::<6>::MORE;
        let later_ends = ends & ends.wrapping_sub(1);
        if later_ends == 0 || index + 1 == count {
            let value = bits.vbr::<6>()?;
            if KEEP {
                slots[index] = value;
            }
            index += 1;
            continue;
        }
        bits.at += u64::from(later_ends.trailing_zeros() + 1);
        if KEEP {
            let both = word & (later_ends ^ (later_ends - 1));
            slots[index] = Chunks::<6>::pack(word & (ends ^ (ends - 1)));
            slots[index + 1] = Chunks::<6>::pack(both >> (ends.trailing_zeros() + 1));
        }
        index += 2;
    }
    Ok(())
}

fn tuples<const KEEP: bool>(
    bits: &mut Bits<'_>,
    fields: &[Scalar],
    operands: &mut Operands,
) -> Result<(), Fault> {
    let count = count(bits, fields.len())?;
    // An empty array must not cost the length of its tuple: that would be quadratic.
    if count > 0 && count as u64 * fields.iter().map(|f| f.min_bits()).sum::<u64>() > bits.left() {
        return Err(overrun(*bits, fields));
    }
    scalars::<KEEP>(bits, &[Scalar::Literal(count as u64)], operands)?;
    (0..count).try_for_each(|_| scalars::<KEEP>(bits, fields, operands))
}

/// The fault of an array that cannot fit in the stream, found without storing anything: the end
/// of the stream, unless an unterminated VBR comes first.
#[cold]
fn overrun(mut bits: Bits<'_>, fields: &[Scalar]) -> Fault {
    if fields.iter().any(|field| matches!(field, Scalar::Vbr6 | Scalar::Vbr8 | Scalar::Vbr(2..))) {
        for &field in fields.iter().cycle() {
            match bits.scalar(field) {
                Err(fault) => return fault,
                Ok(_) if bits.overran() => break,
                Ok(_) => {}
            }
        }
    }
    Box::new((ReadRule::Truncated, bits.end()))
}
