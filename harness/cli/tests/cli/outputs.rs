//! What the commands write: files, summaries and lines.

use std::io::{Write, stderr};

use serde_json::json;

use crate::sandbox::{LINKED, Sandbox};

#[test]
fn no_command_loosens_a_files_permissions() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("a.ll", "@a = global i8 1");
    sandbox.run("asm a.ll -o a.bc && $B run decode --cases 10 --out out").expect(0);
    for (command, file) in [
        ("asm a.ll -o b.bc", "b.bc"),
        ("convert a.bc --to schema -o b.bc", "b.bc"),
        ("reduce $DATA/damaged/array-element.bc -o b.bc", "b.bc"),
        ("report out -o r.md", "r.md"),
        ("run decode --seed 77 --cases 10 --out out", "out/summary.json"),
    ] {
        for mode in ["600", "640"] {
            let script =
                format!("umask 0; : > {file}; chmod {mode} {file}; $B {command} > /dev/null");
            let ran = sandbox.shell(&format!("{script} && test -s {file} && stat -c %a {file}"));
            assert_eq!(ran.expect(0).stdout.trim(), mode, "{command}");
        }
    }
    // A new script keeps to the umask.
    let script = "umask 077; $B run decode --seed 1 --no-known --out new";
    sandbox.shell(script).expect(1);
    sandbox
        .shell("umask 077; $B export new/suite decode --cases 50; test -x new/suite/run.py")
        .expect(0);
    assert_eq!(sandbox.shell("find new -perm /077").expect(0).stdout, "");
    assert_ne!(sandbox.shell("find new -name reproduce.sh -perm 700").stdout, "");
}

/// An implementation that makes `asked` when it gets its first case, and waits for `go`.
fn waiting(sandbox: &Sandbox) -> &'static str {
    sandbox.reader(&format!(
        "read -r line; : > asked; until [ -e go ]; do sleep 0.05; done
        {{ echo \"$line\"; cat; }} | {LINKED}"
    ))
}

#[test]
fn a_second_job_on_one_folder_is_refused_and_touches_nothing() {
    let sandbox = Sandbox::linked_only();
    let script = format!(
        "$B run decode --cases 10 --jobs 1 --deadline 1m --out out {} & until [ -e asked ] || ! kill -0 $!; do sleep 0.05; done
        $B run decode --cases 20 --out out; second=$?; $B replay --out out; third=$?
        : > go; wait $!; echo $? $second $third",
        waiting(&sandbox)
    );
    sandbox.shell(&script).says("0 2 2").says("another job is writing to this folder");
    assert_eq!(sandbox.json("out/summary.json")["targets"][0]["cases"], 10);
}

#[test]
fn a_job_that_cannot_start_leaves_the_summary_and_one_that_dies_leaves_no_pass() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run decode --seed 77 --cases 10 --out out").expect(0);
    let before = sandbox.read("out/summary.json");
    sandbox.shell("mkdir none").expect(0);
    for job in [
        "run decode --impl false",
        "run decode --llvm 15",
        "run decode --known-faults absent",
        &format!("run roundtrip {}", waiting(&sandbox)),
        "replay absent",
        "replay --impl false",
        "triage decode none",
    ] {
        sandbox.run(&format!("{job} --out out")).expect(2);
        assert_eq!(sandbox.read("out/summary.json"), before, "{job}");
    }
    let script = format!(
        "$B run decode --out out {} & until [ -e asked ] || ! kill -0 $!; do sleep 0.05; done; kill -KILL $!; wait
        $B report out -o out.md",
        waiting(&sandbox)
    );
    sandbox.shell(&script).expect(2).says("did not finish");
}

#[test]
fn a_full_temporary_folder_is_exit_2_and_no_finding() {
    let sandbox = Sandbox::linked_only();
    sandbox
        .shell("mkdir tmp; TMPDIR=absent $B run layout")
        .expect(2)
        .says("temporary folder absent");
    if sandbox.shell("unshare -rm mount -t tmpfs none tmp").code != 0 {
        return writeln!(stderr(), "SKIPPED part of a test: no file system can be mounted here")
            .unwrap();
    }
    // One is full from the start, and the other fills with what the worker prints.
    for (size, job) in [
        ("4k", "run layout"),
        ("4k", "reduce $DATA/damaged/intact.bc --test false -o small"),
        ("4k", "check $DATA/damaged/intact.bc"),
        ("80k", "run layout --seed 77 --cases 10000 --jobs 2"),
    ] {
        let mount = format!("mount -t tmpfs -o size={size} none tmp");
        let ran = sandbox.shell(&format!("unshare -rm sh -c '{mount} && TMPDIR=tmp $B {job}'"));
        ran.expect(2).says("cannot write to the temporary folder tmp").says("No space left");
        assert!(!sandbox.path("findings").exists());
    }
}

#[test]
fn a_name_cannot_forge_a_line() {
    let sandbox = Sandbox::linked_only();
    let name = "a\nforged.bc: valid\u{2028}forged.bc";
    sandbox.write(&format!("in/{name}"), "BC");
    std::os::unix::fs::symlink("gone", sandbox.path(&format!("in/link{name}"))).unwrap();
    // LLVM repeats a file's producer in its errors.
    let producer = format!("record 1 {:?}", b"\nforged.bc: valid\n");
    let edit = format!("sed '3,4s/record 1 .*/{producer}/'");
    sandbox
        .shell(&format!("$B dump $DATA/damaged/array-element.bc | {edit} | $B asm - -o in/p.bc"))
        .expect(0);
    for command in
        ["check in", "check in/*", "dump in/link*", "asm in/a* -o out", "replay in/link*"]
    {
        let ran = sandbox.run(command).says("a\\nforged.bc").never_says("\u{2028}");
        let mut lines = ran.stdout.lines().chain(ran.stderr.lines());
        assert!(!lines.any(|line| line.trim_start().starts_with("forged")), "{}", ran.stdout);
    }
}

#[test]
fn junit_is_well_formed_whatever_a_summary_holds() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run decode --seed 77 --cases 10 --out out").expect(0);
    let mut summary = sandbox.json("out/summary.json");
    summary["problems"] = json!([{"kind": "incomplete", "message": "\u{fffe}\u{ffff}\0\u{b}]]>"}]);
    sandbox.write("out/summary.json", summary.to_string());
    sandbox.run("report out -o out.xml").expect(2);
    sandbox.shell("python3 -c 'import xml.dom.minidom as m; m.parse(\"out.xml\")'").expect(0);
    assert!(sandbox.read("out.xml").contains("\\u{fffe}"));
}
