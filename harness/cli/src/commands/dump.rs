use std::io::{self, BufWriter};
use std::path::PathBuf;

use bitparity_engine::{Error, Result, files};
use bitparity_inspect::dump::{Style, dump};
use clap::Args;

use crate::output;

/// List the blocks, abbreviations and records of a bitstream, each with its first bit
#[derive(Args)]
#[command(after_help = "Example:\n  bitparity dump out.bc | less")]
pub(crate) struct Dump {
    /// A raw or wrapped bitstream with any magic number; - is standard input
    file: PathBuf,
    /// Print one line of JSON for each entry
    #[arg(long)]
    json: bool,
}

impl Dump {
    pub(crate) fn run(self) -> Result<u8> {
        let file = files::read(&self.file)?;
        let style = if self.json { Style::Json } else { Style::Text };
        let out = BufWriter::with_capacity(64 << 10, io::stdout().lock());
        let Some(Err(fault)) = output::written(dump(&file, style, out))? else { return Ok(0) };
        output::error(&Error::at(&self.file)(fault));
        Ok(1)
    }
}
