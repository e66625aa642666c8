//! No feature that a generator can produce may quietly stop being compared.

use std::collections::BTreeMap;

use super::{CASES, SEED, row, rows};
use crate::intrinsic_target::{absent_kinds, in_groups, unreached_in};
use crate::sandbox::{Sandbox, list, unreached};

/// The agreed cases that each feature must have, over all oracles.
const FLOOR: u64 = 5;

const OUT_OF_REACH: [&str; 7] = [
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

#[test]
fn each_has_its_floor_of_agreed_cases() {
    let needed = [16, 19, 22, 23].map(|major| row("intrinsic", "llvm", major));
    if needed.contains(&None) || row("spirv", "mlir", 22).is_none() {
        return;
    }
    // Few cases are put to TableGen, so what it refuses needs more of them.
    let run = format!("run intrinsic --llvm 22 --seed {SEED} --first-case {CASES}");
    let further = Sandbox::new().run(&format!("{run} --cases 20000 --json")).expect(0).json();
    let mut agreed = BTreeMap::<(&str, &str), u64>::new();
    for row in rows().iter().chain(list(&further["targets"])) {
        for (feature, count) in row["features"].as_object().unwrap() {
            let target = row["target"].as_str().unwrap();
            *agreed.entry((target, feature)).or_default() += count.as_u64().unwrap();
        }
    }
    for feature in OUT_OF_REACH {
        assert_eq!(agreed.remove(&("intrinsic", feature)), Some(0), "{feature} is generated");
    }
    // The reference writes LLVM's own bytes.
    assert_eq!(agreed.remove(&("program", "written.same-meaning")), Some(0));
    assert!(agreed.len() > 600);
    agreed.retain(|_, &mut count| count < FLOOR);
    assert_eq!(agreed, BTreeMap::new(), "these features are below the floor of {FLOOR}");
}

#[test]
fn each_release_agrees_on_every_feature_of_layouts_that_it_has() {
    let flags = "specifier.p-name pointer-flag.u pointer-flag.e reject-layout.name";
    let newest = "specifier.ve pointer-flag.z pointer-flag.o type.byte";
    let checks = "reject-type.target-parameters reject-text.recursive reject-text.width";
    let scalable = "size.scalable-struct size.scalable-array reject-layout.index-too-wide";
    for (major, lacks) in [
        (16, format!("{newest} {flags} {checks} {scalable}")),
        (19, format!("{newest} {flags} {checks}")),
        (22, format!("{newest} type.x86_mmx")),
        (23, "type.x86_mmx".into()),
    ] {
        let Some(row) = row("layout", "llvm", major) else { continue };
        let mut lacks: Vec<_> = lacks.split(' ').collect();
        lacks.sort();
        assert_eq!(unreached(row), lacks, "LLVM {major}");
    }
}

#[test]
fn each_release_agrees_on_every_feature_of_modules_that_it_has() {
    let checks = "reject-table.recursive reject-table.target-parameters";
    for major in 16..=23 {
        let lacks = if major < 20 { checks } else { "" };
        let Some(row) = row("module", "llvm", major) else { continue };
        assert_eq!(unreached(row).join(" "), lacks, "LLVM {major}");
    }
}

#[test]
fn each_release_agrees_on_every_descriptor_and_token_rule_that_it_has() {
    for major in [16, 19, 22, 23] {
        let Some(row) = row("intrinsic", "llvm", major) else { continue };
        let unreached = |groups: &[&str]| unreached_in(row, groups);
        let groups = ["built", "matched"];
        assert_eq!(unreached(&groups), in_groups(&groups, &absent_kinds(major)), "{major}");
        // LLVM 23 leaves no declaration unchecked.
        let absent = Vec::from_iter((major == 23).then_some("verdict.unchecked"));
        assert_eq!(unreached(&["token", "usage", "route", "verdict"]), absent, "{major}");
        assert_eq!(unreached(&["token-like"]).len(), if major < 22 { 22 } else { 0 });
        assert_eq!(unreached(&["table"]).len(), if major < 23 { 0 } else { 3 });
        if major == 22 {
            assert_eq!(unreached(&["declared"]), in_groups(&["declared"], &absent_kinds(23)));
            assert_eq!(unreached(&["mangled"]), ["mangled.byte", "mangled.x86_mmx"]);
        }
    }
}

#[test]
fn each_oracle_of_spirv_agrees_on_all_of_its_features() {
    for kind in ["llvm", "mlir"] {
        let Some(row) = row("spirv", kind, 22) else { continue };
        let mut own = unreached(row);
        own.retain(|name| name.starts_with("mlir") == (kind == "mlir"));
        assert_eq!(own, [""; 0]);
    }
}
