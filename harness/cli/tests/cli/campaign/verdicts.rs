//! Most cases are evidence, and the generators find upstream's faults by themselves.

use super::{CASES, PROGRAMS, SAMPLE, row, rows};
use crate::sandbox::{count, text};

#[test]
fn nearly_all_cases_agree_and_known_faults_take_under_a_twentieth() {
    let (programs, others): (Vec<_>, Vec<_>) =
        rows().iter().partition(|row| row["target"] == "program");
    let sum = |key| programs.iter().map(|row| count(row, key)).sum::<u64>();
    assert!(sum("cases") >= 4 * PROGRAMS && sum("agreed") > sum("cases") * 93 / 100);
    assert!(sum("known") < sum("cases") / 20 && sum("both_rejected") == 0);
    for row in others {
        let percent = match text(&row["target"]) {
            "roundtrip" | "decode" | "schema" => 98,
            "intrinsic" => 96,
            "layout" if text(&row["oracle"]).starts_with("llvm") => 95,
            _ => 90,
        };
        let cases = count(row, "cases");
        assert_eq!(cases, if row["first_case"] == CASES { SAMPLE } else { CASES });
        assert!(count(row, "agreed") > cases * percent / 100, "{row}");
        assert!(count(row, "known") < cases / 20, "{row}");
    }
}

#[test]
fn of_the_streams_only_those_that_a_writer_must_refuse_are_not_compared() {
    for (target, major) in [("roundtrip", 22), ("decode", 22), ("roundtrip", 19), ("decode", 19)] {
        let Some(row) = row(target, "llvm", major) else { continue };
        let reasons = row["skip_reasons"].as_object().unwrap();
        assert!(reasons.keys().all(|reason| reason.starts_with("not a valid stream: ")), "{row}");
        assert!(count(row, "both_rejected") == 0 && count(row, "known") < 10, "{row}");
    }
    assert!(count(&row("roundtrip", "llvm", 22).unwrap()["strength"], "lowered") > 300);
}

#[test]
fn the_generators_find_upstreams_faults() {
    for (target, kind, faults) in [
        ("layout", "llvm", "dx-padding-without-size size-overflow"),
        ("layout", "mlir", "mlir-abort-on-target-type mlir-field-store-size"),
        ("intrinsic", "llvm", "dropped-type-in-22 body-of-renamed"),
        ("spirv", "llvm", "apint-drops-int8 array-length-cut global-without-function"),
        ("spirv", "llvm", "nested-undef odd-vector-crash"),
        ("spirv", "mlir", "mlir-duplicate-vector mlir-vec3-stride"),
    ] {
        let Some(row) = row(target, kind, 22) else { continue };
        for fault in faults.split(' ') {
            assert!(count(&row["found_after"], fault) > 0);
        }
    }
}
