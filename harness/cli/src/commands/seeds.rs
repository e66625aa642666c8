use std::num::NonZero;
use std::path::PathBuf;

use bitparity_cases::Target;
use bitparity_engine::{Result, seeds};
use clap::Args;

use crate::options::SetupOptions;
use crate::{options, output};

/// Write the bytes that `run` makes its cases of, as inputs for a fuzzer
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity seeds module fuzz/corpus/module --seed 7\n  \
    bitparity seeds layout corpus/entropy/layout --features --llvm all --cases 30000")]
pub(crate) struct Seeds {
    /// The target
    #[arg(value_parser = options::target)]
    target: &'static Target,
    /// The folder to add them to
    folder: PathBuf,
    /// The seed, as for `run`
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many of its cases
    #[arg(long, value_name = "N", default_value = "1000")]
    cases: NonZero<u64>,
    /// Check them, and write only the first that agrees on each feature. These replace the folder's files `feature-*`
    #[arg(long)]
    features: bool,
    #[command(flatten)]
    setup: SetupOptions,
}

impl Seeds {
    pub(crate) fn run(self) -> Result<u8> {
        let Self { target, folder, seed, cases, .. } = &self;
        if !self.features {
            return seeds::write_all(target, *seed, cases.get(), folder).map(|()| 0);
        }
        let missing =
            seeds::write_for_features(&self.setup.setup()?, target, *seed, cases.get(), folder)?;
        if !missing.is_empty() {
            output::note(&format!(
                "no case of {} has agreed on {}",
                target.name,
                missing.join(", ")
            ));
        }
        Ok(0)
    }
}
