//! What a side says of itself.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Facts, Key, Verb};

/// The version of the protocol.
pub const VERSION: u32 = 1;

/// The extension that a side declares if it answers every small and ordinary case of its targets.
/// Declining one is then a finding.
pub const COMPLETE: &str = "complete";

/// The answer to `describe`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Description {
    /// The version of the protocol that it speaks.
    pub protocol: u32,
    /// `llvm` for LLVM.
    pub name: String,
    /// For an oracle, the version that the library itself gives.
    pub version: String,
    /// For an oracle, whether its LLVM was built with assertions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub assertions: bool,
    /// For an oracle, the file that holds its LLVM.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub library: Option<String>,
    /// For an oracle, the folder with the programs of its LLVM.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tools: Option<String>,
    /// What tells it from another oracle of its version, where a job has one.
    #[serde(skip)]
    pub place: Option<String>,
    /// The verbs that it answers, for each target.
    pub targets: BTreeMap<String, Vec<Verb>>,
    /// Optional parts of questions that it understands.
    #[serde(default)]
    pub extensions: Vec<String>,
    /// For a target that it would answer if something were installed: what, and how.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub lacks: BTreeMap<String, String>,
    /// What generators may use.
    #[serde(default)]
    pub facts: Facts,
}

impl Description {
    /// The first number of its version, or 0.
    pub fn major(&self) -> u32 {
        self.version.split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0)
    }

    /// Its version and, if that is not enough, its place.
    pub fn label(&self) -> String {
        match &self.place {
            Some(place) => format!("{} ({place})", self.version),
            None => self.version.clone(),
        }
    }

    /// Whether it declares this extension.
    pub fn has(&self, extension: &str) -> bool {
        self.extensions.iter().any(|declared| declared == extension)
    }

    /// Whether it answers this question.
    pub fn answers(&self, key: Key) -> bool {
        self.targets.get(key.target).is_some_and(|verbs| verbs.contains(&key.verb))
    }
}
