use std::fs;
use std::path::PathBuf;

use bitparity_engine::stored::Stored;
use bitparity_engine::{Error, Result, files, promote, reduce};
use clap::Args;

use crate::options::SetupOptions;
use crate::output;

/// Shrink a stored case while its finding keeps its signature
#[derive(Args)]
#[command(after_help = "Example:\n  bitparity reduce big.json -o small.json")]
pub(crate) struct Reduce {
    /// A case file, or a finding's folder
    file: PathBuf,
    /// Where to write the smaller case
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    setup: SetupOptions,
}

impl Reduce {
    pub(crate) fn run(self) -> Result<u8> {
        let mut stored = Stored::load(&self.file)?;
        if fs::canonicalize(&self.output)
            .is_ok_and(|out| fs::canonicalize(&self.file).is_ok_and(|file| file == out))
        {
            return Err(Error::at(&self.output)("the output would replace the input"));
        }
        let (setup, before) = (self.setup.setup()?, stored.to_text().len());
        let (oracle, finding) =
            promote::reproduce(&setup, &stored).map_err(Error::at(&self.file))?;
        let (case, finding) = reduce::reduce(&mut setup.judge(oracle)?, stored.case, finding)?;
        (stored.case, stored.note) = (case, finding.summary);
        let text = stored.to_text();
        files::write(&self.output, text.as_bytes())?;
        output::line(format_args!("{before} -> {} bytes: {}", text.len(), stored.note))?;
        Ok(0)
    }
}
