use std::path::PathBuf;

use bitparity_capi::Llvm;
use bitparity_engine::{Error, Result, worker};
use clap::Args;

/// Answer the protocol with one libLLVM. `bitparity` starts itself this way
#[derive(Args)]
pub(crate) struct Worker {
    /// The library
    library: PathBuf,
}

impl Worker {
    pub(crate) fn run(self) -> Result<u8> {
        let oracle = Llvm::open(&self.library).map_err(Error)?.oracle("llvm");
        bitparity_capi::trace_crashes();
        worker::serve(oracle).map_err(|error| Error(format!("the worker's pipes: {error}")))?;
        Ok(0)
    }
}
