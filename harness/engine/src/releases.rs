use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Ranges of LLVM's major versions, with commas between them. Each is written `22`, `16-22`, or `16-`
/// for 16 and all later.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Releases(Vec<(u32, Option<u32>)>);

impl Releases {
    /// Whether `major` is in one of the ranges.
    pub fn contains(&self, major: u32) -> bool {
        self.0.iter().any(|&(first, last)| first <= major && last.is_none_or(|last| major <= last))
    }

    /// The ranges that hold the releases with a fault, and none without it. Unless a later release is
    /// without it, the last range has no end.
    pub(crate) fn measured(affected: &BTreeSet<u32>, spared: &BTreeSet<u32>) -> Self {
        let mut ranges: Vec<(u32, Option<u32>)> = Vec::new();
        for &major in affected {
            let last = spared.range(major + 1..).next().map(|_| major);
            match ranges.last_mut() {
                Some((first, end)) if spared.range(*first..major).next().is_none() => *end = last,
                _ => ranges.push((major, last)),
            }
        }
        Self(ranges)
    }
}

impl FromStr for Releases {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let range = |range: &str| {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let last = if last.is_empty() { None } else { Some(last.parse().ok()?) };
            first
                .parse()
                .ok()
                .filter(|&first| last.is_none_or(|last| first <= last))
                .zip(Some(last))
        };
        let ranges = text.split(',').map(str::trim).map(range).collect::<Option<_>>();
        ranges.map(Self).ok_or_else(|| {
            format!("{text:?} is no range of releases: write 22, 16-22, 16- or 16-17,21-")
        })
    }
}

impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranges = self.0.iter().map(|&(first, last)| match last {
            Some(last) if last == first => format!("{last}"),
            Some(last) => format!("{first}-{last}"),
            None => format!("{first}-"),
        });
        f.write_str(&ranges.collect::<Vec<_>>().join(","))
    }
}

impl TryFrom<String> for Releases {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Releases> for String {
    fn from(releases: Releases) -> Self {
        releases.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_hold_their_ends() {
        let holds = |text: &str| {
            [15, 16, 22, 23].map(|major| text.parse::<Releases>().unwrap().contains(major))
        };
        assert_eq!(holds("16-22"), [false, true, true, false]);
        assert_eq!(holds("16-"), [false, true, true, true]);
        assert_eq!(holds("22"), [false, false, true, false]);
        assert_eq!(holds("15, 23-"), [true, false, false, true]);
        let measured = |affected: &[u32], spared: &[u32]| {
            let [affected, spared] = [affected, spared].map(|all| all.iter().copied().collect());
            Releases::measured(&affected, &spared).to_string()
        };
        assert_eq!(measured(&[16, 17, 21, 23], &[19]), "16-17,21-");
        assert_eq!(measured(&[19], &[16, 22]), "19");
        assert!(
            ["", "16,", "-22", "22-16", "x"].iter().all(|text| text.parse::<Releases>().is_err())
        );
    }
}
