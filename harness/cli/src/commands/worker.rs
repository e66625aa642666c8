use std::path::PathBuf;

use bitparity_capi::Llvm;
use bitparity_engine::{Error, Result, worker};
use clap::Args;

/// Answer the protocol with one libLLVM. `bitparity` starts itself this way
#[derive(Args)]
pub(crate) struct Worker {
    /// The library
    library: PathBuf,
    /// Mark the blocks that run in this file
    #[arg(long, value_name = "BOARD")]
    coverage: Option<PathBuf>,
}

impl Worker {
    pub(crate) fn run(self) -> Result<u8> {
        let llvm = Llvm::open(&self.library).map_err(Error)?;
        let oracle = llvm.oracle("llvm");
        bitparity_capi::trace_crashes();
        self.coverage.map_or(Ok(()), |board| llvm.cover(&board)).map_err(Error)?;
        worker::serve(oracle).map_err(|error| Error(format!("the worker's pipes: {error}")))?;
        Ok(0)
    }
}
