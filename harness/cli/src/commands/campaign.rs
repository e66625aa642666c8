use std::env;
use std::num::NonZero;
use std::path::PathBuf;

use bitparity_cases::Target;
use bitparity_engine::campaign::{self, Budget, Engine, Hosts, REPORT_FILE, Settings};
use bitparity_engine::run::Plan;
use bitparity_engine::{Error, Result};
use clap::Args;

use crate::options::{self, SetupOptions};
use crate::output;

/// Run a long campaign in shards, through GNU parallel, here or on other hosts; the same command resumes it
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity campaign --time 8h\n  \
    bitparity campaign layout module --cases 5000000 --width 8 --sshlogin : --sshlogin 16/build1\n  \
    bitparity campaign decode -- --impl 'python3 reader.py'\n\n\
    On resuming, only --time, --sshlogin, --checkout, --jobs and --retries may change.")]
pub(crate) struct Campaign {
    /// The targets [default: all]
    #[arg(value_name = "TARGET", value_parser = options::target)]
    targets: Vec<&'static Target>,
    /// How many cases for each target and oracle
    #[arg(long, value_name = "N", default_value = "100000")]
    cases: NonZero<u64>,
    /// Start rounds until this much time has gone into them
    #[arg(long, conflicts_with = "cases", value_parser = options::duration)]
    time: Option<std::time::Duration>,
    /// The size of a shard: cases, or with --time a time [default: 25000, or 1m]
    #[arg(long, value_name = "BUDGET")]
    shard: Option<String>,
    /// How many shards of each target, oracle and engine a round has
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    width: u64,
    /// run, or with --time and a checkout libfuzzer or honggfuzz; repeatable
    #[arg(long, value_name = "NAME", default_value = "run", value_parser = Engine::named)]
    engine: Vec<Engine>,
    /// A version, or `all`; repeatable
    #[arg(long, value_name = "VERSION", default_value = "all", value_parser = version)]
    llvm: Vec<String>,
    /// Only this kind of oracle
    #[arg(long, value_name = "KIND")]
    oracle: Option<String>,
    /// The seed
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// The campaign's folder
    #[arg(long, value_name = "DIR", default_value = "campaign")]
    out: PathBuf,
    /// Run the shards with new findings again, with this build: after a fix or a promotion
    #[arg(long)]
    recheck: bool,
    /// A host, as GNU parallel names them: user@host, 8/host, or : for this one; repeatable
    #[arg(long, value_name = "LOGIN")]
    sshlogin: Vec<String>,
    /// Where each host has its built checkout [default: each has this program at this path]
    #[arg(long, value_name = "DIR")]
    checkout: Option<PathBuf>,
    /// How many shards at a time on each host [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZero<u64>>,
    /// How often a shard is tried
    #[arg(long, value_name = "N", default_value = "3")]
    retries: NonZero<u64>,
    /// For each run: --impl, --base, --baseline, --release, --no-known, --known-faults, --deadline or --memory
    #[arg(last = true, value_name = "OPTION")]
    arguments: Vec<String>,
}

fn version(text: &str) -> std::result::Result<String, &'static str> {
    match text == "all" || text.split('.').all(|part| part.parse::<u32>().is_ok()) {
        true => Ok(text.into()),
        false => Err("hosts find an LLVM by its version; see BITPARITY_LLVM_PATH"),
    }
}

impl Campaign {
    pub(crate) fn run(self) -> Result<u8> {
        let (settings, hosts) = (self.settings()?, self.hosts()?);
        if settings.engines != [Engine::Run] {
            let refusal = match (self.time, &hosts.checkout, &self.arguments[..]) {
                (None, ..) => {
                    Some("a fuzzer's cases do not follow from the seed, so it takes --time")
                }
                (_, None, _) => Some(
                    "fuzzers are built in a checkout: start the campaign with its scripts/campaign",
                ),
                (.., [_, ..]) => Some("a fuzzer takes no options of `bitparity run`"),
                _ => None,
            };
            refusal.map_or(Ok(()), |why| Err(Error(why.into())))?;
        }
        let setup =
            SetupOptions::forwarded(&self.arguments, self.llvm.clone(), self.oracle.clone())?
                .setup()?;
        let campaign = campaign::Campaign {
            settings: &settings,
            hosts: &hosts,
            out: &self.out,
            recheck: self.recheck,
            say: &output::progress,
        };
        let summary = campaign.run(Plan::new(&setup, &self.targets)?)?;
        output::show(&summary, output::Detail::Known)?;
        output::note(&format!("the report is {}", self.out.join(REPORT_FILE).display()));
        Ok(output::exit_code(&summary))
    }

    fn settings(&self) -> Result<Settings> {
        let wrong = |why: String| Error(format!("--shard: {why}"));
        let budget = match self.time {
            Some(time) => {
                let shard =
                    options::duration(self.shard.as_deref().unwrap_or("1m")).map_err(wrong)?;
                Budget::Seconds(time.as_secs().max(1), shard.as_secs().max(1))
            }
            None => {
                let shard = self.shard.as_deref().unwrap_or("25000").parse::<NonZero<u64>>();
                Budget::Cases(
                    self.cases.get(),
                    shard
                        .map_err(|_| wrong("without --time it is a number of cases".into()))?
                        .get(),
                )
            }
        };
        let is_first = |&(at, engine): &(usize, &Engine)| !self.engine[..at].contains(engine);
        let llvm = self.llvm.iter().flat_map(|llvm| ["--llvm", llvm]);
        let kind = self.oracle.iter().flat_map(|kind| ["--oracle", kind]);
        Ok(Settings {
            seed: self.seed,
            budget,
            width: self.width,
            engines: self
                .engine
                .iter()
                .enumerate()
                .filter(is_first)
                .map(|(_, &engine)| engine)
                .collect(),
            choice: llvm
                .chain(kind)
                .chain(self.targets.iter().map(|target| target.name))
                .map(Into::into)
                .collect(),
            arguments: self.arguments.clone(),
        })
    }

    /// `scripts/campaign` names its checkout.
    fn hosts(&self) -> Result<Hosts> {
        let own =
            env::current_exe().map_err(|error| Error(format!("cannot find myself: {error}")))?;
        let own_checkout =
            env::var_os("BITPARITY_CHECKOUT").map(PathBuf::from).or(self.checkout.clone());
        let installed =
            env::var_os("BITPARITY_PROGRAM").filter(|path| !path.is_empty()).map(PathBuf::from);
        let built =
            self.checkout.as_ref().map(|checkout| checkout.join("target/release/bitparity"));
        Ok(Hosts {
            logins: self.sshlogin.clone(),
            program: installed.filter(|path| path.is_absolute()).or(built).unwrap_or(own),
            checkout: self.checkout.clone().or(own_checkout.clone()),
            own_checkout,
            jobs: self.jobs.map(NonZero::get),
            retries: self.retries.get(),
        })
    }
}
