//! One default run against every oracle, and what its summary must show.

mod features;
mod verdicts;

use std::sync::LazyLock;

use bitparity_cases::TARGETS;
use serde_json::Value;

use crate::oracles::is_there;
use crate::sandbox::{Sandbox, list, text};

/// Those of a default run, for each target and oracle.
pub(crate) const CASES: u64 = 10_000;
pub(crate) const SEED: u64 = 1;

/// These ask much the same of every release, so only the first gets a whole run.
pub(crate) const SAMPLED: [&str; 1] = ["schema"];
pub(crate) const SAMPLE: u64 = 1_000;

/// A program costs as much as a hundred other cases. The first oracle gets four times as many.
pub(crate) const PROGRAMS: u64 = 150;

static ROWS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let rows = |arguments: String| {
        let summary =
            Sandbox::new().run(&format!("run {arguments} --seed {SEED} --json")).expect(0).json();
        list(&summary["targets"]).to_vec()
    };
    let whole = TARGETS
        .iter()
        .map(|target| target.name)
        .filter(|name| !SAMPLED.contains(name) && *name != "program");
    let (whole, sampled) = (whole.collect::<Vec<_>>().join(" "), SAMPLED.join(" "));
    let samples = format!("{sampled} --llvm all --first-case {CASES} --cases {SAMPLE}");
    let programs = format!("program --llvm all --cases {PROGRAMS}");
    let more = format!("program --first-case {PROGRAMS} --cases {}", 3 * PROGRAMS);
    [format!("{whole} --llvm all"), sampled, samples, more, programs].map(rows).concat()
});

fn rows() -> &'static [Value] {
    &ROWS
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
