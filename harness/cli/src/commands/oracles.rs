use bitparity_cases::TARGETS;
use bitparity_engine::oracles::{Installed, Oracle};
use bitparity_engine::{Result, oracles};
use clap::Args;
use serde_json::json;

use crate::options::OracleOptions;
use crate::output;

/// List the oracles on this machine, and the targets that each can judge
#[derive(Args)]
#[command(
    after_help = "Examples:\n  bitparity oracles\n  bitparity oracles --llvm /opt/llvm --json"
)]
pub(crate) struct Oracles {
    #[command(flatten)]
    oracles: OracleOptions,
    /// Print one line of JSON for each
    #[arg(long)]
    json: bool,
}

impl Oracles {
    pub(crate) fn run(mut self) -> Result<u8> {
        if self.oracles.llvm.is_empty() {
            self.oracles.llvm.push("all".into());
        }
        let installed = Installed::find();
        let oracles = installed.choose(&self.oracles.llvm, self.oracles.oracle.as_deref())?;
        let targets = |oracle: &Oracle| -> Vec<_> {
            TARGETS
                .iter()
                .filter(|target| oracle.judges(target))
                .map(|target| target.name)
                .collect()
        };
        if self.json {
            for oracle in &oracles {
                output::json(&json!({
                    "oracle": oracle.to_string(),
                    "kind": oracle.kind(),
                    "version": oracle.description.version,
                    "targets": targets(oracle),
                    "worker": oracle.program.to_string(),
                }))?;
            }
        } else {
            let heading = ["oracle", "targets", "worker"].map(String::from).to_vec();
            let row = |oracle: &Oracle| {
                vec![oracle.to_string(), targets(oracle).join(" "), oracle.program.to_string()]
            };
            output::table([heading].into_iter().chain(oracles.iter().map(row)))?;
            oracles::absent(installed.oracles.iter(), TARGETS).iter().try_for_each(|note| {
                output::line("").and(output::line(format_args!("note: {note}")))
            })?;
        }
        Ok(0)
    }
}
