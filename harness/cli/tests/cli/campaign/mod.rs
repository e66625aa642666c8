//! One default run against every oracle, and what its summary must show.

mod features;
mod verdicts;

use std::sync::LazyLock;

use serde_json::Value;

use crate::oracles::is_there;
use crate::sandbox::{Sandbox, list, text};

/// Those of a default run, for each target and oracle.
pub(crate) const CASES: u64 = 10_000;
pub(crate) const SEED: u64 = 1;

static SUMMARY: LazyLock<Value> = LazyLock::new(|| {
    Sandbox::new().run(&format!("run --llvm all --seed {SEED} --json")).expect(0).json()
});

fn rows() -> &'static [Value] {
    list(&SUMMARY["targets"])
}

/// The row of a target and an oracle, if this machine has what they need.
fn row(target: &str, kind: &str, major: u32) -> Option<&'static Value> {
    let oracle = format!("{kind} {major}.");
    let is_it = |row: &&Value| row["target"] == target && text(&row["oracle"]).starts_with(&oracle);
    let found = rows().iter().find(is_it);
    let alone = || is_there(&format!("run {target} --llvm {major} --oracle {kind} --cases 1"));
    assert!(found.is_some() || !alone(), "the run leaves out {target} against {oracle}");
    found
}
