//! A fuzzer holds only part of the reference, and that must be all that its target asks.

#![cfg(feature = "libfuzzer")]

use std::mem::{Discriminant, discriminant};

use bitparity_cases::Features;
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_engine::{Judge, Verdict, run};
use bitparity_fuzz::Fuzzed;
use bitparity_protocol::{Implementation, Role};

#[derive(PartialEq)]
struct Seen {
    verdict: Discriminant<Verdict>,
    reached: Features,
    has_crashed: bool,
}

#[test]
fn each_part_gives_the_verdicts_of_the_whole() {
    let arguments = vec!["--bitparity-worker".into()];
    let program = Program { path: env!("CARGO_BIN_EXE_program").into(), arguments };
    let names = Fuzzed::ALL.iter().map(|fuzzed| fuzzed.target.name);
    assert!(names.eq(bitparity_cases::TARGETS.iter().map(|target| target.name)));
    let skipped = discriminant(&Verdict::Skipped(String::new()));
    for &Fuzzed { target, reference, .. } in Fuzzed::ALL {
        let [part, whole] = [reference, bitparity_answers::service].map(|reference| {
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
                let has_crashed = matches!(&outcome.verdict, Verdict::Finding(finding)
                    if finding.crash.is_some() && finding.culprit == Some(Role::Oracle));
                Seen {
                    verdict: discriminant(&outcome.verdict),
                    reached: outcome.reached,
                    has_crashed,
                }
            };
            (0..if target.is_quick { 1000 } else { 60 }).map(outcome).collect::<Vec<_>>()
        });
        for (index, (part, whole)) in part.iter().zip(&whole).enumerate() {
            // Where LLVM reads memory that it never wrote, it crashes only now and then.
            let is_chance = part.has_crashed != whole.has_crashed && part.verdict != skipped;
            assert!(part == whole || is_chance, "case {index} of {}", target.name);
        }
    }
}
