use std::path::{Path, PathBuf};
use std::time::Duration;

use bitparity_engine::oracles::{Installed, how_to_link};
use bitparity_engine::worker::{Limits, Worker};
use bitparity_engine::{Error, Result, files};
use bitparity_inspect::check::{Opinion, Report, Severity};
use bitparity_model::Bytes;
use clap::Args;

use crate::options::OracleOptions;
use crate::output;

/// Users' modules are far larger than generated cases.
const LIMITS: Limits = Limits { deadline: Duration::from_secs(300), memory: 8 << 30 };

/// Say whether files are valid bitstreams and, if not, at which bit and by which rule
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity check out.bc\n  bitparity check --no-llvm --json *.pch"
)]
pub(crate) struct Check {
    /// Raw or wrapped bitstreams; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Check only the stream, and ask no LLVM
    #[arg(long, conflicts_with_all = ["llvm", "oracle"])]
    no_llvm: bool,
    #[command(flatten)]
    oracles: OracleOptions,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
}

impl Check {
    pub(crate) fn run(self) -> Result<u8> {
        let mut workers = if self.no_llvm { Vec::new() } else { self.workers()? };
        let mut code = 0;
        for path in &self.files {
            match check(path, &mut workers) {
                Ok(report) => {
                    if self.json { output::json(&report) } else { show(&report) }?;
                    code = code.max(u8::from(!report.valid));
                }
                Err(error) => {
                    output::error(&error);
                    code = 2;
                }
            }
        }
        Ok(code)
    }

    fn workers(&self) -> Result<Vec<Worker>> {
        let or_without =
            |Error(why)| Error(format!("{why}\nOr check the stream alone, with --no-llvm."));
        let mut oracles =
            self.oracles.choose(&Installed::find_for(&self.oracles.llvm)).map_err(or_without)?;
        let mut asked: Vec<_> = oracles.iter().map(|oracle| oracle.major()).collect();
        oracles.retain(|oracle| Report::can_consult(&oracle.description));
        asked.retain(|&major| oracles.iter().all(|oracle| oracle.major() != major));
        let wants_all = self.oracles.llvm.iter().any(|llvm| llvm == "all");
        if let Some(major) = asked.first().filter(|_| !wants_all || oracles.is_empty()) {
            let why = format!("LLVM {major} cannot be asked about files; {}.", how_to_link(*major));
            return Err(or_without(Error(why)));
        }
        oracles.iter().map(|oracle| Worker::start(&oracle.program, LIMITS)).collect()
    }
}

fn check(path: &Path, workers: &mut [Worker]) -> Result<Report> {
    let file = Bytes(files::read(path)?);
    let mut report = Report::new(path.display().to_string(), &file);
    if !report.is_past_limits() {
        workers
            .iter_mut()
            .try_for_each(|worker| report.consult(worker, &file))
            .map_err(Error::at(path))?;
    }
    Ok(report)
}

fn show(report: &Report) -> Result<()> {
    let verdict = match report.valid {
        true => "valid",
        false if report.is_past_limits() => "REFUSED",
        false => "INVALID",
    };
    output::line(format_args!("{}: {verdict}, {} records", report.file, report.digest.records))?;
    for problem in &report.problems {
        let severity = if problem.severity == Severity::Error { "error" } else { "warning" };
        output::line(format_args!("  {severity}[{}]: {}", problem.rule, problem.message))?;
    }
    for Opinion { version, reads, verifies, message } in &report.llvm {
        let opinion = match (reads, verifies) {
            (true, Some(true)) => "reads and verifies it",
            (true, Some(false)) => "reads it, but its verifier says:",
            (true, None) => "reads the stream",
            (false, _) => "says:",
        };
        let words = message.replace('\n', "\n    ");
        output::line(format!("  LLVM {version} {opinion} {words}").trim_end())?;
    }
    if report.llvm.is_empty() && !report.is_past_limits() {
        output::line("  not checked: what the records mean; that needs LLVM")?;
    }
    Ok(())
}
