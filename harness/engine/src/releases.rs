use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// A range of LLVM's major versions, written `22`, `16-22`, or `16-` for 16 and all later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Releases {
    /// The first.
    pub first: u32,
    /// The last, if there is one.
    pub last: Option<u32>,
}

impl Releases {
    /// Whether `major` is in the range.
    pub fn contains(self, major: u32) -> bool {
        self.first <= major && self.last.is_none_or(|last| major <= last)
    }
}

impl FromStr for Releases {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let last = if last.is_empty() { Ok(None) } else { last.parse().map(Some) };
        match (first.parse(), last) {
            (Ok(first), Ok(last)) if last.is_none_or(|last| first <= last) => {
                Ok(Self { first, last })
            }
            _ => Err(format!("{text:?} is no range of releases: write 22, 16-22 or 16-")),
        }
    }
}

impl fmt::Display for Releases {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last {
            Some(last) if last == self.first => write!(f, "{last}"),
            Some(last) => write!(f, "{}-{last}", self.first),
            None => write!(f, "{}-", self.first),
        }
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
        assert!(["", "-22", "22-16", "x"].iter().all(|text| text.parse::<Releases>().is_err()));
    }
}
