//! What a stored case says of the fault that it is the witness of.

use bitparity_protocol::{Finding, Kind};
use serde::{Deserialize, Serialize};

use crate::lists::add_missing;

/// What makes a stored case a known fault.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Known {
    /// The one signature that it excuses, without the symptom of a crash.
    pub signature: String,
    /// The deaths that it excuses. If this is absent, the signature alone decides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crashes: Option<Crashes>,
    /// Whether the witness may show nothing, or something else, as after an error of memory.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    /// What sort of fault it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub class: Option<Class>,
    /// The name of its cause, where several witnesses have the same one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// Why the fault is upstream's.
    pub reason: String,
    /// Upstream's report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<String>,
    /// A report that may be of the same fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub related: Option<String>,
}

/// The symptoms of one fault's deaths, which vary with the build.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crashes {
    /// Each signal, with its assertion if there is one; or the limit that is passed.
    pub endings: Vec<String>,
    /// One of these functions is among the top frames, unless the death shows none.
    pub frames: Vec<String>,
}

/// The sorts of fault.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// The input is valid, and the result is wrong or is a crash.
    WrongOnValidInput,
    /// The input is invalid, and there is a crash in place of an error.
    CrashOnInvalidInput,
    /// The input is invalid, and nothing says so.
    MissingDiagnostic,
    /// The input is valid, and upstream does not claim to handle it.
    Unsupported,
    /// Upstream changes or refuses the input on purpose.
    Intended,
}

/// A finding's signature, without the symptom that a crash has at its end.
pub(crate) fn bare(finding: &Finding) -> &str {
    let parts = finding.crash.as_ref().and_then(|_| finding.signature.strip_suffix(']'));
    let start = finding.crash.iter().flat_map(|crash| [format!(" [{crash}"), " [in ".into()]);
    let at = start.filter_map(|start| parts?.rfind(&start)).min();
    &finding.signature[..at.unwrap_or(finding.signature.len())]
}

/// The ending of a side that did not answer in time.
const HANG: &str = "passed its deadline";

/// How a side's process ended, and its top frames, if it gave no answer.
fn death(finding: &Finding) -> Option<(String, &[String])> {
    let hang = || (finding.kind == Kind::Hang).then(|| (HANG.into(), &[][..]));
    finding.crash.as_ref().map(|crash| (crash.to_string(), &crash.frames[..])).or_else(hang)
}

impl Known {
    /// The fault that excuses exactly this finding.
    pub(crate) fn of(finding: &Finding) -> Self {
        let mut known = Self { signature: bare(finding).into(), ..Self::default() };
        known.widen(finding);
        known
    }

    /// Makes it excuse the way in which another release shows it.
    pub(crate) fn widen(&mut self, finding: &Finding) {
        let crashes = self.crashes.get_or_insert_default();
        if let Some((ending, frames)) = death(finding) {
            add_missing(&mut crashes.endings, [ending]);
            add_missing(&mut crashes.frames, frames.first().cloned());
        }
    }

    pub(crate) fn has_signature_of(&self, finding: &Finding) -> bool {
        self.signature == bare(finding)
    }

    /// Whether a finding shows this fault's symptom.
    pub(crate) fn shows_in(&self, finding: &Finding) -> bool {
        let is_listed = |(known, (ending, frames)): (&Crashes, (String, &[String]))| {
            let is_there = frames.is_empty() || frames.iter().any(|one| known.frames.contains(one));
            is_there && known.endings.contains(&ending)
        };
        self.has_signature_of(finding)
            && self.crashes.as_ref().zip(death(finding)).is_none_or(is_listed)
    }
}
