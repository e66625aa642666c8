//! What a job did: the JSON of `--json` and of `summary.json`.

use std::path::Path;
use std::time::SystemTime;

use bitparity_protocol::{Finding, Kind, Role, text};
use serde::{Deserialize, Serialize};

use crate::coverage::Coverage;
use crate::lists::add_missing;
pub use crate::row::{Pair, Row};
use crate::stored::CASE_FILE;
use crate::text::language;
use crate::{Build, Error, Result, files, json};

const FORMAT: u32 = 1;

/// The name of the summary in a job's output folder.
pub const SUMMARY_FILE: &str = "summary.json";

/// The result of one job, or of several merged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    format: u32,
    /// The version of bitparity.
    pub bitparity: String,
    /// The commits that it was built from, where those are known.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<String>,
    /// When the first job began, in RFC 3339.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub started: Option<String>,
    /// What was under test.
    pub implementation: String,
    /// The counts of each target and oracle.
    pub targets: Vec<Row>,
    /// Pairs of target and oracle that have nothing to say to each other.
    pub not_applicable: Vec<Pair>,
    /// The distinct findings.
    pub findings: Vec<Found>,
    /// Failures of an oracle that did not come again on a fresh worker. They fail no job.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unconfirmed: Vec<Found>,
    /// How much of each LLVM was reached, if that was asked for. Those of merged jobs stay apart.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub coverage: Vec<Coverage>,
    /// Whatever else fails the job.
    pub problems: Vec<Problem>,
}

/// One distinct finding.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Found {
    /// The same in every job that finds it.
    pub id: String,
    /// Its target, and the oracle that first showed it.
    #[serde(flatten)]
    pub pair: Pair,
    /// Whether it is a known fault, or in the baseline.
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
    /// For a new finding: that case as IR or as TableGen's text, if it has such a form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    /// What `replay` needs beside its path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// For a finding that was reduced from files: the first that showed it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// For a known fault: why it is upstream's. For one in the baseline: that it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For a known fault: upstream's report.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub upstream: Option<String>,
}

/// A file of a finding that people can read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// Its name in the finding's folder.
    pub name: String,
    /// Its contents.
    pub text: String,
}

impl Source {
    pub(crate) fn of(finding: &Finding) -> Option<Self> {
        let mut files = finding.reproducer.files.iter();
        let (name, contents) =
            files.find(|(name, _)| language(name).is_some_and(|language| language != "text"))?;
        Some(Self { name: (*name).into(), text: String::from_utf8_lossy(contents).into() })
    }
}

impl Found {
    /// One that is not known, and that has been tried only on the oracle of `pair`.
    pub(crate) fn new(id: String, pair: &Pair, finding: Finding, path: &Path, cases: u64) -> Self {
        let Finding { kind, culprit, signature, summary, message, sides, .. } = finding;
        let (known, case, source, options, input, reason, upstream) = Default::default();
        let (path, affects) = (path.display().to_string(), vec![pair.oracle.clone()]);
        let pair = pair.clone();
        Self {
            id,
            pair,
            known,
            kind,
            signature,
            summary,
            message,
            path,
            affects,
            cases,
            culprit,
            sides,
            case,
            source,
            options,
            input,
            reason,
            upstream,
        }
    }

    /// Adds it to a list, or its cases to the one that is there.
    fn join(self, list: &mut Vec<Self>) {
        match list.iter_mut().find(|old| (&old.id, old.known) == (&self.id, self.known)) {
            Some(old) => {
                old.cases = old.cases.saturating_add(self.cases);
                add_missing(&mut old.affects, self.affects);
            }
            None => list.push(self),
        }
    }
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
            commits: Some(Build::own().commit.into())
                .into_iter()
                .filter(|commit: &String| !commit.is_empty())
                .collect(),
            started: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            implementation,
            targets: Vec::new(),
            not_applicable: Vec::new(),
            findings: Vec::new(),
            unconfirmed: Vec::new(),
            coverage: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Reads a summary, or the one in a job's output folder.
    pub fn load(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { &path.join(SUMMARY_FILE) } else { path };
        let bytes = files::read(path)?;
        text(&bytes).and_then(|text| json::versioned(&text, FORMAT)).map_err(Error::at(path))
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
        found.join(&mut self.findings);
    }

    pub(crate) fn add_unconfirmed(&mut self, found: Found) {
        found.join(&mut self.unconfirmed);
    }

    /// Adds another job's results.
    pub fn merge(&mut self, other: Self) {
        if !self.implementation.split("; ").any(|name| name == other.implementation) {
            self.implementation += &format!("; {}", other.implementation);
        }
        add_missing(&mut self.commits, other.commits);
        self.started = self.started.take().into_iter().chain(other.started).min();
        for row in other.targets {
            match self.targets.iter_mut().rfind(|earlier| earlier.goes_on_in(&row)) {
                Some(earlier) => earlier.append(row),
                None => self.targets.push(row),
            }
        }
        add_missing(&mut self.not_applicable, other.not_applicable);
        self.not_applicable.retain(|pair| self.targets.iter().all(|row| row.pair != *pair));
        other.findings.into_iter().for_each(|found| self.add_finding(found));
        other.unconfirmed.into_iter().for_each(|found| self.add_unconfirmed(found));
        self.coverage.extend(other.coverage);
        add_missing(&mut self.problems, other.problems);
    }

    /// Copies into `into` the folder of each new finding that `merged` lacks, and points to the
    /// copy. `job` is where this summary lies now, which need not be where it was written.
    pub fn collect_findings(&mut self, job: &Path, merged: &[Found], into: &Path) -> Result<()> {
        let is_wanted = |found: &&mut Found| {
            !found.known && merged.iter().all(|old| old.known || old.id != found.id)
        };
        let mut lost = Vec::new();
        for found in self.findings.iter_mut().chain(&mut self.unconfirmed).filter(is_wanted) {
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
