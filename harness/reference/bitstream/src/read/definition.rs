//! Reads the body of a DEFINE_ABBREV.

use super::bits::Bits;
use super::error::{Fault, ReadRule};
use crate::format::{MAX_WIDTH, encoding};
use crate::{Abbreviation, Dialect, Op, limits};

pub(super) fn read(bits: &mut Bits<'_>, dialect: Dialect) -> Result<Abbreviation, Fault> {
    let field = bits.at;
    let count = bits.vbr32(5)?;
    if count == 0 {
        return Err(bits.fault(field, ReadRule::EmptyAbbreviation));
    }
    let mut ops = Vec::with_capacity(count.min(64) as usize);
    for _ in 0..count {
        limits::check_definition(ops.len())
            .map_err(|limit| bits.fault(field, ReadRule::Limit(limit)))?;
        ops.push(op(bits, dialect)?);
    }
    bits.check_end()?;
    Ok(Abbreviation(ops))
}

fn op(bits: &mut Bits<'_>, dialect: Dialect) -> Result<Op, Fault> {
    if bits.fixed(1) == 1 {
        return Ok(Op::Literal(bits.vbr::<8>()?));
    }
    let field = bits.at;
    Ok(match bits.fixed(3) {
        encoding::FIXED => Op::Fixed(width(bits)?),
        encoding::VBR => Op::Vbr(width(bits)?),
        encoding::ARRAY => Op::Array,
        encoding::CHAR6 => Op::Char6,
        encoding::BLOB => Op::Blob,
        encoding::EXT_ARRAY if dialect == Dialect::ExtArray => Op::ExtArray(bits.vbr::<5>()?),
        other => {
            return Err(bits.fault(field, ReadRule::InvalidEncoding { encoding: other as u32 }));
        }
    })
}

fn width(bits: &mut Bits<'_>) -> Result<u32, Fault> {
    let field = bits.at;
    match bits.vbr::<5>()? {
        width if width <= MAX_WIDTH.into() => Ok(width as u32),
        width => Err(bits.fault(field, ReadRule::FieldTooWide { width })),
    }
}
