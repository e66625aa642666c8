//! A fuzzer holds only part of the reference, and that must be all that its target asks.

#![cfg(feature = "libfuzzer")]

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::mem::discriminant;
use std::rc::Rc;

use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_engine::{Judge, run};
use bitparity_fuzz::Fuzzed;
use bitparity_protocol::{Description, Implementation, Input, Key, NoAnswer, Reply, write_request};

type Answers = BTreeMap<Vec<u8>, Result<Vec<u8>, NoAnswer>>;

/// An LLVM that is asked each question once. Some cases crash it only now and then, and both references must
/// meet the same answer.
struct Remembering {
    llvm: Worker,
    answers: Rc<RefCell<Answers>>,
    line: Vec<u8>,
}

impl Implementation for Remembering {
    fn description(&self) -> &Description {
        self.llvm.description()
    }

    fn exchange(&mut self, key: Key, input: &dyn Input) -> Result<Reply<'_>, NoAnswer> {
        let mut request = Vec::new();
        write_request(key, input, &mut request);
        let ask = || match self.llvm.exchange(key, input)? {
            Reply::Line(line) => Ok(line.to_vec()),
            Reply::Value(_) => unreachable!("a worker answers with a line"),
        };
        self.line = self.answers.borrow_mut().entry(request).or_insert_with(ask).clone()?;
        Ok(Reply::Line(&self.line))
    }

    fn refresh(&mut self) {
        self.llvm.refresh();
    }
}

#[test]
fn each_part_gives_the_verdicts_of_the_whole() {
    let arguments = vec!["--bitparity-worker".into()];
    let program = Program { path: env!("CARGO_BIN_EXE_program").into(), arguments };
    let names = Fuzzed::ALL.iter().map(|fuzzed| fuzzed.target.name);
    assert!(names.eq(bitparity_cases::TARGETS.iter().map(|target| target.name)));
    for &Fuzzed { target, reference, .. } in Fuzzed::ALL {
        let answers = Rc::new(RefCell::new(Answers::new()));
        let [part, whole] = [reference, bitparity_answers::service].map(|reference| {
            let llvm = Worker::start(&program, Limits::default()).unwrap();
            let mut judge = Judge::new(
                Box::new(reference(&llvm.description().version).unwrap()),
                Box::new(Remembering { llvm, answers: Rc::clone(&answers), line: Vec::new() }),
            );
            let facts = judge.facts(target).unwrap();
            let outcome = |index| {
                let outcome = judge
                    .try_once(&*target.case_from(&run::entropy(1, target, index), &facts))
                    .unwrap();
                (discriminant(&outcome.verdict), outcome.reached)
            };
            (0..if target.is_quick { 1000 } else { 60 }).map(outcome).collect::<Vec<_>>()
        });
        for (index, (part, whole)) in part.iter().zip(&whole).enumerate() {
            assert_eq!(part, whole, "case {index} of {}", target.name);
        }
    }
}
