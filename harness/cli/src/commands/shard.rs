use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, io};

use bitparity_cases::Target;
use bitparity_engine::campaign::{Engine, shard};
use bitparity_engine::run::Budget;
use bitparity_engine::{Error, Result};
use clap::Args;

use crate::options::{self, SetupOptions};

/// Run one piece of a campaign, and print its result as a tar archive. GNU parallel starts it
#[derive(Args)]
pub(crate) struct Shard {
    /// The builds of bitparity and of its oracles that the campaign has
    #[arg(long)]
    builds: String,
    /// The round's folder, on the campaign's own machine
    #[arg(long)]
    round: PathBuf,
    /// Where a run starts, if this host has that folder
    #[arg(long)]
    folder: PathBuf,
    /// The checkout with the fuzzers
    #[arg(long)]
    checkout: Option<PathBuf>,
    #[arg(value_parser = Engine::named)]
    engine: Engine,
    #[arg(value_parser = options::target)]
    target: &'static Target,
    /// Its kind and version, as in llvm-22.1.8
    oracle: String,
    seed: u64,
    /// For run the first of the seed's cases; for a fuzzer an archive of inputs
    place: String,
    /// A number of cases, or a time such as 60s
    budget: String,
    #[arg(last = true)]
    arguments: Vec<String>,
}

impl Shard {
    pub(crate) fn run(self) -> Result<u8> {
        let number =
            |text: &str| text.parse::<u64>().map_err(|error| Error(format!("{text:?}: {error}")));
        let seconds = self.budget.strip_suffix('s').map(number).transpose()?;
        if self.engine == Engine::Run && self.folder.is_dir() {
            env::set_current_dir(&self.folder).map_err(Error::at(&self.folder))?;
        }
        let (kind, version) = self.oracle.split_once('-').unwrap_or_default();
        let setup =
            SetupOptions::forwarded(&self.arguments, vec![version.into()], Some(kind.into()))?
                .setup()?;
        let shard = shard::Shard::new(&self.builds, &setup, self.target, self.seed)?;
        match (self.engine, seconds, &self.checkout) {
            (Engine::Run, Some(seconds), _) => {
                shard.run(&setup, number(&self.place)?, Budget::Time(Duration::from_secs(seconds)))
            }
            (Engine::Run, ..) => {
                shard.run(&setup, number(&self.place)?, Budget::Cases(number(&self.budget)?))
            }
            (fuzzer, Some(seconds), Some(checkout)) => {
                // On the campaign's own machine, the inputs are not copied.
                let inputs = Some(Path::new(&self.place)).filter(|path| path.exists());
                shard.fuzz(
                    fuzzer,
                    checkout,
                    inputs.unwrap_or(&self.round.join(&self.place)),
                    seconds,
                )
            }
            _ => Err(Error("a fuzzer needs a time and a checkout".into())),
        }?;
        shard.finish(io::BufWriter::new(io::stdout().lock())).map(|()| 0)
    }
}
