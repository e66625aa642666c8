//! Crashes are told apart, and a known one excuses no other.

use crate::sandbox::{Sandbox, list, text};

#[test]
fn three_panics_whose_traces_end_alike_are_three_findings() {
    let sandbox = Sandbox::new();
    let reader = sandbox.reader(
        r#"read -r line
        case $line in *4243c0de*) place=enter ;; *44494147*) place=blob ;; *) place=magic ;; esac
        printf 'thread %s panic: integer overflow\n/r.zig:8:5: 0x10 in %s (r)\n' $$ $place >&2
        echo '???:?:?: 0x0 in ??? (???)' >&2; exit 3"#,
    );
    let inputs = ["66,67,192,222", "68,73,65,71", "0,0,0,0"].map(|magic| {
        format!(r#"{{"format":1,"target":"decode","case":{{"stream":{{"magic":[{magic}],"items":[]}}}}}}"#)
    });
    (0..).zip(inputs).for_each(|(at, case)| sandbox.write(&format!("cases/{at}.json"), case));
    let summary = sandbox.run(&format!("replay cases --json {reader}")).expect(1).json();
    let signatures: Vec<_> =
        list(&summary["findings"]).iter().map(|f| text(&f["signature"])).collect();
    let expected = ["blob", "enter", "magic"].map(|place| {
        format!("implementation consume: exit code 3: panic: integer overflow [in {place}]")
    });
    assert_eq!(signatures, expected);
}

/// `llvm-as` prints this stack for the witness, among frames that have no name.
#[test]
fn a_crash_of_llvm_has_its_signal_and_its_frames_and_is_promoted_with_them() {
    let sandbox = Sandbox::new();
    let witness = "$DATA/../../../../corpus/cases/known/intrinsic/verify-miscalled-relocate.json";
    let summary = sandbox.run(&format!("replay {witness} --no-known --json")).expect(1).json();
    let signature = text(&summary["findings"][0]["signature"]);
    assert!(signature.contains("[SIGSEGV in llvm::GCRelocateInst::getBasePtr < "), "{signature}");

    sandbox.run(&format!("promote {witness} --known why --releases 22 --name own")).expect(0);
    let path = "corpus/cases/known/intrinsic/own.json";
    assert_eq!(sandbox.json(path)["known"]["crashes"]["endings"][0], "SIGSEGV");
    sandbox.run("replay corpus").expect(0);
    sandbox.write(path, sandbox.read(path).replace("getBasePtr\"", "other\""));
    sandbox.run("replay corpus").expect(1).says("no longer shows");
    sandbox.write(path, sandbox.read(path).replace("\"reason\"", "\"flaky\": true, \"reason\""));
    sandbox.run("replay corpus").expect(0);
}

#[test]
fn a_witness_that_is_promoted_again_holds_on_every_release_and_keeps_its_class() {
    let sandbox = Sandbox::new();
    let witness = "$DATA/../../../../corpus/cases/known/intrinsic/upgrade-of-scalable-bfdot.json";
    sandbox.run(&format!("promote {witness} --known why --name own")).expect(0);
    sandbox.run("replay corpus --llvm all").expect(0);
    let known = sandbox.json("corpus/cases/known/intrinsic/own.json")["known"].take();
    assert_eq!(known["class"], "crash_on_invalid_input");
}

#[test]
fn a_crash_of_the_implementation_is_not_lost_when_the_next_try_shows_a_known_fault() {
    let sandbox = Sandbox::new();
    let filter = r#"while read -r line; do
        case $line in *produce*) [ -e died ] || { : > died; exit; } ;; esac; printf '%s\n' "$line"; done"#;
    sandbox.write("once.sh", format!("{filter} | {}", crate::sandbox::reference()));
    let witness = "$DATA/../../../../corpus/cases/known/layout/native-width-cut.json";
    let ran = sandbox.run(&format!("replay {witness} --oracle llvm --impl 'sh once.sh'"));
    ran.expect(1).says("only after other cases");
}
