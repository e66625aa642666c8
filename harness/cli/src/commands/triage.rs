use std::path::PathBuf;

use bitparity_cases::Target;
use bitparity_engine::{Result, triage};
use clap::Args;

use crate::options;
use crate::options::SetupOptions;
use crate::results::ResultOptions;

/// Turn the inputs on which a fuzzer stopped into reduced findings
#[derive(Args)]
#[command(after_help = "Example:\n  bitparity triage decode fuzz/artifacts/decode")]
pub(crate) struct Triage {
    /// The target that was fuzzed
    #[arg(value_parser = options::target)]
    target: &'static Target,
    /// The fuzzer's files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    results: ResultOptions,
}

impl Triage {
    pub(crate) fn run(self) -> Result<u8> {
        let (inputs, setup) = (triage::inputs(&self.paths)?, self.setup.setup()?);
        triage::oracles(&setup, self.target)?;
        let out = self.results.claim(&setup)?;
        let summary = triage::triage(&setup, self.target, &inputs, &out.folder)?;
        self.results.finish(&summary, &out)
    }
}
