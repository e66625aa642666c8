//! The corpus: replay, promotion, known faults, and fuzzers' inputs.

use bitparity_cases::{TARGETS, decode};
use bitparity_engine::run;

use crate::sandbox::{Sandbox, count, in_checkout, list, misreader, text};

const AGREES: &str = r#"{"format":1,"target":"roundtrip","case":{"magic":[1,2,3,4],"items":[
{"enter":{"block":8,"width":3}},
{"record":{"code":1,"operands":[5,18446744073709551615]}},
{"record":{"code":2,"operands":[]}},
"end"]}}"#;

fn witness() -> String {
    std::fs::read_to_string(in_checkout("corpus/cases/known/decode/empty-record-name.json"))
        .unwrap()
}

#[test]
fn the_committed_corpus_is_small_replays_whole_and_reaches_every_feature() {
    let sandbox = Sandbox::new();
    let corpus = in_checkout("corpus");
    let sizes = sandbox
        .shell(&format!("cd '{}' && find cases entropy -type f -printf '%s\\n'", corpus.display()));
    assert!(sizes.stdout.lines().map(|size| size.parse::<u64>().unwrap()).sum::<u64>() < 5_000_000);
    let ci = if std::env::var_os("CI").is_some() { "CI=true" } else { "" };
    let summary = sandbox.shell(&format!("{ci} $B replay --llvm all --json")).expect(0).json();
    let cases: u64 = list(&summary["targets"]).iter().map(|row| count(row, "cases")).sum();
    assert!(cases >= sizes.stdout.lines().count() as u64, "{cases}");

    // Some features need one release, and only CI is sure to have them all.
    if ci.is_empty() {
        return;
    }
    let mut missing = Vec::new();
    for target in TARGETS {
        // The row of the cases that no oracle takes lists no features, so only a count shows that one is reached.
        let rows = list(&summary["targets"]).iter().filter(|row| row["target"] == target.name);
        let is_reached = |name| rows.clone().any(|row| row["features"][name].as_u64() > Some(0));
        let features = target.features.iter().copied().filter(|&name| !is_reached(name));
        missing.extend(features.map(|name| (target.name, name)));
    }
    missing.sort();
    let beyond = [
        // No real intrinsic has the kind `pointer-to`, and libLLVM decodes only its own. The other two kinds
        // need the TableGen of 23, which cannot be installed.
        ("intrinsic", "built.pointer-to"),
        ("intrinsic", "decoded.externref"),
        ("intrinsic", "decoded.funcref"),
        ("intrinsic", "decoded.pointer-to"),
        ("intrinsic", "matched.pointer-to"),
        // The reference writes LLVM's very bytes, so this needs another writer.
        ("program", "written.same-meaning"),
    ];
    assert_eq!(missing, beyond);
}

#[test]
fn a_damaged_file_is_named_and_fails_the_replay() {
    let misnamed = "entropy/decode/0000000000000000000000000000000000000000";
    for (name, contents, words) in [
        ("cut.json", &AGREES[..90], "cut.json: EOF while parsing"),
        ("typo.json", &AGREES.replace("\"code\":2", "\"cod\":2"), "at line 4 column"),
        ("future.json", &AGREES.replace("\"format\":1", "\"format\":99"), "it has format 99"),
        ("other.json", &AGREES.replace("roundtrip", "nothing"), "there is no target"),
        (
            "kind.json",
            &AGREES.replace("\"case\"", "\"oracle\":\"lvm\",\"case\""),
            "no kind of oracle",
        ),
        ("case.json", "junk", "case.json: expected value"),
        ("entropy/dekode/input", "\u{1}", "entropy/dekode/input: "),
        (misnamed, "changed", "no longer have the SHA-1"),
    ] {
        let sandbox = Sandbox::linked_only();
        sandbox.write("corpus/good.json", AGREES);
        sandbox.write(&format!("corpus/{name}"), contents);
        sandbox.run("replay corpus").expect(1).says(words).says("1 cases agreed");
    }
}

#[test]
fn a_case_that_is_not_run_fails_the_replay() {
    let sandbox = Sandbox::linked_only();
    sandbox.shell("mkdir corpus").expect(0);
    sandbox.run("replay corpus").expect(2).says("no cases");
    sandbox.write("corpus/good.json", AGREES);
    sandbox.write("corpus/old.json", AGREES.replace("\"case\"", "\"releases\":\"3-4\",\"case\""));
    sandbox.run("replay corpus -v").expect(0).says("1 skipped: llvm 3-4 is not installed");
    sandbox
        .shell("CI=true $B replay corpus")
        .expect(2)
        .says("old.json: its oracle, llvm 3-4, is not installed");
    sandbox.run("replay corpus/old.json").expect(2).says("no case was compared");
    sandbox.write("corpus/invalid.json", AGREES.replace("\"width\":3", "\"width\":0"));
    sandbox.run("replay corpus").expect(2).says("invalid.json").says("not a valid stream");
}

#[test]
fn a_case_reads_as_people_save_it() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("case.json", format!("\u{feff}\r\n{}\r\n\r\n", AGREES.replace('\n', "\r\n\r\n")));
    sandbox.run("replay case.json").expect(0);
    sandbox.run("replay - <case.json").expect(0);
}

#[test]
fn a_known_fault_excuses_one_signature_in_its_releases_while_it_lasts() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("witness.json", witness());
    sandbox.run("replay witness.json -v").expect(0).says("known empty-record-name");
    sandbox.run("replay witness.json --no-known").expect(1).says("NEW decode-");

    let junk = sandbox.reader(r#"while read -r line; do echo '{"ok":{"entries":[]}}'; done"#);
    sandbox.run(&format!("replay witness.json {junk}")).expect(1).says("trigger is repaired");

    sandbox.write("fixed.json", witness().replace("\"code\":3", "\"code\":2"));
    sandbox.run("replay fixed.json").expect(1).says("the witness no longer shows");
}

#[test]
fn a_witness_holds_if_only_a_fresh_worker_shows_its_fault() {
    let sandbox = Sandbox::with_oracle(
        r#"case $line in *'"width":3}}'*) used=yes ;;
        *'"width":31}}'*) [ "$used" ] || [ -e fixed ] || kill -SEGV 0 ;; esac"#,
    );
    sandbox.write("agrees.json", AGREES);
    sandbox.write("dies.json", AGREES.replace(r#""width":3}"#, r#""width":31}"#));
    sandbox.run("promote dies.json --known why").expect(0);
    let summary = sandbox.run("replay agrees.json corpus --json").expect(0).json();
    let row = &summary["targets"][0];
    assert_eq!((count(row, "agreed"), count(row, "known")), (1, 1), "{row}");

    sandbox.write("fixed", "");
    sandbox.run("replay agrees.json corpus").expect(1).says("the witness no longer shows");
}

#[test]
fn a_finding_is_promoted_with_one_command() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("big.json", AGREES);
    sandbox.run("reduce big.json -o small.json").expect(2).says("shows no fault");
    sandbox
        .run(&format!("reduce big.json -o ./big.json {}", misreader()))
        .expect(2)
        .says("replace the input");
    sandbox.run(&format!("reduce big.json -o small.json {}", misreader())).expect(0);
    assert_eq!(list(&sandbox.json("small.json")["case"]["items"]).len(), 3);

    sandbox
        .run("promote small.json")
        .expect(0)
        .says("corpus/cases/regressions/roundtrip/small.json");
    sandbox.run("promote big.json --name small").expect(2).says("a different case has this name");
    sandbox.run("promote big.json --name ../up").expect(2);
    sandbox.run(&format!("replay corpus {}", misreader())).expect(1);
    sandbox.run("replay corpus").expect(0);

    sandbox.run("promote small.json --known 'no fault'").expect(2).says("shows no fault");
    let promote = format!("promote small.json --known 'a test' --corpus own {}", misreader());
    sandbox.run(&promote).expect(2).says("does not show which side is wrong");
    sandbox.run(&format!("{promote} --blame-oracle")).expect(0);
    let run = format!("run roundtrip --seed 1 --cases 300 {}", misreader());
    sandbox.run(&format!("{run} --known-faults own -v")).expect(0).says("known small");
    sandbox.shell("sed -i 's/\"releases\": \"[0-9-]*\"/\"releases\": \"3-4\"/' own/cases/known/roundtrip/small.json").expect(0);
    sandbox.run(&format!("{run} --known-faults own")).expect(1);
}

#[test]
fn a_fuzzers_inputs_become_one_reduced_finding() {
    let sandbox = Sandbox::linked_only();
    for index in 0..40 {
        sandbox.write(&format!("artifacts/crash-{index}"), run::entropy(1, &decode::TARGET, index));
    }
    let summary =
        sandbox.run(&format!("triage decode artifacts --json {}", misreader())).expect(1).json();
    let [finding] = list(&summary["findings"]) else { panic!("{summary}") };
    let shown = count(finding, "cases");
    assert!(shown > 1 && sandbox.path(text(&finding["path"])).join("report.md").exists());
    // The others made a fuzzer stop, for all that triage knows, and must not pass in silence.
    assert_eq!(list(&summary["problems"]).len() as u64, 40 - shown);

    let is_innocent = |name: &String| {
        list(&summary["problems"])
            .iter()
            .any(|p| text(&p["message"]).starts_with(&format!("{name}:")))
    };
    let guilty = (0..40)
        .map(|index| format!("artifacts/crash-{index}"))
        .find(|name| !is_innocent(name))
        .unwrap();
    sandbox.run(&format!("reduce --entropy decode {guilty} -o small {}", misreader())).expect(0);
    let size = |name| sandbox.path(name).metadata().unwrap().len();
    assert!(size("small") < size(&guilty));
    sandbox
        .run(&format!("triage decode small {}", misreader()))
        .expect(1)
        .says(text(&finding["id"]));
}

#[test]
fn the_known_faults_of_the_cursor_crash_llvms_own_tool() {
    let sandbox = Sandbox::linked_only();
    let summary = sandbox.run("run decode --seed 1 --no-known --json").expect(1).json();
    assert!(!list(&summary["findings"]).is_empty());
    for finding in list(&summary["findings"]) {
        sandbox
            .shell(&format!("{}/reproduce.sh", text(&finding["path"])))
            .expect(1)
            .says("Stack dump");
    }
}
