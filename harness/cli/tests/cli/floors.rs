//! No feature that a generator can produce may quietly stop being compared.

use std::collections::BTreeMap;

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, list};
use crate::spirv_target::kinds;

/// The agreed cases that each feature must have, over the oracles that are asked.
const FLOOR: u64 = 5;

/// Runs a target against these releases, and holds all its features to the floor but `out_of_reach`.
fn holds(target: &str, majors: &[u32], cases: u64, out_of_reach: &[&str]) {
    if !majors.iter().all(|&major| is_installed(major)) {
        return;
    }
    let llvm: String = majors.iter().map(|major| format!(" --llvm {major}")).collect();
    let kind = if target == "spirv" { "" } else { " --oracle llvm" };
    // Cargo puts rustc's own LLVM on the library path.
    let run = format!(
        "env -u LD_LIBRARY_PATH $B run {target}{llvm}{kind} --cases {cases} --seed 3 --json"
    );
    let summary = Sandbox::new().shell(&run).expect(0).json();
    let mut agreed = BTreeMap::<&str, u64>::new();
    for row in list(&summary["targets"]) {
        for (feature, count) in row["features"].as_object().unwrap() {
            *agreed.entry(feature).or_default() += count.as_u64().unwrap();
        }
    }
    assert!(agreed.len() > 20, "{agreed:?}");
    for feature in out_of_reach {
        assert_eq!(agreed.remove(feature), Some(0), "{feature} is generated after all");
    }
    agreed.retain(|_, &mut count| count < FLOOR);
    assert_eq!(agreed, BTreeMap::new(), "{target} has features below the floor of {FLOOR}");
}

#[test]
fn streams() {
    holds("roundtrip", &[22], 30_000, &[]);
    holds("decode", &[22], 30_000, &[]);
}

#[test]
fn layout() {
    holds("layout", &[19, 22, 23], 30_000, &[]);
}

#[test]
fn modules() {
    holds("module", &[19, 22], 25_000, &[]);
    holds("schema", &[22], 10_000, &[]);
}

#[test]
fn intrinsic() {
    let out_of_reach = [
        // These two are stored cases.
        "all.tables",
        "all.signatures",
        // No real intrinsic has it.
        "built.pointer-to",
        "decoded.pointer-to",
        "matched.pointer-to",
        // Only LLVM 23 has them, and its tables are not modelled.
        "decoded.externref",
        "decoded.funcref",
    ];
    holds("intrinsic", &[16, 19, 22, 23], 30_000, &out_of_reach);
}

#[test]
fn spirv() {
    if kinds().len() == 2 {
        holds("spirv", &[22], 10_000, &[]);
    }
}
