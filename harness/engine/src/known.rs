//! What a stored case says of the fault that it is the witness of.

use bitparity_protocol::{Crash, Finding};
use serde::{Deserialize, Serialize};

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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Crashes {
    /// Each signal, with its assertion if there is one.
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
}

/// A finding's signature, without the symptom that a crash has at its end.
fn bare(finding: &Finding) -> &str {
    let parts = finding.crash.as_ref().and_then(|_| finding.signature.strip_suffix(']'));
    let start = finding.crash.iter().flat_map(|crash| [format!(" [{crash}"), " [in ".into()]);
    let at = start.filter_map(|start| parts?.rfind(&start)).min();
    &finding.signature[..at.unwrap_or(finding.signature.len())]
}

impl Known {
    /// The fault that excuses exactly this finding.
    pub(crate) fn of(finding: &Finding, reason: String) -> Self {
        let crashes = finding.crash.as_ref().map(|crash| Crashes {
            endings: vec![crash.to_string()],
            frames: crash.frames.first().cloned().into_iter().collect(),
        });
        Self { signature: bare(finding).into(), crashes, reason, ..Self::default() }
    }

    pub(crate) fn has_signature_of(&self, finding: &Finding) -> bool {
        bare(finding) == self.signature
    }

    /// Whether a finding shows this fault's symptom.
    pub(crate) fn shows_in(&self, finding: &Finding) -> bool {
        let deaths = self.crashes.as_ref().zip(finding.crash.as_deref());
        self.has_signature_of(finding) && deaths.is_none_or(|(known, crash)| known.include(crash))
    }
}

impl Crashes {
    fn include(&self, crash: &Crash) -> bool {
        let is_there = crash.frames.iter().any(|frame| self.frames.contains(frame));
        self.endings.contains(&crash.to_string()) && (is_there || crash.frames.is_empty())
    }
}
