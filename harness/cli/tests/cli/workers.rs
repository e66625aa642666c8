//! An oracle that dies, hangs or swells is an observation, and the run goes on.

use serde_json::Value;

use crate::sandbox::{LINKED, Sandbox, count, list, text};

/// Runs `roundtrip` with an oracle that does `misdeed` when asked to write a block whose ids are
/// 31 bits wide.
fn run_with(misdeed: &str, options: &str, code: i32) -> (Sandbox, Value) {
    let sandbox =
        Sandbox::with_oracle(&format!("case $line in *'\"width\":31}}'*) {misdeed} ;; esac"));
    let arguments = format!("run roundtrip --seed 3 --cases 60 --jobs 1 --json {options}");
    let summary = sandbox.run(&arguments).expect(code).json();
    let row = &summary["targets"][0];
    assert_eq!(count(row, "agreed") + count(row, "new"), 60);
    assert!(count(row, "agreed") > 40);
    (sandbox, summary)
}

#[test]
fn a_crash_is_confirmed_reduced_and_survived() {
    let (sandbox, summary) = run_with("echo 'LLVM ERROR: width 31' >&2; kill -SEGV 0", "", 1);
    let [finding] = list(&summary["findings"]) else { panic!("{summary}") };
    assert_eq!(finding["signature"], "oracle produce: SIGSEGV: LLVM ERROR: width N");
    assert_eq!(finding["message"], "LLVM ERROR: width 31");
    let case = sandbox.json(&format!("{}/case.json", text(&finding["path"])));
    assert_eq!(list(&case["case"]["items"]).len(), 2, "{case}");
}

#[test]
fn a_kill_that_does_not_come_again_is_no_finding_but_is_kept_and_shown() {
    let (sandbox, summary) = run_with("[ -e killed ] || { : >killed; kill -KILL 0; }", "", 0);
    assert_eq!(count(&summary["targets"][0], "unconfirmed"), 1);
    let path = text(&summary["unconfirmed"][0]["path"]);
    assert!(sandbox.read(&format!("{path}/case.json")).contains(r#""width":31"#));
    sandbox.run("report findings -o page.md").expect(0).says("oracle produce: SIGKILL").says(path);
}

#[test]
fn a_hang_ends_at_the_deadline() {
    let (_, summary) = run_with("sleep 600", "--deadline 400ms", 1);
    assert_eq!(summary["findings"][0]["kind"], "hang");
}

#[test]
fn a_worker_that_swells_is_stopped() {
    let sandbox = Sandbox::linked_only();
    // The memory is that of a child in another process group.
    let hog = sandbox.reader("read -r line; setsid tail /dev/zero; exit");
    sandbox.write(
        "case.json",
        r#"{"format":1,"target":"decode","case":{"stream":{"magic":[0,0,0,0],"items":[]}}}"#,
    );
    sandbox
        .run(&format!("replay case.json {hog} --memory 256"))
        .expect(1)
        .says("passed its memory limit");
}

#[test]
fn breaking_the_protocol_is_exit_2() {
    let sandbox = Sandbox::linked_only();
    sandbox
        .run("run --impl no-such-program")
        .expect(2)
        .says("cannot start the worker `no-such-program`");
    sandbox.run("run --impl cat").expect(2).says("breaks the protocol");
    sandbox.run("run --impl 'ls no-such-file'").expect(2).says("ls: ");
    sandbox.run("run --impl false").expect(2).says("no answer to `describe`: exit code 1");
    let babbler =
        Sandbox::with_oracle("case $line in *produce*) echo '{\"verb\":\"sing\"}' ;; esac");
    babbler.run("run roundtrip").expect(2).says("a request was refused");
}

#[test]
fn a_worker_that_cannot_start_is_quoted_with_its_numbers() {
    let sandbox = Sandbox::linked_only();
    for before in ["", "echo loading >&2"] {
        sandbox.write(
            "old.sh",
            format!("{before}\necho 'libLLVM.so.22 needs glibc 2.38' >&2; exit 3"),
        );
        let ran = sandbox.run("run --impl 'sh old.sh'").expect(2);
        assert!(!ran.says("exit code 3: libLLVM.so.22 needs glibc 2.38").stderr.contains("N.N"));
    }
}

#[test]
fn an_implementation_that_fails_only_after_other_cases_does_not_pass() {
    let sandbox = Sandbox::linked_only();
    // It answers `describe` and one question, and then its input ends.
    let command = format!("--impl \"sh -c 'sed -u 2q | {LINKED}'\"");
    let summary = sandbox
        .run(&format!("run decode --seed 1 --cases 10 --jobs 1 --json {command}"))
        .expect(1)
        .json();
    assert!(
        text(&summary["findings"][0]["signature"]).starts_with("only after other cases"),
        "{summary}"
    );
}
