//! Counts verdicts, keeps one case for each distinct finding, and turns those into a summary.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use bitparity_cases::{Case, Target};
use bitparity_protocol::{Finding, Kind, Role};

use crate::baseline::finding_id;
use crate::folder::Folder;
use crate::oracles::Oracle;
use crate::stored::CASE_FILE;
use crate::summary::{Found, Pair, ProblemKind, Row, Source, Summary};
use crate::{Outcome, Setup, Subject, Verdict};

/// Each hang costs two deadlines, so a program that always hangs would keep a job busy for days.
const MAX_HANGS: u64 = 3;

const EXPECTED: &str = "The baseline expects this of the implementation. It is no fault of LLVM's.";

/// Where a case came from.
pub(crate) enum Origin<'a> {
    /// The generator, as its nth case. The earliest case of a finding is kept, so that the result
    /// does not depend on the number of jobs.
    Generated(u64),
    /// A fuzzer's input of this length. The shortest is the best start for reduction.
    Input(usize),
    /// A file, which needs no folder of its own.
    Stored(&'a Path),
    /// A file whose finding is reduced into a folder.
    Given(&'a Path),
    /// The witness of a known fault with this reason. Each gets a folder of its own name.
    Witness(&'a Path, &'a str),
}

struct Sighting {
    order: u64,
    is_generated: bool,
    cases: u64,
    finding: Finding,
    /// Dropped for a known fault, which is not reduced again.
    case: Option<Box<dyn Case>>,
    stored_at: Option<PathBuf>,
    given_as: Option<PathBuf>,
    /// For a witness: its name and its reason.
    witness: Option<(String, String)>,
}

/// The verdicts of one target against one oracle.
pub struct Tally<'s> {
    setup: &'s Setup,
    target: &'static Target,
    oracle: &'s Oracle,
    started: Instant,
    row: Row,
    features: Vec<u64>,
    /// By signature, and for a witness by its name too.
    sightings: BTreeMap<String, Sighting>,
    /// The first failure with each signature that did not come again.
    unconfirmed: BTreeMap<String, Sighting>,
    gave_up: bool,
}

impl<'s> Tally<'s> {
    /// Starts counting cases from `source`.
    pub fn new(
        setup: &'s Setup,
        target: &'static Target,
        oracle: &'s Oracle,
        source: &str,
        seed: Option<u64>,
    ) -> Self {
        let pair = Pair { target: target.name.into(), oracle: oracle.to_string() };
        Self {
            setup,
            target,
            oracle,
            started: Instant::now(),
            row: Row { pair, source: source.into(), seed, ..Row::default() },
            features: vec![0; target.features.len()],
            sightings: BTreeMap::new(),
            unconfirmed: BTreeMap::new(),
            gave_up: false,
        }
    }

    /// Whether to leave the remaining cases, because the implementation keeps hanging. The report
    /// then says so.
    pub(crate) fn gives_up(&mut self) -> bool {
        let hangs = self.sightings.values().filter(|Sighting { finding, .. }| {
            finding.kind == Kind::Hang && finding.culprit == Some(Role::Implementation)
        });
        self.gave_up = hangs.map(|sighting| sighting.cases).sum::<u64>() >= MAX_HANGS;
        self.gave_up
    }

    /// Whether an outcome is a finding, and neither a known fault nor in the baseline.
    pub fn is_new(&self, outcome: &Outcome) -> bool {
        matches!(&outcome.verdict, Verdict::Finding(finding)
            if self.setup.known_as(self.target, self.oracle, finding).is_none()
 && !self.setup.baseline.expects(self.target, self.oracle, finding))
    }

    /// Counts the outcome of the nth generated case.
    pub fn add(&mut self, outcome: Outcome, case: Box<dyn Case>, order: u64) {
        self.add_from(outcome, Some(case), Origin::Generated(order));
    }

    pub(crate) fn add_from(
        &mut self,
        outcome: Outcome,
        mut case: Option<Box<dyn Case>>,
        origin: Origin<'_>,
    ) {
        let is_new = self.is_new(&outcome);
        let row = &mut self.row;
        row.cases += 1;
        let is_generated = matches!(origin, Origin::Generated(_));
        let (given_as, witness) = match origin {
            Origin::Given(path) => (Some(path), None),
            Origin::Witness(path, reason) => {
                let name = path.file_stem().unwrap_or_default().to_string_lossy();
                (Some(path), is_new.then(|| (name.into_owned(), reason.to_owned())))
            }
            _ => (None, None),
        };
        let (order, stored_at) = match origin {
            Origin::Given(_) | Origin::Witness(..) => (0, None),
            Origin::Generated(order) => (order + 1, None),
            Origin::Input(length) => (length as u64 + 1, None),
            Origin::Stored(path) => (0, Some(path)),
        };
        let sighting = |finding: Box<Finding>, case| {
            let stored_at = stored_at.map(Into::into);
            Sighting {
                order,
                is_generated,
                cases: 1,
                finding: *finding,
                case,
                stored_at,
                given_as: given_as.map(Into::into),
                witness: witness.clone(),
            }
        };
        if let Some(finding) = outcome.unconfirmed {
            row.unconfirmed += 1;
            sight(&mut self.unconfirmed, sighting(finding, case.take()));
        }
        match outcome.verdict {
            Verdict::Agreed(strength) => {
                row.agreed += 1;
                *row.strength.entry(strength).or_default() += 1;
                outcome.reached.indexes().for_each(|feature| self.features[feature] += 1);
            }
            Verdict::BothRejected => row.both_rejected += 1,
            Verdict::Skipped(why) => row.skip(why, 1),
            Verdict::Finding(finding) => {
                *if is_new { &mut row.new } else { &mut row.known } += 1;
                sight(&mut self.sightings, sighting(finding, case.filter(|_| is_new)));
            }
        }
    }

    /// Adds the counts of another job on the same pair.
    pub(crate) fn merge(&mut self, other: Self) {
        self.gave_up |= other.gave_up;
        self.row.add(other.row);
        self.features.iter_mut().zip(other.features).for_each(|(count, more)| *count += more);
        other.sightings.into_values().for_each(|one| sight(&mut self.sightings, one));
        other.unconfirmed.into_values().for_each(|one| sight(&mut self.unconfirmed, one));
    }

    /// Notes where a run starts among the cases of its seed.
    pub(crate) fn start_at(&mut self, first_case: u64) {
        self.row.first_case = first_case;
    }

    /// Notes time that was spent waiting for the oracle.
    pub(crate) fn waited(&mut self, time: Duration) {
        self.row.oracle_seconds += time.as_secs_f64();
    }

    /// How many cases there were, and how many of them agreed.
    pub fn progress(&self) -> (u64, u64) {
        (self.row.cases, self.row.agreed)
    }

    /// The counts so far.
    pub fn row(&self) -> Row {
        // Two builds are asked the same, whatever a case holds.
        let has_features = !matches!(self.setup.subject, Subject::Base(..));
        let names = self.target.features.iter().filter(|_| has_features).map(|&name| name.into());
        Row {
            seconds: self.started.elapsed().as_millis() as f64 / 1000.0,
            oracle_seconds: (self.row.oracle_seconds * 1000.0).floor() / 1000.0,
            features: names.zip(self.features.iter().copied()).collect(),
            ..self.row.clone()
        }
    }

    /// Adds the counts and findings to `summary`. Each new finding that is not yet there is
    /// reduced and gets its folder in `out`.
    pub fn report(&mut self, summary: &mut Summary, out: &Path) {
        let Self { setup, target, oracle, .. } = *self;
        let mut row = self.row();
        // Witnesses alone are worth replaying, but say nothing about someone's program.
        let is_reference = matches!(setup.subject, Subject::Reference(_));
        let only_findings = row.cases > 0 && row.cases == row.known + row.new;
        if row.agreed == 0
            && row.new == 0
            && !(only_findings && is_reference && row.source != "run")
        {
            let message =
                format!("{} against {oracle}: none of {} cases agreed", target.name, row.cases);
            summary.complain(ProblemKind::NothingCompared, message);
        }
        if self.gave_up {
            let message = format!(
                "{} against {oracle}: stopped after {} cases, since the implementation keeps \
                 hanging. If it is only slow, raise --deadline",
                target.name, row.cases
            );
            summary.complain(ProblemKind::Incomplete, message);
        }

        for sighting in self.sightings.values_mut() {
            let (mut finding, mut affects) = (sighting.finding.clone(), vec![oracle.to_string()]);
            let known = setup.known_as(target, oracle, &finding);
            let id = match (known, &sighting.witness) {
                (Some(known), _) => known.id.clone(),
                (_, Some((name, _))) => format!("{}-{name}", target.name),
                _ => finding_id(target, oracle, &finding),
            };
            let is_expected = known.is_none() && setup.baseline.expects(target, oracle, &finding);
            let path =
                known.map(|known| &known.path).or(is_expected.then_some(&setup.baseline.path));
            let path = path.or(sighting.stored_at.as_ref());
            let path = path.cloned().unwrap_or(out.join(&id));
            if sighting.is_generated {
                let after = row.found_after.entry(id.clone()).or_insert(sighting.order);
                *after = sighting.order.min(*after);
            }
            let mut reduced_case = None;
            let is_first = summary.findings.iter().all(|found| found.id != id);
            if let Some(case) = sighting.case.take().filter(|_| is_first) {
                // A finding that cannot be saved is still reported.
                let reason = sighting.witness.as_ref().map(|(_, reason)| &**reason);
                match (Folder { path: &path, setup, target, oracle, reason })
                    .make(case, finding.clone())
                {
                    Ok(made) => {
                        (finding, affects, reduced_case) =
                            (made.finding, made.affects, Some(made.case))
                    }
                    Err(why) => {
                        let is_saved = path.join(CASE_FILE).exists();
                        let what = if is_saved { "reduced" } else { "saved" };
                        let message = format!("{id} is not {what}: {why}");
                        summary.complain(ProblemKind::Incomplete, message);
                    }
                }
            }
            summary.add_finding(Found {
                known: known.is_some() || is_expected,
                affects,
                source: reduced_case.as_ref().and_then(|_| Source::of(&finding)),
                case: reduced_case,
                options: setup.options_for(oracle),
                input: sighting.given_as.as_ref().map(|path| path.display().to_string()),
                reason: known
                    .map(|known| known.entry.reason.clone())
                    .or(is_expected.then(|| EXPECTED.into())),
                upstream: known.and_then(|known| known.entry.upstream.clone()),
                ..Found::new(id, &row.pair, finding, &path, sighting.cases)
            });
        }
        for Sighting { finding, case, stored_at, cases, .. } in self.unconfirmed.values_mut() {
            let id = format!("unconfirmed-{}", finding_id(target, oracle, finding));
            let path = stored_at.clone().unwrap_or(out.join(&id));
            let folder = Folder { path: &path, setup, target, oracle, reason: None };
            let kept = case
                .take()
                .map(|case| folder.keep(case, finding, "the failure did not come again"));
            if let Some(Err(why)) = kept {
                summary.complain(ProblemKind::Incomplete, format!("{id} is not saved: {why}"));
            }
            summary.add_unconfirmed(Found::new(id, &row.pair, finding.clone(), &path, *cases));
        }
        summary.targets.push(row);
    }
}

fn sight(sightings: &mut BTreeMap<String, Sighting>, mut sighting: Sighting) {
    let name = sighting.witness.as_ref().map_or("", |(name, _)| name);
    match sightings.entry(format!("{}{name}", sighting.finding.signature)) {
        Entry::Vacant(slot) => drop(slot.insert(sighting)),
        Entry::Occupied(mut slot) => {
            if sighting.order < slot.get().order {
                sighting = slot.insert(sighting);
            }
            slot.get_mut().cases += sighting.cases;
        }
    }
}
