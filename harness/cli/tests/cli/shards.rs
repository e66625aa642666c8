//! `bitparity campaign` on this machine. `scripts/test-campaign` has further hosts, and interruptions.

use crate::sandbox::{Ran, Sandbox, count, in_checkout, list};

fn campaign(sandbox: &Sandbox, arguments: &str) -> Ran {
    let common = in_checkout("scripts/common.sh");
    sandbox.shell(&format!(
        "bash -c 'source \"$0\"; \"$B\" campaign --llvm 22 --oracle llvm {arguments}' '{}'",
        common.display()
    ))
}

#[test]
fn each_case_is_counted_once_however_often_it_is_resumed() {
    let sandbox = Sandbox::linked_only();
    let serial = sandbox.run("run decode --seed 1 --cases 250 --json").expect(0).json();
    for _ in 0..2 {
        campaign(&sandbox, "decode --cases 250 --shard 100 --width 2").expect(0);
        let summary = sandbox.json("campaign/summary.json");
        let [row] = list(&summary["targets"]) else { panic!("{summary}") };
        assert_eq!(
            (count(row, "cases"), &row["features"]),
            (250, &serial["targets"][0]["features"])
        );
    }
    campaign(&sandbox, "decode --cases 300 --shard 100 --width 2").expect(2).says("other options");
    campaign(&sandbox, "decode --out . ").expect(2).says("holds no campaign");
    campaign(&sandbox, "decode --time 1s --engine libfuzzer --out other")
        .expect(2)
        .says("built in a checkout");
    campaign(&sandbox, "decode --out other -- --jobs 3").expect(2).says("after --");
}

#[test]
fn the_results_of_another_build_are_not_merged() {
    let sandbox = Sandbox::linked_only();
    let resume =
        |options: &str| campaign(&sandbox, &format!("decode --cases 40 --shard 20 {options}"));
    resume("").expect(0);
    sandbox.shell("rm -r campaign/shards/*1 campaign/rounds/1 && cp -r campaign kept").expect(0);
    for (edit, what) in [
        ("s/^[0-9a-f]* /0 /' campaign/settings", "of bitparity"),
        ("s/=.*/=0/' campaign/plan/builds", "of llvm-22"),
    ] {
        sandbox
            .shell(&format!("rm -r campaign && cp -r kept campaign && sed -i '{edit}"))
            .expect(0);
        resume("").expect(2).says("another build").says(what);
    }
    resume("--recheck").expect(0);
    assert_eq!(count(&sandbox.json("campaign/summary.json")["targets"][0], "cases"), 40);
    let shard = "shard --builds 0 --round . --folder . run decode llvm-22 1 0 10";
    sandbox.run(shard).expect(2).says("this host has another build of bitparity");
}

#[test]
fn a_folder_of_format_1_opens_whole() {
    let sandbox = Sandbox::linked_only();
    sandbox.shell("cp -r $DATA/format-1/campaign .").expect(0);
    let stored = sandbox.json("campaign/summary.json");
    campaign(&sandbox, "decode --cases 40 --shard 20").expect(0);
    assert_eq!(sandbox.json("campaign/summary.json")["targets"], stored["targets"]);
}
