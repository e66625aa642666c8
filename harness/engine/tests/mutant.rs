//! The judge of `scripts/mutants`: the cases and verdicts of `bitparity run`, and nothing else.
//!
//! It is a test because cargo-mutants runs tests, and it lives here so that a mutant rebuilds no
//! more than the reference and the engine. It stops at the first new finding, and does not reduce it.

use std::path::Path;
use std::{env, process, thread};

use bitparity_cases::Target;
use bitparity_engine::oracles::Oracle;
use bitparity_engine::run::entropy;
use bitparity_engine::worker::{Limits, Program};
use bitparity_engine::{Setup, Subject, Tally, corpus};

fn setting(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("scripts/mutants sets {name}"))
}

fn oracle(command: &str) -> Oracle {
    let mut words = shell_words::split(command).unwrap().into_iter().map(Into::into);
    Oracle::probe(Program { path: words.next().unwrap(), arguments: words.collect() }).unwrap()
}

/// A target and an oracle. As in a campaign, each pair has a seed of its own.
#[derive(Clone, Copy)]
struct Pair<'a> {
    target: &'static Target,
    oracle: &'a Oracle,
    seed: u64,
}

/// Ends the whole process, so that nobody waits for the other threads.
fn caught(how: String) -> ! {
    eprintln!("caught by {how}");
    process::exit(1)
}

/// Gives each pair cases until their weight has reached `budget`.
fn try_pairs<'a>(setup: &'a Setup, pairs: impl Iterator<Item = Pair<'a>>, budget: u64) {
    let tally = |pair: Pair<'a>| Tally::new(setup, pair.target, pair.oracle, "run", None);
    let mut runs: Vec<_> = pairs.map(|pair| (pair, None, tally(pair), 0)).collect();
    // Pairs take turns, in ever longer ones, since most mutants show at once to the right pair.
    let mut allowed = 0;
    while allowed < budget {
        allowed = budget.min(4 * allowed + 200);
        for (Pair { target, oracle, seed }, started, tally, spent) in &mut runs {
            let (judge, facts) = started.get_or_insert_with(|| {
                let mut judge = setup.judge(oracle).unwrap();
                let facts = judge.facts(target).unwrap();
                (judge, facts)
            });
            while *spent < allowed {
                let (index, name) = (tally.progress().0, target.name);
                let case = target.case_from(&entropy(*seed, target, index), facts);
                let outcome = judge.check(&*case).unwrap();
                if tally.is_new(&outcome) {
                    let signature = outcome.into_finding().unwrap().signature;
                    caught(format!(
                        "case {index} of {name} with seed {seed} against {oracle}: {signature}"
                    ));
                }
                *spent += case.weight();
                tally.add(outcome, case, index);
            }
        }
    }
    for (Pair { target, oracle, .. }, _, tally, _) in &runs {
        if tally.row().agreed == 0 {
            caught(format!("{} against {oracle}: none agreed", target.name));
        }
    }
}

#[test]
#[ignore = "scripts/mutants runs it"]
fn the_differential_run_finds_nothing_new() {
    let budget: u64 = setting("MUTANT_CASES").parse().unwrap();
    // Only their signatures are used: no stored case is run.
    let known = corpus::load(Path::new("../../corpus/cases/known")).unwrap();
    let setup = &Setup {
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
        let judges = (1..).zip(&setup.oracles).filter(|(_, oracle)| oracle.judges(target));
        pairs.extend(judges.map(|(seed, oracle)| Pair { target, oracle, seed }));
    }
    assert!(!pairs.is_empty());

    let threads = thread::available_parallelism().unwrap().get();
    thread::scope(|scope| {
        for first in 0..threads {
            let share = pairs.iter().copied().skip(first).step_by(threads);
            scope.spawn(move || try_pairs(setup, share, budget));
        }
    });
}
