//! However a job ends, it ends soon, keeps what it has found, and leaves no process.

use crate::sandbox::{Sandbox, list, text};

/// Starts a child, and an orphan in a session of its own. Both hold the pipes and a lock on `alive`.
const BROOD: &str = "exec 9> alive; flock -s 9; sleep 600 & (setsid sleep 600 &); : > ready";
/// Succeeds once the last of them is gone.
const ALL_GONE: &str = "flock -w 30 alive true";

/// Starts a job, and sends it a signal once `ready` is there. Prints `code N`.
fn signalled(job: &str, signal: &str) -> String {
    format!(
        "rm -f ready; env --default-signal=HUP $B {job} & until [ -e ready ] || ! kill -0 $!; do sleep 0.05; done
        kill -{signal} $!; wait $!; echo code $?; {ALL_GONE}"
    )
}

#[test]
fn nothing_outlives_a_job_whatever_signal_ends_it() {
    let sandbox = Sandbox::linked_only();
    let hung = sandbox.reader(&format!("read -r line; {BROOD}; wait"));
    sandbox.write("test.sh", format!("{BROOD}; wait"));
    sandbox.shell("mkdir tmp").expect(0);
    for (signal, code) in [("INT", 2), ("TERM", 2), ("HUP", 129), ("KILL", 137)] {
        for job in [
            format!("run decode --jobs 2 {hung}"),
            "reduce $DATA/damaged/intact.bc -o small --test 'sh test.sh'".into(),
        ] {
            let script = signalled(&format!("{job} --deadline 10m"), signal);
            let ran = sandbox.shell(&format!("export TMPDIR=tmp; {script}"));
            let ran = ran.expect(0).says(&format!("code {code}\n"));
            if code == 2 {
                ran.says("interrupted");
                assert_eq!(sandbox.shell("ls -A tmp").stdout, "");
            }
        }
    }
}

#[test]
fn a_worker_dies_with_its_keeper() {
    let sandbox = Sandbox::linked_only();
    let kill = "kill -STOP $PPID; kill -KILL $(cut -d ' ' -f 4 /proc/$PPID/stat) $PPID";
    let worker = sandbox.reader(&format!("exec 9> alive; flock 9; {kill}; exec sleep 600"));
    let script = format!("$B run decode --jobs 1 {worker}; echo code $?; {ALL_GONE}");
    sandbox.shell(&script).expect(0).says("code 137");
}

#[test]
fn a_worker_whose_child_holds_the_pipe_is_seen_to_hang_or_to_die() {
    let sandbox = Sandbox::linked_only();
    let case = r#"{"format":1,"target":"decode","case":{"stream":{"magic":[0,0,0,0],"items":[]}}}"#;
    sandbox.write("case.json", case);
    for (end, deadline, words) in
        [("wait", "300ms", "passed its deadline"), ("exit 7", "10m", "exit code 7")]
    {
        let worker = sandbox.reader(&format!("read -r line; {BROOD}; {end}"));
        sandbox
            .run(&format!("replay case.json --deadline {deadline} {worker}"))
            .expect(1)
            .says(words);
        sandbox.shell("flock -n alive true").expect(0);
    }
}

#[test]
fn a_test_leaves_no_child_behind() {
    let sandbox = Sandbox::linked_only();
    for end in ["wait", "false"] {
        sandbox.write("test.sh", format!("{BROOD}; {end}"));
        let job = "reduce $DATA/damaged/intact.bc -o small --test 'sh test.sh' --deadline 300ms";
        sandbox.run(job).expect(2).says("does not succeed");
        sandbox.shell("flock -n alive true").expect(0);
    }
    sandbox
        .run("reduce $DATA/damaged/intact.bc -o small --test absent")
        .expect(2)
        .says("cannot run `absent`");
}

#[test]
fn a_finding_is_kept_when_ctrl_c_ends_its_reduction() {
    let sandbox = Sandbox::linked_only();
    // It dies twice, which is one finding. Then it hangs, as the reduction asks it.
    let worker = sandbox.reader(&format!(
        "read -r line; echo >> asked; [ $(wc -l < asked) -le 2 ] && exit 7; {BROOD}; wait"
    ));
    let job = format!("run decode --seed 2 --cases 1 --jobs 1 --deadline 10m --out out {worker}");
    sandbox.shell(&signalled(&job, "INT")).expect(0).says("code 1\n").says("is not reduced");
    let summary = sandbox.json("out/summary.json");
    let path = text(&list(&summary["findings"])[0]["path"]);
    assert_eq!(sandbox.json(&format!("{path}/case.json"))["target"], "decode");
}
