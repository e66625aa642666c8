//! Each fault shows only beside the trigger of a known fault, or where a case may be skipped.

use bitparity_cases::Target;
use bitparity_engine::{Judge, run};
use bitparity_protocol::{Crash, Finding, NoAnswer};
use bitparity_spirv::Op;
use serde_json::{Value, json};

use super::edits::{
    accept, constants, double, each, flip, instructions, lengthen, refuse, strides,
};
use super::{Plant, SETUP, serve, side};
use crate::campaign::{CASES, SEED};
use crate::oracles::is_there;

/// The question, as `verb target`; words that its input has; and what becomes of its answer.
type Fault = (&'static str, &'static [&'static str], fn(&mut Value));

fn plant((question, words, edit): Fault) -> Plant {
    Box::new(move |key, input, answer| {
        let is_it = format!("{} {}", key.verb, key.target) == question;
        if let (true, Ok(answer)) = (is_it && words.iter().all(|word| input.contains(word)), answer)
        {
            edit(answer);
        }
    })
}

/// The first new finding of a default run, with a fault in the reference or in the oracle. To save
/// time, the cases that lack one of the fault's words are left out.
fn first_new(
    target: &str,
    kind: &str,
    words: &[&str],
    plants: [Option<Plant>; 2],
) -> Option<Finding> {
    let target = Target::named(target).unwrap();
    let oracle = SETUP.oracles.iter().find(|oracle| oracle.kind() == kind).unwrap();
    let [ours, theirs] = plants;
    let mut judge = Judge::new(side(&serve(oracle), ours), side(&oracle.program, theirs))
        .knowing(SETUP.faults_of(oracle));
    let facts = judge.facts(target).unwrap();
    let is_known = |finding: &Finding| SETUP.known_as(target, oracle, finding).is_some();
    (0..CASES).find_map(|index| {
        let case = target.case_from(&run::entropy(SEED, target, index), &facts);
        let json = if words.is_empty() { String::new() } else { case.to_json().to_string() };
        words.iter().all(|word| json.contains(word)).then_some(())?;
        judge.check(&*case).unwrap().into_finding().filter(|found| !is_known(found))
    })
}

fn can_run(target: &str, kind: &str) -> bool {
    is_there(&format!("run {target} --llvm 22 --oracle {kind} --cases 20 --seed 1"))
}

/// The campaign has the same cases without a fault, and nothing new in them.
fn are_found(target: &str, kind: &str, in_oracle: bool, faults: &[Fault]) {
    let is_missed = |&(_, &fault): &(usize, &Fault)| {
        let mut plants = [Some(plant(fault)), None];
        plants.rotate_left(in_oracle.into());
        first_new(target, kind, fault.1, plants).is_none()
    };
    if can_run(target, kind) {
        let missed: Vec<_> =
            faults.iter().enumerate().filter(is_missed).map(|(at, _)| at).collect();
        assert_eq!(missed, [0; 0], "these faults of {target} are not reported");
    }
}

/// Edits the operands of each record that has more than `least`, or its blob of as many bytes.
fn shorten(answer: &mut Value, key: &str, least: usize) {
    each(answer, key, &|run| match run {
        Value::Array(operands) if operands.len() > least => drop(operands.pop()),
        Value::String(hex) if hex.len() > 2 * least => drop(hex.drain(..2)),
        _ => {}
    });
}

#[test]
fn streams() {
    are_found(
        "roundtrip",
        "llvm",
        false,
        &[
            ("consume roundtrip", &[], |answer| shorten(answer, "operands", 4000)),
            ("consume roundtrip", &[], |answer| shorten(answer, "blob", 2000)),
            ("produce roundtrip", &["ext_array"], |answer| each(answer, "bytes", &flip)),
            // An invalid stream is skipped once it is refused.
            ("produce roundtrip", &[], |answer| {
                if answer.get("rejected").is_some() {
                    *answer = json!({"bytes": "4243c0de"});
                }
            }),
        ],
    );
    are_found(
        "decode",
        "llvm",
        false,
        &[
            ("consume decode", &[], |answer| {
                each(answer, "error", &|error| {
                    if error["kind"].as_str().is_some_and(|kind| kind.contains("blob")) {
                        *error = Value::Null;
                    }
                });
            }),
            ("consume decode", &[], |answer| {
                each(answer, "record_names", &|names| *names = json!([]))
            }),
            ("consume decode", &["skip_blocks"], |answer| each(answer, "bit", &double)),
            ("consume decode", &[], |answer| shorten(answer, "operands", 2000)),
        ],
    );
}

fn undefine(answer: &mut Value, from: &str, to: Value) {
    each(answer, "size", &|size| {
        if size.to_string().contains(from) {
            *size = to.clone();
        }
    });
}

#[test]
fn layouts() {
    fn undefined(kind: &str) -> Value {
        json!({"undefined": {"kind": kind, "message": "planted"}})
    }
    are_found(
        "layout",
        "llvm",
        false,
        &[
            ("produce layout", &[], |answer| {
                each(answer, "widest_native", &|bits| {
                    *bits = bits.as_u64().map(|bits| bits.min(255)).into()
                });
            }),
            ("produce layout", &[], |answer| undefine(answer, "overflow", json!("unsized"))),
            ("produce layout", &[], |answer| {
                undefine(answer, "\"scalable\":true", undefined("overflow"))
            }),
            ("produce layout", &["Padding"], |answer| {
                undefine(answer, "\"sized", undefined("missing-parameter"))
            }),
            ("produce layout", &["vector.tuple"], |answer| {
                undefine(answer, "\"sized", undefined("invalid-parameter"))
            }),
            ("produce layout", &["spirv.Type"], |answer| each(answer, "layout", &lengthen)),
            ("produce layout", &["v64:", "vector"], |answer| each(answer, "pref_align", &double)),
        ],
    );
}

#[test]
fn layouts_of_mlir() {
    are_found(
        "layout",
        "mlir",
        true,
        &[
            ("produce layout", &["vector"], |answer| {
                each(&mut answer["mlir"], "bits", &|bits| {
                    if bits.as_u64().is_some_and(|bits| bits == 8192) {
                        double(bits);
                    }
                });
            }),
            ("produce layout", &["struct"], |answer| {
                let last = answer["mlir"].as_array_mut().and_then(|all| all.last_mut());
                last.into_iter().for_each(|last| each(last, "pref_align", &double));
            }),
        ],
    );
}

#[test]
fn modules() {
    are_found(
        "module",
        "llvm",
        false,
        &[
            ("produce module", &["\"struct\"", "\"variables\""], |answer| {
                refuse(answer, "no-size")
            }),
            ("produce module", &["\"target\""], |answer| refuse(answer, "no-size")),
            ("produce module", &["\"text\"", " x "], |answer| refuse(answer, "no-size")),
            ("produce module", &["\"text\"", "0x"], |answer| refuse(answer, "syntax")),
            ("produce module", &["\"text\"", "@1"], |answer| refuse(answer, "numbering")),
            ("produce module", &["windows"], |answer| each(answer, "accepted", &flip)),
        ],
    );
    are_found(
        "schema",
        "llvm",
        false,
        &[
            ("produce schema", &["\"target\""], |answer| refuse(answer, "no-layout")),
            ("produce schema", &["\"struct\""], |answer| refuse(answer, "no-size")),
            ("produce schema", &["\"target\""], |answer| refuse(answer, "wrong-properties")),
            ("consume schema", &[], |answer| each(answer, "lowered", &flip)),
        ],
    );
}

#[test]
fn intrinsics() {
    are_found(
        "intrinsic",
        "llvm",
        false,
        &[
            ("produce intrinsic", &[], |answer| {
                accept(answer, json!({"name": "n", "signature": "void ()"}))
            }),
            ("produce intrinsic", &["\"half\""], |answer| refuse(answer, "overloads")),
            ("consume intrinsic", &["\"token\""], |answer| {
                each(answer, "name", &|name| refuse(name, "unmangled"))
            }),
            ("consume intrinsic-module", &["\"miscalled\""], |answer| {
                accept(answer, "llvm.n".into())
            }),
            ("consume intrinsic-module", &["\"defined\""], |answer| {
                accept(answer, "llvm.n".into())
            }),
            ("consume intrinsic-module", &["\"parsed\":true", "llvm.x86"], |answer| {
                refuse(answer, "signature")
            }),
        ],
    );
}

#[test]
fn an_oracle_that_dies_on_valid_intrinsics_has_a_new_fault() {
    // It has the phase and the very stack of a known one.
    let dies: Plant = Box::new(|key, input, answer| {
        let is_valid = answer.as_ref().is_ok_and(|answer| answer.get("accepted").is_some());
        if key.target == "intrinsic-module" && input.contains("llvm.x86") && is_valid {
            let frames = vec!["llvm::UpgradeCallsToIntrinsic".into()];
            let crash = Crash { ending: "SIGSEGV".into(), assertion: None, frames }.into();
            let cause = "died: parsing an intrinsic of the right type".into();
            *answer = Err(NoAnswer::Crashed { cause, words: String::new(), crash });
        }
    });
    let found = first_new("intrinsic", "llvm", &["llvm.x86"], [None, Some(dies)]).unwrap();
    assert!(found.signature.ends_with("[SIGSEGV in llvm::UpgradeCallsToIntrinsic]"), "{found:?}");
}

#[test]
fn spirv_of_llvm() {
    are_found(
        "spirv",
        "llvm",
        false,
        &[
            ("produce spirv", &["\"vector\":{\"count\":1,"], constants),
            ("produce spirv", &["available_externally"], constants),
            ("produce spirv", &["{\"global\":", "\"packed\":true"], constants),
            ("produce spirv", &["VulkanBuffer", "\"vector\":{\"count\":1,"], strides),
            ("produce spirv", &["{\"function\":"], |answer| {
                refuse(&mut answer["module"], "function")
            }),
            ("produce spirv", &["spirv.Image"], |answer| refuse(&mut answer["module"], "image")),
            ("produce spirv", &["\"count\":0"], |answer| {
                refuse(&mut answer["module"], "runtime-array")
            }),
            ("produce spirv", &["PipeStorage"], constants),
        ],
    );
}

#[test]
fn spirv_of_mlir() {
    are_found(
        "spirv",
        "mlir",
        false,
        &[
            ("produce spirv", &["ui", "xi", "stride"], strides),
            ("produce spirv", &["lay_out", "!spirv.matrix"], |answer| {
                instructions(answer, Op::TypeFloat, |words| words[2] = words[2].min(32));
            }),
            ("produce spirv", &["PhysicalStorageBuffer"], |answer| {
                refuse(&mut answer["module"], "variable")
            }),
            ("produce spirv", &[], |answer| each(answer, "same_as", &|first| *first = 0.into())),
        ],
    );
}
