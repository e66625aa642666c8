mod command;
mod stream;

use std::path::{Path, PathBuf};
use std::time::Duration;

use bitparity_cases::Target;
use bitparity_engine::reduce::{reduce, reduce_entropy};
use bitparity_engine::stored::Stored;
use bitparity_engine::worker::Program;
use bitparity_engine::{Error, Result, Setup, files, promote};
use bitparity_inspect::text;
use clap::Args;

use crate::options::SetupOptions;
use crate::{options, output};

/// Shrink a bitstream while its error and the cause of that stay the same, or a stored case while its
/// finding does
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity reduce refused.bc -o small.bc\n  \
    bitparity reduce big.bc --test './crashes-my-reader.sh {}' -o small.bc\n  \
    bitparity reduce findings/decode-3f2a1c9b7e -o small.json\n  \
    bitparity reduce --entropy decode fuzz/artifacts/decode/crash-0a1b -o small")]
pub(crate) struct Reduce {
    /// A bitstream or a container of one, a case file, or a finding's folder; - is standard input
    file: PathBuf,
    /// Where to write the smaller one
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Shrink a bitstream while this exits with 0 within --deadline. It gets the file in place of
    /// {}, or else last
    #[arg(long, value_name = "COMMAND", value_parser = options::program, conflicts_with_all = ["entropy", "implementation"])]
    test: Option<Program>,
    /// Shrink a module while it breaks the same rule of bitparity's, and ask no LLVM
    #[arg(long, conflicts_with_all = ["entropy", "implementation", "test", "llvm", "oracle"])]
    no_llvm: bool,
    /// Stop shrinking a bitstream after this long: 90s, 10m
    #[arg(long, value_parser = options::duration)]
    time: Option<Duration>,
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
        files::keep_apart(&self.file, &self.output)?;
        let input = if self.file.is_dir() { None } else { Some(files::read(&self.file)?) };
        let is_case =
            |input: &[u8]| text::decode(input).is_ok_and(|text| text.trim_start().starts_with('{'));
        let (before, after, summary) = match (input, self.entropy) {
            (Some(input), Some(target)) => self.input(&self.setup.setup()?, target, input)?,
            (Some(input), None) if !is_case(&input) => self.bitstream(input)?,
            (Some(input), None) => {
                self.case(Stored::parse(&input).map_err(Error::at(&self.file))?)?
            }
            (None, _) => self.case(Stored::load(&self.file)?)?,
        };
        output::file(&self.output, &after)?;
        let result = format!("{before} -> {} bytes: {summary}", after.len());
        if self.output == Path::new("-") {
            output::note(&result)
        } else {
            output::line(result)?
        }
        Ok(0)
    }

    fn case(&self, mut stored: Stored) -> Result<Reduced> {
        if self.test.is_some() {
            return Err(Error::at(&self.file)(
                "--test is for a bitstream, and this is a stored case",
            ));
        }
        let setup = &self.setup.setup()?;
        let before = stored.to_text().len();
        let (oracle, finding) =
            promote::reproduce(setup, &stored).map_err(Error::at(&self.file))?;
        let (case, finding) = reduce(&mut setup.judge(oracle)?, stored.case, finding)?;
        (stored.case, stored.note) = (case, finding.summary);
        Ok((before, stored.to_text().into(), stored.note))
    }

    fn input(&self, setup: &Setup, target: &Target, input: Vec<u8>) -> Result<Reduced> {
        for oracle in setup.oracles.iter().filter(|oracle| oracle.judges(target)) {
            let reduced = reduce_entropy(&mut setup.judge(oracle)?, target, input.clone())?;
            if let Some((smaller, finding)) = reduced {
                return Ok((input.len(), smaller, finding.summary));
            }
        }
        Err(Error::at(&self.file)(format!("the input shows no fault in {}", target.name)))
    }
}
