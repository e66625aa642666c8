use std::path::PathBuf;

use bitparity_capi::{Llvm, early_oracle};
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
        let (oracle, llvm) = match Llvm::open(&self.library) {
            Ok(llvm) => (llvm.oracle("llvm"), Some(llvm)),
            Err(why) => (early_oracle("llvm", &self.library).ok_or(Error(why))?, None),
        };
        bitparity_capi::trace_crashes();
        llvm.zip(self.coverage)
            .map_or(Ok(()), |(llvm, board)| llvm.cover(&board))
            .map_err(Error)?;
        worker::serve(oracle).map_err(|error| Error(format!("the worker's pipes: {error}")))?;
        Ok(0)
    }
}
