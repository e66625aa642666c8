use std::fs;
use std::path::PathBuf;

use bitparity_cases::Target;
use bitparity_engine::reduce::{reduce, reduce_entropy};
use bitparity_engine::stored::Stored;
use bitparity_engine::{Error, Result, Setup, files, promote};
use clap::Args;

use crate::options::{self, SetupOptions};
use crate::output;

/// Shrink a stored case, or a fuzzer's input, while its finding keeps its signature
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity reduce big.json -o small.json\n  \
    bitparity reduce --entropy decode fuzz/artifacts/decode/crash-0a1b -o small")]
pub(crate) struct Reduce {
    /// A case file, or a finding's folder
    file: PathBuf,
    /// Where to write the smaller one
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// FILE is a fuzzer's input for this target
    #[arg(long, value_name = "TARGET", value_parser = options::target)]
    entropy: Option<&'static Target>,
    #[command(flatten)]
    setup: SetupOptions,
}

/// The size before, the contents after, and what they show.
type Reduced = (usize, Vec<u8>, String);

impl Reduce {
    pub(crate) fn run(self) -> Result<u8> {
        let [input, output] = [&self.file, &self.output].map(|path| fs::canonicalize(path).ok());
        if input.is_some() && input == output {
            return Err(Error::at(&self.output)("the output would replace the input"));
        }
        let setup = self.setup.setup()?;
        let (before, after, summary) = match self.entropy {
            Some(target) => self.input(&setup, target)?,
            None => self.case(&setup)?,
        };
        files::write(&self.output, &after)?;
        output::line(format_args!("{before} -> {} bytes: {summary}", after.len()))?;
        Ok(0)
    }

    fn case(&self, setup: &Setup) -> Result<Reduced> {
        let mut stored = Stored::load(&self.file)?;
        let before = stored.to_text().len();
        let (oracle, finding) =
            promote::reproduce(setup, &stored).map_err(Error::at(&self.file))?;
        let (case, finding) = reduce(&mut setup.judge(oracle)?, stored.case, finding)?;
        (stored.case, stored.note) = (case, finding.summary);
        Ok((before, stored.to_text().into(), stored.note))
    }

    fn input(&self, setup: &Setup, target: &Target) -> Result<Reduced> {
        let input = files::read(&self.file)?;
        for oracle in setup.oracles.iter().filter(|oracle| oracle.judges(target)) {
            let reduced = reduce_entropy(&mut setup.judge(oracle)?, target, oracle, input.clone())?;
            if let Some((smaller, finding)) = reduced {
                return Ok((input.len(), smaller, finding.summary));
            }
        }
        Err(Error::at(&self.file)(format!("the input shows no fault in {}", target.name)))
    }
}
