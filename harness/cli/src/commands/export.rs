use std::num::NonZero;
use std::path::{Path, PathBuf};

use bitparity_cases::Target;
use bitparity_engine::export::{Plan, export};
use bitparity_engine::oracles::{Installed, Oracle};
use bitparity_engine::text::counted;
use bitparity_engine::{Result, corpus};
use clap::Args;

use crate::{options, output};

/// Write a conformance suite that runs without bitparity
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity export suite\n  \
    bitparity export suite roundtrip decode --llvm 22 --cases 20000")]
pub(crate) struct Export {
    /// The folder to write: a new or an empty one
    dir: PathBuf,
    /// The targets [default: all that can be exported]
    #[arg(value_name = "TARGET", value_parser = options::target)]
    targets: Vec<&'static Target>,
    /// The LLVM whose answers to store: a version, a libLLVM or an install prefix. Each of several gets a
    /// folder within DIR [default: the linked one, else the newest]
    #[arg(long, value_name = "LLVM")]
    llvm: Vec<String>,
    /// The seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many cases of each target to choose the tests from
    #[arg(long, value_name = "N", default_value = "5000")]
    cases: NonZero<u64>,
    /// Print the suite's manifest as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Export {
    pub(crate) fn run(self) -> Result<u8> {
        match &Installed::chosen(&self.llvm, Some("llvm"))?[..] {
            [oracle] => self.suite(oracle, &self.dir),
            several => several.iter().enumerate().try_for_each(|(at, oracle)| {
                let twin = oracle
                    .description
                    .place
                    .as_ref()
                    .map(|_| format!("-{}", at + 1))
                    .unwrap_or_default();
                self.suite(
                    oracle,
                    &self.dir.join(format!("llvm-{}{twin}", oracle.description.version)),
                )
            }),
        }
        .map(|()| 0)
    }

    fn suite(&self, oracle: &Oracle, folder: &Path) -> Result<()> {
        let plan = Plan {
            targets: &self.targets,
            oracle,
            corpus: &corpus::built_in(bitparity_corpus::cases()),
            seed: self.seed,
            cases: self.cases.get(),
        };
        let manifest = export(&plan, folder)?;
        if self.json {
            return output::json(&manifest);
        }
        let heading = ["target", "tests", "features"].map(String::from).to_vec();
        let rows = manifest.targets.iter().map(|part| {
            let reached = part.features.values().filter(|&&tests| tests > 0).count();
            let features = format!("{reached}/{}", part.features.len());
            vec![part.target.into(), part.tests.to_string(), features]
        });
        output::table([heading].into_iter().chain(rows))?;
        for part in &manifest.targets {
            for (why, cases) in &part.left_out {
                let why = why.replace("implementation: no ", "a suite has no ");
                output::line(format_args!(
                    "{}: {} left out: {why}",
                    part.target,
                    counted(*cases, "case")
                ))?;
            }
        }
        for (target, why) in &manifest.not_exported {
            output::line(format_args!("{target}: not exported: {why}"))?;
        }
        let readme = folder.join("README.md");
        output::line("")?;
        output::line(format_args!("wrote the answers of {oracle}: see {}", readme.display()))
    }
}
