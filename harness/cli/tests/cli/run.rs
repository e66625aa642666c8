use serde_json::Value;

use crate::sandbox::{Sandbox, misreader, text};

#[test]
fn a_seed_gives_the_same_result_for_any_number_of_jobs() {
    let result = |seed, jobs| {
        let sandbox = Sandbox::linked_only();
        let arguments =
            format!("run roundtrip --seed {seed} --cases 400 --jobs {jobs} --json {}", misreader());
        let mut summary = sandbox.run(&arguments).expect(1).json();
        summary["started"] = Value::Null;
        summary["targets"][0]["seconds"] = Value::Null;
        summary["targets"][0]["oracle_seconds"] = Value::Null;
        let case = sandbox.read(&format!("{}/case.json", text(&summary["findings"][0]["path"])));
        (summary, case)
    };
    assert_eq!(result(5, 1), result(5, 3));
    assert_ne!(result(5, 1).0["targets"][0]["features"], result(6, 1).0["targets"][0]["features"]);
}

#[test]
fn a_missing_llvm_is_exit_2_with_the_command_that_installs_it() {
    Sandbox::linked_only().run("run --llvm 9").expect(2).says("scripts/");
    let sandbox = Sandbox::without_worker();
    sandbox.shell("BITPARITY_LLVM_PATH= $B run roundtrip").expect(2).says("scripts/");
    sandbox.run("run").expect(2).says("scripts/run");
    sandbox.run("run decode --llvm 22").expect(2).says("scripts/link-llvm 22");
    sandbox.run("check --llvm 9 $DATA/damaged/intact.bc").expect(2).says("--no-llvm");
    sandbox.run("check --no-llvm $DATA/damaged/intact.bc").expect(0);
}

#[test]
fn a_run_that_compares_nothing_fails() {
    let sandbox = Sandbox::linked_only();
    let idle = sandbox.reader(r#"while read -r line; do echo '{"unsupported":"not today"}'; done"#);
    let ran = sandbox.run(&format!("run --cases 50 {idle}")).expect(2);
    ran.says("none of 50 cases agreed").says("implementation: not today").says("not applicable");
    sandbox
        .run(&format!("run roundtrip {idle}"))
        .expect(2)
        .says("the implementation lacks roundtrip");
}

#[test]
fn an_interrupted_run_keeps_its_counts_and_does_not_pass() {
    let sandbox = Sandbox::with_oracle(
        "case $line in *produce*) [ -e sent ] || { : >sent; kill -TERM $PPID; } ;; esac",
    );
    sandbox.run("run roundtrip --time 1h --jobs 1 --out out").expect(2).says("interrupted");
    assert_eq!(sandbox.json("out/summary.json")["problems"][0]["kind"], "incomplete");
}

#[test]
fn a_finding_that_cannot_be_saved_is_still_reported() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("findings", "in the way");
    let ran = sandbox.run(&format!("run roundtrip --seed 1 --cases 100 {}", misreader()));
    assert_ne!(ran.says("NEW roundtrip-").says("is not saved").code, 0);
}

#[test]
fn wrong_usage_is_exit_2() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run roundabout").expect(2).says("the targets are roundtrip, decode");
    for arguments in [
        "--cases 0",
        "--time soon",
        "--cases 5 --time 5s",
        "--jobs 0",
        "--release x",
        "--first-case 5",
        "--out /dev/null/x",
    ] {
        sandbox.run(&format!("run {arguments}")).expect(2);
    }
}
