use std::path::PathBuf;

use bitparity_engine::summary::{ProblemKind, Summary};
use bitparity_engine::{Error, Result, files, report};
use clap::Args;

use crate::output;

/// Merge the results of jobs into JSON, Markdown or JUnit XML; exits as one job with them all would
#[derive(Args)]
#[command(
    after_help = "Example:\n  bitparity report night/run night/fuzz -o night.md -o night.xml"
)]
pub(crate) struct Report {
    /// The output folders of jobs, or their summary.json
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// A file to write; .json, .md or .xml chooses the format; repeatable
    #[arg(short, long, value_name = "OUT", required = true)]
    output: Vec<PathBuf>,
    /// Record that a step around these jobs failed; repeatable
    #[arg(long, value_name = "MESSAGE")]
    incomplete: Vec<String>,
}

impl Report {
    pub(crate) fn run(self) -> Result<u8> {
        // A job that left no summary is part of the result, not a reason to have no report.
        let (mut merged, mut incomplete) = (None::<Summary>, self.incomplete);
        for folder in &self.folders {
            match (Summary::load(folder), &mut merged) {
                (Ok(summary), Some(merged)) => merged.merge(summary),
                (Ok(summary), None) => merged = Some(summary),
                (Err(Error(why)), _) => incomplete.push(why),
            }
        }
        let mut summary = merged.unwrap_or_else(|| Summary::new("nothing".into()));
        incomplete.into_iter().for_each(|why| summary.complain(ProblemKind::Incomplete, why));
        let render =
            |path: &PathBuf| match path.extension().and_then(|extension| extension.to_str()) {
                Some("json") => Ok(summary.to_text()),
                Some("md") => Ok(report::markdown(&summary)),
                Some("xml") => report::junit(&summary),
                _ => Err(Error::at(path)("the name must end in .json, .md or .xml")),
            };
        let texts = self.output.iter().map(render).collect::<Result<Vec<_>>>()?;
        for (path, text) in self.output.iter().zip(texts) {
            files::write(path, text.as_bytes())?;
        }
        output::show(&summary)?;
        Ok(output::exit_code(&summary))
    }
}
