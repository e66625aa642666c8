//! The target `layout` agrees where it should, and fails where it should.

use bitparity_cases::facts::DATA_LAYOUTS;
use bitparity_cases::layout::{Answer, Layout, MEASURE, Measured, Size, Sizes};
use bitparity_cases::{Facts, layout};
use bitparity_engine::{Judge, run};
use bitparity_linked::{Host, oracle};
use bitparity_protocol::{Outcome, Rejection};
use serde_json::Value;

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, count, in_checkout, list, text, unreached};

fn signatures(summary: &Value) -> Vec<&str> {
    list(&summary["findings"]).iter().map(|finding| text(&finding["signature"])).collect()
}

#[test]
fn each_release_agrees_on_every_feature_that_it_has() {
    let flags = "specifier.p-name pointer-flag.u pointer-flag.e reject-layout.name";
    let newest = "specifier.ve pointer-flag.z pointer-flag.o type.byte";
    let checks = "reject-type.target-parameters reject-text.recursive reject-text.width";
    let scalable = "size.scalable-struct size.scalable-array reject-layout.index-too-wide";
    for (major, lacks) in [
        (16, format!("{newest} {flags} {checks} {scalable}")),
        (19, format!("{newest} {flags} {checks}")),
        (22, format!("{newest} type.x86_mmx")),
        (23, "type.x86_mmx".into()),
    ] {
        if !is_installed(major) {
            continue;
        }
        let arguments =
            format!("run layout --llvm {major} --oracle llvm --cases 60000 --seed 1 --json");
        let row = Sandbox::new().run(&arguments).expect(0).json()["targets"][0].take();
        assert!(count(&row, "agreed") > 57_000, "{row}");
        let mut lacks: Vec<_> = lacks.split(' ').collect();

        lacks.sort();
        assert_eq!(unreached(&row), lacks, "LLVM {major}");
    }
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
        let arguments = format!("run layout --release {release} --llvm {major} --oracle llvm");
        let summary = Sandbox::new().run(&format!("{arguments} --cases 3000 --seed 1 --json"));
        let summary = summary.expect(1).json();
        let signatures = signatures(&summary);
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

#[test]
fn the_generator_finds_upstreams_faults_by_itself() {
    let found = |arguments: &str, expected: &[&str]| {
        let summary = Sandbox::new().run(&format!("run layout {arguments} --seed 1 --json"));
        let summary = summary.expect(0).json();
        for signature in expected {
            let is_found = signatures(&summary).iter().any(|found| found.starts_with(signature));
            assert!(is_found, "{signature} in {summary}");
        }
    };
    let out_of_bounds = "oracle: dx.Padding reads a missing parameter out of bounds";
    found(
        "--llvm 22 --oracle llvm --cases 30000",
        &[out_of_bounds, "oracle: a size overflows silently"],
    );
    if cfg!(feature = "mlir") {
        let abort = "oracle produce: died: MLIR measures a type of kind target";
        found("--oracle mlir --cases 2000", &[abort, "MLIR gives a field its store size"]);
    } else {
        Sandbox::new()
            .run("run layout --cases 100")
            .expect(0)
            .says("note: there is no mlir oracle");
    }
}

/// The signature of the first finding that is not LLVM's own, when each of the reference's
/// answers passes through `spoil`.
fn first_signature(spoil: impl Fn(&mut Answer) + 'static) -> String {
    let llvm = oracle(Host::Worker);
    let (facts, version) =
        (Facts::of(&llvm.description).unwrap(), llvm.description.version.clone());
    let mut right = bitparity_answers::service(&version).unwrap();
    let wrong = bitparity_answers::service(&version).unwrap().on(MEASURE, move |case: &Layout| {
        let mut answer = MEASURE.ask(&mut right, case).map_err(|_| "past the limits")?;
        spoil(&mut answer);
        Ok(answer)
    });
    let mut judge = Judge::new(Box::new(wrong), Box::new(llvm));
    let cases = (0..20_000).map(|index| run::entropy(1, &layout::TARGET, index));
    cases
        .map(|entropy| layout::TARGET.case_from(&entropy, &facts))
        .filter_map(|case| judge.check(&*case).unwrap().into_finding())
        .map(|finding| finding.signature)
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
    let llvm = oracle(Host::Worker);
    let major = llvm.description.version.split('.').next().unwrap();
    let layouts: Vec<_> = llvm.description.facts.get(DATA_LAYOUTS).unwrap().into_values().collect();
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
