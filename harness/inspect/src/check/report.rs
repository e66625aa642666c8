//! What was found out about one file.

use bitparity_protocol::file::Digest;
use serde::Serialize;

use super::rules::NOT_EXAMINED;

/// What was found out about one file.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// Its name.
    pub file: String,
    /// Whether no problem is an error.
    pub valid: bool,
    /// The records outside BLOCKINFO that were read.
    #[serde(flatten)]
    pub digest: Digest,
    /// The kind of container that it is, if any.
    pub container: Option<&'static str>,
    /// The bitstreams in a container.
    pub parts: Vec<PartReport>,
    /// What is wrong, or odd.
    pub problems: Vec<Problem>,
    /// What each LLVM made of it.
    pub llvm: Vec<Opinion>,
    /// What nothing has looked at.
    pub not_checked: Vec<&'static str>,
    #[serde(skip)]
    pub(super) unlisted: usize,
}

/// One bitstream in a container.
#[derive(Debug, Serialize)]
pub struct PartReport {
    /// Where it is.
    pub name: String,
    /// Its first bit.
    pub bit: u64,
    /// Its length.
    pub bytes: usize,
    /// Its records outside BLOCKINFO.
    #[serde(flatten)]
    pub digest: Digest,
}

/// Something wrong with a file, or something odd that LLVM tolerates.
#[derive(Clone, Debug, Serialize)]
pub struct Problem {
    /// Which of the two.
    pub severity: Severity,
    /// The name of the rule.
    pub rule: &'static str,
    /// The first bit of the entry that breaks it, where that is known.
    pub bit: Option<u64>,
    /// The place and the cause.
    pub message: String,
    /// The operand at fault, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operand: Option<usize>,
    /// The function in whose body it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// Up to three other places, at which the cause may lie.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<Related>,
    /// For an error, the entry and its neighbours.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<crate::diff::Shown>,
    /// Whether it only tells of an upgrade that changes nothing.
    #[serde(skip)]
    pub is_harmless: bool,
}

/// A place that bears on a [`Problem`].
#[derive(Clone, Debug, Serialize)]
pub struct Related {
    /// The first bit of its entry.
    pub bit: u64,
    /// What it has to do with the problem.
    pub message: String,
}

impl Problem {
    /// One with no more of a place than its bit.
    pub fn new(severity: Severity, rule: &'static str, bit: Option<u64>, message: String) -> Self {
        let (operand, function, related, context, is_harmless) = Default::default();
        Self { severity, rule, bit, message, operand, function, related, context, is_harmless }
    }
}

/// How bad a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The file is invalid.
    Error,
    /// LLVM tolerates it.
    Warning,
}

/// What one LLVM made of a file.
#[derive(Debug, Serialize)]
pub struct Opinion {
    /// Its version and, if another that is asked has the same, its path.
    pub version: String,
    /// For a module, whether the IR reader reads it; otherwise, whether the cursor does.
    pub reads: bool,
    /// Whether the verifier accepts it; none unless it is a module that reads.
    pub verifies: Option<bool>,
    /// LLVM's words, if it objects.
    pub message: String,
    /// What it changes as it reads, without a word.
    pub changes: Vec<Change>,
}

impl Opinion {
    /// That of an LLVM that has nothing to verify, with its words if it does not read the file.
    pub(super) fn of_reader(version: String, objection: Option<String>) -> Self {
        let (reads, message) = (objection.is_none(), objection.unwrap_or_default());
        Self { version, reads, verifies: None, message, changes: Vec::new() }
    }
}

/// Something that an LLVM changes as it reads a file.
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct Change {
    /// What it is.
    pub words: String,
    /// Whether it leaves the program as it was, or is told of as a problem too.
    #[serde(skip)]
    pub is_minor: bool,
}

impl Report {
    /// Adds a problem. An error makes the file invalid.
    pub fn add(&mut self, problem: Problem) {
        self.valid &= problem.severity != Severity::Error;
        match problem.severity {
            Severity::Warning if self.problems.len() >= MAX_WARNINGS => self.unlisted += 1,
            _ => self.problems.push(problem),
        }
    }

    /// An LLVM reads a container if it reads each part.
    pub(super) fn merge(&mut self, new: Opinion) {
        let Some(old) = self.llvm.iter_mut().find(|old| old.version == new.version) else {
            return self.llvm.push(new);
        };
        if old.message.is_empty() || (old.reads && !new.reads) {
            old.message = new.message;
        }
        old.reads &= new.reads;
        old.verifies =
            [old.verifies, new.verifies].into_iter().flatten().min().filter(|_| old.reads);
        old.changes
            .extend(new.changes.into_iter().take(MAX_WARNINGS.saturating_sub(old.changes.len())));
    }

    /// Whether all that was asked for has been looked at.
    pub fn is_complete(&self) -> bool {
        self.problems.iter().all(|problem| problem.rule != NOT_EXAMINED)
    }

    /// Whether an error is known, beyond what was not looked at.
    pub fn is_invalid(&self) -> bool {
        self.problems.iter().any(|one| one.severity == Severity::Error && one.rule != NOT_EXAMINED)
    }

    /// Whether the file is past our limits, where LLVM, which has none, is not asked.
    pub fn is_past_limits(&self) -> bool {
        self.problems.iter().any(|problem| problem.rule == "limit")
    }
}

/// Warnings past this many are only counted.
pub(super) const MAX_WARNINGS: usize = 100;
