//! The codes of `IIT_Info`, in one table by release.

use super::{AnyKind, Derivation, Descriptor};
use crate::Release;

/// The numbers that one LLVM gives its codes, and the form of its tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbering {
    /// Its column of [`TABLE`].
    column: usize,
    pub(super) word_bits: u32,
    /// Whether a pointer's code is followed by what it points to.
    pub(super) typed_pointers: bool,
    /// Whether a reference to an overload type is marked as one. Before, it repeated the kind.
    pub(super) marks_references: bool,
}

impl Numbering {
    /// That of the change "Allow TokenTy in intrinsic signatures", which gave `token` its code.
    pub const TOKEN_PATCH: Self =
        Self { column: 0, word_bits: 32, typed_pointers: true, marks_references: false };

    /// That of LLVM 16, 19 or 22. No other release has one here.
    pub fn of(release: Release) -> Option<Self> {
        let (column, word_bits, typed_pointers) = match release.major()? {
            16 => (1, 32, true),
            19 => (2, 32, false),
            22 => (3, 16, false),
            _ => return None,
        };
        Some(Self { column, word_bits, typed_pointers, marks_references: true })
    }

    pub(super) fn number(self, code: Code) -> Option<u8> {
        let (_, numbers) = TABLE.iter().find(|(known, _)| *known == code)?;
        Some(numbers[self.column]).filter(|&number| number != NO)
    }

    pub(super) fn code(self, number: u8) -> Option<Code> {
        let row = TABLE.iter().find(|(_, numbers)| numbers[self.column] == number && number != NO);
        row.map(|&(code, _)| code)
    }
}

/// What a number means. A *reference* is one byte: an overload type's index, times eight, plus a
/// kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Code {
    /// This descriptor, with no operand.
    Is(Descriptor),
    /// The address space follows.
    Pointer,
    /// The number of fields, less two, follows.
    Struct,
    /// The vector that follows is scalable.
    Scalable,
    /// A reference follows. With [`Derivation::Same`] it may be the one that decides the type.
    Derived(Derivation),
    /// An index and a divisor follow.
    Fraction,
    /// A reference follows.
    SameWidth,
    /// Its own index follows, then the other's.
    PointerVector,
    /// The same.
    ElementPointer,
}

/// The kinds of a reference, by their numbers.
pub(super) const KINDS: [AnyKind; 5] =
    [AnyKind::Type, AnyKind::Integer, AnyKind::Float, AnyKind::Vector, AnyKind::Pointer];
/// The kind of a reference that does not decide the type.
pub(super) const MATCH: u8 = 7;

/// The release has no such code.
const NO: u8 = u8::MAX;

/// The columns are the token patch, 16, 19 and 22. The patch's `IIT_VEC_OF_PTRS_TO_ELT`, 33, has
/// no counterpart in today's language and is left out.
#[rustfmt::skip]
static TABLE: &[(Code, [u8; 4])] = {
    use Code::Derived;
    use Code::Is;
    use Derivation as How;
    use Descriptor as D;
    &[
        (Is(D::Void),                    [ 0,  0,  0,  0]),
        (Is(D::Integer(1)),              [ 1,  1,  1,  1]),
        (Is(D::Integer(8)),              [ 2,  2,  2,  2]),
        (Is(D::Integer(16)),             [ 3,  3,  3,  3]),
        (Is(D::Integer(32)),             [ 4,  4,  4,  4]),
        (Is(D::Integer(64)),             [ 5,  5,  5,  5]),
        (Is(D::Half),                    [ 6,  6,  6,  6]),
        (Is(D::Float),                   [ 7,  7,  7,  7]),
        (Is(D::Double),                  [ 8,  8,  8,  8]),
        (Is(D::Vector(2)),               [ 9,  9,  9,  9]),
        (Is(D::Vector(4)),               [10, 10, 10, 10]),
        (Is(D::Vector(8)),               [11, 11, 11, 11]),
        (Is(D::Vector(16)),              [12, 12, 12, 12]),
        (Is(D::Vector(32)),              [13, 13, 13, 13]),
        (Is(D::Pointer(0)),              [14, 14, 14, 14]),
        (Derived(How::Same),             [15, 15, 15, 15]),
        (Is(D::Vector(64)),              [16, 16, 16, 16]),
        (Is(D::Mmx),                     [17, 17, 17, 17]),
        (Is(D::Token),                   [18, 18, 18, 18]),
        (Is(D::Metadata),                [19, 19, 19, 19]),
        (Is(D::Struct(0)),               [20, 20, 20, 20]),
        (Code::Struct,                   [NO, NO, NO, 21]),
        (Is(D::Struct(2)),               [21, 21, 21, NO]),
        (Is(D::Struct(3)),               [22, 22, 22, NO]),
        (Is(D::Struct(4)),               [23, 23, 23, NO]),
        (Is(D::Struct(5)),               [24, 24, 24, NO]),
        (Derived(How::Extended),         [25, 25, 25, 22]),
        (Derived(How::Truncated),        [26, 26, 26, 23]),
        (Code::Pointer,                  [27, 27, 27, 24]),
        (Is(D::Vector(1)),               [28, 28, 28, 25]),
        (Is(D::VarArg),                  [29, 29, 29, 26]),
        (Derived(How::Fraction(2)),      [30, 30, 30, NO]),
        (Code::Fraction,                 [NO, NO, NO, 27]),
        (Code::SameWidth,                [31, 31, 31, 28]),
        (Derived(How::PointerTo),        [32, 32, NO, NO]),
        (Derived(How::PointerToElement), [NO, 33, NO, NO]),
        (Code::PointerVector,            [NO, 34, 34, 29]),
        (Is(D::Integer(128)),            [34, 35, 35, 30]),
        (Is(D::Vector(512)),             [NO, 36, 36, 31]),
        (Is(D::Vector(1024)),            [NO, 37, 37, 32]),
        (Is(D::Struct(6)),               [NO, 38, 38, NO]),
        (Is(D::Struct(7)),               [NO, 39, 39, NO]),
        (Is(D::Struct(8)),               [NO, 40, 40, NO]),
        (Is(D::Quad),                    [NO, 41, 41, 33]),
        (Derived(How::Element),          [NO, 42, 42, 34]),
        (Code::Scalable,                 [NO, 43, 43, 35]),
        (Derived(How::Subdivided2),      [NO, 44, 44, 36]),
        (Derived(How::Subdivided4),      [NO, 45, 45, 37]),
        (Derived(How::Bitcast),          [NO, 46, 46, 38]),
        (Is(D::Vector(128)),             [NO, 47, 47, 39]),
        (Is(D::Bfloat),                  [NO, 48, 48, 40]),
        (Is(D::Struct(9)),               [NO, 49, 49, NO]),
        (Is(D::Vector(256)),             [NO, 50, 50, 41]),
        (Is(D::Amx),                     [NO, 51, 51, 42]),
        (Is(D::PpcQuad),                 [NO, 52, 52, 43]),
        (Is(D::Vector(3)),               [NO, 53, 53, 44]),
        (Is(D::Externref),               [NO, 54, 54, 45]),
        (Is(D::Funcref),                 [NO, 55, 55, 46]),
        (Code::ElementPointer,           [NO, 56, NO, NO]),
        (Is(D::Integer(2)),              [NO, 57, 57, 47]),
        (Is(D::Integer(4)),              [NO, 58, 58, 48]),
        (Is(D::Svcount),                 [NO, NO, 59, 49]),
        (Is(D::Vector(6)),               [NO, NO, 60, 50]),
        (Is(D::Vector(10)),              [NO, NO, 61, 51]),
        (Is(D::Vector(2048)),            [NO, NO, NO, 52]),
        (Is(D::Vector(4096)),            [NO, NO, NO, 53]),
    ]
};
