//! Abbreviations compiled, once, into the steps that read or write a record.

use crate::format::low_mask;
use crate::limits::LITERALS_PER_BIT;
use crate::{Abbreviation, Op};

/// Why an abbreviation cannot be used. LLVM accepts any of these in a definition, and objects
/// only when a record uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The first operand gives the record code, so it must be one value.
    #[error("its first operand, the record code, is an array or a blob")]
    CodeNotScalar,
    /// An Array is followed by its element and by nothing else.
    #[error("its Array is not the second-to-last operand")]
    ArrayPosition,
    /// `Fixed(0)` and `VBR(0)` count as the literal 0.
    #[error("its Array's element is a literal or has zero width")]
    ArrayOfLiteral,
    /// Arrays do not nest.
    #[error("its Array's element is an array or a blob")]
    ArrayOfAggregate,
    /// An ExtArray claims more fields than there are operands after it.
    #[error("its ExtArray has more fields than operands follow")]
    TupleCutShort,
    /// Each field of a tuple is a Fixed, VBR or Char6 that takes at least one bit.
    #[error("a field of its ExtArray is a literal, has zero width, or is an array or a blob")]
    TupleField,
}

impl Flaw {
    /// The first reason why no record can use `abbreviation`.
    pub fn of(abbreviation: &Abbreviation) -> Option<Flaw> {
        Plan::new(abbreviation.clone()).flaw()
    }
}

/// How one value is encoded.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scalar {
    Literal(u64),
    Fixed { width: u32, mask: u64 },
    Vbr6,
    Vbr8,
    Vbr(u32),
    Char6,
}

impl Scalar {
    fn of(op: Op) -> Option<Self> {
        Some(match op {
            Op::Literal(value) => Self::Literal(value),
            Op::Fixed(0) | Op::Vbr(0) => Self::Literal(0),
            Op::Fixed(width) => Self::Fixed { width, mask: low_mask(width.min(63)) },
            Op::Vbr(6) => Self::Vbr6,
            Op::Vbr(8) => Self::Vbr8,
            Op::Vbr(width) => Self::Vbr(width),
            Op::Char6 => Self::Char6,
            Op::Array | Op::Blob | Op::ExtArray(_) => return None,
        })
    }

    /// The operand of a definition that stands for this.
    pub(crate) fn op(self) -> Op {
        match self {
            Self::Literal(value) => Op::Literal(value),
            Self::Fixed { width, .. } => Op::Fixed(width),
            Self::Vbr6 => Op::Vbr(6),
            Self::Vbr8 => Op::Vbr(8),
            Self::Vbr(width) => Op::Vbr(width),
            Self::Char6 => Op::Char6,
        }
    }

    /// The fewest bits that a value takes.
    #[inline(always)]
    pub(crate) fn min_bits(self) -> u64 {
        match self {
            Self::Literal(_) => 0,
            Self::Fixed { width, .. } | Self::Vbr(width) => width.into(),
            Self::Vbr6 | Self::Char6 => 6,
            Self::Vbr8 => 8,
        }
    }
}

/// What follows the leading scalars of a record.
#[derive(Clone, Debug)]
pub(crate) enum Step {
    Scalar(Scalar),
    Array(Scalar),
    Tuples(Box<[Scalar]>),
    /// The record's only blob, at its end: it is lent to the caller.
    Blob,
    /// Any other blob: its bytes become operands, as they do when `readRecord` is given no
    /// place for a blob.
    InlineBlob,
    Illegal(Flaw),
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) code: Scalar,
    pub(crate) head: Box<[Scalar]>,
    pub(crate) tail: Box<[Step]>,
    /// The literals that a record's bits do not pay for; see `limits::SURPLUS_LITERALS`.
    pub(crate) surplus: u64,
    pub(crate) definition: Abbreviation,
}

impl Plan {
    pub(crate) fn new(definition: Abbreviation) -> Self {
        let ops = definition.0.as_slice();
        let (code, head, tail) = match ops.first().and_then(|&op| Scalar::of(op)) {
            Some(code) => {
                let scalars = ops[1..].iter().map_while(|&op| Scalar::of(op));
                let mut head = Vec::with_capacity(scalars.clone().count());
                head.extend(scalars);
                let tail = steps(&ops[1 + head.len()..]);
                (code, head, tail)
            }
            None => (Scalar::Literal(0), Vec::new(), vec![Step::Illegal(Flaw::CodeNotScalar)]),
        };
        // An array may be empty, so only its count is sure to take bits.
        let in_tail =
            |step: &Step| if let Step::Scalar(scalar) = step { scalar.min_bits() } else { 6 };
        let widths = head.iter().map(|scalar| scalar.min_bits()).chain(tail.iter().map(in_tail));
        let literals = widths.clone().filter(|&bits| bits == 0).count() as u64;
        // The abbreviation id adds at least three bits.
        let bits = 3 + code.min_bits() + widths.sum::<u64>();
        let surplus = literals.saturating_sub(bits * LITERALS_PER_BIT);
        Self { code, head: head.into(), tail: tail.into(), surplus, definition }
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        match self.tail.last() {
            Some(&Step::Illegal(flaw)) => Some(flaw),
            _ => None,
        }
    }
}

fn steps(mut ops: &[Op]) -> Vec<Step> {
    // Nearly always there is one at most, and a vector of the right size is not moved into its box.
    let mut steps = Vec::with_capacity(ops.len().min(1));
    let mut had_blob = false;
    while let Some((&op, after)) = ops.split_first() {
        ops = after;
        let step = match (Scalar::of(op), op) {
            (Some(scalar), _) => Ok(Step::Scalar(scalar)),
            (None, Op::Array) => array(std::mem::take(&mut ops)),
            (None, Op::ExtArray(last)) if last < after.len() as u64 => {
                let (fields, rest) = after.split_at(last as usize + 1);
                ops = rest;
                tuples(fields)
            }
            (None, Op::ExtArray(_)) => Err(Flaw::TupleCutShort),
            (None, _) if after.is_empty() && !had_blob => Ok(Step::Blob),
            (None, _) => {
                had_blob = true;
                Ok(Step::InlineBlob)
            }
        };
        steps.push(step.unwrap_or_else(|flaw| {
            ops = &[];
            Step::Illegal(flaw)
        }));
    }
    steps
}

fn array(after: &[Op]) -> Result<Step, Flaw> {
    let &[element] = after else { return Err(Flaw::ArrayPosition) };
    match Scalar::of(element) {
        None => Err(Flaw::ArrayOfAggregate),
        Some(Scalar::Literal(_)) => Err(Flaw::ArrayOfLiteral),
        Some(scalar) => Ok(Step::Array(scalar)),
    }
}

fn tuples(fields: &[Op]) -> Result<Step, Flaw> {
    let field = |&op| Scalar::of(op).filter(|scalar| scalar.min_bits() > 0);
    fields.iter().map(field).collect::<Option<_>>().map(Step::Tuples).ok_or(Flaw::TupleField)
}
