use std::path::PathBuf;

use bitparity_engine::stored::Stored;
use bitparity_engine::{Error, Releases, Result, promote};
use clap::Args;
use clap::builder::NonEmptyStringValueParser;

use crate::options::SetupOptions;
use crate::output;

/// Add a finding to a corpus, as a regression or as a known fault
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    bitparity promote findings/roundtrip-8d41c07e22 --name blob-padding\n  \
    bitparity promote findings/decode-3f2a1c9b7e --known 'LLVM reads past the record'")]
pub(crate) struct Promote {
    /// A finding's folder, or a case file
    finding: PathBuf,
    /// Make it a known fault of upstream's, for this reason [default: a regression]
    #[arg(long, value_name = "REASON", value_parser = NonEmptyStringValueParser::new())]
    known: Option<String>,
    /// The oracle is the side that is wrong; needed where the finding does not show that itself
    #[arg(long, requires = "known")]
    blame_oracle: bool,
    /// The address of upstream's report
    #[arg(long, value_name = "URL", requires = "known")]
    upstream: Option<String>,
    /// The releases that it is for: 22, 16-22, 16- or 16-17,21- [default: for a known fault, the
    /// installed ones that show it, and any later; for a regression, all]
    #[arg(long, value_name = "RANGE")]
    releases: Option<Releases>,
    /// The name of its file [default: that of the finding]
    #[arg(long)]
    name: Option<String>,
    /// The corpus
    #[arg(long, value_name = "DIR", default_value = "corpus")]
    corpus: PathBuf,
    #[command(flatten)]
    setup: SetupOptions,
}

impl Promote {
    pub(crate) fn run(self) -> Result<u8> {
        let mut stored = Stored::load(&self.finding)?;
        if stored.base.is_some() || self.setup.base.is_some() {
            return Err(Error::at(&self.finding)(
                "a difference between two builds is no fault of either, and cannot be promoted",
            ));
        }
        match self.known {
            Some(reason) => {
                promote::mark_known(
                    &self.setup.setup()?,
                    &mut stored,
                    reason,
                    self.upstream,
                    self.releases,
                    self.blame_oracle,
                )
                .map_err(Error::at(&self.finding))?;
            }
            None => {
                (stored.known, stored.releases, stored.assertions) = (None, self.releases, None)
            }
        }
        stored.found_on = None;
        let named = if self.finding.ends_with("case.json") {
            self.finding.parent()
        } else {
            Some(&*self.finding)
        };
        let own_name =
            named.and_then(|path| path.file_stem()).unwrap_or_default().to_string_lossy();
        let path = promote::add(&self.corpus, self.name.as_deref().unwrap_or(&own_name), &stored)?;
        output::line(path.display())?;
        Ok(0)
    }
}
