//! The opcodes, and the words and numbers of their flags, predicates and orderings.

use std::sync::LazyLock;

pub use super::forms::Flags;
use super::forms::*;
use crate::Release;
use crate::codes::function as code;
use crate::release::{MAIN, OLDEST};

/// Flags that lie side by side; the lowest bit that they have in the operand for flags, unless a field
/// of their own has them; and their first release.
type Allowed = &'static [(Flags, Option<u32>, u32)];

const MATH: Allowed = &[(Flags::FAST, Some(1), 16)];
const WRAPS: Allowed = &[(Flags::NUW.union(Flags::NSW), Some(0), 16)];
const EXACT: Allowed = &[(Flags::EXACT, Some(0), 16)];
const DISJOINT: Allowed = &[(Flags::DISJOINT, Some(0), 18)];
const TRUNC: Allowed = &[(Flags::NUW.union(Flags::NSW), Some(0), 19)];
const ZEXT: Allowed = &[(Flags::NNEG, Some(0), 18)];
const UITOFP: Allowed = &[(Flags::NNEG, Some(0), 19), (Flags::FAST, Some(2), 23)];
const SITOFP: Allowed = &[(Flags::FAST, Some(1), 23)];
const RESIZED: Allowed = &[(Flags::FAST, Some(1), 20)];
const SAME_SIGN: Allowed = &[(Flags::SAMESIGN, Some(0), 20)];
const BOUNDS: Allowed =
    &[(Flags::INBOUNDS, Some(0), 16), (Flags::NUSW, Some(1), 19), (Flags::NUW, Some(2), 19)];
const ALLOCATED: Allowed = &[(Flags::INALLOCA.union(Flags::SWIFTERROR), None, 16)];
const ACCESS: Allowed = &[(Flags::ATOMIC.union(Flags::VOLATILE), None, 16)];
const EXCHANGE: Allowed = &[(Flags::WEAK.union(Flags::VOLATILE), None, 16)];
const MODIFY: Allowed = &[(Flags::VOLATILE, None, 16), (Flags::ELEMENTWISE, None, 23)];

/// In the order in which they are printed. A word that stands for several flags comes before theirs.
pub(crate) const FLAG_WORDS: [(&str, Flags); 22] = [
    ("atomic", Flags::ATOMIC),
    ("weak", Flags::WEAK),
    ("volatile", Flags::VOLATILE),
    ("elementwise", Flags::ELEMENTWISE),
    ("inalloca", Flags::INALLOCA),
    ("swifterror", Flags::SWIFTERROR),
    ("fast", Flags::FAST),
    ("reassoc", Flags::REASSOC),
    ("nnan", Flags::NNAN),
    ("ninf", Flags::NINF),
    ("nsz", Flags::NSZ),
    ("arcp", Flags::ARCP),
    ("contract", Flags::CONTRACT),
    ("afn", Flags::AFN),
    ("inbounds", Flags::INBOUNDS.union(Flags::NUSW)),
    ("nusw", Flags::NUSW),
    ("nuw", Flags::NUW),
    ("nsw", Flags::NSW),
    ("exact", Flags::EXACT),
    ("disjoint", Flags::DISJOINT),
    ("nneg", Flags::NNEG),
    ("samesign", Flags::SAMESIGN),
];

pub(crate) const TAIL_WORDS: [(&str, Flags); 3] =
    [("musttail", Flags::MUSTTAIL), ("notail", Flags::NOTAIL), ("tail", Flags::TAIL)];

/// The flags of inline assembly, from the lowest bit.
pub(crate) const ASSEMBLY_WORDS: [&str; 4] = ["sideeffect", "alignstack", "inteldialect", "unwind"];

/// From 1.
pub(crate) const ORDERINGS: [&str; 6] =
    ["unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

/// Those of `atomicrmw` from 0, each with its first release.
pub(crate) const OPERATIONS: [(&str, u32); 23] = [
    ("xchg", 16),
    ("add", 16),
    ("sub", 16),
    ("and", 16),
    ("nand", 16),
    ("or", 16),
    ("xor", 16),
    ("max", 16),
    ("min", 16),
    ("umax", 16),
    ("umin", 16),
    ("fadd", 16),
    ("fsub", 16),
    ("fmax", 16),
    ("fmin", 16),
    ("uinc_wrap", 16),
    ("udec_wrap", 16),
    ("usub_cond", 20),
    ("usub_sat", 20),
    ("fmaximum", 21),
    ("fminimum", 21),
    ("fmaximumnum", 23),
    ("fminimumnum", 23),
];

struct Row {
    form: &'static Form,
    /// Its number among those of its form.
    number: u8,
    flags: Allowed,
    first: u32,
    /// The last release in which it may be a constant expression.
    last_constant: u32,
}

const fn of(form: &'static Form) -> Row {
    Row { form, number: 0, flags: &[], first: OLDEST, last_constant: 0 }
}

impl Row {
    const fn number(self, number: u8) -> Self {
        Self { number, ..self }
    }

    const fn flags(self, flags: Allowed) -> Self {
        Self { flags, ..self }
    }

    const fn since(self, first: u32) -> Self {
        Self { first, ..self }
    }

    const fn constant(self, last_constant: u32) -> Self {
        Self { last_constant, ..self }
    }
}

macro_rules! opcodes {
    ($($name:ident = $word:literal, $row:expr;)*) => {
        /// What an instruction does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Opcode {
            $(#[doc = concat!("`", $word, "`.")] $name,)*
        }

        static ROWS: &[Row] = &[$($row),*];

        impl Opcode {
            /// All of them.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// Its word in the text.
            pub fn word(self) -> &'static str {
                [$($word),*][self as usize]
            }

            pub(crate) fn named(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$name),)*
                    _ => None,
                }
            }
        }
    };
}

opcodes! {
    Ret = "ret", of(&RET);
    Br = "br", of(&BR);
    Switch = "switch", of(&SWITCH);
    IndirectBr = "indirectbr", of(&INDIRECT_BR);
    Invoke = "invoke", of(&INVOKE);
    CallBr = "callbr", of(&CALL_BR);
    Resume = "resume", of(&RESUME);
    Unreachable = "unreachable", of(&UNREACHABLE);
    CleanupRet = "cleanupret", of(&CLEANUP_RET);
    CatchRet = "catchret", of(&CATCH_RET);
    CatchSwitch = "catchswitch", of(&CATCH_SWITCH);
    CatchPad = "catchpad", of(&CATCH_PAD);
    CleanupPad = "cleanuppad", of(&CLEANUP_PAD);
    LandingPad = "landingpad", of(&LANDING_PAD);
    FNeg = "fneg", of(&UNARY).flags(MATH);
    Freeze = "freeze", of(&FREEZE);
    Add = "add", of(&BINARY).number(0).flags(WRAPS).constant(MAIN);
    Sub = "sub", of(&BINARY).number(1).flags(WRAPS).constant(MAIN);
    Mul = "mul", of(&BINARY).number(2).flags(WRAPS).constant(20);
    UDiv = "udiv", of(&BINARY).number(3).flags(EXACT);
    SDiv = "sdiv", of(&BINARY).number(4).flags(EXACT);
    URem = "urem", of(&BINARY).number(5);
    SRem = "srem", of(&BINARY).number(6);
    Shl = "shl", of(&BINARY).number(7).flags(WRAPS).constant(18);
    LShr = "lshr", of(&BINARY).number(8).flags(EXACT).constant(17);
    AShr = "ashr", of(&BINARY).number(9).flags(EXACT).constant(17);
    And = "and", of(&BINARY).number(10).constant(17);
    Or = "or", of(&BINARY).number(11).flags(DISJOINT).constant(17);
    Xor = "xor", of(&BINARY).number(12).constant(MAIN);
    FAdd = "fadd", of(&BINARY).number(0).flags(MATH);
    FSub = "fsub", of(&BINARY).number(1).flags(MATH);
    FMul = "fmul", of(&BINARY).number(2).flags(MATH);
    FDiv = "fdiv", of(&BINARY).number(4).flags(MATH);
    FRem = "frem", of(&BINARY).number(6).flags(MATH);
    Trunc = "trunc", of(&CAST).number(0).flags(TRUNC).constant(MAIN);
    ZExt = "zext", of(&CAST).number(1).flags(ZEXT).constant(17);
    SExt = "sext", of(&CAST).number(2).constant(17);
    FPToUI = "fptoui", of(&CAST).number(3).constant(17);
    FPToSI = "fptosi", of(&CAST).number(4).constant(17);
    UIToFP = "uitofp", of(&CAST).number(5).flags(UITOFP).constant(17);
    SIToFP = "sitofp", of(&CAST).number(6).flags(SITOFP).constant(17);
    FPTrunc = "fptrunc", of(&CAST).number(7).flags(RESIZED).constant(17);
    FPExt = "fpext", of(&CAST).number(8).flags(RESIZED).constant(17);
    PtrToInt = "ptrtoint", of(&CAST).number(9).constant(MAIN);
    IntToPtr = "inttoptr", of(&CAST).number(10).constant(MAIN);
    BitCast = "bitcast", of(&CAST).number(11).constant(MAIN);
    AddrSpaceCast = "addrspacecast", of(&CAST).number(12).constant(MAIN);
    PtrToAddr = "ptrtoaddr", of(&CAST).number(13).constant(MAIN).since(22);
    ICmp = "icmp", of(&COMPARE).flags(SAME_SIGN).constant(18);
    FCmp = "fcmp", of(&COMPARE).flags(MATH).constant(18);
    Select = "select", of(&SELECT).flags(MATH).constant(16);
    Phi = "phi", of(&PHI).flags(MATH);
    VaArg = "va_arg", of(&VA_ARG);
    ExtractElement = "extractelement", of(&EXTRACT_ELEMENT).constant(MAIN);
    InsertElement = "insertelement", of(&INSERT_ELEMENT).constant(MAIN);
    ShuffleVector = "shufflevector", of(&SHUFFLE).constant(MAIN);
    ExtractValue = "extractvalue", of(&EXTRACT_VALUE);
    InsertValue = "insertvalue", of(&INSERT_VALUE);
    Alloca = "alloca", of(&ALLOCA).flags(ALLOCATED);
    GetElementPtr = "getelementptr", of(&GEP).flags(BOUNDS).constant(MAIN);
    Load = "load", of(&LOAD).flags(ACCESS);
    Store = "store", of(&STORE).flags(ACCESS);
    Fence = "fence", of(&FENCE);
    CmpXchg = "cmpxchg", of(&CMP_XCHG).flags(EXCHANGE);
    AtomicRmw = "atomicrmw", of(&ATOMIC_RMW).flags(MODIFY);
    Call = "call", of(&CALL).flags(MATH);
}

impl Opcode {
    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[self as usize]
    }

    /// The form of its text, and of its record unless it is atomic.
    #[inline]
    pub(crate) fn form(self) -> &'static Form {
        self.row().form
    }

    #[inline]
    pub(crate) fn record(self, flags: Flags) -> &'static Form {
        match self {
            Self::Load if flags.contains(Flags::ATOMIC) => &ATOMIC_LOAD,
            Self::Store if flags.contains(Flags::ATOMIC) => &ATOMIC_STORE,
            _ => self.form(),
        }
    }

    /// The form of the record with this code, and the first opcode that has it.
    #[inline]
    pub(crate) fn of_record(code: u32) -> Option<(&'static Form, Self)> {
        static FORMS: LazyLock<[Option<(&Form, Opcode)>; 64]> = LazyLock::new(|| {
            let mut forms = [None; 64];
            Opcode::records().for_each(|own| forms[own.0.code as usize] = Some(own));
            forms
        });
        *FORMS.get(code as usize)?
    }

    fn records() -> impl Iterator<Item = (&'static Form, Self)> {
        let others = [
            (&ATOMIC_LOAD, Self::Load),
            (&ATOMIC_STORE, Self::Store),
            (&OLD_ATOMIC_RMW, Self::AtomicRmw),
            (&OLD_COMPARE, Self::ICmp),
            (&OLD_SELECT, Self::Select),
            (&OLD_STORE, Self::Store),
        ];
        Self::ALL.iter().rev().map(|&opcode| (opcode.form(), opcode)).chain(others)
    }

    pub(crate) fn number(self) -> u64 {
        self.row().number.into()
    }

    /// The one of the same form with this number. Floats have their own binary instructions.
    #[inline]
    pub(crate) fn numbered(self, number: u64, of_floats: bool) -> Option<Self> {
        let first = if self.is_binary() && of_floats { Self::FAdd } else { self };
        let all = Self::ALL[first as usize..]
            .iter()
            .take_while(|other| other.form().code == self.form().code);
        all.copied().find(|other| other.number() == number)
    }

    /// Whether it ends a block.
    pub fn is_terminator(self) -> bool {
        self as u8 <= Self::CatchSwitch as u8
    }

    /// Whether it is `trunc` or one of its kin.
    #[inline]
    pub fn is_cast(self) -> bool {
        self.form().code == code::INST_CAST
    }

    /// Whether it is `add` or one of its kin.
    #[inline]
    pub fn is_binary(self) -> bool {
        self.form().code == code::INST_BINOP
    }

    /// Whether it is `call`, `invoke` or `callbr`.
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    /// Whether a release has it.
    pub fn is_in(self, release: Release) -> bool {
        release.reaches(self.row().first)
    }

    /// Whether a release has it as a constant expression.
    pub(crate) fn is_constant_in(self, release: Release) -> bool {
        release.within(&(self.row().first..=self.row().last_constant))
    }

    /// The flags that it may have in a release.
    pub(crate) fn allowed(self, release: Release) -> Flags {
        let own = self.row().flags.iter().filter(|&&(_, _, first)| release.reaches(first));
        own.map(|&(flags, ..)| flags).collect()
    }

    #[inline]
    pub(crate) fn flags_to_operand(self, flags: Flags, release: Release) -> u64 {
        let own = self.row().flags.iter().filter(|&&(_, _, first)| release.reaches(first));
        own.filter_map(|&(mask, bit, _)| {
            Some(u64::from((flags & mask).bits() >> mask.bits().trailing_zeros()) << bit?)
        })
        .sum()
    }

    #[inline]
    pub(crate) fn flags_of_operand(self, operand: u64) -> Flags {
        let own = self.row().flags.iter().filter_map(|&(mask, bit, _)| {
            Some(
                Flags::from_bits_retain(((operand >> bit?) as u32) << mask.bits().trailing_zeros())
                    & mask,
            )
        });
        match own.collect::<Flags>() {
            // Before LLVM 6, the lowest bit stood for all of these.
            _ if operand & 1 == 1 && self.row().flags == MATH => Flags::FAST,
            flags if flags.contains(Flags::INBOUNDS) => flags | Flags::NUSW,
            flags => flags,
        }
    }

    /// The number of a comparison's first predicate, and the words from there on.
    pub(crate) fn predicates(self) -> (u16, &'static [&'static str]) {
        match self {
            Self::ICmp => {
                (32, &["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"])
            }
            _ => (
                0,
                &[
                    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt",
                    "uge", "ult", "ule", "une", "true",
                ],
            ),
        }
    }

    pub(crate) fn predicate(self, number: u16) -> Option<&'static str> {
        let (first, words) = self.predicates();
        words.get(usize::from(number.checked_sub(first)?)).copied()
    }

    /// The comparison that has this predicate.
    pub(crate) fn comparing(predicate: u64) -> Option<Self> {
        let number = u16::try_from(predicate).ok()?;
        [Self::ICmp, Self::FCmp].into_iter().find(|opcode| opcode.predicate(number).is_some())
    }
}

/// The kinds of debug record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugRecordKind {
    /// `#dbg_value`.
    Value,
    /// `#dbg_declare`.
    Declare,
    /// `#dbg_assign`.
    Assign,
    /// `#dbg_label`.
    Label,
    /// `#dbg_declare_value`.
    DeclareValue,
}

/// Each kind's word, record and first release; and for each operand of the record, its place in the text.
static DEBUG_RECORDS: [(DebugRecordKind, &str, u32, u32, &[usize]); 5] = [
    (DebugRecordKind::Value, "dbg_value", code::DEBUG_RECORD_VALUE, 19, &[3, 1, 2, 0]),
    (DebugRecordKind::Declare, "dbg_declare", code::DEBUG_RECORD_DECLARE, 19, &[3, 1, 2, 0]),
    (DebugRecordKind::Assign, "dbg_assign", code::DEBUG_RECORD_ASSIGN, 19, &[6, 1, 2, 0, 3, 5, 4]),
    (DebugRecordKind::Label, "dbg_label", code::DEBUG_RECORD_LABEL, 19, &[1, 0]),
    (
        DebugRecordKind::DeclareValue,
        "dbg_declare_value",
        code::DEBUG_RECORD_DECLARE_VALUE,
        22,
        &[3, 1, 2, 0],
    ),
];

impl DebugRecordKind {
    pub(crate) fn named(word: &str, release: Release) -> Option<Self> {
        DEBUG_RECORDS.iter().find(|row| row.1 == word && release.reaches(row.3)).map(|row| row.0)
    }

    pub(crate) fn coded(code: u32) -> Option<Self> {
        DEBUG_RECORDS.iter().find(|row| row.2 == code).map(|row| row.0)
    }

    /// As [`coded`](Self::coded), with the short form of a value.
    pub(crate) fn of_record(code: u32) -> Option<Self> {
        Self::coded(code).or((code == code::DEBUG_RECORD_VALUE_SIMPLE).then_some(Self::Value))
    }

    /// The first release that has it.
    pub(crate) fn first(self) -> u32 {
        DEBUG_RECORDS[self as usize].3
    }

    /// Its word in the text, after the `#`.
    pub fn word(self) -> &'static str {
        DEBUG_RECORDS[self as usize].1
    }

    pub(crate) fn code(self) -> u32 {
        DEBUG_RECORDS[self as usize].2
    }

    pub(crate) fn record_order(self) -> &'static [usize] {
        DEBUG_RECORDS[self as usize].4
    }
}
