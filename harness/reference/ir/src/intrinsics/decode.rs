//! From codes to descriptors.

use super::numbering::{Code, KINDS, MATCH};
use super::{Derivation, Descriptor, Numbering};
use crate::limits::DEPTH;

/// Why codes, or descriptors, are no signature.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DecodeError {
    /// An index or an offset lies outside its table.
    #[error("the entry lies outside the table")]
    OutsideTable,
    /// A byte means nothing where it stands.
    #[error("byte {offset} of the signature, {byte}, means nothing there")]
    Byte {
        /// Its place among the signature's codes.
        offset: usize,
        /// Its value.
        byte: u8,
    },
    /// A type lacks a part.
    #[error("the signature ends inside a type")]
    Truncated,
    /// `void` is not the result, or `...` is not the last parameter.
    #[error("descriptor {0} is `void` or `...` where that cannot be")]
    Void(usize),
    /// An overload type is decided out of order or where no function type shows it, or is used and
    /// never decided.
    #[error("overload type {0} is misplaced or missing")]
    Overload(u32),
    /// See [`DEPTH`].
    #[error("types nest deeper than the limit of {DEPTH}")]
    TooDeep,
}

impl Numbering {
    /// The signature that starts these codes. It ends with them, or at a 0 after the result.
    pub fn decode(self, codes: &[u8]) -> Result<Vec<Descriptor>, DecodeError> {
        let mut decoder = Decoder { numbering: self, codes, at: 0, out: Vec::new() };
        // A signature of no codes at all is stored as the word 0.
        if codes.is_empty() {
            return Ok(vec![Descriptor::Void]);
        }
        while decoder.at == 0 || codes.get(decoder.at).is_some_and(|&code| code != 0) {
            let mut types_due = 1;
            while types_due > 0 {
                types_due += decoder.next()?;
                types_due -= 1;
            }
        }
        Ok(decoder.out)
    }
}

struct Decoder<'a> {
    numbering: Numbering,
    codes: &'a [u8],
    at: usize,

    out: Vec<Descriptor>,
}

impl Decoder<'_> {
    /// A word cannot show that its codes end in zeros, so an operand past the end is one.
    fn operand(&mut self) -> u8 {
        self.at += 1;
        self.codes.get(self.at - 1).copied().unwrap_or(0)
    }

    fn last_is_wrong(&self) -> DecodeError {
        DecodeError::Byte { offset: self.at - 1, byte: self.codes[self.at - 1] }
    }

    fn code(&mut self) -> Result<Code, DecodeError> {
        let &number = self.codes.get(self.at).ok_or(DecodeError::Truncated)?;
        self.at += 1;
        self.numbering.code(number).ok_or_else(|| self.last_is_wrong())
    }

    /// Reads one descriptor, and gives the number of types that follow as its parts.
    fn next(&mut self) -> Result<usize, DecodeError> {
        use Descriptor as D;
        let descriptor = match self.code()? {
            Code::Is(D::Externref) => return Ok(self.wasm_reference(10, D::Struct(0))),
            Code::Is(D::Funcref) => return Ok(self.wasm_reference(20, D::Integer(8))),
            Code::Is(D::Pointer(space)) => self.pointer(space),
            Code::Is(descriptor) => descriptor,
            Code::Pointer => {
                let space = self.operand();
                self.pointer(space.into())
            }
            Code::Struct => D::Struct(u32::from(self.operand()) + 2),
            Code::Scalable => match self.code()? {
                Code::Is(D::Vector(count)) => D::ScalableVector(count),
                _ => return Err(self.last_is_wrong()),
            },
            Code::Derived(how) => self.reference(how)?,
            Code::Fraction => {
                let of = self.operand().into();
                D::Derived { of, how: Derivation::Fraction(self.operand()) }
            }
            Code::SameWidth => D::SameWidth((self.operand() >> 3).into()),
            Code::PointerVector => {
                D::PointerVector { index: self.operand().into(), of: self.operand().into() }
            }
            Code::ElementPointer => {
                D::ElementPointer { index: self.operand().into(), of: self.operand().into() }
            }
        };
        self.out.push(descriptor);
        Ok(match descriptor {
            D::Struct(fields) => fields as usize,
            D::Vector(_) | D::ScalableVector(_) | D::TypedPointer(_) | D::SameWidth(_) => 1,
            _ => 0,
        })
    }

    fn pointer(&self, space: u32) -> Descriptor {
        match self.numbering.typed_pointers {
            true => Descriptor::TypedPointer(space),
            false => Descriptor::Pointer(space),
        }
    }

    /// WebAssembly's references are pointers into address spaces of their own.
    fn wasm_reference(&mut self, space: u32, pointee: Descriptor) -> usize {
        self.out.push(self.pointer(space));
        self.out.extend(self.numbering.typed_pointers.then_some(pointee));
        0
    }

    /// In the token patch's numbering, a reference is known only by its index having come before.
    fn is_unmarked_reference(&self, index: u32) -> bool {
        let decides = |earlier: &Descriptor| matches!(*earlier, Descriptor::Any { index: own, .. } if own == index);
        !self.numbering.marks_references && self.out.iter().any(decides)
    }

    fn reference(&mut self, how: Derivation) -> Result<Descriptor, DecodeError> {
        let reference = self.operand();
        let (index, kind) = (u32::from(reference >> 3), reference & 7);
        if how != Derivation::Same || kind == MATCH || self.is_unmarked_reference(index) {
            return Ok(Descriptor::Derived { of: index, how });
        }

        let &kind = KINDS.get(usize::from(kind)).ok_or_else(|| self.last_is_wrong())?;
        Ok(Descriptor::Any { index, kind })
    }
}
