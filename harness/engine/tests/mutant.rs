//! The judge of `scripts/mutants`: the cases and verdicts of `bitparity run`, and nothing else.
//!
//! It is a test because cargo-mutants runs tests, and it lives here so that a mutant rebuilds no
//! more than the reference and the engine. It stops at the first new finding, and does not reduce it.

use std::env;
use std::path::Path;

use bitparity_cases::Target;
use bitparity_engine::oracles::Oracle;
use bitparity_engine::run::entropy;
use bitparity_engine::worker::{Limits, Program};
use bitparity_engine::{Setup, Subject, Tally, corpus};

const SEED: u64 = 1;

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("scripts/mutants sets {name}"))
}

fn oracle(command: &str) -> Oracle {
    let mut words = shell_words::split(command).unwrap().into_iter().map(Into::into);
    Oracle::probe(Program { path: words.next().unwrap(), arguments: words.collect() }).unwrap()
}

#[test]
#[ignore = "scripts/mutants runs it"]
fn the_differential_run_finds_nothing_new() {
    let cases: u64 = setting("MUTANT_CASES").parse().unwrap();
    // Only their signatures are used: no stored case is run.
    let known = corpus::load(Path::new("../../corpus/cases/known")).unwrap();
    let setup = Setup {
        reference: bitparity_answers::service,
        subject: Subject::Reference(None),
        oracles: setting("MUTANT_WORKERS").lines().map(oracle).collect(),
        installed: std::sync::LazyLock::new(Vec::new),
        known: corpus::known_faults(&known),
        baseline: Default::default(),
        limits: Limits::default(),
    };
    let mut pairs = Vec::new();
    for target in setting("MUTANT_TARGETS").split(' ').map(|name| Target::named(name).unwrap()) {
        for oracle in setup.oracles.iter().filter(|oracle| oracle.judges(target)) {
            pairs.push((target, oracle, None, Tally::new(&setup, target, oracle, "run", None)));
        }
    }
    assert!(!pairs.is_empty());

    // Pairs take turns, in ever longer ones, since most mutants show at once to the right pair.
    let mut done = 0;
    while done < cases {
        let turn = done..cases.min(4 * done + 200);
        for (target, oracle, started, tally) in &mut pairs {
            let (judge, facts) = started.get_or_insert_with(|| {
                let mut judge = setup.judge(oracle).unwrap();
                let facts = judge.facts(target).unwrap();
                (judge, facts)
            });
            for index in turn.clone() {
                let case = target.case_from(&entropy(SEED, target, index), facts);
                let outcome = judge.check(&*case).unwrap();
                if tally.is_new(&outcome) {
                    let signature = outcome.into_finding().unwrap().signature;
                    panic!(
                        "caught by case {index} of {} against {oracle}: {signature}",
                        target.name
                    );
                }
                tally.add(outcome, case, index);
            }
        }
        done = turn.end;
    }
    for (target, oracle, _, tally) in &pairs {
        assert!(tally.row().agreed > 0, "caught by {} against {oracle}: none agreed", target.name);
    }
}
