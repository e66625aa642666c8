//! Options that several commands share.

use std::path::PathBuf;
use std::slice;
use std::sync::LazyLock;
use std::time::Duration;

use bitparity_cases::{TARGETS, Target};
use bitparity_engine::baseline::Baseline;
use bitparity_engine::oracles::{Installed, Oracle};
use bitparity_engine::worker::{Limits, Program};
use bitparity_engine::{Error, Result, Setup, Subject, corpus};
use clap::{Args, Parser};

use crate::output;

/// Which LLVM to ask.
#[derive(Args)]
pub(crate) struct OracleOptions {
    /// The oracle: a version, a libLLVM or install prefix, `all`, or `assertions` for a build with
    /// them; repeatable [default: the linked one, else the newest]
    #[arg(long, value_name = "LLVM")]
    pub(crate) llvm: Vec<String>,
    /// Only this kind of oracle
    #[arg(long, value_name = "KIND")]
    pub(crate) oracle: Option<String>,
}

impl OracleOptions {
    pub(crate) fn choose(&self) -> Result<Vec<Oracle>> {
        Installed::chosen(&self.llvm, self.oracle.as_deref())
    }
}

/// Someone's program, and what is expected of it.
#[derive(Args)]
pub(crate) struct SubjectOptions {
    /// Test this program in the reference's place
    #[arg(long = "impl", value_name = "COMMAND", value_parser = program)]
    pub(crate) implementation: Option<Program>,
    /// A file with the ids of the findings that the program is expected to have
    #[arg(long, value_name = "FILE", requires = "implementation")]
    baseline: Option<PathBuf>,
}

impl SubjectOptions {
    /// With the built-in known faults, and the usual limits.
    pub(crate) fn setup(&self, oracles: Vec<Oracle>) -> Result<Setup> {
        Ok(Setup {
            reference: bitparity_answers::service,
            subject: self.implementation.clone().map_or(Subject::Reference(None), Subject::Program),
            oracles,
            installed: LazyLock::new(|| Installed::find().oracles),
            known: corpus::known_faults(&corpus::built_in(bitparity_corpus::cases())),
            baseline: self.baseline.as_deref().map(Baseline::load).transpose()?.unwrap_or_default(),
            limits: Limits::default(),
        })
    }
}

/// Who is compared with whom.
#[derive(Args)]
pub(crate) struct SetupOptions {
    #[command(flatten)]
    pub(crate) oracles: OracleOptions,
    /// The release that the reference models: 19, 19.1.7 or main [default: that of each oracle]
    #[arg(long, conflicts_with = "implementation")]
    pub(crate) release: Option<String>,
    #[command(flatten)]
    pub(crate) subject: SubjectOptions,
    /// Compare each oracle with this LLVM, and not with the reference: a version, a libLLVM, an install prefix or a linked worker
    #[arg(long, value_name = "LLVM", conflicts_with_all = ["release", "implementation", "known_faults"])]
    pub(crate) base: Option<String>,
    /// Report known faults as new
    #[arg(long)]
    pub(crate) no_known: bool,
    /// Take further known faults from this file or folder; repeatable
    #[arg(long, value_name = "PATH", conflicts_with = "no_known")]
    known_faults: Vec<PathBuf>,
    /// How long a worker may take to answer
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = duration)]
    pub(crate) deadline: Duration,
    /// How much memory a worker may use, in MiB
    #[arg(long, value_name = "MIB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
}

impl SetupOptions {
    /// Those that a campaign hands on to each run, for these oracles.
    pub(crate) fn forwarded(
        arguments: &[String],
        llvm: Vec<String>,
        oracle: Option<String>,
    ) -> Result<Self> {
        #[derive(Parser)]
        #[command(no_binary_name = true, disable_help_flag = true)]
        struct Forwarded {
            #[command(flatten)]
            setup: SetupOptions,
        }
        let refuse = |why: &str| {
            Error(format!(
                "after --: {}",
                why.lines().next().unwrap_or_default().trim_start_matches("error: ")
            ))
        };
        let setup =
            Forwarded::try_parse_from(arguments).map_err(|error| refuse(&error.to_string()))?.setup;
        match setup.oracles.llvm.is_empty() && setup.oracles.oracle.is_none() {
            true => Ok(Self { oracles: OracleOptions { llvm, oracle }, ..setup }),
            false => Err(refuse("--llvm and --oracle must come before it")),
        }
    }

    pub(crate) fn setup(&self) -> Result<Setup> {
        let mut entries = Vec::new();
        for path in &self.known_faults {
            entries.extend(corpus::load(path)?);
        }
        corpus::require_intact(&entries)?;
        let mut setup = self.subject.setup(self.oracles.choose()?)?;
        if self.no_known {
            setup.known.clear();
        }
        setup.known.splice(..0, corpus::known_faults(&entries));
        if let Subject::Reference(release) = &mut setup.subject {
            release.clone_from(&self.release);
        }
        if let Some(base) = &self.base {
            self.hold_against(base, &mut setup)?;
        }
        setup.limits = Limits { deadline: self.deadline, memory: u64::from(self.memory) << 20 };
        Ok(setup)
    }

    fn hold_against(&self, base: &String, setup: &mut Setup) -> Result<()> {
        let mut bases = Installed::chosen(slice::from_ref(base), self.oracles.oracle.as_deref())?;
        if bases.iter().filter(|one| one.kind() == bases[0].kind()).count() > 1 {
            return Err(Error(format!("--base takes one LLVM, and {base} stands for several")));
        }
        // A version stands for MLIR too, which a build of one's own may lack.
        let has_base = |oracle: &Oracle| bases.iter().any(|base| base.kind() == oracle.kind());
        if !setup.oracles.iter().any(has_base) {
            return Err(Error(format!("the base has no {} oracle", setup.oracles[0].kind())));
        }
        setup.oracles.retain(has_base);
        for base in &mut bases {
            let is_twin = |oracle: &&mut Oracle| {
                (oracle.kind(), &oracle.description.version)
                    == (base.kind(), &base.description.version)
            };
            for twin in setup.oracles.iter_mut().filter(is_twin).collect::<Vec<_>>() {
                if twin.is_build_of(base) {
                    output::note(&format!("the base and {twin} are one and the same library"));
                } else {
                    (*twin, *base) = (twin.clone().placed(), base.clone().placed());
                }
            }
        }
        (setup.subject, setup.known) = (Subject::Base(bases, base.clone()), Vec::new());
        Ok(())
    }
}

pub(crate) fn target(name: &str) -> std::result::Result<&'static Target, String> {
    Target::named(name).ok_or_else(|| {
        let names: Vec<_> = TARGETS.iter().map(|target| target.name).collect();
        format!("the targets are {}", names.join(", "))
    })
}

/// `90s`, `10m` or `1h 30m`; a bare number is seconds.
pub(crate) fn duration(text: &str) -> std::result::Result<Duration, String> {
    let parsed = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text));
    match parsed {
        Ok(Duration::ZERO) => Err("it must be more than zero".into()),
        parsed => parsed.map_err(|error| format!("{error}; write 90s, 10m or 1h")),
    }
}

/// A command, split into words as a shell would, but not run by one.
pub(crate) fn program(command: &str) -> std::result::Result<Program, String> {
    let mut words = shell_words::split(command).map_err(|error| error.to_string())?.into_iter();
    let path = words.next().ok_or("the command is empty")?.into();
    Ok(Program { path, arguments: words.map(Into::into).collect() })
}
