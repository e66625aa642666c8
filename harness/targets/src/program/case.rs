//! A case.

use bitparity_model::Bytes;
use serde::{Deserialize, Serialize};

use super::mistake::Mistake;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Case {
    /// The program.
    #[serde(default, skip_serializing_if = "String::is_empty", with = "lines")]
    pub(crate) text: String,
    /// In place of the text: a file, which stands for what the oracle prints for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) file: Option<Bytes>,
    /// An earlier release that writes the program too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) earlier: Option<u32>,
    /// Whether LLVM also takes it the way that ThinLTO does, where the oracle can.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) thin: bool,
    /// Once the program has passed, this is put into it, and both sides judge the result.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) mistake: Option<Mistake>,
    /// Whether it is a user's. Every earlier release that is installed then writes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) given: bool,
    /// Whether it is a step of a reduction, and so may well be invalid.
    #[serde(skip)]
    pub(crate) is_doubtful: bool,
}

impl Case {
    pub(super) fn with(&self, text: String) -> Self {
        Self { text, file: None, mistake: self.mistake.clone(), ..*self }
    }
}

/// A stored text is a list of its lines, so that people can read it.
mod lines {
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(text: &str, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(text.split_terminator('\n'))
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
        Ok(Vec::<String>::deserialize(from)?.into_iter().map(|line| line + "\n").collect())
    }
}
