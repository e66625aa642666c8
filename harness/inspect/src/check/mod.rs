//! Says whether a file is valid, and if not, at which bit and by which rule.

mod drift;
mod fault;
mod intrinsics;
mod part;
mod spot;
mod survey;

use bitparity_cases::file::{Digest, LOAD};
use bitparity_cases::protocol::{Description, Implementation};
use bitparity_ir::Release;
use serde::Serialize;

use crate::container::{self, CONCATENATED};
use crate::ir;

/// Warnings past this many are only counted.
const MAX_WARNINGS: usize = 100;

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
    unlisted: usize,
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
    /// For an error, the entry and its neighbours.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<crate::diff::Shown>,
}

impl Problem {
    pub(crate) fn new(
        severity: Severity,
        rule: &'static str,
        bit: Option<u64>,
        message: String,
    ) -> Self {
        Self { severity, rule, bit, message, operand: None, function: None, context: Vec::new() }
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
    /// Its version.
    pub version: String,
    /// For a module, whether the IR reader reads it; otherwise, whether the cursor does.
    pub reads: bool,
    /// Whether the verifier accepts it; none unless it is a module that reads.
    pub verifies: Option<bool>,
    /// LLVM's words, if it objects.
    pub message: String,
    /// What it changes as it reads, without a word.
    pub changes: Vec<String>,
}

/// Whether `oracle` can give an opinion on modules.
pub fn can_consult(oracle: &Description) -> bool {
    oracle.answers(LOAD.key)
}

/// Whether a file that is met in a folder is one to check: it has the magic number of a bitstream
/// that LLVM's projects write, or is a container with one in it.
pub fn is_of_interest(file: &[u8]) -> bool {
    let magics = [
        &ir::MAGIC,
        &ir::WRAPPER_MAGIC,
        b"CPCH",
        b"DIAG",
        b"RMRK",
        b"DDEP",
        b"\xe2\x9c\xa8\x0e",
        b"DXBC",
        b"MTLB",
    ];
    file.first_chunk().is_some_and(|magic| magics.contains(&magic))
        || container::may_hold_bitcode(file)
}

/// Checks a file, and asks each oracle about it. With none, a module is read by the rules of
/// `release`. The error is for an oracle that cannot be asked.
pub fn check(
    name: String,
    file: &[u8],
    oracles: &mut [&mut dyn Implementation],
    release: Release,
) -> Result<Report, String> {
    let mut report = Report { file: name, valid: true, ..Report::default() };
    let opened = match container::open(file) {
        Ok(opened) => opened,
        Err(why) => {
            report.add(Problem::new(Severity::Error, "container", None, why));
            return Ok(report);
        }
    };
    report.container = opened.container;
    let is_joined = opened.container == Some(CONCATENATED) && file.starts_with(&ir::MAGIC);
    if opened.container == Some(CONCATENATED) {
        let bit = opened.parts[1].bytes.start as u64 * 8;
        let message = format!(
            "bit {bit}: a second file starts here, and LLVM reads only one (`llvm-cat -b` joins modules)"
        );
        // It does not look past the end of a wrapper's stream.
        let severity = if is_joined { Severity::Error } else { Severity::Warning };
        report.add(Problem::new(severity, "concatenated", Some(bit), message));
    }
    for one in &opened.parts {
        let (bit, bytes) = (one.bytes.start as u64 * 8, &file[one.bytes.clone()]);
        let checked = part::check(bytes, bit, oracles, release)?;
        let within = |text: String| {
            if one.name.is_empty() || text.is_empty() {
                text
            } else {
                format!("{}: {text}", one.name)
            }
        };
        for problem in checked.problems {
            report.add(Problem { message: within(problem.message), ..problem });
        }
        report.unlisted += checked.unlisted;
        for opinion in checked.opinions {
            let changes = opinion.changes.into_iter().map(within).collect();
            report.merge(Opinion { message: within(opinion.message), changes, ..opinion });
        }
        report.not_checked.extend(checked.not_checked);
        report.digest.records += checked.digest.records;
        report.digest.checksum = report.digest.checksum.wrapping_add(checked.digest.checksum);
        let name = one.name.clone();
        report.parts.extend(opened.container.map(|_| PartReport {
            name,
            bit,
            bytes: bytes.len(),
            digest: checked.digest,
        }));
    }
    if is_joined {
        // LLVM is given the file as it is.
        let opinions = oracles
            .iter_mut()
            .map(|oracle| part::opinion(*oracle, &file.into()).map(|(opinion, _)| opinion));
        report.llvm = opinions.collect::<Result<_, _>>()?;
    }
    if report.unlisted > 0 {
        let message = format!("{} more warnings are not listed", report.unlisted);
        report.problems.push(Problem::new(Severity::Warning, "more-warnings", None, message));
    }
    report.problems.sort_by_key(|problem| problem.severity != Severity::Error);
    report.not_checked.sort_unstable();
    report.not_checked.dedup();
    Ok(report)
}

impl Report {
    fn add(&mut self, problem: Problem) {
        self.valid &= problem.severity != Severity::Error;
        match problem.severity {
            Severity::Warning if self.problems.len() >= MAX_WARNINGS => self.unlisted += 1,
            _ => self.problems.push(problem),
        }
    }

    /// An LLVM reads a container if it reads each part.
    fn merge(&mut self, new: Opinion) {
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

    /// Whether the file is past our limits, where LLVM, which has none, is not asked.
    pub fn is_past_limits(&self) -> bool {
        self.problems.iter().any(|problem| problem.rule == "limit")
    }
}
