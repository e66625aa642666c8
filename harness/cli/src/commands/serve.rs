use std::io;

use bitparity_answers::DEFAULT_RELEASE;
use bitparity_engine::{Error, Result};
use clap::Args;

use crate::output;

/// Answer the protocol with the reference, on standard input and output
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity serve --release 19\n  \
    bitparity run layout --llvm 22 --impl 'bitparity serve --release 17'")]
pub(crate) struct Serve {
    /// The release that it models: 19, 19.1.7 or main
    #[arg(long, default_value = DEFAULT_RELEASE)]
    release: String,
}

impl Serve {
    pub(crate) fn run(self) -> Result<u8> {
        let mut reference = bitparity_answers::service(&self.release).map_err(Error)?;
        output::written(reference.serve(io::stdin().lock(), io::stdout().lock())).map(|_| 0)
    }
}
