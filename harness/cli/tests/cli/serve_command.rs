//! `serve`, and how a run reports on it.

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, list};

#[test]
fn the_served_reference_gets_the_verdicts_of_the_built_in_one() {
    let sandbox = Sandbox::new();
    let counts = |options: &str| {
        let run = format!("run --oracle llvm --seed 1 --cases 300 --json {options}");
        let summary = sandbox.run(&run).expect(0).json();
        let row =
            |row: &serde_json::Value| ["target", "agreed", "known"].map(|key| row[key].clone());
        list(&summary["targets"]).iter().map(row).collect::<Vec<_>>()
    };
    assert_eq!(counts(&format!("--impl \"{}\"", crate::sandbox::reference())), counts(""));
    if is_installed(17) {
        sandbox.write(
            "mmx.json",
            r#"{"format":1,"target":"layout","case":{"datalayout":"","types":["x86_mmx"]}}"#,
        );
        let replay = "replay mmx.json --llvm 17 --impl";
        sandbox.run(&format!("{replay} \"$B serve --release 17\"")).expect(0);
        sandbox.run(&format!("{replay} \"$B serve\"")).expect(1).says("NEW");
    }
    sandbox.run("serve --release 3").expect(2);
}

#[test]
fn a_request_may_be_spelled_in_any_way_but_must_be_text() {
    let sandbox = Sandbox::new();
    let request = r#"{ "input": {"datalayout": "E"}, "target": "layout", "verb": "produce" }"#;
    sandbox.write("in", [b"\xef\xbb\xbf", request.as_bytes(), b"\r\n\r\n\"\xe9\"\n"].concat());
    let replies = sandbox.run("serve < in").expect(0).lines();
    assert_eq!(replies[0]["ok"]["datalayout"]["accepted"]["big_endian"], true);
    assert_eq!(replies[1]["error"], "line 1: the text is not UTF-8");
    for command in ["layout - < in", "spirv - < in", "replay in", "report in -o page.md"] {
        sandbox.run(command).says("line 3: the text is not UTF-8");
    }
}

#[test]
fn a_run_that_passes_shows_its_table_and_its_verdict() {
    let (sandbox, run) = (Sandbox::new(), "run module --seed 1 --cases 2000");
    let ran = sandbox.run(run).expect(0).says("passed: ");
    assert_eq!(ran.stdout.lines().count(), 4, "{}", ran.stdout);
    assert!(!sandbox.path("findings").exists());
    sandbox.run(&format!("{run} --verbose")).expect(0).says("\nknown ").says(" skipped: ");
}

#[test]
fn a_slow_run_gives_a_log_signs_of_life() {
    let sandbox = Sandbox::new();
    let reader = sandbox.reader("until grep -q progress:.decode log; do sleep 0.2; done");
    sandbox.run(&format!("run decode --seed 1 --cases 3 --jobs 1 --deadline 1m {reader} 2> log"));
    let log = sandbox.read("log");
    assert!(log.lines().any(|line| line.starts_with("progress: decode against llvm ")), "{log}");
}
