//! Writes the body of a record.

use super::bits::Pen;
use super::error::WriteRule;
use crate::plan::{Plan, Scalar, Step};

#[inline(always)]
pub(super) fn unabbreviated(
    pen: &mut Pen<'_>,
    code: u32,
    operands: &[u64],
    blob: Option<&[u8]>,
) -> Result<(), WriteRule> {
    if blob.is_some() {
        return Err(WriteRule::UnexpectedBlob);
    }
    pen.vbr6_pair(code.into(), length(operands.len() as u64)?);
    vbr6_run(pen, operands);
    Ok(())
}

#[inline(always)]
pub(super) fn abbreviated(
    pen: &mut Pen<'_>,
    plan: &Plan,
    code: u32,
    operands: &[u64],
    mut blob: Option<&[u8]>,
) -> Result<(), WriteRule> {
    if let Some(flaw) = plan.flaw() {
        return Err(WriteRule::IllegalAbbreviation(flaw));
    }
    if !pen.scalar(plan.code, code.into()) {
        return Err(WriteRule::Code { code, field: plan.code.op() });
    }
    let mut taken = scalars(pen, &plan.head, operands, 0)?;
    for step in &plan.tail {
        match step {
            &Step::Scalar(scalar) => taken = scalars(pen, &[scalar], operands, taken)?,
            &Step::Array(element) => {
                array(pen, element, operands, taken)?;
                taken = operands.len();
            }
            Step::Tuples(fields) => {
                let too_few = WriteRule::TooFewOperands { given: operands.len() };
                let count = *operands.get(taken).ok_or(too_few)?;
                pen.vbr::<6>(length(count)?);
                taken += 1;
                for _ in 0..count {
                    taken = scalars(pen, fields, operands, taken)?;
                }
            }
            Step::Blob => {
                let bytes = blob.take().ok_or(WriteRule::MissingBlob)?;
                pen.vbr::<6>(length(bytes.len() as u64)?);
                pen.aligned_bytes(bytes);
            }
            Step::InlineBlob => return Err(WriteRule::BlobNotLast),
            &Step::Illegal(flaw) => return Err(WriteRule::IllegalAbbreviation(flaw)),
        }
    }
    if taken < operands.len() {
        return Err(WriteRule::TooManyOperands { given: operands.len(), taken });
    }
    if blob.is_some() { Err(WriteRule::UnexpectedBlob) } else { Ok(()) }
}

/// Writes one operand for each field, starting at `from`. Returns the index of the next.
#[inline(always)]
fn scalars(
    pen: &mut Pen<'_>,
    fields: &[Scalar],
    operands: &[u64],
    from: usize,
) -> Result<usize, WriteRule> {
    let Some(values) = operands.get(from..from + fields.len()) else {
        return Err(WriteRule::TooFewOperands { given: operands.len() });
    };
    for (offset, (&field, &value)) in fields.iter().zip(values).enumerate() {
        if !pen.scalar(field, value) {
            return Err(WriteRule::Operand { index: from + offset, value, field: field.op() });
        }
    }
    Ok(from + fields.len())
}

/// Writes a count, and the operands from `from` on.
#[inline(always)]
fn array(
    pen: &mut Pen<'_>,
    element: Scalar,
    operands: &[u64],
    from: usize,
) -> Result<(), WriteRule> {
    let values = &operands[from..];
    pen.vbr::<6>(length(values.len() as u64)?);
    let misfit = match element {
        Scalar::Vbr6 => {
            vbr6_run(pen, values);
            None
        }
        Scalar::Fixed { width, mask } => values.iter().position(|&value| {
            pen.put(value & mask, width);
            value > mask
        }),
        _ => values.iter().position(|&value| !pen.scalar(element, value)),
    };
    match misfit {
        Some(at) => {
            Err(WriteRule::Operand { index: from + at, value: values[at], field: element.op() })
        }
        None => Ok(()),
    }
}

#[inline(always)]
fn vbr6_run(pen: &mut Pen<'_>, values: &[u64]) {
    let (pairs, last) = values.as_chunks();
    for &[first, second] in pairs {
        pen.vbr6_pair(first, second);
    }
    if let &[last] = last {
        pen.vbr::<6>(last);
    }
}

/// Readers take counts as 32 bits.
#[inline(always)]
fn length(length: u64) -> Result<u64, WriteRule> {
    u32::try_from(length).map(u64::from).map_err(|_| WriteRule::TooLong { length })
}
