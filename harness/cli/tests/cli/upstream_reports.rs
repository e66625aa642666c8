//! What a finding's folder gives to LLVM's maintainers. `scripts/test-reports` takes every witness this way.

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, in_checkout, tool_path};

/// The report of a witness, whose folder is then `out/found`.
fn unfolded(sandbox: &Sandbox, witness: &str) -> String {
    let path = in_checkout(&format!("corpus/cases/known/{witness}.json"));
    sandbox.run(&format!("replay '{}' --no-known --out out", path.display())).expect(1);
    sandbox.shell(&format!("mv out/{} out/found", witness.replace('/', "-"))).expect(0);
    sandbox.read("out/found/report.md")
}

#[test]
fn a_crash_has_its_title_input_command_and_stack() {
    let sandbox = Sandbox::linked_only();
    let report = unfolded(&sandbox, "intrinsic/upgrade-of-scalable-bfdot");
    assert!(report.starts_with(r"# \[Intrinsics\] `opt` crashes in `llvm::"), "{report}");
    for part in [
        "```llvm\ndeclare ",
        "```sh\nopt -S input.ll\n```",
        "## Expected",
        "Stack dump",
        "| First release | llvm ",
    ] {
        assert!(report.contains(part), "{part}: {report}");
    }
    sandbox.shell("out/found/reproduce.sh").expect(1).says("The fault shows");
    sandbox.shell("LLVM_BIN=/ out/found/reproduce.sh").expect(125).says("opt is not in /");
}

#[test]
fn a_script_passes_on_the_release_that_has_the_fix() {
    let sandbox = Sandbox::new();
    if is_installed(19) && sandbox.shell("llvm-as-19 --version").code == 0 {
        let report = unfolded(&sandbox, "layout/parameter-printed-as-definition");
        assert!(report.contains("should succeed.\n\nWith llvm 2"), "{report}");
        sandbox.shell("out/found/reproduce.sh").expect(1);
        sandbox
            .shell(&format!(
                "LLVM_BIN=$(dirname $(realpath '{}')) out/found/reproduce.sh",
                tool_path("opt")
            ))
            .expect(0);
    }
}

#[test]
#[cfg(feature = "mlir")]
fn a_fault_of_mlir_is_shown_by_mlir() {
    let sandbox = Sandbox::linked_only();
    let report = unfolded(&sandbox, "layout/mlir-field-store-size");
    assert!(
        report.starts_with(r"# \[mlir\]\[DataLayout\] MLIR gives a field its store size"),
        "{report}"
    );
    sandbox.shell("out/found/reproduce.sh").expect(1).says("mlir-opt").says("bitsize = ");
}

#[test]
fn a_script_that_does_not_show_the_finding_is_left_out_with_the_reason() {
    let sandbox = Sandbox::with_oracle(r#"case $line in *'"program"'*) kill -SEGV 0 ;; esac"#);
    sandbox.write("in.ll", "declare void @f()\n");
    sandbox.run("replay in.ll --out out").expect(1);
    sandbox
        .shell("cat out/*/report.md")
        .says("There is no `reproduce.sh`, since the tools of llvm 22")
        .says("do not show the fault");
    sandbox.shell("ls out/*/reproduce.sh").expect(2);
}

#[test]
fn the_page_has_the_date_an_index_the_ir_and_the_command() {
    let sandbox = Sandbox::linked_only();
    unfolded(&sandbox, "program/largest-alignment");
    let cover = "run layout --oracle llvm --seed 77 --cases 20 --coverage --out covered -v";
    sandbox.run(cover).expect(0).says("never reached in");
    let merged = sandbox.run("report out covered -o page.html").expect(1);
    merged.says("blocks reached").never_says("never reached in");
    let page = sandbox.read("page.html");
    for part in [
        "Started 20",
        "Index of new findings",
        "align 4294967296",
        "program-largest-alignment --no-known",
        "% of ",
    ] {
        assert!(page.contains(part), "{part}: {page}");
    }
    assert!(!page.contains("&quot;text&quot;"));
}

#[test]
fn a_report_fails_for_a_pair_that_was_expected_and_not_run() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run decode --seed 77 --cases 20 --out ran").expect(0);
    let oracles = sandbox.run("oracles --oracle llvm --json").expect(0).stdout;
    let first = oracles.lines().next().unwrap();
    sandbox.write("all.json", format!("\u{feff}{first}\r\n\r\n"));
    sandbox
        .run("report ran --expect all.json -o out.md")
        .expect(2)
        .says("layout against llvm 22")
        .never_says("decode against llvm");
    sandbox.write("none.json", "");
    sandbox.run("report ran --expect none.json -o out.md").expect(2).says("names no oracle");
}

#[test]
fn triage_leaves_programs_and_cases_to_replay() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("text", "\u{feff}; a note\r\ndeclare void @f()\r\n");
    let case = in_checkout("corpus/cases/known/decode/blob-length-wraps.json");
    for file in ["text", "$DATA/zig/zig_small_x86_64.bc", case.to_str().unwrap()] {
        sandbox
            .run(&format!("triage program {file}"))
            .expect(2)
            .says("`bitparity replay` takes it");
    }
}
