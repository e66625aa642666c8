//! Makes random mistakes in real modules, and counts those that `check` explains with no LLVM. A line on
//! standard error tells of each that it misses or misplaces, and of each error in a module that LLVM takes.
//!
//! usage: mistakes WORKER COUNT SEED MODULE...

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/common/mod.rs"]
mod common;

use std::{env, fs};

use bitparity_engine::worker::{Limits, Program, Worker};
use common::mistakes::{Sort, Subject, is_refusal, make_mistakes};

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [worker, count, seed, modules @ ..] = &arguments[..] else {
        panic!("usage: mistakes WORKER COUNT SEED MODULE...")
    };
    let program = Program { path: worker.into(), arguments: Vec::new() };
    let mut llvm = Worker::start(&program, Limits::default()).unwrap();
    let subjects: Vec<_> =
        modules.iter().map(|path| Subject::new(fs::read(path).unwrap())).collect();
    for sort in [Sort::Edit, Sort::Flip] {
        let plan = (sort, count.parse().unwrap(), seed.parse().unwrap());
        let tally =
            make_mistakes(&subjects, plan, &mut llvm, |mistake, words, report, is_named| {
                let error = report.problems.iter().find(|one| is_refusal(one));
                let outcome = match (words, error) {
                    (Some(_), None) => "missed",
                    (Some(_), Some(_)) if sort == Sort::Edit && !is_named => "misplaced",
                    (None, Some(_)) => "taken",
                    _ => return,
                };
                let (rule, own) = error.map_or(("", ""), |error| (error.rule, &error.message));
                let words = words.and_then(|words| words.lines().next()).unwrap_or_default();
                eprintln!(
                    "{outcome}\t{sort:?}\t{words}\t{rule}\t{own}\t{}",
                    mistake.escape_debug()
                );
            });
        println!("{sort:?}: {tally:?}");
    }
}
