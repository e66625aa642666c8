//! Cuts a long run into shards, which GNU parallel runs here or on other hosts.
//!
//! | In the folder | Content |
//! |---|---|
//! | `settings` | The build, and the options that must stay the same |
//! | `plan/` | The pairs of target and oracle, and the builds of those oracles |
//! | `rounds/N/` | The lists of a round's shards, and parallel's logs |
//! | `shards/NAME/` | The result of a finished shard. This alone says that it is finished |
//! | `spent` | The seconds that have gone into rounds |

mod builds;
mod corpus;
mod hosts;
mod job;
mod round;
mod settings;
pub mod shard;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use self::builds::Builds;
pub use self::hosts::Hosts;
use self::round::Round;
pub use self::settings::{Budget, Engine, Settings};
use crate::run::Plan;
use crate::summary::{ProblemKind, Summary};
use crate::text::counted;
use crate::{Error, Result, files, interrupt, out, report};

/// The name of the page in a campaign's folder.
pub const REPORT_FILE: &str = "report.html";

const UNFINISHED: &str = "the campaign has not finished; the same command resumes it";
const INTERRUPTED: &str = "the campaign was interrupted; the same command resumes it";

/// One start of a campaign, which may resume an earlier one.
pub struct Campaign<'a> {
    /// What is run.
    pub settings: &'a Settings,
    /// Where.
    pub hosts: &'a Hosts,
    /// Its folder.
    pub out: &'a Path,
    /// Whether the shards with new findings are run again, by this build.
    pub recheck: bool,
    /// Hears how it goes.
    pub say: &'a dyn Fn(&str),
}

impl Campaign<'_> {
    /// Runs rounds until the budget is used up or the job is interrupted. `plan` is for a new campaign.
    pub fn run(&self, plan: Plan<'_>) -> Result<Summary> {
        let lock = out::lock(self.out)?;
        // Whatever it starts holds the folder too, so a second campaign cannot begin beside a stray shard.
        rustix::io::fcntl_setfd(&lock, rustix::io::FdFlags::empty())
            .map_err(Error::at(self.out))?;
        let own = self.open(plan)?;
        if self.recheck {
            self.forget_findings(&own)?;
        }
        interrupt::catch()?;
        let mut problems = self.rounds(&own)?;
        problems.extend(interrupt::is_requested().then(|| INTERRUPTED.into()));
        self.save(self.merged(&self.finished()?, None), &problems)
    }

    /// Starts a campaign in an empty folder, or makes sure that the folder's is this one.
    fn open(&self, plan: Plan<'_>) -> Result<Builds> {
        let (pairs, summary) = plan.into_parts();
        let own = Builds::of(pairs.iter().map(|&(_, oracle)| oracle));
        if settings::exist(self.out) {
            return self.settings.require_same(self.out).map(|()| own);
        }
        if files::list(self.out)?.iter().any(|path| !path.ends_with("plan")) {
            return Err(Error::at(self.out)("it is not empty, and holds no campaign"));
        }
        let lines: String = pairs
            .iter()
            .map(|(target, oracle)| format!("{} {}\n", target.name, builds::name(oracle)))
            .collect();
        files::write(&self.out.join("plan/pairs"), lines.as_bytes())?;
        summary.save(&self.out.join("plan"))?;
        own.save(self.out, self.settings).map(|()| own)
    }

    fn forget_findings(&self, own: &Builds) -> Result<()> {
        for round in (0..).map(|number| Round::new(self.out, number)).take_while(Round::exists) {
            round.take_in()?;
            round.forget_findings()?;
        }
        // The shards still have the folder of each finding that is left.
        files::remove(&self.out.join("findings"))?;
        own.save(self.out, self.settings)
    }

    /// Gives what went wrong on the way.
    fn rounds(&self, own: &Builds) -> Result<Vec<String>> {
        let (pairs, spent_file) =
            (files::read(&self.out.join("plan/pairs"))?, self.out.join("spent"));
        let pairs = String::from_utf8_lossy(&pairs);
        let mut spent: u64 = fs::read_to_string(&spent_file)
            .ok()
            .and_then(|text| text.trim().parse().ok())
            .unwrap_or(0);
        let (mut problems, mut so_far) = (Vec::new(), None);
        for round in (0..).map(|number| Round::new(self.out, number)) {
            if !round.exists() {
                if interrupt::is_requested() || !self.settings.goes_on(round.number, spent) {
                    break;
                }
                own.require_stored(self.out)?;
                round.write(&self.settings.shards(round.number, &pairs))?;
            }
            let mut taken = round.take_in()?;
            if !round.unfinished()?.is_empty() {
                own.require_stored(self.out)?;
                if so_far.is_none() {
                    so_far = Some(self.merged(&self.finished()?, None));
                    so_far.iter().try_for_each(|summary| {
                        self.save(summary.clone(), &[UNFINISHED.into()]).map(drop)
                    })?;
                    taken.clear();
                }
                (self.say)(&format!(
                    "round {}: {}; its logs are in {}",
                    round.number,
                    counted(round.unfinished()?.len() as u64, "shard"),
                    round.folder.display()
                ));
                let started = Instant::now();
                round.hand_out(self.hosts, own, &self.settings.arguments)?;
                taken.extend(round.take_in()?);
                spent += started.elapsed().as_secs_f64().round().max(1.0) as u64;
                files::write(&spent_file, format!("{spent}\n").as_bytes())?;
            }
            if interrupt::is_requested() {
                break;
            }
            let left = round.unfinished()?;
            problems.extend(
                left.iter()
                    .map(|name| format!("the shard {name} failed: {}", round.why_failed(name))),
            );
            if let Some(engine) = self.settings.fuzzer() {
                problems.extend(
                    corpus::merge(self.out, engine, self.hosts).err().map(|Error(why)| why),
                );
            }
            if let Some(earlier) = so_far.take_if(|_| !taken.is_empty()) {
                let summary = so_far.insert(self.merged(&taken, Some(earlier)));
                self.save(summary.clone(), &[UNFINISHED.into()])?;
                (self.say)(&format!("so far: {}", report::counts(summary)));
            }
            // With no host that works, further rounds would only fail faster.
            if left.len() == round.shards()?.len() {
                break;
            }
        }
        Ok(problems)
    }

    /// The plan, and then every shard's result in the order of a serial run.
    fn finished(&self) -> Result<Vec<PathBuf>> {
        let shards = self.out.join("shards");
        let shards = if shards.exists() { files::list(&shards)? } else { Vec::new() };
        Ok([self.out.join("plan")].into_iter().chain(shards).collect())
    }

    fn merged(&self, jobs: &[PathBuf], earlier: Option<Summary>) -> Summary {
        let (more, errors) = report::merge(jobs, Some(&self.out.join("findings")));
        let all = earlier.into_iter().chain(more).reduce(|mut all, more| {
            all.merge(more);
            all
        });
        let mut all = all.unwrap_or_else(|| Summary::new("nothing".into()));
        errors.into_iter().for_each(|Error(why)| all.complain(ProblemKind::Incomplete, why));
        all
    }

    fn save(&self, mut summary: Summary, problems: &[String]) -> Result<Summary> {
        problems.iter().for_each(|why| summary.complain(ProblemKind::Incomplete, why.clone()));
        summary.save(self.out)?;
        files::write(&self.out.join(REPORT_FILE), report::html(&summary, None)?.as_bytes())
            .map(|()| summary)
    }
}
