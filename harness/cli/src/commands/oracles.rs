use std::slice;

use bitparity_cases::TARGETS;
use bitparity_engine::oracles::{ASSERTIONS, Installed, Oracle};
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
        let (installed, kind) = (Installed::find(), self.oracles.oracle.as_deref());
        if self.oracles.llvm.is_empty() {
            let is_there =
                |wanted: &String| installed.choose(slice::from_ref(wanted), kind).is_ok();
            self.oracles
                .llvm
                .extend(["all", ASSERTIONS].map(String::from).into_iter().filter(is_there));
        }
        let oracles =
            installed.choose(&self.oracles.llvm, kind).or_else(|_| self.oracles.choose())?;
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
                    "assertions": oracle.has_assertions(),
                    "targets": targets(oracle),
                    "worker": oracle.program.to_string(),
                }))?;
            }
        } else {
            let heading = ["oracle", "assertions", "targets", "worker"].map(String::from).to_vec();
            let row = |oracle: &Oracle| {
                let assertions = if oracle.has_assertions() { "yes" } else { "no" };
                vec![
                    oracle.to_string(),
                    assertions.into(),
                    targets(oracle).join(" "),
                    oracle.program.to_string(),
                ]
            };
            output::table([heading].into_iter().chain(oracles.iter().map(row)))?;
            oracles::absent(installed.oracles.iter(), TARGETS).iter().try_for_each(|note| {
                output::line("").and(output::line(format_args!("note: {note}")))
            })?;
        }
        Ok(0)
    }
}
