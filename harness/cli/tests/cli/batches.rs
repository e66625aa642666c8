//! A worker that has many questions at a time gives each case the verdict that it would have alone.

use serde_json::Value;

use crate::sandbox::{LINKED, Sandbox, WITHOUT_FRAMES, count, list, text};

/// Passes each request on to LLVM. It does `misdeed` in place of one frame in `one_in`, and notes that.
fn with_misdeed(one_in: u32, misdeed: &str) -> Sandbox {
    Sandbox::with_worker(&format!(
        r#"#!/usr/bin/env python3
import os, subprocess, sys, time, zlib
llvm = subprocess.Popen(["{LINKED}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
def take(pipe):
    start = pipe.read(1)
    if start != b"\xff":
        return start and start + pipe.readline()
    header = pipe.read(12)
    return start + header + pipe.read(int.from_bytes(header[:4], "little"))
while request := take(sys.stdin.buffer):
    if request[0] == 255 and zlib.crc32(request) % {one_in} == 0:
        print(zlib.crc32(request), file=open("misdeeds", "a"), flush=True)
        print("LLVM ERROR: planted", file=sys.stderr, flush=True)
        {misdeed}
    print("context: an earlier request", file=sys.stderr, flush=True)
    llvm.stdin.write(request)
    llvm.stdin.flush()
    sys.stdout.buffer.write(take(llvm.stdout))
    sys.stdout.flush()
"#
    ))
}

#[test]
fn a_crash_is_pinned_to_its_case_and_has_only_its_own_words() {
    let sandbox = with_misdeed(100, "os.kill(0, 11)");
    let summary = sandbox.run("run layout --seed 1 --cases 500 --jobs 1 --json").expect(1).json();
    let row = &summary["targets"][0];
    // A case that was blamed for another's crash would not crash again by itself.
    assert_eq!((count(row, "cases"), count(row, "unconfirmed")), (500, 0), "{row}");
    assert!((2..=20).contains(&count(row, "new")), "{row}");
    let new: Vec<_> =
        list(&summary["findings"]).iter().filter(|found| found["known"] == false).collect();
    let [finding] = new[..] else { panic!("{summary}") };
    assert_eq!(finding["signature"], "oracle produce: SIGSEGV: LLVM ERROR: planted");
    sandbox.run(&format!("replay {}", text(&finding["path"]))).expect(1).says("planted");
}

#[test]
fn so_is_a_hang_and_one_that_does_not_come_again_is_kept() {
    let sandbox =
        with_misdeed(20, "os.path.exists('hung') or open('hung', 'w') and time.sleep(600)");
    let run = "run roundtrip --seed 1 --cases 200 --jobs 1 --deadline 3s --json";
    let summary = sandbox.run(run).expect(0).json();
    assert_eq!(
        (count(&summary["targets"][0], "cases"), count(&summary["targets"][0], "unconfirmed")),
        (200, 1)
    );
    // The case that is kept asks the very question that hung.
    let first = |sandbox: &Sandbox| sandbox.read("misdeeds").lines().next().map(String::from);
    let hung = first(&sandbox);
    sandbox.write("misdeeds", "");
    sandbox
        .run(&format!("replay {}/case.json", text(&summary["unconfirmed"][0]["path"])))
        .expect(0);
    assert_eq!(first(&sandbox), hung);
}

#[test]
fn frames_and_lines_give_the_same_counts() {
    let rows = |sandbox: Sandbox| {
        let run = "run roundtrip decode layout module schema intrinsic --seed 2 --cases 300 --json";
        let mut rows = sandbox.run(run).expect(0).json()["targets"].take();
        for row in rows.as_array_mut().unwrap() {
            (row["seconds"], row["oracle_seconds"]) = (Value::Null, Value::Null);
        }
        rows
    };
    let in_lines = format!("#!/bin/sh\n{LINKED} | {WITHOUT_FRAMES}\n");
    assert_eq!(
        rows(Sandbox::with_worker(&format!("#!/bin/sh\nexec {LINKED}\n"))),
        rows(Sandbox::with_worker(&in_lines))
    );
}
