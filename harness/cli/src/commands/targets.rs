use bitparity_cases::TARGETS;
use bitparity_engine::Result;
use clap::Args;
use serde_json::json;

use crate::output;

/// List the targets and the question that each asks
#[derive(Args)]
#[command(after_help = "Examples:\n  bitparity targets\n  bitparity targets --json")]
pub(crate) struct Targets {
    /// Print one line of JSON for each, with the names of its features
    #[arg(long)]
    json: bool,
}

impl Targets {
    pub(crate) fn run(self) -> Result<u8> {
        if self.json {
            TARGETS.iter().try_for_each(|target| {
                output::json(&json!({"target": target.name, "question": target.question, "features": target.features}))
            })?;
        } else {
            output::table(
                TARGETS.iter().map(|target| vec![target.name.into(), target.question.into()]),
            )?;
        }
        Ok(0)
    }
}
