//! One process's fuzzing of one target.

use std::collections::HashSet;
use std::path::PathBuf;
use std::{env, process};

use bitparity_cases::{Facts, Target};
use bitparity_engine::corpus::KnownFault;
use bitparity_engine::summary::Summary;
use bitparity_engine::worker::Limits;
use bitparity_engine::{Error, Judge, Result, Setup, Subject, Tally, files, triage};

use crate::blocks::Blocks;
use crate::engine::Engine;
use crate::feedback::Feedback;
use crate::{Fuzzed, oracle, seeds};

/// Counts are saved this often, since a fuzzer gives no notice before it stops. A run with no
/// agreed case by then has compared nothing, and fails.
const CHECKPOINT: u64 = 512;

pub(crate) struct Session {
    target: &'static Target,
    setup: &'static Setup,
    judge: Judge,
    /// Asks the worker that marks the blocks, where `judge` does not.
    second: Option<Judge>,
    blocks: Option<Blocks>,
    feedback: Feedback,
    facts: Facts,
    tally: Tally<'static>,
    out: Option<PathBuf>,
    only_measure: bool,
    /// Inputs that an earlier job has counted.
    counted: HashSet<Vec<u8>>,
}

impl Session {
    pub(crate) fn start(engine: Engine, fuzzed: Fuzzed) -> Result<Self> {
        let target = fuzzed.target;
        let out = env::var_os("BITPARITY_FUZZ_OUT").map(PathBuf::from);
        // scripts/fuzz plants the seeds itself, unless it is told not to.
        if out.is_none() {
            seeds::plant(target)?;
        }
        let only_measure = env::var_os("BITPARITY_FUZZ_MEASURE").is_some();
        let setup: &Setup = Box::leak(Box::new(Setup {
            subject: Subject::Reference(None),
            reference: fuzzed.reference,
            oracles: vec![oracle::worker(fuzzed)?],
            installed: std::sync::LazyLock::new(Vec::new),
            known: known_faults()?,
            baseline: Default::default(),
            // A watchdog's edges would count as coverage. The engine has a timeout of its own.
            limits: if only_measure { Limits::NONE } else { Limits::default() },
        }));
        let worker = &setup.oracles[0];
        let source = if engine == Engine::LibFuzzer { "libfuzzer" } else { "honggfuzz" };
        let seed = env::args().find_map(|argument| argument.strip_prefix("-seed=")?.parse().ok());
        // A measure of inputs can afford a worker, and so counts the blocks of LLVM's cursor too.
        let wants_blocks = (!fuzzed.is_in_process || only_measure)
            && env::var_os("BITPARITY_FUZZ_NO_BLOCKS").is_none();
        let blocks = wants_blocks.then(|| Blocks::new(engine, worker)).and_then(|blocks| {
            blocks.inspect_err(|why| eprintln!("bitparity: {why}; fuzzing without it")).ok()
        });
        let asked = blocks.as_ref().map_or(worker, Blocks::oracle);
        let oracle = oracle::side(fuzzed, asked, setup.limits)?;
        let second =
            (fuzzed.is_in_process && blocks.is_some()).then(|| setup.judge(asked)).transpose()?;
        let mut judge =
            Judge::new(setup.implementation(worker)?, oracle).knowing(setup.faults_of(worker));
        Ok(Self {
            target,
            setup,
            facts: judge.facts(target)?,
            judge,
            second,
            blocks,
            feedback: Feedback::new(engine),
            tally: Tally::new(setup, target, worker, source, seed),
            out,
            only_measure,
            counted: counted()?,
        })
    }

    /// An error is a reason to stop fuzzing.
    pub(crate) fn check(&mut self, input: &[u8]) -> Result<()> {
        let case = self.target.case_from(input, &self.facts);
        let outcome = match self.only_measure {
            true => self.judge.try_once(&*case)?,
            false => self.judge.check(&*case)?,
        };
        self.second.as_mut().map(|judge| judge.try_once(&*case)).transpose()?;
        self.feedback.show(&outcome);
        self.blocks.iter_mut().for_each(Blocks::show);
        if self.only_measure {
            return Ok(());
        }
        if self.tally.is_new(&outcome) {
            self.save_counts()?;
            return Err(self.explain(input)?);
        }
        if !self.counted.is_empty() && self.counted.contains(input) {
            return Ok(());
        }
        self.tally.add(outcome, case, self.tally.progress().0);
        let (cases, agreed) = self.tally.progress();
        if cases == 1 || cases.is_multiple_of(CHECKPOINT) {
            self.save_counts()?;
        }
        if cases >= CHECKPOINT && cases.is_power_of_two() {
            eprintln!("bitparity: {agreed} of {cases} cases agreed with {}", self.setup.oracles[0]);
            if let Some(blocks) = &self.blocks {
                eprintln!("bitparity: blocks of LLVM reached: {}", blocks.progress());
            }
            if agreed == 0 {
                return Err(Error("nothing is being compared".into()));
            }
        }
        Ok(())
    }

    fn save_counts(&mut self) -> Result<()> {
        let Some(out) = &self.out else { return Ok(()) };
        let mut summary = Summary::new(self.setup.subject_name());
        self.tally.report(&mut summary, out);
        // honggfuzz starts a new process after each crash.
        summary.save(&out.join(format!("counts/{}", process::id())))
    }

    /// Takes a new finding the way that every finding goes, and says where it ended up.
    fn explain(&self, input: &[u8]) -> Result<Error> {
        // scripts/fuzz watches for this file, and triages it with every installed LLVM.
        if let Some(out) = &self.out {
            let path = out.join(format!("artifacts/new-{}", files::content_name(input)));
            files::write(&path, input)?;
            return Ok(Error::at(&path)("a new finding"));
        }
        let inputs = [("this input".into(), input.to_vec())];
        let summary = triage::triage(self.setup, self.target, &inputs, "findings".as_ref())?;
        let findings =
            summary.findings.iter().map(|found| format!("NEW {}\n  {}", found.summary, found.path));
        let problems = summary.problems.iter().map(|problem| problem.message.clone());
        Ok(Error(findings.chain(problems).collect::<Vec<_>>().join("\n")))
    }
}

fn known_faults() -> Result<Vec<KnownFault>> {
    let files = bitparity_corpus::cases().into_iter();
    files.filter_map(|(path, bytes)| KnownFault::of_file(path, bytes).transpose()).collect()
}

fn counted() -> Result<HashSet<Vec<u8>>> {
    let Some(folder) = env::var_os("BITPARITY_FUZZ_COUNTED") else { return Ok(HashSet::new()) };
    files::list(folder.as_ref())?.iter().map(|input| files::read(input)).collect()
}
