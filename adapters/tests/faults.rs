//! With no corpus, a short run finds a real fault in each crate, and reduces it.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

/// Runs `roundtrip`, and gives the reduced case of the finding whose signature has `words`.
fn reduced(adapter: &str, words: &str) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    let output = Command::new(Path::new(adapter).with_file_name("bitparity"))
        .args(["run", "roundtrip", "--seed=1", "--cases=600", "--no-known", "--json", "--impl"])
        .arg(format!("'{adapter}'"))
        .current_dir(&folder)
        .output()
        .expect("`cargo build -p bitparity` builds the program");
    assert_eq!(output.status.code(), Some(1), "{}", String::from_utf8_lossy(&output.stderr));
    let summary: Value = serde_json::from_slice(&output.stdout).unwrap();

    // The adapter itself is not the fault: each kind of operand comes through it.
    for feature in ["field.vbr", "field.char6", "array.fixed", "array.char6", "blob.padded"] {
        assert!(summary["targets"][0]["features"][feature].as_u64() > Some(0), "{feature}");
    }
    let findings = summary["findings"].as_array().unwrap();
    let finding =
        findings.iter().find(|found| found["signature"].as_str().unwrap().contains(words));
    let path = finding.unwrap_or_else(|| panic!("{summary}"))["path"].as_str().unwrap();
    let case = fs::read(folder.path().join(path).join("case.json")).unwrap();
    serde_json::from_slice::<Value>(&case).unwrap()["case"]["items"].as_array().unwrap().clone()
}

/// LLVM reads `Fixed(0)` and `VBR(0)` as the literal 0, and its own writer emits them.
fn has_zero_width(items: &[Value]) -> bool {
    let mut operands = items.iter().filter_map(|item| item["define"].as_array()).flatten();
    operands.any(|operand| [json!({"fixed": 0}), json!({"vbr": 0})].contains(operand))
}

#[test]
fn llvm_bitcode_refuses_to_define_a_field_of_no_bits() {
    let items = reduced(env!("CARGO_BIN_EXE_adapt-llvm-bitcode"), "abbreviation width");
    assert!(items.len() <= 4 && has_zero_width(&items), "{items:?}");
}

#[test]
fn llvm_bitstream_refuses_to_read_a_field_of_no_bits() {
    let items = reduced(env!("CARGO_BIN_EXE_adapt-llvm-bitstream"), "bitcursor error");
    assert!(items.len() <= 4 && has_zero_width(&items), "{items:?}");
}
