//! What a job did: the JSON of `--json` and of `summary.json`.

use std::collections::BTreeMap;
use std::path::Path;

use bitparity_cases::{Kind, Strength};
use serde::{Deserialize, Serialize};

use crate::{Error, Result, files, json};

const FORMAT: u32 = 1;

/// The name of the summary in a job's output folder.
pub const SUMMARY_FILE: &str = "summary.json";

/// The result of one job, or of several merged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    format: u32,
    /// The version of bitparity.
    pub bitparity: String,
    /// What was under test.
    pub implementation: String,
    /// The counts of each target and oracle.
    pub targets: Vec<Row>,
    /// Pairs of target and oracle that have nothing to say to each other.
    pub not_applicable: Vec<Pair>,
    /// The distinct findings.
    pub findings: Vec<Found>,
    /// Whatever else fails the job.
    pub problems: Vec<Problem>,
}

/// A target and an oracle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    /// The target's name.
    pub target: String,
    /// The oracle's kind and version.
    pub oracle: String,
}

/// How the cases of one target and oracle ended. The five verdicts add up to `cases`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the verdicts are documented on `Verdict`")]
pub struct Row {
    #[serde(flatten)]
    pub pair: Pair,
    /// Where the cases came from: `run`, `replay`, `triage`, `libfuzzer` or `honggfuzz`.
    pub source: String,
    /// The seed, where the source takes one.
    pub seed: Option<u64>,
    pub seconds: f64,
    pub cases: u64,
    pub agreed: u64,
    pub both_rejected: u64,
    pub skipped: u64,
    pub known: u64,
    pub new: u64,
    /// Cases on which the oracle failed at first, but not when it was fresh.
    pub unconfirmed: u64,
    /// The agreed cases, by strength.
    pub strength: BTreeMap<Strength, u64>,
    /// The skipped cases, by reason.
    pub skip_reasons: BTreeMap<String, u64>,
    /// For each of the target's features, the agreed cases that reached it.
    pub features: BTreeMap<String, u64>,
}

/// One distinct finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    /// The same in every job that finds it.
    pub id: String,
    /// Its target, and the oracle that first showed it.
    #[serde(flatten)]
    pub pair: Pair,
    /// Whether it is a known fault.
    pub known: bool,
    /// What sort of thing went wrong.
    pub kind: Kind,
    /// What tells it from other findings.
    pub signature: String,
    /// One sentence.
    pub summary: String,
    /// The oracle's own words.
    pub message: String,
    /// Its folder, or the stored case that shows it.
    pub path: String,
    /// The oracles that show it.
    pub affects: Vec<String>,
    /// How many cases had it.
    pub cases: u64,
}

/// A reason to fail that is not a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// Its sort.
    pub kind: ProblemKind,
    /// What happened, and where.
    pub message: String,
}

/// The sorts of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ProblemKind {
    /// The witness of a known fault no longer shows it.
    StaleKnownFault,
    /// A file of the corpus does not read.
    DamagedCase,
    /// A fuzzer stopped on an input, and fresh workers see nothing wrong with it.
    Unreproduced,
    /// A target had no agreed case, or a stored case was not run.
    NothingCompared,
    /// The job, or a step of it, did not finish.
    Incomplete,
}

impl Summary {
    /// A job that has done nothing yet.
    pub fn new(implementation: String) -> Self {
        Self {
            format: FORMAT,
            bitparity: env!("CARGO_PKG_VERSION").into(),
            implementation,
            targets: Vec::new(),
            not_applicable: Vec::new(),
            findings: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Reads a summary, or the one in a job's output folder.
    pub fn load(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { &path.join(SUMMARY_FILE) } else { path };
        json::versioned(&files::read(path)?, FORMAT).map_err(Error::at(path))
    }

    /// The contents of its file.
    pub fn to_text(&self) -> String {
        json::readable(self)
    }

    /// Writes it into a job's output folder.
    pub fn save(&self, folder: &Path) -> Result<()> {
        files::write(&folder.join(SUMMARY_FILE), self.to_text().as_bytes())
    }

    /// Adds a problem.
    pub fn complain(&mut self, kind: ProblemKind, message: String) {
        self.problems.push(Problem { kind, message });
    }

    /// Adds a finding, or more cases of one that is there.
    pub(crate) fn add_finding(&mut self, found: Found) {
        match self.findings.iter_mut().find(|old| (&old.id, old.known) == (&found.id, found.known))
        {
            Some(old) => {
                old.cases += found.cases;
                add_missing(&mut old.affects, found.affects);
            }
            None => self.findings.push(found),
        }
    }

    /// Adds another job's results.
    pub fn merge(&mut self, other: Self) {
        if !self.implementation.split("; ").any(|name| name == other.implementation) {
            self.implementation += &format!("; {}", other.implementation);
        }
        self.targets.extend(other.targets);
        add_missing(&mut self.not_applicable, other.not_applicable);
        self.not_applicable.retain(|pair| self.targets.iter().all(|row| row.pair != *pair));
        other.findings.into_iter().for_each(|found| self.add_finding(found));
        add_missing(&mut self.problems, other.problems);
    }

    /// 0 if all is well, 1 if something is wrong, 2 if the job did not show either.
    pub fn exit_code(&self) -> u8 {
        let inconclusive = |problem: &Problem| {
            matches!(problem.kind, ProblemKind::NothingCompared | ProblemKind::Incomplete)
        };
        if self.findings.iter().any(|found| !found.known) || !self.problems.iter().all(inconclusive)
        {
            1
        } else if self.problems.is_empty() && !self.targets.is_empty() {
            0
        } else {
            2
        }
    }
}

pub(crate) fn add_missing<T: PartialEq>(list: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}
