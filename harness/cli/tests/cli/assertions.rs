//! The LLVM with assertions.

use crate::oracles::is_there;
use crate::sandbox::{Sandbox, count, list, text};

const NAME: &str = "llvm 22.1.0+assertions";

fn is_installed() -> bool {
    is_there("oracles --llvm assertions")
}

#[test]
fn it_is_listed_and_is_chosen_only_by_name_or_path() {
    let sandbox = Sandbox::new();
    let absent = sandbox.shell("BITPARITY_LLVM_PATH= $B run --llvm assertions");
    absent.expect(2).says("`scripts/install-llvm assertions`");
    if !is_installed() {
        return;
    }
    let with_assertions = |arguments: &str| -> Vec<String> {
        let all = sandbox.run(&format!("oracles --json {arguments}")).expect(0).lines();
        let own = all.iter().filter(|oracle| oracle["assertions"].as_bool().unwrap());
        // Beside another build of its version, its path follows.
        own.map(|oracle| text(&oracle["oracle"]).split(" (").next().unwrap().into()).collect()
    };
    assert_eq!(with_assertions(""), [NAME]);
    assert_eq!(with_assertions("--llvm assertions"), [NAME]);
    assert_eq!(with_assertions("--llvm 22 --llvm all"), [""; 0]);

    // Under another name it stands for a user's own build.
    let oracle = sandbox.run("oracles --json --llvm assertions").json();
    let library = text(&oracle["worker"]).split_once(" worker ").unwrap().1;
    sandbox.shell(&format!("mkdir -p own/lib && cp {library} own/lib/libLLVM.so.22.1")).expect(0);
    assert_eq!(with_assertions("--llvm own"), [NAME]);
}

#[test]
fn the_corpus_replays_on_it() {
    if is_installed() {
        let summary = Sandbox::new().run("replay --llvm assertions --json").expect(0).json();
        let own = list(&summary["targets"]).iter().filter(|row| row["oracle"] == NAME);
        assert_eq!(own.filter(|row| count(row, "agreed") > 0).count(), 5);
    }
}

#[test]
fn a_fault_that_needs_assertions_is_named_and_is_kept_to_such_builds() {
    if !is_installed() {
        return;
    }
    let sandbox = Sandbox::new();
    let case = r#"{"types":{"records":[[1,[1]],[7,[1]],[12,[4294967296,0,1]]],"symbols":[]}}"#;
    sandbox.write("case.json", format!(r#"{{"format":1,"target":"module","case":{case}}}"#));
    let replay = "replay case.json --llvm assertions --no-known";
    sandbox.run(replay).expect(1).says("BitcodeReader::parseTypeTableBody");

    sandbox.run("promote case.json --known why --name own").expect(0);
    let path = "corpus/cases/known/module/own.json";
    assert_eq!(sandbox.json(path)["assertions"], true);
    sandbox.run("replay corpus").expect(0).says(NAME);
    sandbox.write(path, sandbox.read(path).replace("\"assertions\": true,", ""));
    sandbox.run("replay corpus").expect(1).says("no longer shows");
}

#[test]
fn a_witness_that_aborts_there_is_promoted_for_the_other_builds() {
    if !is_installed() {
        return;
    }
    let sandbox = Sandbox::new();
    let witness = "$DATA/../../../../corpus/cases/known/layout/tuple-without-fields.json";
    sandbox.run(&format!("promote {witness} --known why --name own")).expect(0);
    assert_eq!(sandbox.json("corpus/cases/known/layout/own.json")["assertions"], false);
    sandbox.run("replay corpus --llvm 22 --llvm assertions").expect(0).never_says(NAME);
}
