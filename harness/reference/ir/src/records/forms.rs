//! The record and the text of each form of instruction. Operands are numbered as an
//! [`Instruction`](crate::module::Instruction) has them.

use crate::codes::function as code;

#[allow(missing_docs, reason = "each is its keyword")]
mod flags {
    bitflags::bitflags! {
        /// The keywords of an instruction.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct Flags: u32 {
            const NNAN = 1 << 1;
            const NINF = 1 << 2;
            const NSZ = 1 << 3;
            const ARCP = 1 << 4;
            const CONTRACT = 1 << 5;
            const AFN = 1 << 6;
            const REASSOC = 1 << 7;
            const FAST = 0xfe;
            const NUW = 1 << 8;
            const NSW = 1 << 9;
            const EXACT = 1 << 10;
            const DISJOINT = 1 << 11;
            const NNEG = 1 << 12;
            const SAMESIGN = 1 << 13;
            const INBOUNDS = 1 << 14;
            const NUSW = 1 << 15;
            const ATOMIC = 1 << 16;
            const WEAK = 1 << 17;
            const VOLATILE = 1 << 18;
            const ELEMENTWISE = 1 << 19;
            const INALLOCA = 1 << 20;
            const SWIFTERROR = 1 << 21;
            const CLEANUP = 1 << 22;
            const TAIL = 1 << 23;
            const MUSTTAIL = 1 << 24;
            const NOTAIL = 1 << 25;
            /// The last operand of a `catchswitch` is where it unwinds to.
            const UNWINDS = 1 << 26;
        }
    }
}

pub use flags::Flags;

/// One or more operands of a record. Values are counted back from the instruction, unless said otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    /// A value, and its type if it is defined later.
    Typed(u8),
    Untyped(u8),
    /// A value, counted from the start.
    Absolute(u8),
    TypeOf(u8),
    Block(u8),
    Result,
    Subject,
    /// Which unary, binary or cast instruction it is.
    Opcode,
    Predicate,
    /// Left out if it is 0.
    OptionalFlags,
    Flags,
    Flag(Flags),
    Align,
    Ordering(u8),
    Scope,
    Operation,
    /// The alignment, `inalloca` and `swifterror`; and the address space unless it is the usual one.
    Allocation,
    Attributes,
    /// The convention and the kind of tail call; then the fast-math flags, if there are any.
    CallBits,
    InvokeBits,
    /// The two blocks of an `invoke`.
    Successors,
    /// The block of a `callbr`, and a count of the further ones before those.
    CountedSuccessors,
    /// The function type, unless an old record leaves it out; the callee; the arguments.
    Call,
    /// Nothing more, or a second block and the condition.
    Branch,
    /// Each other operand as [`Typed`](Self::Typed).
    TypedRest,
    CountedRest,
    BlockRest,
    Indices,
    Cases,
    Incoming,
    Clauses,
    Handlers,
}

/// A part of an instruction's text, after its opcode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Piece {
    Word(&'static str),
    Comma,
    Flags,
    /// The next operand, with its type.
    Typed,
    /// Up to so many operands, with their types and commas between.
    TypedList(usize, usize),
    /// The next operand, which has the type of the first.
    Alike,
    /// The next operand, which is a token.
    Pad,
    Result,
    Subject,
    Predicate,
    Operation,
    /// The scope and so many orderings, if it is atomic.
    Atomic(usize),
    Align,
    /// `void`, or an operand.
    Returned,
    Allocation,
    Indices,
    Cases,
    /// Operands with their types, between square brackets.
    Bracketed,
    /// `to caller`, or a block.
    Unwind,
    Incoming,
    Clauses,
    Call,
}

pub(crate) struct Form {
    pub(crate) code: u32,
    pub(crate) fields: &'static [Field],
    pub(crate) text: &'static [Piece],
}

macro_rules! forms {
    ($($name:ident = $code:ident [$($field:expr),*] [$($piece:expr),*];)*) => {$(
        pub(crate) static $name: Form = Form {
            code: code::$code,
            fields: { #[allow(unused_imports)] use Field::*; &[$($field),*] },
            text: { #[allow(unused_imports)] use Piece::*; &[$($piece),*] },
        };
    )*};
}

const VOLATILE: Field = Field::Flag(Flags::VOLATILE);
const WEAK: Field = Field::Flag(Flags::WEAK);
const CLEANUP: Field = Field::Flag(Flags::CLEANUP);
const ANY: usize = usize::MAX;

forms! {
    RET = INST_RET [TypedRest] [Returned];
    BR = INST_BR [Branch] [TypedList(1, 3)];
    SWITCH = INST_SWITCH [TypeOf(0), Untyped(0), Block(1), Cases] [TypedList(2, 2), Cases];
    INDIRECT_BR = INST_INDIRECTBR [TypeOf(0), Untyped(0), BlockRest] [Typed, Comma, Bracketed];
    RESUME = INST_RESUME [Typed(0)] [Typed];
    UNREACHABLE = INST_UNREACHABLE [] [];
    CLEANUP_RET = INST_CLEANUPRET [Untyped(0), BlockRest] [Word("from"), Pad, Word("unwind"), Unwind];
    CATCH_RET = INST_CATCHRET [Untyped(0), Block(1)] [Word("from"), Pad, Word("to"), Typed];
    CATCH_SWITCH = INST_CATCHSWITCH [Untyped(0), Handlers]
        [Word("within"), Pad, Bracketed, Word("unwind"), Unwind];
    CATCH_PAD = INST_CATCHPAD [Untyped(0), CountedRest] [Word("within"), Pad, Bracketed];
    CLEANUP_PAD = INST_CLEANUPPAD [Untyped(0), CountedRest] [Word("within"), Pad, Bracketed];
    LANDING_PAD = INST_LANDINGPAD [Result, CLEANUP, Clauses] [Result, Clauses];
    UNARY = INST_UNOP [Typed(0), Opcode, OptionalFlags] [Flags, Typed];
    FREEZE = INST_FREEZE [Typed(0)] [Typed];
    BINARY = INST_BINOP [Typed(0), Untyped(1), Opcode, OptionalFlags] [Flags, Typed, Comma, Alike];
    CAST = INST_CAST [Typed(0), Result, Opcode, OptionalFlags] [Flags, Typed, Word("to"), Result];
    COMPARE = INST_CMP2 [Typed(0), Untyped(1), Predicate, OptionalFlags]
        [Flags, Predicate, Typed, Comma, Alike];
    SELECT = INST_VSELECT [Typed(1), Untyped(2), Typed(0), OptionalFlags] [Flags, TypedList(3, 3)];
    PHI = INST_PHI [Result, Incoming, OptionalFlags] [Flags, Result, Incoming];
    VA_ARG = INST_VAARG [TypeOf(0), Untyped(0), Result] [Typed, Comma, Result];
    EXTRACT_ELEMENT = INST_EXTRACTELT [Typed(0), Typed(1)] [TypedList(2, 2)];
    INSERT_ELEMENT = INST_INSERTELT [Typed(0), Untyped(1), Typed(2)] [TypedList(3, 3)];
    SHUFFLE = INST_SHUFFLEVEC [Typed(0), Untyped(1), Untyped(2)] [TypedList(3, 3)];
    EXTRACT_VALUE = INST_EXTRACTVAL [Typed(0), Indices] [Typed, Indices];
    INSERT_VALUE = INST_INSERTVAL [Typed(0), Typed(1), Indices] [TypedList(2, 2), Indices];
    ALLOCA = INST_ALLOCA [Subject, TypeOf(0), Absolute(0), Allocation] [Flags, Subject, Allocation];
    GEP = INST_GEP [Flags, Subject, TypedRest] [Flags, Subject, Comma, TypedList(1, ANY)];
    LOAD = INST_LOAD [Typed(0), Result, Align, VOLATILE] [Flags, Result, Comma, Typed, Atomic(1), Align];
    ATOMIC_LOAD = INST_LOADATOMIC [Typed(0), Result, Align, VOLATILE, Ordering(0), Scope] [];
    STORE = INST_STORE [Typed(1), Typed(0), Align, VOLATILE] [Flags, TypedList(2, 2), Atomic(1), Align];
    ATOMIC_STORE = INST_STOREATOMIC [Typed(1), Typed(0), Align, VOLATILE, Ordering(0), Scope] [];
    FENCE = INST_FENCE [Ordering(0), Scope] [Atomic(1)];
    CMP_XCHG = INST_CMPXCHG
        [Typed(0), Typed(1), Untyped(2), VOLATILE, Ordering(0), Scope, Ordering(1), WEAK, Align]
        [Flags, TypedList(3, 3), Atomic(2), Align];
    ATOMIC_RMW = INST_ATOMICRMW [Typed(0), Typed(1), Operation, VOLATILE, Ordering(0), Scope, Align]
        [Flags, Operation, TypedList(2, 2), Atomic(1), Align];
    CALL = INST_CALL [Attributes, CallBits, Call] [Flags, Call];
    INVOKE = INST_INVOKE [Attributes, InvokeBits, Successors, Call] [Call];
    CALL_BR = INST_CALLBR [Attributes, CallBits, CountedSuccessors, Call] [Call];
    OLD_ATOMIC_RMW = INST_ATOMICRMW_OLD
        [Typed(0), Untyped(1), Operation, VOLATILE, Ordering(0), Scope, Align] [];
    OLD_COMPARE = INST_CMP [Typed(0), Untyped(1), Predicate, OptionalFlags] [];
    OLD_SELECT = INST_SELECT [Typed(1), Untyped(2), Untyped(0)] [];
    OLD_STORE = INST_STORE_OLD [Typed(1), Untyped(0), Align, VOLATILE] [];
}

/// The bits of [`Field::CallBits`], [`Field::InvokeBits`], [`Field::Allocation`] and [`Field::Operation`].
pub(crate) mod bits {
    use super::Flags;

    pub(crate) const TAIL_CALLS: [(Flags, u64); 3] =
        [(Flags::TAIL, 1), (Flags::MUSTTAIL, 1 << 14), (Flags::NOTAIL, 1 << 16)];
    pub(crate) const CALL_HAS_TYPE: u64 = 1 << 15;
    pub(crate) const CALL_HAS_FLAGS: u64 = 1 << 17;
    pub(crate) const INVOKE_HAS_TYPE: u64 = 1 << 13;
    pub(crate) const ALLOCATIONS: [(Flags, u64); 2] =
        [(Flags::INALLOCA, 1 << 5), (Flags::SWIFTERROR, 1 << 7)];
    pub(crate) const ALLOCA_HAS_TYPE: u64 = 1 << 6;
    pub(crate) const ELEMENTWISE: u64 = 1 << 5;
    /// In a bundle, it stands before an operand that is metadata.
    pub(crate) const METADATA_OPERAND: u64 = 1 << 31;
}
