//! `run --coverage`.

#![cfg(target_arch = "x86_64")]

use std::sync::LazyLock;

use bitparity_engine::coverage::Covered;
use bitparity_engine::oracles::Oracle;
use bitparity_engine::stored::Stored;
use bitparity_engine::worker::{Limits, Program};
use bitparity_engine::{Setup, Subject};
use serde_json::Value;

use crate::oracles::{is_installed, is_there, linked_library};
use crate::sandbox::{LINKED, Sandbox, count, in_checkout, list, text};

fn run(arguments: &str) -> Value {
    Sandbox::new().run(&format!("run --seed 1 --oracle llvm --json {arguments}")).expect(0).json()
}

/// A figure of the reader, the writer, the verifier and the parser.
fn figures(summary: &Value, key: &str) -> [u64; 4] {
    [0, 1, 2, 3].map(|at| count(&summary["coverage"][0]["components"][at], key))
}

#[test]
fn cases_reach_what_they_use_through_either_worker() {
    let [few, many] = [5, 500].map(|cases| run(&format!("module --coverage --cases {cases}")));
    let opened = run(&format!("module --coverage --cases 500 --llvm '{}'", linked_library()));
    assert_eq!(figures(&opened, "blocks"), figures(&many, "blocks"));
    for at in 0..4 {
        let [few, many, opened] = [&few, &many, &opened].map(|one| figures(one, "reached")[at]);
        assert!(few < many && many.abs_diff(opened) < many / 10, "{few} {many} {opened}");
    }
    assert!(figures(&many, "blocks").iter().all(|blocks| (8_000..25_000).contains(blocks)));

    // A worker writes a module as it starts, and this target never does.
    let [reader, writer, _, parser] = figures(&run("layout --coverage --cases 200"), "reached");
    assert!(reader + writer == 0 && parser > 200, "{reader} {writer} {parser}");
}

/// The worker of `spirv` forks, and its copies have signal handlers of their own.
#[test]
fn breakpoints_change_no_verdict() {
    let [plain, covered] =
        ["", "--coverage"].map(|flag| run(&format!("module spirv --cases 300 {flag}")));
    assert!(plain.get("coverage").is_none());
    assert_eq!(covered["coverage"][0]["targets"], serde_json::json!(["module", "spirv"]));
    for (plain, covered) in list(&plain["targets"]).iter().zip(list(&covered["targets"])) {
        for key in ["agreed", "both_rejected", "skipped", "known", "unconfirmed"] {
            assert_eq!(plain[key], covered[key], "{key} of {}", plain["target"]);
        }
    }
}

#[test]
fn a_crash_is_told_as_before_and_its_blocks_are_kept() {
    let oracle = Oracle::probe(Program { path: LINKED.into(), arguments: Vec::new() }).unwrap();
    let setup = Setup {
        reference: bitparity_answers::service,
        subject: Subject::Reference(None),
        oracles: Vec::new(),
        installed: LazyLock::new(Vec::new),
        known: Vec::new(),
        baseline: Default::default(),
        limits: Limits::default(),
    };
    let witness = in_checkout("corpus/cases/known/intrinsic/verify-miscalled-relocate.json");
    let (case, covered) = (Stored::load(&witness).unwrap().case, Covered::new(&oracle).unwrap());
    let [plain, watched] = [&oracle, &covered.oracle].map(|oracle| {
        setup.judge(oracle).unwrap().try_once(&*case).unwrap().into_finding().unwrap().signature
    });
    assert!(plain.contains("SIGSEGV in llvm::"), "{plain}");
    assert_eq!(plain, watched);
    assert!(covered.meter.reached()[2].reached > 100);

    // The worker has answered, so it is armed when the signal comes.
    let worker = &covered.oracle.program;
    let script = format!(
        "mkfifo in out; {worker} <in >out & exec 3>in; echo '{{\"verb\":\"describe\"}}' >&3; \
         head -n 1 out >/dev/null; kill -TRAP $!; exec 3>&-; wait $!"
    );
    Sandbox::new().shell(&script).expect(128 + 5);
}

#[test]
fn functions_are_named_only_on_request() {
    if !is_installed(21) {
        return;
    }
    let (sandbox, arguments) =
        (Sandbox::new(), "run module --llvm 21 --seed 77 --cases 100 --coverage");
    let brief = sandbox.run(&format!("{arguments} --out out")).expect(0).says("blocks reached");
    assert!(brief.stdout.lines().count() < 12, "{}", brief.stdout);
    let summary = sandbox.json("out/summary.json");
    let names = list(&summary["coverage"][0]["components"][3]["unreached_functions"]);
    let has = |start| names.iter().any(|name| text(name).starts_with(start));
    assert!(has("llvm::LLParser::parseInvoke(") && !has("llvm::LLParser::Run("));
    sandbox.run(&format!("{arguments} --verbose")).expect(0).says("  llvm::LLParser::parseInvoke(");
}

#[test]
fn what_cannot_be_measured_is_exit_2() {
    if is_there("oracles --oracle mlir") {
        Sandbox::new().run("run layout --oracle mlir --coverage").expect(2).says("only MLIR");
    }
    let sandbox = Sandbox::without_worker();
    sandbox.write("worker", format!("#!/bin/sh\n{LINKED} | sed -u 's/\"library\"/\"other\"/'\n"));
    sandbox.shell("install worker bitparity-linked").expect(0);
    sandbox.run("run module --coverage").expect(2).says("does not name its library");
}
