//! A campaign from a seed: no coverage guidance, and the same cases on any machine.

use std::path::Path;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};
use std::{iter, ptr, thread};

use bitparity_cases::Target;

use crate::lanes::Tried;
use crate::lists::add_missing;
use crate::meters::Meters;
use crate::oracles::{KINDS, Oracle, how_to_link};
use crate::summary::{Pair, ProblemKind, Summary};
use crate::{Error, Result, Setup, Tally, interrupt};

/// When to stop.
#[derive(Clone, Copy, Debug)]
pub enum Budget {
    /// After this many cases for each target and oracle.
    Cases(u64),
    /// After this long in all, shared equally among them.
    Time(Duration),
}

/// How to run a [`Plan`].
pub struct Campaign<'a> {
    /// The seed.
    pub seed: u64,
    /// Where to start among the seed's cases.
    pub first_case: u64,
    /// When to stop.
    pub budget: Budget,
    /// How many cases to check at a time.
    pub jobs: usize,
    /// Where findings go.
    pub out: &'a Path,
    /// Hears how it goes.
    pub progress: &'a dyn Progress,
}

/// Hears how a campaign goes.
pub trait Progress: Sync {
    /// A target and oracle begin, with their own budget.
    fn begin(&self, pair: &Pair, budget: Budget);
    /// One more case is done.
    fn advance(&self);
    /// Their findings are being reduced.
    fn reduce(&self);
}

/// The bytes from which case `index` of a campaign is generated.
pub fn entropy(seed: u64, target: &Target, index: u64) -> Vec<u8> {
    // fastrand's state advances by addition, so each part is hashed before the next goes in.
    let mix = |state: u64, part: u64| fastrand::Rng::with_seed(state).u64(..) ^ part;
    let state = mix(mix(target.name.bytes().map(u64::from).fold(seed, mix), index), 0);
    let mut rng = fastrand::Rng::with_seed(state);
    // Small cases are quick and find most faults, so sizes are spread evenly by magnitude.
    let size = if rng.u8(..64) == 0 { 4 } else { 16_u32 << rng.u32(..6) };
    let mut bytes = vec![0; rng.u32(size..2 * size) as usize];
    rng.fill(&mut bytes);
    bytes
}

/// Every chosen target, with every chosen oracle that can judge it.
pub struct Plan<'s> {
    setup: &'s Setup,
    pairs: Vec<(&'static Target, &'s Oracle)>,
    meters: Meters<'s>,
    summary: Summary,
}

impl<'s> Plan<'s> {
    /// For the targets that were named, or for all that apply if none were. The error says why no
    /// run can start.
    pub fn new(setup: &'s Setup, named: &[&'static Target]) -> Result<Self> {
        let mut summary = Summary::new(setup.subject_name());
        Ok(Self {
            setup,
            pairs: pairs(setup, named, &mut summary)?,
            meters: Meters::default(),
            summary,
        })
    }

    /// Its pairs, and a summary that names those which do not apply.
    pub(crate) fn into_parts(self) -> (Vec<(&'static Target, &'s Oracle)>, Summary) {
        (self.pairs, self.summary)
    }

    /// Also measures how much of each LLVM the cases reach. The error says why that cannot be done.
    pub fn with_coverage(mut self) -> Result<Self> {
        let is_asked =
            |oracle: &&Oracle| self.pairs.iter().any(|&(_, asked)| ptr::eq(asked, *oracle));
        self.meters = Meters::new(self.setup.oracles.iter().filter(is_asked), self.setup.limits)?;
        Ok(self)
    }
}

/// Runs each pair. An [interruption](crate::interrupt) keeps what was found until then.
pub fn run(
    Plan { setup, pairs, meters, mut summary }: Plan<'_>,
    campaign: &Campaign<'_>,
) -> Summary {
    let budget = match campaign.budget {
        Budget::Time(time) => Budget::Time(time / pairs.len() as u32),
        cases => cases,
    };
    for (target, oracle) in pairs {
        campaign.progress.begin(&pair(target, oracle), budget);
        let asked = meters.stand_in(oracle);
        let (mut tally, error) = run_pair(setup, campaign, target, oracle, asked, budget);
        campaign.progress.reduce();
        tally.report(&mut summary, campaign.out);
        if let Some(Error(why)) = interrupt::check().err().or(error) {
            summary.complain(
                ProblemKind::Incomplete,
                format!("{} against {oracle}: {why}", target.name),
            );
            break;
        }
    }
    meters.report(&mut summary);
    summary
}

fn pair(target: &Target, oracle: &Oracle) -> Pair {
    Pair { target: target.name.into(), oracle: oracle.to_string() }
}

/// The pairs that apply. Those that do not are noted in `summary`.
fn pairs<'s>(
    setup: &'s Setup,
    named: &[&'static Target],
    summary: &mut Summary,
) -> Result<Vec<(&'static Target, &'s Oracle)>> {
    let first = setup.oracles.first().ok_or_else(|| Error("there is no oracle".into()))?;
    let supported = setup.implementation(first)?.description().targets.clone();
    let mut pairs = Vec::new();
    for &target in bitparity_cases::TARGETS {
        let is_named = named.iter().any(|named| named.name == target.name);
        if !is_named && !named.is_empty() {
            continue;
        }
        let is_supported = supported.contains_key(target.name);
        let (judges, others): (Vec<_>, Vec<_>) = setup
            .oracles
            .iter()
            .partition(|oracle| is_supported && setup.can_judge(oracle, target));
        if is_named && judges.is_empty() {
            let lacks = others.iter().find_map(|oracle| oracle.description.lacks.get(target.name));
            return Err(Error(match is_supported {
                true if lacks.is_none()
                    && others.iter().all(|oracle| oracle.kind() != KINDS[0]) =>
                {
                    format!("{} does not judge {}", first.kind(), target.name)
                }
                true => format!(
                    "no chosen oracle judges {}; {}",
                    target.name,
                    lacks.cloned().unwrap_or_else(|| how_to_link(first.major()))
                ),
                false => match setup.base_of(first) {
                    Some(base) => format!(
                        "the base does not answer {}; {}",
                        target.name,
                        how_to_link(base.major())
                    ),
                    None => format!("the implementation lacks {}", target.name),
                },
            }));
        }
        let idle = others.iter().map(|oracle| pair(target, oracle));
        let idle = idle.filter(|idle| judges.iter().all(|judge| judge.to_string() != idle.oracle));
        add_missing(&mut summary.not_applicable, idle);
        pairs.extend(judges.into_iter().map(|oracle| (target, oracle)));
    }
    if pairs.is_empty() {
        let judged = bitparity_cases::TARGETS
            .iter()
            .filter(|target| setup.oracles.iter().any(|oracle| oracle.judges(target)));
        return Err(Error(format!(
            "the implementation and the chosen oracles share no target: it declares {:?}, and they \
             judge {:?}",
            supported.keys().collect::<Vec<_>>(),
            judged.map(|target| target.name).collect::<Vec<_>>()
        )));
    }
    Ok(pairs)
}

fn run_pair<'s>(
    setup: &'s Setup,
    campaign: &Campaign<'_>,
    target: &'static Target,
    oracle: &'s Oracle,
    asked: &Oracle,
    budget: Budget,
) -> (Tally<'s>, Option<Error>) {
    let (started, next, failed) = (Instant::now(), AtomicU64::new(0), AtomicBool::new(false));
    let new_tally = || Tally::new(setup, target, oracle, "run", Some(campaign.seed));
    let work = |tally: &mut Tally<'s>| -> Result<()> {
        let mut judge = setup.judge(asked)?;
        let facts = judge.facts(target)?;
        let mut cases = iter::from_fn(|| {
            let index = next.fetch_add(1, Relaxed);
            let is_spent = match budget {
                Budget::Cases(cases) => index >= cases,
                Budget::Time(time) => started.elapsed() >= time,
            };
            if is_spent || failed.load(Relaxed) || interrupt::is_requested() {
                return None;
            }
            let place = campaign.first_case.wrapping_add(index);
            Some((index, target.case_from(&entropy(campaign.seed, target, place), &facts)))
        })
        .fuse();
        let mut lanes = setup.lanes(target, asked)?;
        while let Some(Tried { index, case, end }) = match &mut lanes {
            Some(lanes) => lanes.next(&mut cases),
            None => cases.next().filter(|_| !tally.gives_up()).map(|(index, case)| Tried {
                index,
                case,
                end: None,
            }),
        } {
            let first = match end {
                Some((end, reached)) => judge.outcome(end, reached)?,
                None => judge.try_once(&*case)?,
            };
            tally.add(judge.settle(&*case, first)?, case, index);
            campaign.progress.advance();
        }
        let waited =
            judge.time_in_oracle() + lanes.map_or(Duration::ZERO, |lanes| lanes.time_in_oracle());
        tally.waited(waited / campaign.jobs as u32);
        Ok(())
    };
    let job = || {
        let mut tally = new_tally();
        let error = work(&mut tally).err();
        failed.fetch_or(error.is_some(), Relaxed);
        (tally, error)
    };
    let (mut total, mut first_error) = (new_tally(), None);
    total.start_at(campaign.first_case);
    thread::scope(|scope| {
        let jobs: Vec<_> = (0..campaign.jobs).map(|_| scope.spawn(job)).collect();
        for job in jobs {
            let (tally, error) =
                job.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            total.merge(tally);
            first_error = first_error.take().or(error);
        }
    });
    (total, first_error)
}
