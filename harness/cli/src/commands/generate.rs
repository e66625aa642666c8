use std::path::PathBuf;

use bitparity_engine::Result;
use bitparity_smith::{Config, RELEASES};
use clap::{Args, value_parser};

use crate::output;

/// Print a random program that a release of LLVM accepts
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity generate --release 22 --seed 7 | llvm-as-22 -o p.bc\n  \
                        bitparity generate --instructions 5000 -o large.ll"
)]
pub(crate) struct Generate {
    /// The major version, from 16 to 23
    #[arg(long, default_value = "22", value_parser = release)]
    release: u32,
    /// Which program it is
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// About how many instructions it has, up to 1000000 [default: from ten to thousands]
    #[arg(long, value_name = "COUNT", value_parser = value_parser!(u32).range(1..=1_000_000))]
    instructions: Option<u32>,
    /// Where to write the text; - is standard output
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,
}

/// A full version stands for its major one, as in other commands.
fn release(text: &str) -> std::result::Result<u32, String> {
    let major = text.parse::<bitparity_ir::Release>().ok().and_then(|release| release.major());
    major.ok_or_else(|| format!("give a release from {} to {}", RELEASES.start(), RELEASES.end()))
}

impl Generate {
    pub(crate) fn run(self) -> Result<u8> {
        let mut config = Config::new(self.release);
        config.instructions = self.instructions;
        output::file(&self.output, bitparity_smith::from_seed(self.seed, &config).as_bytes())
            .map(|()| 0)
    }
}
