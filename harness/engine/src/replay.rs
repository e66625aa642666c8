//! Runs a corpus, and accounts for every file in it.

use std::path::Path;

use bitparity_cases::{Case, NOT_INSTALLED, NOT_LINKED, TARGETS, Target};

use crate::corpus::{Content, Entry};
use crate::ledger::Origin;
use crate::meters::Meters;
use crate::oracles::Oracle;
use crate::stored::Stored;
use crate::summary::{Pair, ProblemKind, Row, Summary};
use crate::{Error, Judge, Outcome, Result, Setup, Subject, Tally, Verdict, text};

/// How to replay.
pub struct Replay<'a> {
    /// Whether a case that no chosen oracle suits may use another that is installed.
    pub any_oracle: bool,
    /// Whether a case that no installed oracle suits fails the replay.
    pub require_oracles: bool,
    /// Whether a witness that shows a new finding gets a folder too.
    pub unfolds_witnesses: bool,
    /// Whether to measure how much of each chosen LLVM the cases reach.
    pub measures: bool,
    /// Where the findings of fuzzer inputs and of users' files go.
    pub out: &'a Path,
}

/// Replays `entries`. Regressions must agree, and known faults must still show.
pub fn replay(setup: &Setup, entries: &[Entry], options: &Replay<'_>) -> Result<Summary> {
    if entries.is_empty() {
        return Err(Error("there are no cases to replay".into()));
    }
    let mut summary = Summary::new(setup.subject_name());
    let meters = match options.measures {
        true => Meters::new(setup.oracles.iter(), setup.limits)?,
        false => Meters::default(),
    };
    let mut ran = vec![false; entries.len()];
    for &target in TARGETS {
        let chosen = setup.oracles.iter().map(|oracle| (oracle, false));
        let is_left = |entry: &Entry| {
            (match &entry.content {
                Content::Case(stored) => stored.target.name == target.name,
                Content::Entropy(own, _) | Content::Given(own, _) => own.name == target.name,
                Content::Damaged(_) | Content::Unopened(_) => false,
            }) && !setup.oracles.iter().any(|oracle| options.suits(setup, entry, target, oracle))
        };
        let needs_spare = options.any_oracle && entries.iter().any(is_left);
        let spare = needs_spare.then(|| &*setup.installed).into_iter().flatten();
        for (oracle, is_spare) in chosen.chain(spare.map(|oracle| (oracle, true))) {
            let due = |&index: &usize| {
                options.suits(setup, &entries[index], target, oracle) && !(is_spare && ran[index])
            };
            let due: Vec<_> = (0..entries.len()).filter(due).collect();
            if !due.is_empty() {
                let due_entries = due.iter().map(|&index| &entries[index]);
                let judge = setup.judge(meters.stand_in(oracle))?;
                replay_pair(setup, target, oracle, judge, due_entries, options, &mut summary)?;
                due.into_iter().for_each(|index| ran[index] = true);
            }
        }
    }
    for (entry, _) in entries.iter().zip(ran).filter(|(_, ran)| !ran) {
        account_for(entry, setup, options, &mut summary);
    }
    if summary.targets.iter().all(|row| row.cases == row.skipped) {
        summary.complain(ProblemKind::NothingCompared, "no case was compared".into());
    }
    meters.report(&mut summary);
    Ok(summary)
}

impl Replay<'_> {
    /// Unless the user has chosen, a finding is for the release that showed it.
    fn suits(&self, setup: &Setup, entry: &Entry, target: &Target, oracle: &Oracle) -> bool {
        setup.can_judge(oracle, target)
            && match &entry.content {
                Content::Case(stored) => {
                    stored.target.name == target.name
                        && stored.suits(oracle)
                        && setup.lacks_base(stored).is_none()
                        && (stored.found_on.is_none()
                            || !self.any_oracle
                            || stored.was_found_on(oracle))
                }
                Content::Entropy(own, _) | Content::Given(own, _) => own.name == target.name,
                Content::Damaged(_) | Content::Unopened(_) => false,
            }
    }
}

fn replay_pair<'e>(
    setup: &Setup,
    target: &'static Target,
    oracle: &Oracle,
    mut judge: Judge,
    entries: impl Iterator<Item = &'e Entry>,
    options: &Replay<'_>,
    summary: &mut Summary,
) -> Result<()> {
    let (entries, lacking): (Vec<_>, Vec<_>) = entries.partition(|entry| match entry.content {
        Content::Given(..) => target.has_files_read_by(judge.implementation()),
        _ => judge.implementation().targets.contains_key(target.name),
    });
    if !lacking.is_empty() {
        count_skipped(
            summary,
            target,
            format!("the implementation lacks {}", target.name),
            lacking.len(),
        );
    }
    if entries.is_empty() {
        return Ok(());
    }
    let mut tally = Tally::new(setup, target, oracle, "replay", None);
    let mut facts = None;
    let copy = |case: &dyn Case| (target.parse)(&case.to_json().to_string()).ok();
    for (order, Entry { path, content }) in entries.into_iter().enumerate() {
        if tally.gives_up() {
            break;
        }
        match content {
            Content::Case(stored) => {
                let (outcome, objection) = check_stored(setup, oracle, &mut judge, stored)?;
                let lacks_release = matches!(&outcome.verdict, Verdict::Skipped(why) if why.ends_with(NOT_INSTALLED));
                if let Some((kind, why)) =
                    objection.filter(|_| options.require_oracles || !lacks_release)
                {
                    summary
                        .complain(kind, format!("{}: against {oracle}, {why}", text::shown(path)));
                }
                let shown = if let Verdict::Finding(finding) = &outcome.verdict {
                    Some(finding)
                } else {
                    None
                };
                let origin = match stored.known.as_ref().filter(|_| options.unfolds_witnesses) {
                    Some(known) if shown.is_some_and(|shown| known.shows_in(shown)) => {
                        Origin::Witness(path, &known.reason)
                    }
                    Some(_) => Origin::Given(path),
                    None => Origin::Stored(path),
                };
                let case = if let Origin::Stored(_) = origin { None } else { copy(&*stored.case) };
                tally.add_from(outcome, case, origin);
            }
            Content::Given(_, case) => {
                let mut outcome = judge.check(&**case)?;
                if let Verdict::Skipped(why) = &mut outcome.verdict {
                    *why += &format!(": {}", text::shown(path));
                }
                tally.add_from(outcome, copy(&**case), Origin::Given(path));
            }
            Content::Entropy(_, bytes) => {
                let facts = match &facts {
                    Some(facts) => facts,
                    None => facts.insert(judge.facts(target)?),
                };
                let case = target.case_from(bytes, facts);
                tally.add(judge.check(&*case)?, case, order as u64);
            }
            Content::Damaged(_) | Content::Unopened(_) => {}
        }
    }
    tally.report(summary, options.out);
    Ok(())
}

/// A stored case's outcome, with the [`objection`] to it.
///
/// Whether a memory error shows may depend on what earlier cases have left in the heap. So a witness that has
/// shown neither its fault nor a new one is tried again on fresh workers.
fn check_stored(
    setup: &Setup,
    oracle: &Oracle,
    judge: &mut Judge,
    stored: &Stored,
) -> Result<(Outcome, Option<(ProblemKind, String)>)> {
    let first = judge.check(&*stored.case)?;
    let is_new = matches!(&first.verdict, Verdict::Finding(finding)
        if setup.known_as(stored.target, oracle, finding).is_none());
    let objected = objection(setup, oracle, stored, &first);
    let is_stale = matches!(objected, Some((ProblemKind::StaleKnownFault, _)));
    if !is_stale || is_new || first.unconfirmed.is_some() {
        return Ok((first, objected));
    }
    let fresh = judge.try_afresh(&*stored.case)?;
    let last = judge.settle(&*stored.case, fresh)?;
    let objected = objection(setup, oracle, stored, &last);
    Ok((last, objected))
}

/// What is wrong with a stored case's outcome, beyond being a new finding.
fn objection(
    setup: &Setup,
    oracle: &Oracle,
    stored: &Stored,
    outcome: &Outcome,
) -> Option<(ProblemKind, String)> {
    match (&stored.known, &outcome.verdict) {
        (None, Verdict::Finding(finding)) => {
            let known = setup.known_as(stored.target, oracle, finding)?;
            Some((
                ProblemKind::NothingCompared,
                format!("the known fault {} hides this case", known.id),
            ))
        }
        // Another implementation may decline a case, or share a fault of LLVM's.
        _ if matches!(setup.subject, Subject::Program(_) | Subject::Base(..)) => None,
        (Some(known), Verdict::Finding(finding)) if known.shows_in(finding) => None,
        (Some(known), _) if known.flaky => None,
        (Some(_), Verdict::Skipped(why)) if why == NOT_LINKED => None,
        (_, Verdict::Skipped(why)) if why.ends_with(NOT_INSTALLED) => {
            Some((ProblemKind::Incomplete, why.clone()))
        }
        (Some(known), _) => Some((
            ProblemKind::StaleKnownFault,
            format!(
                "the witness no longer shows {:?}: narrow its releases, or remove it",
                known.signature
            ),
        )),
        (None, Verdict::Skipped(why)) => {
            Some((ProblemKind::NothingCompared, format!("it was skipped: {why}")))
        }
        (None, Verdict::BothRejected) => Some((
            ProblemKind::NothingCompared,
            "both sides reject it, for different reasons".into(),
        )),
        (None, _) => None,
    }
}

/// Reports an entry that did not run.
fn account_for(entry: &Entry, setup: &Setup, options: &Replay<'_>, summary: &mut Summary) {
    let path = text::shown(&entry.path);
    let (target, needs) = match &entry.content {
        Content::Damaged(why) => {
            return summary.complain(ProblemKind::DamagedCase, format!("{path}: {why}"));
        }
        Content::Unopened(why) => {
            return summary.complain(ProblemKind::Incomplete, format!("{path}: {why}"));
        }
        Content::Entropy(target, _) | Content::Given(target, _) => (*target, "llvm".into()),
        Content::Case(stored) => {
            if let Some(why) = setup.lacks_base(stored) {
                return summary.complain(ProblemKind::Incomplete, format!("{path}: {why}"));
            }
            let own = stored.found_on.filter(|_| options.any_oracle).map(|major| major.to_string());
            let releases = own.or(stored.releases.as_ref().map(ToString::to_string));
            let releases = releases.map_or(String::new(), |releases| format!(" {releases}"));
            let build = match stored.assertions {
                Some(true) => " with assertions",
                Some(false) => " without assertions",
                None => "",
            };
            (stored.target, format!("{}{releases}{build}", stored.oracle))
        }
    };
    let is_installed =
        setup.installed.iter().any(|oracle| options.suits(setup, entry, target, oracle));
    // A finding has been seen to fail, so it must not pass by being left out.
    let is_finding = matches!(&entry.content, Content::Case(stored) if stored.found_on.is_some());
    if !is_installed && (options.require_oracles || is_finding) {
        summary.complain(
            ProblemKind::Incomplete,
            format!("{path}: its oracle, {needs}, is not installed"),
        );
    }
    let why = format!("{needs} is not {}", if is_installed { "chosen" } else { "installed" });
    count_skipped(summary, target, why, 1);
}

/// Counts cases that reached no oracle.
fn count_skipped(summary: &mut Summary, target: &Target, why: String, cases: usize) {
    let pair = Pair { target: target.name.into(), oracle: "none".into() };
    let index = summary.targets.iter().position(|row| row.pair == pair).unwrap_or_else(|| {
        summary.targets.push(Row { pair, source: "replay".into(), ..Row::default() });
        summary.targets.len() - 1
    });
    summary.targets[index].cases += cases as u64;
    summary.targets[index].skip(why, cases as u64);
}
