//! The target `layout` agrees where it should, and fails where it should.

use std::collections::BTreeSet;

use bitparity_cases::facts::DATA_LAYOUTS;
use bitparity_cases::layout;
use bitparity_cases::layout::{Answer, Layout, MEASURE, Measured, Size, Sizes};
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_engine::{Judge, run};
use bitparity_linked::{Host, oracle};
use bitparity_protocol::{FACTS, Outcome, Rejection};
use serde_json::Value;

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, count, in_checkout, list, text};

fn signatures(summary: &Value) -> Vec<&str> {
    list(&summary["findings"]).iter().map(|finding| text(&finding["signature"])).collect()
}

fn signatures_found(mut judge: Judge, cases: u64) -> impl Iterator<Item = String> {
    let facts = judge.facts(&layout::TARGET).unwrap();
    (0..cases).filter_map(move |index| {
        let case = layout::TARGET.case_from(&run::entropy(1, &layout::TARGET, index), &facts);
        Some(judge.try_once(&*case).unwrap().into_finding()?.signature)
    })
}

#[test]
fn the_wrong_release_fails_and_names_what_changed() {
    for (release, major, changes) in [
        ("19", 22, ["dx.*: layout type", "x86_mmx: only the oracle rejects", "flag u or e"]),
        ("22", 23, ["wasm.funcref: layout type", "byte: only the implementation", "specifier ve"]),
    ] {
        if !is_installed(major) {
            continue;
        }
        let list = Sandbox::new().run(&format!("oracles --llvm {major} --oracle llvm --json"));
        let mut worker =
            text(&list.lines()[0]["worker"]).split(' ').map(Into::into).collect::<Vec<_>>();
        let program = Program { path: worker.remove(0), arguments: worker };
        let llvm = Worker::start(&program, Limits::default()).unwrap();
        let judge =
            Judge::new(Box::new(bitparity_answers::service(release).unwrap()), Box::new(llvm));
        let signatures: BTreeSet<_> = signatures_found(judge, 3000).collect();
        for change in changes {
            assert!(signatures.iter().any(|s| s.contains(change)), "{change} in {signatures:#?}");
        }
    }
}

#[test]
fn main_agrees_with_llvm_23_on_the_types_of_pr_236540_but_for_the_barrier() {
    if !is_installed(23) {
        return;
    }
    let (sandbox, cases) = (Sandbox::new(), in_checkout("corpus/cases/regressions/layout"));
    let replay = |files| {
        sandbox
            .run(&format!("replay --release main --llvm 23 --json '{}'/{files}", cases.display()))
    };
    assert_eq!(count(&replay("pr-236540-*").expect(0).json()["targets"][0], "agreed"), 4);
    let barrier = replay("named-barrier.json").expect(1).json();
    assert_eq!(signatures(&barrier), ["amdgcn.named.barrier: layout type"]);
}

#[cfg(not(feature = "mlir"))]
#[test]
fn a_run_without_mlir_says_so() {
    Sandbox::new()
        .run("run layout --seed 77 --cases 100")
        .expect(0)
        .says("note: there is no mlir oracle");
}

/// The signature of the first finding that is not LLVM's own, when each of the reference's
/// answers passes through `spoil`.
fn first_signature(spoil: impl Fn(&mut Answer) + 'static) -> String {
    let llvm = oracle(Host::Worker);
    let version = llvm.description.version.clone();
    let mut right = bitparity_answers::service(&version).unwrap();
    let wrong = bitparity_answers::service(&version).unwrap().on(MEASURE, move |case: &Layout| {
        let mut answer = MEASURE.ask(&mut right, case).map_err(|_| "past the limits")?;
        spoil(&mut answer);
        Ok(answer)
    });
    signatures_found(Judge::new(Box::new(wrong), Box::new(llvm)), 20_000)
        .find(|signature| !signature.starts_with("oracle: "))
        .expect("the fault was not found")
}

fn each_type(spoil: impl Fn(&mut Measured)) -> impl Fn(&mut Answer) {
    move |answer| {
        for outcome in &mut answer.types {
            if let Outcome::Accepted(measured) = outcome {
                spoil(measured);
            }
        }
    }
}

#[test]
fn a_wrong_or_missing_value_in_any_field_is_a_finding() {
    type Spoil = fn(&mut Sizes);
    let faults: [(Spoil, &str); 9] = [
        (|sizes| sizes.scalable = false, "scalability"),
        (|sizes| sizes.bits = sizes.store_bytes.map(|bytes| bytes * 8), "size in bits"),
        (|sizes| sizes.store_bytes = sizes.alloc_bytes, "store size"),
        (|sizes| sizes.alloc_bytes = None, "alloc size"),
        (|sizes| sizes.abi_align = sizes.abi_align.min(8), "ABI alignment"),
        (|sizes| sizes.pref_align = sizes.abi_align, "preferred alignment"),
        (|sizes| sizes.offsets.iter_mut().for_each(|offsets| offsets.reverse()), "offsets"),
        (|sizes| sizes.index_bits = sizes.bits.map(|bits| bits as u32), "index width"),
        (|sizes| sizes.unstable = Some(false), "unstable flag"),
    ];
    for (spoil, what) in faults {
        let signature = first_signature(each_type(move |measured| {
            if let Size::Sized(sizes) = &mut measured.size {
                spoil(sizes);
            }
        }));
        assert!(signature.ends_with(what), "{signature} for {what}");
    }
    let printed = first_signature(each_type(|ty| ty.text = ty.text.replace("{}", "{ }")));
    assert!(printed.ends_with("struct: printed form"), "{printed}");
    let properties = each_type(|ty| ty.target.iter_mut().for_each(|t| t.properties.truncate(2)));
    assert!(first_signature(properties).ends_with("properties"));
    assert_eq!(first_signature(|answer| answer.types.clear()), "implementation: incomplete answer");
    assert_eq!(first_signature(|answer| answer.text = None), "implementation: incomplete answer");
}

#[test]
fn llvms_known_faults_excuse_no_fault_of_the_implementation() {
    let claims = |kind| {
        first_signature(each_type(move |measured| {
            if measured.text.starts_with('[') || measured.text.contains("Padding") {
                measured.size = Size::Undefined(Rejection::new(Some(kind), "so it says"));
            }
        }))
    };
    assert!(claims("overflow").ends_with("sizedness"));
    assert!(claims("missing-parameter").ends_with("sizedness"));
    let silent = each_type(|measured| {
        if matches!(&measured.size, Size::Undefined(why) if why.message.contains("overflows")) {
            measured.size = Size::Sized(Sizes::default());
        }
    });
    assert_eq!(first_signature(silent), "implementation: an overflow is not reported");
}

#[test]
fn the_default_layouts_cover_every_registered_target() {
    let mut llvm = oracle(Host::Worker);
    let major = llvm.description.version.split('.').next().unwrap().to_owned();
    let layouts: Vec<_> = FACTS
        .ask(&mut llvm, &"layout".into())
        .unwrap()
        .get(DATA_LAYOUTS)
        .unwrap()
        .into_values()
        .collect();
    // `llc` lists the targets, and writes each one's layout into the module that it reads.
    let script = format!(
        "llc=$(command -v llc-{major} || echo ${{BITPARITY_TOOLS:-~/.local/share/bitparity}}/llvm-{major}/bin/llc)
         for target in $($llc --version | awk '/ - / {{ print $1 }}'); do
             $llc -march=$target -mtriple=unknown-unknown-unknown -stop-after=verify -o - </dev/null |
                 sed -n 's/^ *target datalayout = \"\\(.*\\)\"$/\\1/p'
         done"
    );
    let of_llc = Sandbox::new().shell(&script).expect(0).stdout;
    assert!(of_llc.lines().count() >= 40, "{of_llc}");
    for layout in of_llc.lines() {
        assert!(layouts.iter().any(|known| *known == layout), "{layout}");
    }
}
