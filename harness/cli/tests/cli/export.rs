//! An exported suite holds LLVM's answers, passes right programs, and fails wrong ones.

use serde_json::Value;

use crate::sandbox::{LINKED, Ran, Sandbox, count, in_checkout, list, text};

fn tests(sandbox: &Sandbox, target: &str) -> Vec<Value> {
    let lines = sandbox.read(&format!("suite/{target}.jsonl"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Runs the suite on LLVM itself, with `sed` between it and the runner.
fn run_through(sandbox: &Sandbox, target: &str, edit: &str) -> Ran {
    sandbox.write("edit.sed", edit);
    let program = format!("sh -c '{LINKED} 2>/dev/null | sed -u -E -f edit.sed'");
    sandbox.shell(&format!("python3 suite/run.py --only {target}/ {program}"))
}

#[test]
fn llvm_passes_every_test_and_each_planted_fault_fails() {
    let sandbox = Sandbox::linked_only();
    let manifest = sandbox.run("export suite --cases 200 --json").expect(0).json();
    assert_eq!(manifest, sandbox.json("suite/suite.json"));
    assert!(manifest["not_exported"]["schema"].is_string(), "{manifest}");
    let mut ran = sandbox.shell(&format!("python3 suite/run.py {LINKED}")).expect(0);
    for part in list(&manifest["targets"]) {
        let (target, tests) = (text(&part["target"]), count(part, "tests"));
        assert!(tests >= 30, "{part}");
        ran = ran.says(&format!("{target}: {tests} passed, 0 failed, 0 skipped"));
    }

    // Its own words, and what is optional, are a program's own affair.
    let reworded = r#"s/"message":"/&oh: /; s/"(abbreviation|bit)":[0-9]+,?//g; s/,\}/}/g"#;
    run_through(&sandbox, "decode", reworded).expect(0);
    for (target, fault, place) in [
        ("roundtrip", "s/9551615/9551614/", ".operands["),
        ("roundtrip", r#"s/"bytes":"42/"bytes":"43/"#, "answer.bytes"),
        ("roundtrip", r#"s/"blob":""/"blob":null/"#, ".blob is null"),
        ("decode", r#"s/"error":/"unread":/"#, "answer.error is null"),
        ("decode", r#"s/\],"details"/],"error":{"message":""},"details"/"#, "its error is"),
        ("layout", r#"s/"abi_align":8/"abi_align":4/"#, ".abi_align is 4, not 8"),
        ("module", r#"s/"rejected":/"accepted":/"#, "answer.rejected is null"),
    ] {
        run_through(&sandbox, target, fault).expect(1).says(&format!("FAIL {target}/")).says(place);
    }
}

#[test]
fn a_reader_is_tested_with_unusual_files_and_no_llvm() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("export suite roundtrip decode --cases 600").expect(0);
    for (target, feature) in [("roundtrip", "field.fixed-0"), ("decode", "accept.over-long-vbr")] {
        let is_example = |test: &&Value| {
            list(&test["features"]).contains(&feature.into()) && test["file"].is_string()
        };
        let tests = tests(&sandbox, target);
        let test = tests.iter().find(is_example).expect(feature);
        let file = std::fs::read(sandbox.path("suite").join(text(&test["file"]))).unwrap();
        assert_eq!(bitparity_model::Bytes(file).to_string(), test["request"]["input"]["bytes"]);
        assert!(test["answer"]["error"].is_null(), "{test}");
    }

    let right = std::fs::read_to_string(in_checkout("adapters/reader.py")).unwrap();
    let run = |source: &str| {
        sandbox.write("reader.py", source);
        sandbox.shell("python3 suite/run.py python3 reader.py")
    };
    run(&right).expect(0).says(" passed, 0 failed").says("decode: not run");
    for (line, mistake) in [
        ("self.block_info = info", "self.block_info = {}"),
        ("value | chunk << shift", "(value | chunk << shift) % 2**32"),
        (r#"+ "._""#, r#"+ "_.""#),
    ] {
        assert!(right.contains(line), "{line}");
        run(&right.replace(line, mistake)).expect(1).says("FAIL roundtrip/");
    }
}

#[test]
fn a_suite_that_compares_nothing_does_not_pass() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("export suite decode --cases 30").expect(0);
    let run = |shell| {
        sandbox.reader(shell);
        sandbox.shell("python3 suite/run.py --deadline 0.2 sh reader.sh")
    };
    let idle = r#"while read -r line; do echo '{"unsupported":"no"}'; done"#;
    run(idle).expect(2).says("nothing was compared");
    run("exit").expect(1).says("ended without a reply");
    run("sleep 600").expect(1).says("keeps hanging");
    sandbox.shell("python3 suite/run.py cat").expect(2).says("no answer to `describe`");
    sandbox.shell(&format!("python3 suite/run.py --only none {LINKED}")).expect(2);
    let cut = format!("sed -i 1d suite/decode.jsonl && python3 suite/run.py {LINKED}");
    sandbox.shell(&cut).expect(2).says("tests, not");
}

#[test]
fn a_suite_is_the_same_each_time_and_is_written_whole_or_not_at_all() {
    let sandbox = Sandbox::linked_only();
    sandbox.shell("for s in a b; do $B export $s decode --cases 30; done; diff -r a b").expect(0);
    sandbox.run("export a decode").expect(2).says("a: it is not empty");
    sandbox.run("export c decode schema --cases 30").expect(2).says("schema cannot be exported");
    sandbox.shell("rmdir c").expect(0);
}

#[test]
fn an_answer_that_the_reference_disputes_is_left_out_and_counted() {
    // This LLVM is given other bytes than the reference whenever a file has the usual magic number.
    let sandbox = Sandbox::with_oracle(
        "case $line in *4243c0de21*) line=${line%%4243c0de21*}'4243c0de\"}}' ;; esac",
    );
    sandbox.run("export suite decode --cases 100").expect(0).says("a NEW finding");
    for test in tests(&sandbox, "decode") {
        assert!(!text(&test["request"]["input"]["bytes"]).starts_with("4243c0de21"), "{test}");
    }
}

#[test]
fn a_baseline_lists_the_tests_that_must_fail() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("export suite roundtrip --cases 100").expect(0);
    let failed = run_through(&sandbox, "roundtrip", "s/9551615/9551614/").expect(1).stdout;
    let ids: Vec<_> =
        failed.lines().filter_map(|line| line.strip_prefix("FAIL ")?.split(':').next()).collect();
    let run = |listed: &[&str], program: &str| {
        sandbox.write(
            "expected",
            format!("\u{feff}# ours\r\n{}", listed.join(" # why\r\n").to_uppercase()),
        );
        sandbox.shell(&format!("python3 suite/run.py --baseline expected {program}"))
    };
    let wrong = format!("sh -c '{LINKED} | sed -u -E -f edit.sed'");
    run(&ids, &wrong).expect(0).says(&format!("{} failed as expected", ids.len()));
    run(&ids[1..], &wrong).expect(1).says(&format!("FAIL {}", ids[0]));
    run(&ids, LINKED).expect(1).says("it passes, and the baseline expects it to fail");
}
