use std::path::{Path, PathBuf};

use bitparity_engine::report::merge;
use bitparity_engine::summary::{ProblemKind, Summary};
use bitparity_engine::{Error, Result, files, report};
use clap::Args;

use crate::output;

/// Merge the results of jobs into HTML, JSON, Markdown or JUnit XML; exits as one job with them all
/// would
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity report findings -o report.html\n  \
    bitparity report night/run night/fuzz --since last-night -o night.html -o night.xml")]
pub(crate) struct Report {
    /// The output folders of jobs, their summary.json, or a folder that holds only such folders
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// A file to write; .html, .json, .md or .xml chooses the format; repeatable
    #[arg(short, long, value_name = "OUT", required = true)]
    output: Vec<PathBuf>,
    /// Show in the HTML what has changed since this earlier result
    #[arg(long, value_name = "DIR")]
    since: Option<PathBuf>,
    /// Copy the folder of each new finding into this one
    #[arg(long, value_name = "DIR")]
    findings: Option<PathBuf>,
    /// Fail unless each oracle of this list, as `oracles --json` prints it, was run on each of its targets
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// Record that a step around these jobs failed, and report even if they are missing; repeatable
    #[arg(long, value_name = "MESSAGE")]
    incomplete: Vec<String>,
}

impl Report {
    pub(crate) fn run(self) -> Result<u8> {
        let formats = self.output.iter().map(|path| format(path)).collect::<Result<Vec<_>>>()?;
        let before = self.since.as_deref().map(earlier).transpose()?.flatten();
        let mut summary = self.summary()?;
        if let Some(list) = &self.expect {
            expect(&mut summary, list)?;
        }
        for (path, format) in self.output.iter().zip(formats) {
            files::write(path, format(&summary, before.as_ref())?.as_bytes())?;
        }
        output::show(&summary, output::Detail::Known)?;
        Ok(output::exit_code(&summary))
    }

    /// A job that left no summary is part of the result. But unless a step is known to have failed,
    /// a path that is not there, or no result at all, is a slip that must not cost a good report.
    fn summary(&self) -> Result<Summary> {
        let expects_all = self.incomplete.is_empty();
        let refuse = |why: &Error| {
            Error(format!("{why}; nothing was written. If a job failed, say so with --incomplete"))
        };
        if expects_all {
            for path in &self.folders {
                path.metadata().map_err(|error| refuse(&Error::at(path)(error)))?;
            }
        }
        let (merged, errors) = merge(&self.folders, self.findings.as_deref());
        let mut summary = match (merged, errors.first()) {
            (None, Some(error)) if expects_all => return Err(refuse(error)),
            (merged, _) => merged.unwrap_or_else(|| Summary::new("nothing".into())),
        };
        for why in self.incomplete.iter().cloned().chain(errors.into_iter().map(|Error(why)| why)) {
            // An earlier report may be among the inputs.
            if summary.problems.iter().all(|problem| problem.message != why) {
                summary.complain(ProblemKind::Incomplete, why);
            }
        }
        Ok(summary)
    }
}

/// Complains of each pair of target and oracle that the list has, and that was not compared.
fn expect(summary: &mut Summary, list: &Path) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Listed {
        oracle: String,
        targets: Vec<String>,
    }
    let bytes = files::read(list)?;
    let text = bitparity_protocol::text(&bytes).map_err(Error::at(list))?;
    let oracles = serde_json::Deserializer::from_str(&text)
        .into_iter()
        .collect::<serde_json::Result<Vec<Listed>>>();
    let oracles = oracles.map_err(Error::at(list))?;
    if oracles.is_empty() {
        return Err(Error::at(list)("it names no oracle"));
    }
    for (Listed { oracle, .. }, target) in
        oracles.iter().flat_map(|one| one.targets.iter().map(move |target| (one, target)))
    {
        let mut generated =
            summary.targets.iter().filter(|row| row.source == "run" && row.agreed > 0);
        if !generated.any(|row| (&row.pair.target, &row.pair.oracle) == (target, oracle)) {
            summary.complain(
                ProblemKind::NothingCompared,
                format!("{target} against {oracle} was expected, and no run has compared it"),
            );
        }
    }
    Ok(())
}

/// An earlier result must be whole, or what it lacks would show as a change.
fn earlier(path: &Path) -> Result<Option<Summary>> {
    let (merged, errors) = merge(&[path.into()], None);
    errors.into_iter().next().map_or(Ok(merged), Err)
}

/// Spells a result, given an earlier one.
type Format = fn(&Summary, Option<&Summary>) -> Result<String>;

fn format(path: &Path) -> Result<Format> {
    Ok(match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => report::html,
        Some("json") => |summary, _| Ok(summary.to_text()),
        Some("md") => |summary, _| Ok(report::markdown(summary)),
        Some("xml") => |summary, _| report::junit(summary),
        _ => return Err(Error::at(path)("the name must end in .html, .json, .md or .xml")),
    })
}
