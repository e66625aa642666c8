//! The LLVM that is modelled, and the table of what changed between releases.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

/// A release of LLVM from 16 to 23, or `main`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release {
    major: u32,
    /// The minor and patch numbers, if they were given. No rule here depends on them.
    point: Option<(u32, u32)>,
}

const OLDEST: u32 = 16;
const NEWEST: u32 = 23;
/// The number that stands for `main` in tables.
pub(crate) const MAIN: u32 = NEWEST + 1;

impl Release {
    /// LLVM's development branch, as PR 236540 describes it.
    pub const MAIN: Self = Self { major: MAIN, point: None };

    /// Every release, oldest first, then `main`.
    pub fn all() -> impl Iterator<Item = Self> {
        (OLDEST..=MAIN).map(|major| Self { major, point: None })
    }

    /// As [`parse`](str::parse), but the full version of an LLVM that is newer than any release
    /// here, such as a development build, stands for `main`.
    pub fn of_version(version: &str) -> Result<Self, UnknownRelease> {
        match version.split_once('.').map(|(major, _)| major.parse()) {
            Some(Ok(MAIN..)) => Ok(Self::MAIN),
            _ => version.parse(),
        }
    }

    /// The major version. `main` has none.
    pub fn major(self) -> Option<u32> {
        (self.major != MAIN).then_some(self.major)
    }

    /// The minor and patch versions, if the release was named with them.
    pub fn point(self) -> Option<(u32, u32)> {
        self.point
    }

    pub(crate) fn within(self, majors: &RangeInclusive<u32>) -> bool {
        majors.contains(&self.major)
    }

    pub(crate) fn has(self, rule: Rule) -> bool {
        self.within(&rule.majors())
    }
}

impl Default for Release {
    fn default() -> Self {
        Self { major: 22, point: None }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.major(), self.point) {
            (None, _) => f.write_str("main"),
            (Some(major), None) => write!(f, "{major}"),
            (Some(major), Some((minor, patch))) => write!(f, "{major}.{minor}.{patch}"),
        }
    }
}

/// A text that names no [`Release`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{0:?} is not a release that is modelled: give {OLDEST} to {NEWEST}, a full version such as \
     19.1.7, or main"
)]
pub struct UnknownRelease(String);

impl FromStr for Release {
    type Err = UnknownRelease;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers: Option<Vec<u32>> = text.split('.').map(|part| part.parse().ok()).collect();
        match numbers.as_deref() {
            _ if text == "main" => Ok(Self::MAIN),
            Some(&[major @ OLDEST..=NEWEST]) => Ok(Self { major, point: None }),
            Some(&[major @ OLDEST..=NEWEST, minor, patch]) => {
                Ok(Self { major, point: Some((minor, patch)) })
            }
            _ => Err(UnknownRelease(text.into())),
        }
    }
}

/// A rule of types, data layouts or globals that only some releases have. Target extension types have a
/// table of their own.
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
            Self::SizedInitializers => 21..=MAIN,
            Self::FirstParameterUncounted => 16..=17,
            Self::SkippedNumbers => 19..=MAIN,
            Self::EmptyArrayIsPoison => 20..=MAIN,
            Self::CheckedHalfLiterals => 22..=MAIN,
            Self::VerifiedDeclarations => 23..=MAIN,
            Self::StrictSignatures => 23..=MAIN,
            Self::LocalProperty => 20..=MAIN,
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
        for text in ["16", "19.1.7", "23", "main"] {
            assert_eq!(text.parse::<Release>().unwrap().to_string(), text);
        }
        assert_eq!(Release::of_version("25.0.0"), Ok(Release::MAIN));
        assert_eq!(Release::of_version("23.1.3").unwrap().major(), Some(23));
        for text in ["15", "24", "19.1", "", "19.x.1", "trunk"] {
            assert!(text.parse::<Release>().is_err(), "{text}");
        }
    }
}
