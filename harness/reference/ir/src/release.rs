//! The LLVM that is modelled, and the table of what changed between releases.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A release of LLVM from 16 to 23, or `main`, which stands for all later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    major: u32,
    /// For `main`: the major version, if it was named by one.
    later: Option<u32>,
    /// The minor and patch numbers, if they were given. No rule here depends on them.
    point: Option<(u32, u32)>,
}

pub(crate) const OLDEST: u32 = 16;
pub(crate) const NEWEST: u32 = 23;
/// The number that stands for `main` in tables.
pub(crate) const MAIN: u32 = NEWEST + 1;
/// How many there are, with `main`.
pub(crate) const RELEASES: usize = (MAIN - OLDEST + 1) as usize;

impl Release {
    /// LLVM's development branch, as PR 236540 describes it.
    pub const MAIN: Self = Self { major: MAIN, later: None, point: None };

    /// The first that is modelled. Files of earlier ones are read by its rules.
    pub const OLDEST: Self = Self { major: OLDEST, later: None, point: None };

    /// Every release, oldest first, then `main`.
    pub fn all() -> impl Iterator<Item = Self> {
        (OLDEST..=MAIN).map(|major| Self { major, later: None, point: None })
    }

    /// The release of an LLVM with this version.
    pub fn of_version(version: &str) -> Result<Self, UnknownRelease> {
        version.parse()
    }

    /// The major version. `main` has none.
    pub fn major(self) -> Option<u32> {
        (self.major != MAIN).then_some(self.major)
    }

    /// The major version that it was named by, also where `main` stands for that.
    pub(crate) fn number(self) -> Option<u32> {
        self.later.or(self.major())
    }

    /// The minor and patch versions, if the release was named with them.
    pub fn point(self) -> Option<(u32, u32)> {
        self.point
    }

    pub(crate) fn within(self, majors: &RangeInclusive<u32>) -> bool {
        majors.contains(&self.major)
    }

    /// Whether it has a row of a table that came with release `first`.
    pub(crate) fn reaches(self, first: u32) -> bool {
        self.major >= first
    }

    pub(crate) fn has(self, rule: Rule) -> bool {
        self.within(&rule.majors())
    }

    pub(crate) fn column(self) -> &'static Column {
        &COLUMNS[self.index()]
    }

    /// Its place among [`all`](Self::all).
    pub(crate) fn index(self) -> usize {
        (self.major - OLDEST) as usize
    }

    /// The release that a file's identification string names, such as `LLVM22.1.2-rust`, and what
    /// follows its version there.
    pub fn of_producer(producer: &str) -> Option<(Self, &str)> {
        let version = producer.strip_prefix("LLVM")?;
        let (numbers, suffix) = version.split_at(
            version.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(version.len()),
        );
        Some((numbers.parse().ok()?, suffix))
    }
}

/// The numbers that differ between releases.
pub(crate) struct Column {
    /// The minor and patch version that the major one alone stands for.
    pub(crate) point: (u32, u32),
    /// The last version of the summary that it reads.
    pub(crate) summary: u64,
    /// The version of its symbol table.
    pub(crate) symbol_table: u64,
    /// The width of abbreviation ids in a function's block.
    pub(crate) function_width: u32,
    /// The version in the top byte of the attribute `memory`.
    pub(crate) memory_version: u64,
    /// How many kinds of memory that attribute tells apart.
    pub(crate) memory_kinds: usize,
}

const fn column(
    point: (u32, u32),
    summary: u64,
    symbol_table: u64,
    function_width: u32,
    memory_version: u64,
    memory_kinds: usize,
) -> Column {
    Column { point, summary, symbol_table, function_width, memory_version, memory_kinds }
}

static COLUMNS: [Column; RELEASES] = [
    column((0, 6), 9, 3, 4, 0, 3),
    column((0, 6), 9, 3, 4, 0, 3),
    column((1, 8), 9, 3, 4, 0, 3),
    column((1, 7), 10, 3, 4, 0, 3),
    column((1, 8), 12, 3, 4, 0, 3),
    column((1, 8), 12, 3, 5, 1, 4),
    column((1, 8), 12, 3, 5, 1, 6),
    column((1, 3), 14, 4, 5, 2, 6),
    column((0, 0), u64::MAX, 4, 5, 2, 6),
];

impl Default for Release {
    fn default() -> Self {
        Self { major: 22, later: None, point: None }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.number(), self.point) {
            (None, _) => f.write_str("main"),
            (Some(major), None) => write!(f, "{major}"),
            (Some(major), Some((minor, patch))) => write!(f, "{major}.{minor}.{patch}"),
        }
    }
}

/// A text that names no [`Release`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a release that is modelled: give {OLDEST} or later, a full version such as \
     19.1.7, or main"
)]
pub struct UnknownRelease(String);

impl FromStr for Release {
    type Err = UnknownRelease;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u32>> = text.split('.').map(|part| part.parse().ok()).collect();
        match numbers.as_deref() {
            _ if text == "main" => Ok(Self::MAIN),
            Some(&[major]) if major >= MAIN => Ok(Self { later: Some(major), ..Self::MAIN }),
            Some(&[major, minor, patch]) if major >= MAIN => {
                Ok(Self { major: MAIN, later: Some(major), point: Some((minor, patch)) })
            }
            Some(&[major @ OLDEST..=NEWEST]) => Ok(Self { major, later: None, point: None }),
            Some(&[major @ OLDEST..=NEWEST, minor, patch]) => {
                Ok(Self { major, later: None, point: Some((minor, patch)) })
            }
            _ => Err(UnknownRelease(text.into())),
        }
    }
}

/// A rule that only some releases have. A row of a table, such as an attribute or a field of a record,
/// names its releases itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    MmxType,
    ByteTypes,
    /// A struct whose fields are all one scalable vector type has a size.
    ScalableStructs,
    ScalableArrays,
    LabelParameters,
    OpaqueParameters,
    /// A struct may contain itself, and then has no size.
    RecursiveStructs,
    BlockComments,
    /// The first parser of layout strings, which ignores surplus text and allows more zeros.
    LenientLayouts,
    IndexWithinPointer,
    /// `i1:8` is among the defaults, so `i1` does not follow a specifier for `i2` to `i7`.
    DefaultI1,
    /// `v64:64` and `v128:128` are among the defaults. They are natural, so only `ve` shows it.
    DefaultVectors,
    /// The flags `u` and `e`.
    PointerFlags,
    AddressSpaceNames,
    /// The flags `z` and `o`.
    NullPointerFlags,
    /// `ve`.
    ElementAlignedVectors,
    /// A target type that cannot be global is refused inside an aggregate too.
    NestedGlobalTargetTypes,
    /// In a variable's struct, the verifier sees a scalable vector only through other structs.
    ShallowScalableStructs,
    SizedInitializers,
    /// The verifier wants a sign before each of a function's `"target-features"`.
    SignedFeatures,
    /// It knows each kind of `!prof`.
    NamedProfiles,
    /// It wants `true` or `false` in `"no-infs-fp-math"` and `"no-nans-fp-math"`.
    BooleanMathAttributes,
    /// It refuses a null among a composite type's elements.
    PresentElements,
    /// It knows what the `extraData` of a member may be.
    CheckedExtraData,
    SetsOfSubranges,
    /// It wants a count or an upper bound in a subrange.
    BoundedSubranges,
    /// A bound of a subrange type may be a member.
    MemberBounds,
    TypedArrays,
    /// It looks at the scope, the file and the line of every type.
    PlacedTypes,
    /// A subprogram may retain an imported entity.
    RetainedImports,
    /// It may retain a type or a global variable.
    RetainedTypes,
    /// What it retains must lie within it.
    OwnRetainedNodes,
    /// It refuses a `declaration` in a subprogram that is itself one.
    SingleDeclarations,
    /// It refuses an instruction that uses a list such as `@llvm.used`.
    UnusedLists,
    /// It lets the `invoke` of an intrinsic unwind to any pad.
    FreeIntrinsicInvokes,
    /// A vector may have a `!range`.
    VectorRanges,
    /// A literal struct of one type of floats may be `nofpclass`.
    FloatClassStructs,
    /// Of a `load` and a `store`.
    AtomicVectors,
    /// Of an `atomicrmw`.
    AtomicFloatVectors,
    AtomicIntegerVectors,
    /// The numbers of symbols with no name may leave gaps.
    SkippedNumbers,
    /// A first parameter with neither a name nor a number takes no number.
    FirstParameterUncounted,
    /// `[]` is `poison`, and no longer `undef`.
    EmptyArrayIsPoison,
    /// `0xH` and `0xR` with more than 16 bits are refused, and no longer cut.
    CheckedHalfLiterals,
    /// An intrinsic's declaration is verified even if nothing calls it.
    VerifiedDeclarations,
    /// The second matcher of signatures, which counts parameters before it looks at them,
    /// truncates only integers, and divides vectors only without a remainder.
    StrictSignatures,
    /// A target extension type needs `CanBeLocal` to be allocated on the stack.
    LocalProperty,
    /// The type table still defines an abbreviation for typed pointers.
    TypedPointerAbbreviation,
    /// The abbreviation for variables leaves room for the alignments of functions too.
    FunctionAlignmentsCounted,
    /// A record of the module has a hash for each value.
    SymbolIds,
    /// A debug type's size and offset are operands, and no longer numbers.
    SizesAsMetadata,
    /// Debug records take the place of the calls of `llvm.dbg.*`.
    DebugRecords,
    /// A constant `getelementptr` has flags, and `inrange` is a range and no longer an index.
    GepFlags,
    /// A shuffle's mask has `poison` where it had `undef`.
    PoisonInMasks,
    PoisonInScalableMasks,
    SignedPointers,
    /// `ptrauth` has a fifth operand.
    DeactivationSymbols,
    SplatsParsed,
    SplatsPrinted,
    /// A scalable splat of `poison` is `poison`, and not `undef`.
    PoisonSplats,
    /// A vector of equal floats or bytes is one number, and has a second zero.
    SplatNumbers,
    /// Floats of every type are decimal where that is exact, and else `f0x...`, `+inf` or a NaN.
    FloatWords,
    /// One `module asm` stands before all its lines.
    AssemblyInLines,
    /// `target_mem` stands for all of a target's kinds of memory.
    JoinedTargetMemory,
    MetadataInBundles,
    /// Names are hashed by 33 times the hash plus the byte, and not by XXH3.
    ClassicNameHash,
    LinearProbing,
    /// The list of runtime library calls has entries with no name, which match.
    UnnamedRuntimeCall,
    /// For 32-bit x86 ELF, the symbol table names the global offset table.
    OffsetTableSymbol,
    /// GOFF's prefix for private names is `@`.
    AtSignForPrivate,
    /// In COFF's linker options, a name with `#` needs no quotes.
    BareHashInOptions,
    UefiIsCoff,
    UefiIsMsvc,
    MipsCoff,
    Time64Environments,
    IFuncAttachments,
    /// An empty `source` of a file is kept.
    EmptySource,
    /// The verifier asks for two more kinds of metadata, which are then written.
    VerifierKinds,
    /// A process marks the runtime calls of the first triple for which it makes a symbol table.
    FirstTripleKept,
    /// The numbers of a function's parameters, blocks and instructions may leave gaps.
    SkippedLocalNumbers,
    /// The size of a variable must fit the addresses of its space.
    VariablesFit,
    /// An intrinsic with a wrong type does not get its attributes.
    MisdeclaredIntrinsicsKept,
    /// What is passed `byval` has an alignment of at most 2^14.
    NarrowByValue,
}

impl Rule {
    fn majors(self) -> RangeInclusive<u32> {
        match self {
            Self::MmxType => 16..=19,
            Self::ByteTypes => 23..=MAIN,
            Self::ScalableStructs => 17..=MAIN,
            Self::ScalableArrays => 18..=MAIN,
            Self::LabelParameters => 16..=20,
            Self::OpaqueParameters => 16..=20,
            Self::RecursiveStructs => 16..=19,
            Self::BlockComments => 20..=MAIN,
            Self::LenientLayouts => 16..=19,
            Self::IndexWithinPointer => 18..=MAIN,
            Self::DefaultI1 => 16..=21,
            Self::DefaultVectors => 16..=22,
            Self::PointerFlags => 22..=MAIN,
            Self::AddressSpaceNames => 22..=MAIN,
            Self::NullPointerFlags => 23..=MAIN,
            Self::ElementAlignedVectors => 23..=MAIN,
            Self::NestedGlobalTargetTypes => 20..=MAIN,
            Self::ShallowScalableStructs => 16..=19,
            Self::SizedInitializers | Self::NamedProfiles => 21..=MAIN,
            Self::SignedFeatures | Self::AtomicVectors => 22..=MAIN,
            Self::CheckedExtraData | Self::SetsOfSubranges => 22..=MAIN,
            Self::BoundedSubranges => 16..=18,
            Self::RetainedImports => 17..=MAIN,
            Self::TypedArrays => 18..=MAIN,
            Self::MemberBounds | Self::OwnRetainedNodes => 22..=MAIN,
            Self::PlacedTypes | Self::RetainedTypes => 23..=MAIN,
            Self::SingleDeclarations | Self::UnusedLists | Self::VectorRanges => 17..=MAIN,
            Self::FreeIntrinsicInvokes | Self::AtomicFloatVectors => 19..=MAIN,
            Self::FloatClassStructs => 20..=MAIN,
            Self::AtomicIntegerVectors => 23..=MAIN,
            Self::BooleanMathAttributes => 16..=22,
            Self::PresentElements => 20..=MAIN,
            Self::FirstParameterUncounted => 16..=17,
            Self::SkippedNumbers => 19..=MAIN,
            Self::EmptyArrayIsPoison => 20..=MAIN,
            Self::CheckedHalfLiterals => 22..=MAIN,
            Self::VerifiedDeclarations => 23..=MAIN,
            Self::StrictSignatures => 23..=MAIN,
            Self::LocalProperty => 20..=MAIN,
            Self::TypedPointerAbbreviation => 16..=16,
            Self::FunctionAlignmentsCounted => 16..=21,
            Self::SymbolIds => 23..=MAIN,
            Self::SizesAsMetadata => 21..=MAIN,
            Self::DebugRecords => 19..=MAIN,
            Self::GepFlags => 19..=MAIN,
            Self::PoisonInMasks => 17..=MAIN,
            Self::PoisonInScalableMasks => 19..=MAIN,
            Self::SignedPointers => 19..=MAIN,
            Self::DeactivationSymbols => 22..=MAIN,
            Self::SplatsParsed => 18..=MAIN,
            Self::SplatsPrinted => 20..=MAIN,
            Self::PoisonSplats => 21..=MAIN,
            Self::SplatNumbers => 23..=MAIN,
            Self::FloatWords => 23..=MAIN,
            Self::AssemblyInLines => 23..=MAIN,
            Self::JoinedTargetMemory => 23..=MAIN,
            Self::MetadataInBundles => 20..=MAIN,
            Self::ClassicNameHash => 16..=16,
            Self::LinearProbing => 23..=MAIN,
            Self::UnnamedRuntimeCall => 16..=18,
            Self::OffsetTableSymbol => 19..=MAIN,
            Self::AtSignForPrivate => 16..=18,
            Self::BareHashInOptions => 19..=MAIN,
            Self::UefiIsCoff => 18..=MAIN,
            Self::UefiIsMsvc => 21..=MAIN,
            Self::MipsCoff => 20..=MAIN,
            Self::Time64Environments => 19..=MAIN,
            Self::IFuncAttachments => 22..=MAIN,
            Self::VerifierKinds => 23..=MAIN,
            Self::MisdeclaredIntrinsicsKept => 21..=MAIN,
            Self::SkippedLocalNumbers => 18..=MAIN,
            Self::VariablesFit => 23..=MAIN,
            Self::FirstTripleKept => 19..=21,
            Self::EmptySource => 22..=MAIN,
            Self::NarrowByValue => 16..=18,
        }
    }

    /// The releases that have it, for a message.
    pub(crate) fn releases(self) -> String {
        span(&self.majors())
    }
}

/// `20 and later`, `16 to 19` or `main`.
pub(crate) fn span(majors: &RangeInclusive<u32>) -> String {
    match (*majors.start(), *majors.end()) {
        (MAIN, _) => "main".into(),
        (..OLDEST, last) => format!("{last} and earlier"),
        (first, MAIN) => format!("{first} and later"),
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first} to {last}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_read_back_as_they_were_written() {
        for text in ["16", "19.1.7", "23", "24", "25.0.0", "main"] {
            assert_eq!(text.parse::<Release>().unwrap().to_string(), text);
        }
        assert_eq!(Release::of_version("25.0.0").unwrap().index(), Release::MAIN.index());
        assert_eq!(Release::of_version("23.1.3").unwrap().major(), Some(23));
        for text in ["15", "19.1", "", "19.x.1", "trunk"] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }
}
