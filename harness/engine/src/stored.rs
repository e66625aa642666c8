//! The file in which a case lasts.

use std::path::Path;

use bitparity_cases::{Case, Target};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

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
    /// What it showed, for a person.
    pub note: String,
    /// Present if it is the witness of a known fault. Otherwise both sides must agree on it.
    pub known: Option<Known>,
    /// The case.
    pub case: Box<dyn Case>,
}

/// What makes a stored case a known fault.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    /// The one signature that it excuses.
    pub signature: String,
    /// Why the fault is upstream's.
    pub reason: String,
    /// Upstream's report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<String>,
    /// A report that may be of the same fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub related: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File<C> {
    format: u32,
    target: String,
    #[serde(default = "llvm")]
    oracle: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    releases: Option<Releases>,
    #[serde(default)]
    note: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    known: Option<Known>,
    case: C,
}

fn llvm() -> String {
    "llvm".into()
}

impl Stored {
    /// A case for any release of this kind of oracle.
    pub fn new(
        target: &'static Target,
        oracle: &Oracle,
        note: String,
        case: Box<dyn Case>,
    ) -> Self {
        Self { target, oracle: oracle.kind().into(), releases: None, note, known: None, case }
    }

    /// Reads a case file, or the case in a finding's folder.
    pub fn load(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { &path.join(CASE_FILE) } else { path };
        Self::parse(&files::read(path)?).map_err(Error::at(path))
    }

    /// Reads the contents of a case file.
    pub fn parse(bytes: &[u8]) -> std::result::Result<Self, String> {
        let file: File<&RawValue> = json::versioned(bytes, FORMAT)?;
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
        let File { oracle, releases, note, known, .. } = file;
        Ok(Self { target, oracle, releases, note, known, case })
    }

    /// The contents of its file.
    pub fn to_text(&self) -> String {
        json::readable(&File {
            format: FORMAT,
            target: self.target.name.into(),
            oracle: self.oracle.clone(),
            releases: self.releases,
            note: self.note.clone(),
            known: self.known.clone(),
            case: self.case.to_json(),
        })
    }

    /// Whether `oracle` is one that the case is meant for.
    pub fn suits(&self, oracle: &Oracle) -> bool {
        oracle.kind() == self.oracle
            && oracle.judges(self.target)
            && self.releases.is_none_or(|releases| releases.contains(oracle.major()))
    }
}

pub(crate) const REPORT_FILE: &str = "report.md";
