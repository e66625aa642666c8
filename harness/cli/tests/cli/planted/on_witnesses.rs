//! A second fault in a witness is not excused with the first.

use std::sync::LazyLock;

use bitparity_cases::{NOT_INSTALLED, Releases};
use bitparity_engine::corpus::{self, Content};
use bitparity_engine::known::Known;
use bitparity_engine::oracles::Oracle;
use bitparity_engine::worker::Program;
use bitparity_engine::{Judge, Verdict};
use bitparity_protocol::{Crash, Implementation, NoAnswer};
use serde_json::Value;

use super::edits::{refuse, spoil_all};
use super::{Plant, SETUP, serve, side};
use crate::sandbox::{Sandbox, text};

/// The linked oracles, and then every other.
static ORACLES: LazyLock<Vec<Oracle>> = LazyLock::new(|| {
    let listed = Sandbox::new().run("oracles --json").expect(0).lines();
    let is_other =
        |line: &&Value| SETUP.oracles.iter().all(|own| line["oracle"] != own.to_string());
    let others = listed.iter().filter(is_other).map(|line| {
        let arguments = vec!["-c".into(), format!("exec {}", text(&line["worker"])).into()];
        Oracle::probe(Program { path: "sh".into(), arguments }).unwrap()
    });
    SETUP.oracles.iter().cloned().chain(others).collect()
});

/// The release that last wrote a file for a later one.
struct Earlier(Option<Box<dyn Implementation>>);

impl Releases for Earlier {
    fn release(&mut self, major: u32) -> Result<Option<&mut dyn Implementation>, String> {
        let oracle = ORACLES.iter().find(|oracle| oracle.major() == major);
        self.0 = oracle.map(|oracle| side(&oracle.program, None));
        Ok(self.0.as_deref_mut().map(|side| side as _))
    }
}

/// The witnesses that are still known with the fault in the reference or in the oracle. Each is tried
/// on the first oracle that suits it.
fn excused(choose: fn(&Known) -> bool, plants: impl Fn() -> [Option<Plant>; 2]) -> Vec<String> {
    let entries = corpus::built_in(bitparity_corpus::cases());
    let stored = entries.iter().filter_map(|entry| match &entry.content {
        Content::Case(stored) => Some((&entry.path, stored)),
        _ => None,
    });
    let mut left: Vec<_> =
        stored.filter(|(_, stored)| stored.known.as_ref().is_some_and(choose)).collect();
    let is_ci = std::env::var_os("CI").is_some();
    let (mut tried, mut excused) = (0, Vec::new());
    for oracle in &*ORACLES {
        let mut judge = None;
        for (path, stored) in left.extract_if(.., |(_, stored)| stored.suits(oracle)) {
            let judge = judge.get_or_insert_with(|| {
                let [ours, theirs] = plants();
                Judge::new(side(&serve(oracle), ours), side(&oracle.program, theirs))
                    .knowing(SETUP.faults_of(oracle))
                    .beside(Earlier(None))
            });
            tried += 1;
            match judge.try_once(&*stored.case).unwrap().verdict {
                Verdict::Finding(finding)
                    if SETUP.known_as(stored.target, oracle, &finding).is_none() => {}
                Verdict::Skipped(why) if why.ends_with(NOT_INSTALLED) && !is_ci => {}
                _ => excused.push(path.display().to_string()),
            }
        }
    }
    assert!(left.is_empty() || !is_ci, "{} have no oracle", left.len());
    assert!(tried > 5);
    excused
}

#[test]
fn a_crash_with_another_signal_assertion_or_stack_is_new() {
    let changes: [fn(&mut Crash); 3] = [
        |crash| crash.ending = "SIGXCPU".into(),
        |crash| crash.assertion = Some("Assertion `planted' failed".into()),
        |crash| crash.frames = vec!["llvm::planted".into()],
    ];
    for change in changes {
        let plant = || -> Plant {
            Box::new(move |_, _, answer| {
                if let Err(NoAnswer::Crashed { crash, .. }) = answer {
                    change(crash);
                }
            })
        };
        let dies = |known: &Known| !known.flaky && known.signature.contains(": died: ");
        assert_eq!(excused(dies, || [None, Some(plant())]), [""; 0]);
    }
}

#[test]
fn a_hang_in_place_of_a_known_crash_is_new() {
    let hangs: fn() -> Plant = || {
        Box::new(|_, _, answer| {
            if let Err(NoAnswer::Crashed { .. }) = answer {
                *answer = Err(NoAnswer::Hung {
                    cause: "passed its deadline".into(),
                    words: String::new(),
                });
            }
        })
    };
    let dies = |known: &Known| !known.flaky && known.signature.contains(": died: ");
    assert_eq!(excused(dies, || [None, Some(hangs())]), [""; 0]);
}

#[test]
fn a_death_of_either_side_at_any_witness_is_new() {
    let dies = || -> Option<Plant> {
        Some(Box::new(|_, _, answer| {
            let frames = vec!["planted".into()];
            let crash = Crash { ending: "SIGSEGV".into(), assertion: None, frames }.into();
            // The questions that only fetch definitions come first.
            if !answer.as_ref().is_ok_and(serde_json::Value::is_array) {
                *answer =
                    Err(NoAnswer::Crashed { cause: "SIGSEGV".into(), words: String::new(), crash });
            }
        }))
    };
    assert_eq!(excused(|_| true, || [dies(), None]), [""; 0]);
    assert_eq!(excused(|_| true, || [None, dies()]), [""; 0]);
}

#[test]
fn a_wrong_answer_of_either_side_at_any_witness_is_new() {
    let wrong = || -> Option<Plant> {
        Some(Box::new(|key, _, answer| {
            if key.target != "intrinsic-list" {
                answer.iter_mut().for_each(spoil_all);
            }
        }))
    };
    let excused = [excused(|_| true, || [wrong(), None]), excused(|_| true, || [None, wrong()])];
    assert_eq!(excused, [[""; 0]; 2]);
}

/// Real LLVM gives such an answer only after other files, so a spoiled reference stands in for it.
#[test]
fn a_stale_type_for_the_last_address_space_excuses_nothing_in_the_repaired_table() {
    let entries = corpus::built_in(bitparity_corpus::cases());
    let witness = entries.iter().find(|entry| entry.path.ends_with("last-address-space.json"));
    let Content::Case(stored) = &witness.unwrap().content else { panic!("it is no case") };
    let (reference, known) = (serve(&SETUP.oracles[0]), stored.known.as_ref().unwrap());
    let edits: [fn(&mut Value); 2] = [|answer| refuse(answer, "global-record"), spoil_all];
    for (edit, spoiled) in edits.into_iter().flat_map(|edit| [(edit, 1), (edit, 2)]) {
        let mut asked = 0;
        let plant: Plant = Box::new(move |_, _, answer| {
            asked += 1;
            answer.iter_mut().filter(|_| asked <= spoiled).for_each(edit);
        });
        let mut judge = Judge::new(side(&reference, None), side(&reference, Some(plant)))
            .knowing(vec![known.clone()]);
        let finding = judge.try_once(&*stored.case).unwrap().into_finding().unwrap();
        assert_eq!(finding.signature == known.signature, spoiled == 1, "{}", finding.summary);
    }
}
