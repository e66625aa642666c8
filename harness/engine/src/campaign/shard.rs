//! One piece of a campaign. It leaves nothing on its host: its result goes out as a tar archive of the
//! summary, the folders of findings and, from a fuzzer, the new inputs.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use bitparity_cases::Target;
use tempfile::TempDir;

use super::builds::Builds;
use super::job;
use super::settings::Engine;
use crate::run::{Budget, Campaign, Plan, Progress, run};
use crate::summary::Pair;
use crate::{Error, Result, Setup, files, interrupt, scratch};

/// A shard under way.
pub struct Shard {
    target: &'static Target,
    seed: u64,
    work: TempDir,
}

struct Silent;

impl Progress for Silent {
    fn begin(&self, _: &Pair, _: Budget) {}
    fn advance(&self) {}
    fn reduce(&self) {}
}

impl Shard {
    /// The error says that this host's builds are not those of the campaign.
    pub fn new(builds: &str, setup: &Setup, target: &'static Target, seed: u64) -> Result<Self> {
        if let Some(what) =
            Builds::of(setup.oracles.iter()).first_other_than(&Builds::of_word(builds))
        {
            return Err(Error(format!("this host has another build of {what} than the campaign")));
        }
        interrupt::catch_with_hangup()?;
        Ok(Self { target, seed, work: TempDir::with_prefix("shard.").map_err(scratch::unusable)? })
    }

    /// Runs the seed's cases from `first_case` on.
    pub fn run(&self, setup: &Setup, first_case: u64, budget: Budget) -> Result<()> {
        let campaign = Campaign {
            seed: self.seed,
            first_case,
            budget,
            jobs: 1,
            out: self.work.path(),
            progress: &Silent,
        };
        let summary = run(Plan::new(setup, &[self.target])?, &campaign);
        // With a new finding, even a run that was cut short would count as done.
        interrupt::check()?;
        match summary.problems.first() {
            Some(problem) if summary.exit_code() == 2 => Err(Error(problem.message.clone())),
            _ => summary.save(self.work.path()),
        }
    }

    /// Runs a fuzzer of the checkout, from the inputs in an archive.
    pub fn fuzz(&self, engine: Engine, checkout: &Path, inputs: &Path, seconds: u64) -> Result<()> {
        let corpus = self.work.path().join("corpus").join(self.target.name);
        let opened = fs::create_dir_all(&corpus).and_then(|()| File::open(inputs));
        opened
            .and_then(|file| tar::Archive::new(file).unpack(&corpus))
            .map_err(Error::at(inputs))?;
        let (given, mut fuzz) =
            (files::list(&corpus)?, Command::new(checkout.join("scripts/fuzz")));
        fuzz.current_dir(&self.work).stdout(io::stderr()).env("BITPARITY_FUZZ_COUNTED", &corpus);
        fuzz.args([
            self.target.name,
            "--engine",
            &engine.to_string(),
            "--seed",
            &self.seed.to_string(),
        ]);
        let status = job::wait_for(fuzz.args([
            "--time",
            &seconds.to_string(),
            "--corpus",
            "corpus",
            "--out",
            ".",
        ]))?;
        interrupt::check()?;
        if !matches!(status.code(), Some(0 | 1)) {
            return Err(Error(format!("the fuzzer ended with {status}")));
        }
        // Only what it has added goes back.
        given.iter().for_each(|input| drop(fs::remove_file(input)));
        Ok(())
    }

    /// Writes the archive.
    pub fn finish(self, to: impl Write) -> Result<()> {
        let mut archive = tar::Builder::new(to);
        let written =
            archive.append_dir_all(".", &self.work).and_then(|()| archive.into_inner()?.flush());
        written.map_err(|error| Error(format!("the shard's result: {error}")))
    }
}
