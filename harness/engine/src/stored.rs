//! The file in which a case lasts.

use std::path::Path;

use bitparity_cases::{Case, Target};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::known::Known;
use crate::oracles::Oracle;
use crate::{Error, Releases, Result, files, json, oracles};

const FORMAT: u32 = 1;

/// The name of the case in a finding's folder.
pub(crate) const CASE_FILE: &str = "case.json";

/// A case, with what it is for.
pub struct Stored {
    /// Its target.
    pub target: &'static Target,
    /// The kind of oracle that judges it.
    pub oracle: String,
    /// The releases that it is meant for; all, if none are given.
    pub releases: Option<Releases>,
    /// Whether it is meant only for builds with assertions, or only for those without. For a
    /// finding it says only what showed it, as `found_on` does.
    pub assertions: Option<bool>,
    /// For a finding: the major version of the oracle that showed it.
    pub found_on: Option<u32>,
    /// For a difference between two builds: the one that was the base.
    pub base: Option<String>,
    /// What it showed, for a person.
    pub note: String,
    /// Present if it is the witness of a known fault. Otherwise both sides must agree on it.
    pub known: Option<Known>,
    /// The case.
    pub case: Box<dyn Case>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct File<C> {
    format: u32,
    pub(crate) target: String,
    #[serde(default = "llvm")]
    pub(crate) oracle: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) releases: Option<Releases>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) assertions: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    found_on: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    base: Option<String>,
    #[serde(default)]
    note: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) known: Option<Known>,
    case: C,
}

impl File<IgnoredAny> {
    /// All of a case file but the case.
    pub(crate) fn heading(bytes: &[u8]) -> std::result::Result<Self, String> {
        json::versioned(&bitparity_protocol::text(bytes)?, FORMAT)
    }
}

fn llvm() -> String {
    "llvm".into()
}

impl Stored {
    /// A finding of this oracle's, which may be tried on any release.
    pub fn new(
        target: &'static Target,
        oracle: &Oracle,
        note: String,
        case: Box<dyn Case>,
    ) -> Self {
        let assertions = oracle.has_assertions().then_some(true);
        let (found_on, oracle) = (Some(oracle.major()), oracle.kind().into());
        Self {
            target,
            oracle,
            releases: None,
            assertions,
            found_on,
            base: None,
            note,
            known: None,
            case,
        }
    }

    /// Reads a case file, or the case in a finding's folder.
    pub fn load(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { &path.join(CASE_FILE) } else { path };
        Self::parse(&files::read(path)?).map_err(Error::at(path))
    }

    /// Reads the contents of a case file.
    pub fn parse(bytes: &[u8]) -> std::result::Result<Self, String> {
        let text = bitparity_protocol::text(bytes)?;
        let (file, bytes): (File<&RawValue>, _) =
            (json::versioned(&text, FORMAT)?, text.as_bytes());
        let target = Target::named(&file.target)
            .ok_or_else(|| format!("there is no target {:?}", file.target))?;
        if !oracles::KINDS.contains(&&*file.oracle) {
            return Err(format!("there is no kind of oracle {:?}", file.oracle));
        }
        if file.known.is_some() && file.releases.is_none() {
            return Err("a known fault needs its \"releases\"".into());
        }
        // With blanks for what comes before the case, its errors name the file's own lines.
        let before = &bytes[..file.case.get().as_ptr().addr() - bytes.as_ptr().addr()];
        let blanks = before.iter().map(|&byte| if byte == b'\n' { '\n' } else { ' ' });
        let case = (target.parse)(&(blanks.collect::<String>() + file.case.get()))
            .map_err(|error| error.to_string())?;
        let File { oracle, releases, assertions, found_on, base, note, known, .. } = file;
        Ok(Self { target, oracle, releases, assertions, found_on, base, note, known, case })
    }

    /// The contents of its file.
    pub fn to_text(&self) -> String {
        json::readable(&File {
            format: FORMAT,
            target: self.target.name.into(),
            oracle: self.oracle.clone(),
            releases: self.releases.clone(),
            assertions: self.assertions,
            found_on: self.found_on,
            base: self.base.clone(),
            note: self.note.clone(),
            known: self.known.clone(),
            case: self.case.to_json(),
        })
    }

    /// Whether `oracle` is one that the case is meant for.
    pub fn suits(&self, oracle: &Oracle) -> bool {
        oracle.kind() == self.oracle
            && oracle.judges(self.target)
            && self.releases.as_ref().is_none_or(|releases| releases.contains(oracle.major()))
            && (self.found_on.is_some() || oracle.is_built(self.assertions))
    }

    /// Whether it is a finding that an oracle like this one showed.
    pub(crate) fn was_found_on(&self, oracle: &Oracle) -> bool {
        self.found_on == Some(oracle.major()) && oracle.is_built(self.assertions)
    }
}

pub(crate) const REPORT_FILE: &str = "report.md";
