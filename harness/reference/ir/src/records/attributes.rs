//! The attributes that have a keyword.

use std::ops::RangeInclusive;

use Class::*;

use crate::Release;
use crate::release::MAIN;

/// What follows a keyword, and how that is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Flag,
    Type,
    Align,
    StackAlign,
    Bytes,
    /// The largest number stands for none.
    OptionalBytes,
    AllocKind,
    AllocSize,
    Captures,
    Denormals,
    Memory,
    FloatClasses,
    UnwindTable,
    ScaleRange,
    Range,
    Ranges,
}

struct Row {
    word: &'static str,
    code: u32,
    class: Class,
    majors: RangeInclusive<u32>,
}

const fn row(word: &'static str, code: u32, class: Class, majors: RangeInclusive<u32>) -> Row {
    Row { word, code, class, majors }
}

/// In the order in which a set has them.
static TABLE: &[Row] = &[
    row("allocalign", 80, Flag, 16..=MAIN),
    row("allocptr", 81, Flag, 16..=MAIN),
    row("alwaysinline", 2, Flag, 16..=MAIN),
    row("builtin", 35, Flag, 16..=MAIN),
    row("cold", 36, Flag, 16..=MAIN),
    row("convergent", 43, Flag, 16..=MAIN),
    row("coro_only_destroy_when_complete", 90, Flag, 18..=MAIN),
    row("coro_elide_safe", 98, Flag, 20..=MAIN),
    row("dead_on_return", 103, Flag, 21..=22),
    row("dead_on_unwind", 91, Flag, 18..=MAIN),
    row("disable_sanitizer_instrumentation", 78, Flag, 16..=MAIN),
    row("flatten", 108, Flag, 23..=MAIN),
    row("fn_ret_thunk_extern", 84, Flag, 16..=MAIN),
    row("hot", 72, Flag, 16..=MAIN),
    row("hybrid_patchable", 95, Flag, 19..=MAIN),
    row("immarg", 60, Flag, 16..=MAIN),
    row("inreg", 5, Flag, 16..=MAIN),
    row("inlinehint", 4, Flag, 16..=MAIN),
    row("jumptable", 40, Flag, 16..=MAIN),
    row("minsize", 6, Flag, 16..=MAIN),
    row("mustprogress", 70, Flag, 16..=MAIN),
    row("naked", 7, Flag, 16..=MAIN),
    row("nest", 8, Flag, 16..=MAIN),
    row("noalias", 9, Flag, 16..=MAIN),
    row("nobuiltin", 10, Flag, 16..=MAIN),
    row("nocallback", 71, Flag, 16..=MAIN),
    row("nocapture", 11, Flag, 16..=20),
    row("nocf_check", 56, Flag, 16..=MAIN),
    row("nocreateundeforpoison", 105, Flag, 22..=MAIN),
    row("nodivergencesource", 100, Flag, 20..=MAIN),
    row("noduplicate", 12, Flag, 16..=MAIN),
    row("noext", 99, Flag, 20..=MAIN),
    row("nofree", 62, Flag, 16..=MAIN),
    row("noipa", 109, Flag, 23..=MAIN),
    row("noimplicitfloat", 13, Flag, 16..=MAIN),
    row("noinline", 14, Flag, 16..=MAIN),
    row("nomerge", 66, Flag, 16..=MAIN),
    row("nooutline", 107, Flag, 23..=MAIN),
    row("noprofile", 73, Flag, 16..=MAIN),
    row("norecurse", 48, Flag, 16..=MAIN),
    row("noredzone", 16, Flag, 16..=MAIN),
    row("noreturn", 17, Flag, 16..=MAIN),
    row("nosanitize_bounds", 79, Flag, 16..=MAIN),
    row("nosanitize_coverage", 76, Flag, 16..=MAIN),
    row("nosync", 63, Flag, 16..=MAIN),
    row("noundef", 68, Flag, 16..=MAIN),
    row("nounwind", 18, Flag, 16..=MAIN),
    row("nonlazybind", 15, Flag, 16..=MAIN),
    row("nonnull", 39, Flag, 16..=MAIN),
    row("null_pointer_is_valid", 67, Flag, 16..=MAIN),
    row("optforfuzzing", 57, Flag, 16..=MAIN),
    row("optdebug", 88, Flag, 18..=MAIN),
    row("optsize", 19, Flag, 16..=MAIN),
    row("optnone", 37, Flag, 16..=MAIN),
    row("presplitcoroutine", 83, Flag, 16..=MAIN),
    row("readnone", 20, Flag, 16..=MAIN),
    row("readonly", 21, Flag, 16..=MAIN),
    row("returned", 22, Flag, 16..=MAIN),
    row("returns_twice", 23, Flag, 16..=MAIN),
    row("signext", 24, Flag, 16..=MAIN),
    row("safestack", 44, Flag, 16..=MAIN),
    row("sanitize_address", 30, Flag, 16..=MAIN),
    row("sanitize_alloc_token", 104, Flag, 22..=MAIN),
    row("sanitize_hwaddress", 55, Flag, 16..=MAIN),
    row("sanitize_memtag", 64, Flag, 16..=MAIN),
    row("sanitize_memory", 32, Flag, 16..=MAIN),
    row("sanitize_numerical_stability", 93, Flag, 19..=MAIN),
    row("sanitize_realtime", 96, Flag, 20..=MAIN),
    row("sanitize_realtime_blocking", 97, Flag, 20..=MAIN),
    row("sanitize_thread", 31, Flag, 16..=MAIN),
    row("sanitize_type", 101, Flag, 20..=MAIN),
    row("shadowcallstack", 58, Flag, 16..=MAIN),
    row("skipprofile", 85, Flag, 16..=MAIN),
    row("speculatable", 53, Flag, 16..=MAIN),
    row("speculative_load_hardening", 59, Flag, 16..=MAIN),
    row("ssp", 26, Flag, 16..=MAIN),
    row("sspreq", 27, Flag, 16..=MAIN),
    row("sspstrong", 28, Flag, 16..=MAIN),
    row("strictfp", 54, Flag, 16..=MAIN),
    row("swiftasync", 75, Flag, 16..=MAIN),
    row("swifterror", 47, Flag, 16..=MAIN),
    row("swiftself", 46, Flag, 16..=MAIN),
    row("willreturn", 61, Flag, 16..=MAIN),
    row("writable", 89, Flag, 18..=MAIN),
    row("writeonly", 52, Flag, 16..=MAIN),
    row("zeroext", 34, Flag, 16..=MAIN),
    row("byref", 69, Type, 16..=MAIN),
    row("byval", 3, Type, 16..=MAIN),
    row("elementtype", 77, Type, 16..=MAIN),
    row("inalloca", 38, Type, 16..=MAIN),
    row("preallocated", 65, Type, 16..=MAIN),
    row("sret", 29, Type, 16..=MAIN),
    row("align", 1, Align, 16..=MAIN),
    row("allockind", 82, AllocKind, 16..=MAIN),
    row("allocsize", 51, AllocSize, 16..=MAIN),
    row("captures", 102, Captures, 20..=MAIN),
    row("dead_on_return", 103, OptionalBytes, 23..=MAIN),
    row("denormal_fpenv", 106, Denormals, 23..=MAIN),
    row("dereferenceable", 41, Bytes, 16..=MAIN),
    row("dereferenceable_or_null", 42, Bytes, 16..=MAIN),
    row("memory", 86, Memory, 16..=MAIN),
    row("nofpclass", 87, FloatClasses, 17..=MAIN),
    row("alignstack", 25, StackAlign, 16..=MAIN),
    row("uwtable", 33, UnwindTable, 16..=MAIN),
    row("vscale_range", 74, ScaleRange, 16..=MAIN),
    row("range", 92, Range, 19..=MAIN),
    row("initializes", 94, Ranges, 19..=MAIN),
    row("argmemonly", 45, Flag, 0..=15),
    row("inaccessiblememonly", 49, Flag, 0..=15),
    row("inaccessiblemem_or_argmemonly", 50, Flag, 0..=15),
];

/// An attribute's keyword. They compare in the order in which a set has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttributeKind(u8);

impl AttributeKind {
    /// Every kind of every release.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..TABLE.len() as u8).map(Self)
    }

    /// Of those that pass a test: the one of this release, or else one of another.
    fn find(release: Release, test: impl Fn(&Row) -> bool) -> Option<Self> {
        Self::all().filter(|kind| test(kind.row())).max_by_key(|kind| kind.is_in(release))
    }

    /// The one with this keyword. It need not be [in](Self::is_in) the release.
    pub fn named(word: &str, release: Release) -> Option<Self> {
        Self::find(release, |row| row.word == word)
    }

    pub(crate) fn coded(code: u64, release: Release) -> Option<Self> {
        Self::find(release, |row| u64::from(row.code) == code)
    }

    fn row(self) -> &'static Row {
        &TABLE[usize::from(self.0)]
    }

    /// Its keyword.
    pub fn word(self) -> &'static str {
        self.row().word
    }

    /// Its number in a file.
    pub fn code(self) -> u32 {
        self.row().code
    }

    /// Whether a release has it.
    pub fn is_in(self, release: Release) -> bool {
        release.within(self.majors())
    }

    pub(crate) fn majors(self) -> &'static RangeInclusive<u32> {
        &self.row().majors
    }

    pub(crate) fn class(self) -> Class {
        self.row().class
    }
}

/// What stands before each attribute in the record of a group.
pub(crate) mod tag {
    pub(crate) const FLAG: u64 = 0;
    pub(crate) const NUMBER: u64 = 1;
    pub(crate) const KEY: u64 = 3;
    pub(crate) const KEY_AND_VALUE: u64 = 4;
    pub(crate) const NO_TYPE: u64 = 5;
    pub(crate) const TYPE: u64 = 6;
    pub(crate) const RANGE: u64 = 7;
    pub(crate) const RANGES: u64 = 8;
}
