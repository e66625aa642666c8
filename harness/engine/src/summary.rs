//! What a job did: the JSON of `--json` and of `summary.json`.

use std::collections::BTreeMap;
use std::path::Path;

use bitparity_protocol::{Kind, Role, Strength};
use serde::{Deserialize, Serialize};

use crate::stored::CASE_FILE;
use crate::{Error, Result, files, json};

const FORMAT: u32 = 1;

/// An implementation's reasons for skipping may hold values, and must not fill the memory.
const MAX_SKIP_REASONS: usize = 64;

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
    /// For `run`: the place of the first case among those of the seed.
    #[serde(default)]
    pub first_case: u64,
    /// For parts of a run with gaps between them: the first case of each, and the one after its last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<[u64; 2]>,
    pub seconds: f64,
    /// For `run`: how much of `seconds` a job spent waiting for the oracle, on average.
    #[serde(default)]
    pub oracle_seconds: f64,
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
    /// For each finding, by its id: how many generated cases it took to find.
    #[serde(default)]
    pub found_after: BTreeMap<String, u64>,
}

impl Row {
    /// Counts cases that were skipped for one reason.
    pub(crate) fn skip(&mut self, why: String, count: u64) {
        self.skipped = self.skipped.saturating_add(count);
        let has_room =
            self.skip_reasons.len() < MAX_SKIP_REASONS || self.skip_reasons.contains_key(&why);
        add_count(&mut self.skip_reasons, if has_room { why } else { "other".into() }, count);
    }

    /// Adds the counts of cases that came after these.
    pub(crate) fn add(&mut self, more: Self) {
        for (id, after) in more.found_after {
            self.found_after.entry(id).or_insert(after.saturating_add(self.cases));
        }
        self.seconds += more.seconds;
        self.oracle_seconds += more.oracle_seconds;
        for (count, more) in [
            (&mut self.cases, more.cases),
            (&mut self.agreed, more.agreed),
            (&mut self.both_rejected, more.both_rejected),
            (&mut self.known, more.known),
            (&mut self.new, more.new),
            (&mut self.unconfirmed, more.unconfirmed),
        ] {
            *count = count.saturating_add(more);
        }
        more.strength.into_iter().for_each(|(key, n)| add_count(&mut self.strength, key, n));
        more.features.into_iter().for_each(|(key, n)| add_count(&mut self.features, key, n));
        more.skip_reasons.into_iter().for_each(|(why, count)| self.skip(why, count));
    }

    /// Whether `later` has further cases of the same run, as the shards of a campaign do.
    fn goes_on_in(&self, later: &Self) -> bool {
        self.is_of_one_run_with(later) && later.first_case >= self.end()
    }

    /// Adds a row in which this one goes on.
    fn append(&mut self, later: Self) {
        let mut ranges: Vec<_> = self.covered().collect();
        for [first, end] in later.covered() {
            match ranges.last_mut() {
                Some([_, last_end]) if *last_end == first => *last_end = end,
                _ => ranges.push([first, end]),
            }
        }
        self.ranges = if ranges.len() > 1 { ranges } else { Vec::new() };
        self.add(later);
    }

    /// Whether both have some of the same cases.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.is_of_one_run_with(other)
            && self.covered().any(|[first, end]| {
                other
                    .covered()
                    .any(|[other_first, other_end]| first < other_end && other_first < end)
            })
    }

    fn is_of_one_run_with(&self, other: &Self) -> bool {
        (&self.pair, self.seed, &*self.source, &*other.source)
            == (&other.pair, other.seed, "run", "run")
    }

    /// The ranges of the seed's cases that were run, be it only one.
    fn covered(&self) -> impl Iterator<Item = [u64; 2]> {
        let whole = self.ranges.is_empty().then(|| [self.first_case, self.end()]);
        self.ranges.iter().copied().chain(whole)
    }

    fn end(&self) -> u64 {
        self.ranges.last().map_or(self.first_case.saturating_add(self.cases), |&[_, end]| end)
    }
}

fn add_count<K: Ord>(counts: &mut BTreeMap<K, u64>, key: K, more: u64) {
    let count = counts.entry(key).or_default();
    *count = count.saturating_add(more);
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
    /// The side at fault, where that is certain.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub culprit: Option<Role>,
    /// What the implementation and the oracle answered at the point of difference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sides: Option<[String; 2]>,
    /// For a new finding: the reduced case.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<serde_json::Value>,
    /// For a known fault: why it is upstream's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For a known fault: upstream's report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<String>,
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
                old.cases = old.cases.saturating_add(found.cases);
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
        for row in other.targets {
            match self.targets.iter_mut().rfind(|earlier| earlier.goes_on_in(&row)) {
                Some(earlier) => earlier.append(row),
                None => self.targets.push(row),
            }
        }
        add_missing(&mut self.not_applicable, other.not_applicable);
        self.not_applicable.retain(|pair| self.targets.iter().all(|row| row.pair != *pair));
        other.findings.into_iter().for_each(|found| self.add_finding(found));
        add_missing(&mut self.problems, other.problems);
    }

    /// Copies into `into` the folder of each new finding that `merged` lacks, and points to the
    /// copy. `job` is where this summary lies now, which need not be where it was written.
    pub fn collect_findings(&mut self, job: &Path, merged: &[Found], into: &Path) -> Result<()> {
        let is_wanted = |found: &&mut Found| {
            !found.known && merged.iter().all(|old| old.known || old.id != found.id)
        };
        let mut lost = Vec::new();
        for found in self.findings.iter_mut().filter(is_wanted) {
            // An id comes from a file, and must not lead out of the folder.
            if Path::new(&found.id).file_name() != Some(found.id.as_ref()) {
                return Err(Error::at(job)(format!("{:?} is no id of a finding", found.id)));
            }
            let in_campaign = job.join("findings").join(&found.id);
            let places =
                [job.join(&found.id), in_campaign, job.join(&found.path), (&found.path).into()];
            if let Some(folder) = places.iter().find(|place| place.join(CASE_FILE).is_file()) {
                let copy = into.join(&found.id);
                files::copy_folder(folder, &copy, CASE_FILE)?;
                found.path = copy.display().to_string();
            } else if found.case.is_some() {
                lost.push(found.id.clone());
            }
        }
        match &lost[..] {
            [] => Ok(()),
            _ => Err(Error::at(job)(format!("it lacks the folder of {}", lost.join(", ")))),
        }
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
