//! Gives one case its verdict.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use bitparity_cases::{Case, Facts, Features, Releases, Sides, Target};
use bitparity_protocol::{
    Description, FACTS, Finding, Implementation, Input, Key, Kind, NoAnswer, ON_REQUEST, Reply,
    Role, Stop, Strength,
};

use crate::known::Known;
use crate::{Error, Result, trace};

/// How a case ended. Whether a finding is known or new is not the case's affair.
#[derive(Debug)]
pub enum Verdict {
    /// The only verdict that is evidence.
    Agreed(Strength),
    /// Both sides refused, for reasons that cannot be told to be the same.
    BothRejected,
    /// Nothing was compared, for this reason.
    Skipped(String),
    /// Something is wrong on one side.
    Finding(Box<Finding>),
}

/// A verdict, and what came with it.
#[derive(Debug)]
pub struct Outcome {
    /// The verdict.
    pub verdict: Verdict,
    /// The features that the case reached.
    pub reached: Features,
    /// How the oracle failed at first, if it did not when it was fresh.
    pub unconfirmed: Option<Box<Finding>>,
    /// The questions that the implementation answered.
    pub(crate) answered: Vec<Key>,
}

impl Outcome {
    /// The finding, if the verdict is one.
    pub fn into_finding(self) -> Option<Finding> {
        match self.verdict {
            Verdict::Finding(finding) => Some(*finding),
            _ => None,
        }
    }
}

/// A side, with what it has been asked and how long that took.
struct Watched {
    side: Box<dyn Implementation>,
    asked: Vec<Key>,
    /// In seconds. Adding durations has a branch, which a fuzzer would take for coverage.
    waited: f64,
}

impl Watched {
    fn watch<'s, R>(
        &'s mut self,
        key: Key,
        ask: impl FnOnce(&'s mut dyn Implementation) -> R,
    ) -> R {
        if !self.asked.contains(&key) {
            self.asked.push(key);
        }
        let asked = Instant::now();
        let reply = ask(&mut *self.side);
        self.waited += asked.elapsed().as_secs_f64();
        reply
    }
}

impl Implementation for Watched {
    fn description(&self) -> &Description {
        self.side.description()
    }

    fn exchange(
        &mut self,
        key: Key,
        input: &dyn Input,
    ) -> std::result::Result<Reply<'_>, NoAnswer> {
        self.watch(key, |side| side.exchange(key, input))
    }

    fn takes_frames(&self) -> bool {
        self.side.takes_frames()
    }

    fn exchange_frame(
        &mut self,
        key: Key,
        input: &dyn Fn(&mut Vec<u8>),
    ) -> std::result::Result<&[u8], NoAnswer> {
        self.watch(key, |side| side.exchange_frame(key, input))
    }

    fn refresh(&mut self) {
        self.side.refresh();
    }
}

/// An implementation and an oracle, running.
pub struct Judge {
    implementation: Watched,
    oracle: Watched,
    /// Signatures of divergences that fresh workers have shown.
    confirmed: BTreeSet<String>,
    /// The known faults of the oracle.
    known: Vec<Known>,
    releases: Option<Box<dyn Releases>>,
    /// Present if both sides are builds of LLVM. It splits their files into records.
    reader: Option<Box<dyn Implementation>>,
}

impl Judge {
    /// Pairs two sides.
    pub fn new(implementation: Box<dyn Implementation>, oracle: Box<dyn Implementation>) -> Self {
        let [implementation, oracle] =
            [implementation, oracle].map(|side| Watched { side, asked: Vec::new(), waited: 0.0 });
        Self {
            implementation,
            oracle,
            confirmed: BTreeSet::new(),
            known: Vec::new(),
            releases: None,
            reader: None,
        }
    }

    /// Tells it the oracle's known faults, so that it can look behind them.
    #[must_use]
    pub fn knowing(self, known: Vec<Known>) -> Self {
        Self { known, ..self }
    }

    /// Gives it further releases of LLVM, for the cases that need one.
    pub fn beside(self, releases: impl Releases + 'static) -> Self {
        Self { releases: Some(Box::new(releases)), ..self }
    }

    /// Has it take the implementation for another build of LLVM. `reader` names the place where two files differ.
    pub(crate) fn between_builds(self, reader: Box<dyn Implementation>) -> Self {
        Self { reader: Some(reader), ..self }
    }

    fn known_as(&self, finding: &Finding) -> Option<&Known> {
        self.known.iter().find(|known| known.shows_in(finding))
    }

    /// Of a finding and those behind it: the first that is not known, or else the very first.
    fn foremost(&self, finding: Box<Finding>) -> Box<Finding> {
        let mut finding = with_symptom(finding);
        let behind = finding.behind.take().filter(|_| self.known_as(&finding).is_some());
        let behind = behind.map(|behind| self.foremost(behind));
        behind.filter(|behind| self.known_as(behind).is_none()).unwrap_or(finding)
    }

    /// The time that has gone into the oracle's answers, with their way there and back.
    pub(crate) fn time_in_oracle(&self) -> Duration {
        Duration::from_secs_f64(self.oracle.waited)
    }

    /// What is under test says of itself.
    pub fn implementation(&self) -> &Description {
        self.implementation.description()
    }

    /// All that `target`'s generator needs to know of the oracle. Of two releases the older is asked, so that
    /// both can take the cases.
    pub fn facts(&mut self, target: &Target) -> Result<Facts> {
        let failed = |why| Error(format!("the oracle gives no facts for {}: {why}", target.name));
        let is_for_two_builds = self.reader.is_some();
        let is_older =
            self.implementation.description().major() < self.oracle.description().major();
        let side =
            if is_for_two_builds && is_older { &mut self.implementation } else { &mut self.oracle };
        let (mut oracle, name) = (side.description().clone(), target.name.into());
        if oracle.facts.get(ON_REQUEST).map_err(failed)?.contains(&name) {
            oracle.facts = FACTS.ask(side, &name).map_err(|why| failed(why.to_string()))?;
        }
        let mut facts = Facts::of(&oracle).map_err(failed)?;
        facts.is_for_two_builds = is_for_two_builds;
        Ok(facts)
    }

    /// Checks a case once, on the workers as earlier cases left them.
    pub fn try_once(&mut self, case: &dyn Case) -> Result<Outcome> {
        let mut sides = Sides::new(&mut self.implementation, &mut self.oracle);
        sides.releases = self.releases.as_deref_mut().map(|releases| releases as _);
        let mut reached = Features::default();
        sides.reader = self.reader.as_deref_mut().map(|reader| reader as _);
        let verdict = match sides.reader {
            Some(_) => case.contrast(&mut sides),
            None => case.check(&mut sides, &mut reached),
        };
        self.outcome(verdict, reached)
    }

    /// That of a check which has ended so.
    pub(crate) fn outcome(
        &mut self,
        end: std::result::Result<Strength, Stop>,
        reached: Features,
    ) -> Result<Outcome> {
        let verdict = match end {
            Ok(strength) => Verdict::Agreed(strength),
            Err(Stop::BothRejected) => Verdict::BothRejected,
            Err(Stop::Skipped(why)) => Verdict::Skipped(why),
            Err(Stop::Finding(finding)) => Verdict::Finding(self.foremost(finding)),
            Err(Stop::Broken(why)) => return Err(Error(why)),
        };
        let answered = std::mem::take(&mut self.implementation.asked);
        Ok(Outcome { verdict, reached, unconfirmed: None, answered })
    }

    /// Checks a case on fresh workers.
    pub fn try_afresh(&mut self, case: &dyn Case) -> Result<Outcome> {
        self.implementation.refresh();
        self.oracle.refresh();
        self.try_once(case)
    }

    /// Checks a case. Every crash or hang, and the first divergence with each signature, is tried
    /// again on fresh workers, since the cause may have been an earlier case or a kill from outside.
    ///
    /// If it does not come again, only a fault of the oracle is forgiven. Any other may be state
    /// that the implementation leaks from case to case, and is a finding of its own.
    ///
    /// A known fault is not tried again: if it is undefined behaviour, it may end otherwise each time.
    pub fn check(&mut self, case: &dyn Case) -> Result<Outcome> {
        let first = self.try_once(case)?;
        self.settle(case, first)
    }

    /// Goes on with a [check](Self::check) after its first try.
    pub(crate) fn settle(&mut self, case: &dyn Case, first: Outcome) -> Result<Outcome> {
        let mut first = match first {
            Outcome { verdict: Verdict::Finding(finding), .. }
                if !finding.is_confirmed
                    && !self.confirmed.contains(&finding.signature)
                    && self.known_as(&finding).is_none() =>
            {
                finding
            }
            settled => return Ok(settled),
        };
        if self.reader.is_some() {
            return self.repeat(case, first);
        }
        let mut second = self.try_afresh(case)?;
        let shown =
            if let Verdict::Finding(finding) = &second.verdict { Some(finding) } else { None };
        match shown.map(|finding| (finding, self.known_as(finding))) {
            Some((finding, None)) if matches!(finding.kind, Kind::Crash | Kind::Hang) => {}
            Some((finding, None)) => drop(self.confirmed.insert(finding.signature.clone())),
            // A flaky fault may have been the cause of the first finding too.
            Some((_, Some(known))) if known.flaky && first.culprit.is_none() => {}
            _ if first.culprit == Some(Role::Oracle) => second.unconfirmed = Some(first),
            _ => {
                first.signature.insert_str(0, "only after other cases: ");
                first.summary.insert_str(0, "only after other cases, not on fresh workers: ");
                second.verdict = Verdict::Finding(first);
            }
        }
        Ok(second)
    }

    /// Where LLVM's behaviour is undefined, a build differs even from itself. So a difference between two
    /// counts only if fresh workers give the very same answers again and again.
    fn repeat(&mut self, case: &dyn Case, first: Box<Finding>) -> Result<Outcome> {
        let mut outcome = self.try_afresh(case)?;
        let Verdict::Finding(fresh) = &outcome.verdict else {
            return Ok(Outcome { unconfirmed: first.crash.is_some().then_some(first), ..outcome });
        };
        let essence = |finding: &Finding| {
            (finding.signature.clone(), finding.summary.clone(), finding.sides.clone())
        };
        for _ in 0..REPEATS {
            if self
                .try_afresh(case)?
                .into_finding()
                .is_none_or(|again| essence(&again) != essence(fresh))
            {
                outcome.verdict = Verdict::Skipped("a build does not repeat its own answer".into());
                return Ok(outcome);
            }
        }
        self.confirmed.insert(fresh.signature.clone());
        Ok(outcome)
    }
}

/// A difference that two tosses of a coin decide passes so many repeats once in 65,536 times.
const REPEATS: usize = 8;

/// How many of a crash's frames its signature has.
const NAMED_FRAMES: usize = 3;

/// Ends a crash's signature with its symptom in brackets, so that no two crashes are taken for one.
fn with_symptom(mut finding: Box<Finding>) -> Box<Finding> {
    if finding.kind == Kind::Crash && finding.crash.is_none() {
        finding.crash = Some(trace::reported(&finding.message).into());
        finding.message = trace::for_people(&finding.message);
    }
    if let Some(crash) = &finding.crash {
        let ending = Some(crash.to_string()).filter(|ending| !finding.signature.contains(ending));
        let top = &crash.frames[..crash.frames.len().min(NAMED_FRAMES)];
        let place = (!top.is_empty()).then(|| format!("in {}", top.join(" < ")));
        let symptom: Vec<_> = ending.into_iter().chain(place).collect();
        if !symptom.is_empty() {
            finding.signature += &format!(" [{}]", symptom.join(" "));
        }
    }
    finding
}
