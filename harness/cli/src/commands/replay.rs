use std::path::PathBuf;

use bitparity_engine::{Error, Result, corpus, replay};
use clap::Args;
use clap::builder::FalseyValueParser;

use crate::given;
use crate::options::SetupOptions;
use crate::results::ResultOptions;

/// Run stored cases: regressions must agree, and known faults must still show
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity replay\n  bitparity replay findings/decode-3f2a1c9b7e\n  \
                  bitparity replay llvm/test/Assembler --llvm build\n  \
                  bitparity replay corpus/cases/known/layout --no-known --out reports"
)]
pub(crate) struct Replay {
    /// Case files, findings, programs as .ll or .bc, or folders of them; with --impl, any bitstream too [default: the built-in corpus]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail if a case's oracle is not installed
    #[arg(long, env = "CI", value_parser = FalseyValueParser::new(), hide_env_values = true)]
    require_oracles: bool,
    /// Report the share of LLVM's reader, writer, verifier and parser that the cases reach
    #[arg(long)]
    coverage: bool,
    #[command(flatten)]
    setup: SetupOptions,
    #[command(flatten)]
    results: ResultOptions,
}

impl Replay {
    pub(crate) fn run(self) -> Result<u8> {
        let mut entries = Vec::new();
        for path in &self.paths {
            let found = match self.setup.subject.implementation {
                Some(_) => corpus::load_with(path, given::entries),
                None => corpus::load(path),
            }?;
            if found.is_empty() {
                return Err(Error::at(path)("there are no cases in it"));
            }
            entries.extend(found);
        }
        if self.paths.is_empty() {
            entries =
                corpus::built_in([bitparity_corpus::cases(), bitparity_corpus::entropy()].concat());
        }
        let mut setup = self.setup.setup()?;
        if !self.setup.no_known && self.setup.base.is_none() {
            setup.known.extend(corpus::known_faults(&entries));
        }
        let out = self.results.claim(&setup)?;
        let chosen = &self.setup.oracles;
        let options = replay::Replay {
            any_oracle: chosen.llvm.is_empty() && chosen.oracle.is_none(),
            require_oracles: self.require_oracles,
            unfolds_witnesses: self.results.out.is_some(),
            measures: self.coverage,
            out: &out.folder,
        };
        self.results.finish(&replay::replay(&setup, &entries, &options)?, &out)
    }
}
