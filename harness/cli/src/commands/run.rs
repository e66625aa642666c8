use std::num::NonZero;
use std::time::Duration;

use bitparity_cases::{TARGETS, Target};
use bitparity_engine::run::{Budget, Campaign, Plan, run};
use bitparity_engine::{Error, Result, interrupt, oracles};
use clap::Args;

use crate::options::SetupOptions;
use crate::progress::Bar;
use crate::results::ResultOptions;
use crate::{options, output};

/// Generate cases and compare both sides' answers
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity run\n  bitparity run decode --time 10m --seed 7\n  \
    bitparity run --base 22 --llvm ~/llvm/build\n  bitparity run module --coverage\n  bitparity run roundtrip --impl 'python3 reader.py'"
)]
pub(crate) struct Run {
    /// The targets [default: all]
    #[arg(value_name = "TARGET", value_parser = options::target)]
    targets: Vec<&'static Target>,
    /// The seed; with --cases, it gives the same result for any number of jobs [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// How many cases for each target and oracle
    #[arg(long, value_name = "N", default_value = "10000")]
    cases: NonZero<u64>,
    /// Start at this case of the seed, counted from 0: to go on from an earlier run, or to split one
    #[arg(long, value_name = "N", default_value_t = 0, requires = "seed")]
    first_case: u64,
    /// How long to run in all, such as 90s or 10m
    #[arg(long, conflicts_with = "cases", value_parser = options::duration)]
    time: Option<Duration>,
    /// How many cases to check at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Report the share of LLVM's reader, writer, verifier and parser that the cases reach; with
    /// --verbose, also the functions that they never do
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    results: ResultOptions,
}

impl Run {
    pub(crate) fn run(self) -> Result<u8> {
        let setup = self.setup.setup()?;
        let targets = if self.targets.is_empty() { TARGETS } else { &self.targets };
        // No oracle is missed for a target that the implementation lacks.
        let declared = match setup.oracles.first() {
            Some(oracle) => setup.implementation(oracle)?.description().targets.clone(),
            None => Default::default(),
        };
        let targets: &[_] =
            &targets.iter().copied().filter(|t| declared.contains_key(t.name)).collect::<Vec<_>>();
        if self.setup.oracles.oracle.is_none() && self.setup.base.is_none() {
            let others = std::iter::once_with(|| &*setup.installed).flatten();
            oracles::absent(setup.oracles.iter().chain(others), targets)
                .inspect(|note| output::note(note));
        }
        // With a worker that is lost or broken, a plain run must not shrink to the targets that are left.
        let is_plain = self.setup.oracles.llvm.is_empty() && self.setup.oracles.oracle.is_none();
        for target in
            targets.iter().filter(|target| setup.oracles.iter().all(|o| !o.judges(target)))
        {
            match setup.oracles.iter().find_map(|o| o.description.lacks.get(target.name)) {
                Some(why) if self.targets.is_empty() => {
                    output::note(&format!("no oracle judges {}: {why}", target.name))
                }
                None if is_plain && cfg!(feature = "linked") => {
                    return Err(Error(format!(
                        "no oracle judges {}: bitparity-linked is not beside this program, or does \
                         not start. `cargo install` puts it there; in a checkout `scripts/run` \
                         installs LLVM and builds it",
                        target.name
                    )));
                }
                _ => {}
            }
        }
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let plan = Plan::new(&setup, &self.targets)?;
        let plan = if self.coverage { plan.with_coverage()? } else { plan };
        let out = self.results.claim(&setup)?;
        interrupt::catch()?;
        crate::heap::HEAP.set_quick(true);
        let summary = run(
            plan,
            &Campaign {
                seed: self.seed.unwrap_or_else(|| fastrand::u32(..).into()),
                first_case: self.first_case,
                budget: self.time.map_or(Budget::Cases(self.cases.get()), Budget::Time),
                jobs: self.jobs.map_or_else(cores, usize::from),
                out: &out.folder,
                progress: &Bar::new(),
            },
        );
        self.results.finish(&summary, &out)
    }
}
