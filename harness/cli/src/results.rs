//! Where the results of a job go.

use std::path::PathBuf;

use bitparity_engine::summary::Summary;
use bitparity_engine::{Out, Result, Setup};
use clap::Args;

use crate::output::{self, Detail};

/// Where results go.
#[derive(Args)]
pub(crate) struct ResultOptions {
    /// The folder for summary.json and for each new finding [default: findings, and only if there
    /// is a new finding]
    #[arg(long, value_name = "DIR")]
    pub(crate) out: Option<PathBuf>,
    /// Print the summary as one line of JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// List the known faults that were met, and the reasons for skips
    #[arg(short, long)]
    pub(crate) verbose: bool,
}

impl ResultOptions {
    /// Takes the folder for a job, once it is clear that both sides can start. A job that cannot
    /// leaves what an earlier one wrote.
    pub(crate) fn claim(&self, setup: &Setup) -> Result<Out> {
        let Some(folder) = &self.out else { return Ok(Out::if_needed("findings".as_ref())) };
        setup.oracles.first().map(|oracle| setup.implementation(oracle)).transpose()?;
        Out::claim(folder)
    }

    /// Saves and prints a job's summary, and gives its exit code.
    pub(crate) fn finish(&self, summary: &Summary, out: &Out) -> Result<u8> {
        let saved = out.save(summary);
        let detail = if self.verbose { Detail::Full } else { Detail::Brief };
        if self.json { output::json(summary) } else { output::show(summary, detail) }?;
        let code = output::exit_code(summary);
        saved.map(|()| code)
    }
}
