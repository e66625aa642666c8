//! A fuzzer holds only part of the reference, and that must be all that its target asks.

#![cfg(feature = "libfuzzer")]

use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_engine::{Judge, run};
use bitparity_fuzz::Fuzzed;
use bitparity_protocol::Implementation;

#[test]
fn each_part_gives_the_verdicts_of_the_whole() {
    let arguments = vec!["--bitparity-worker".into()];
    let program = Program { path: env!("CARGO_BIN_EXE_program").into(), arguments };
    let names = Fuzzed::ALL.iter().map(|fuzzed| fuzzed.target.name);
    assert!(names.eq(bitparity_cases::TARGETS.iter().map(|target| target.name)));
    for &Fuzzed { target, reference, .. } in Fuzzed::ALL {
        let outcomes = [reference, bitparity_answers::service].map(|reference| {
            let llvm = Worker::start(&program, Limits::default()).unwrap();
            let mut judge = Judge::new(
                Box::new(reference(&llvm.description().version).unwrap()),
                Box::new(llvm),
            );
            let facts = judge.facts(target).unwrap();
            let outcome = |index| {
                let outcome = judge
                    .try_once(&*target.case_from(&run::entropy(1, target, index), &facts))
                    .unwrap();
                (std::mem::discriminant(&outcome.verdict), outcome.reached)
            };
            (0..if target.is_quick { 1000 } else { 60 }).map(outcome).collect::<Vec<_>>()
        });
        assert!(outcomes[0] == outcomes[1], "{}", target.name);
    }
}
