//! A finding says which releases it affects, and where nothing was compared.

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, count, text};

/// The folder that a run makes for the first case of a known fault, if that is not known.
fn finding(sandbox: &Sandbox, pair: &str, fault: &str) -> String {
    let run = format!("run {pair} --oracle llvm --seed 1 --json");
    let summary = sandbox.run(&format!("{run} --cases 3000")).expect(0).json();
    let first = count(&summary["targets"][0]["found_after"], fault) - 1;
    let summary = sandbox.run(&format!("{run} --no-known --first-case {first} --cases 1"));
    text(&summary.expect(1).json()["findings"][0]["path"]).into()
}

#[test]
fn a_fault_of_the_parser_affects_every_release_that_takes_the_text() {
    if ![17, 19].into_iter().all(is_installed) {
        return;
    }
    let sandbox = Sandbox::new();
    let path = finding(&sandbox, "module --llvm 19", "symbol-number-wraps");
    let report = sandbox.read(&format!("{path}/report.md"));
    assert!(
        ["llvm 22.", "llvm 17."].iter().all(|llvm| row(&report, "| Affects").contains(llvm)),
        "{report}"
    );
    assert_eq!(row(&report, "| Does not affect"), "| Does not affect | none that was compared |");
}

/// Only a linked LLVM can write records of any schema.
#[test]
fn a_release_that_cannot_be_asked_is_not_compared() {
    if !is_installed(17) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write(
        "wrong",
        crate::sandbox::reference() + r#" | sed -u 's/"records":[[][[]/"records":[[],[/'"#,
    );
    let summary =
        sandbox.run("run schema --seed 1 --cases 20 --impl 'sh wrong' --json").expect(1).json();
    let path = text(&summary["findings"][0]["path"]);
    let report = sandbox.read(&format!("{path}/report.md"));
    assert!(row(&report, "| Not compared").contains("llvm 17."), "{report}");
    let summary = sandbox.run(&format!("replay {path} --llvm 17 --json")).expect(2).json();
    assert_eq!(summary["targets"][0]["skipped"], 1, "{summary}");
}

fn row<'r>(report: &'r str, title: &str) -> &'r str {
    report.lines().find(|line| line.starts_with(title)).unwrap_or_else(|| panic!("{report}"))
}

#[test]
fn a_finding_replays_on_the_release_that_showed_it() {
    if !is_installed(17) {
        return;
    }
    let sandbox = Sandbox::new();
    let path = finding(&sandbox, "layout --llvm 17", "parameter-printed-as-definition");
    let report = sandbox.read(&format!("{path}/report.md"));
    assert!(report.lines().any(|row| row.starts_with("| Does not") && row.contains("llvm 22.")));
    sandbox.run(&format!("replay {path} --no-known")).expect(1).says("llvm 17.");
    sandbox.run(&format!("replay {path} --no-known --llvm 22")).expect(0);
    let case = sandbox.read(&format!("{path}/case.json"));
    sandbox.write("far.json", case.replace("\"found_on\": 17", "\"found_on\": 15"));
    sandbox
        .run(&format!("replay far.json {path} --no-known"))
        .says("error: far.json: its oracle, llvm 15, is not");
    // As a regression, it is hidden.
    sandbox.run(&format!("replay {path}")).expect(2).says("hides this case");
}
