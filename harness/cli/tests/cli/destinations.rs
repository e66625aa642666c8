//! `check --to`, and the LLVM that is asked about files with typed pointers.

use serde_json::Value;

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, list, text};

fn errors(report: &Value) -> Vec<&str> {
    let all = list(&report["problems"]).iter().filter(|one| one["severity"] == "error");
    all.map(|one| text(&one["message"])).collect()
}

#[test]
fn all_that_an_earlier_release_lacks_is_listed_with_or_without_it() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "in.ll",
        "@g = global [4 x i8] zeroinitializer\n@p = global ptr getelementptr (i8, ptr @g, i64 1)\n\
         define range(i8 0, 9) i8 @f(ptr captures(none) %p, i8 %a) {\n%b = or disjoint i8 %a, 1\n%c = or disjoint i8 %b, 2\n\
         %q = getelementptr nuw i8, ptr %p, i8 %c\n%d = atomicrmw usub_sat ptr %q, i8 1 monotonic\nret i8 %d\n}",
    );
    sandbox.llvm_tool("llvm-as", "in.ll").expect(0);
    for options in ["--no-llvm"].into_iter().chain(is_installed(17).then_some("")) {
        let report = sandbox.run(&format!("check --json --to 17 {options} in.bc")).expect(1).json();
        let expected = [
            "refuses the attribute `range`; it came with 19",
            "refuses the attribute `captures`",
            "misreads a constant `getelementptr` as `undef`",
            "drops `disjoint` on `or`, in 2 places; it came with 18",
            "misreads `nuw` on `getelementptr` as `inbounds`",
            "refuses `atomicrmw usub_sat`; it came with 20",
        ];
        let found = errors(&report);
        assert_eq!(found.len(), expected.len(), "{found:#?}");
        assert!(
            expected.iter().all(|words| found.iter().any(|one| one.contains(words))),
            "{found:#?}"
        );
    }
    sandbox.run("check --to 22 in.bc").expect(0);
    sandbox.run("check --to 15 in.bc").expect(2).says("no llvm oracle for LLVM 15");
    sandbox.run("check --to 15 --no-llvm in.bc").expect(2).says("not a release that is modelled");
}

#[test]
fn a_later_release_must_take_a_file_as_its_producer_meant_it() {
    let check = |file: &str| Sandbox::new().run(&format!("check --to 22 $DATA/false-pass/{file}"));
    check("field-moves.bc").expect(1).says("error[layout-change]").says("field 1 moves");
    check("removed-intrinsic.bc").expect(1).says("error[unknown-intrinsic]");
    check("harmless.bc").expect(0).never_says("not checked");
}

/// The tables stand in for a release, so the release itself must bear them out.
#[test]
fn the_tables_refuse_a_generated_program_only_if_the_release_does() {
    let sandbox = Sandbox::new();
    // LLVM writes `hybrid_patchable`, and does not read it.
    let write = "for s in $(seq 12); do $B generate --release 22 --seed $s --instructions 12 | sed '/^module asm/d; s/hybrid_patchable/cold/' |
        $B asm - -o in/$s.bc || exit; done";
    sandbox.shell(&format!("mkdir in; {write}")).expect(0);
    for major in [17, 19, 21].into_iter().filter(|&major| is_installed(major)) {
        for report in sandbox.run(&format!("check --json --to {major} in")).lines() {
            let found = errors(&report);
            let is_taken = report["llvm"][0]["verifies"] == true;
            // Some releases read a name that their printer dies of.
            let is_explained =
                |one: &&str| one.contains("; it came with ") || one.contains("cannot print it");
            assert!(is_taken || found.iter().any(is_explained), "{report}");
            let mut problems = list(&report["problems"]).iter();
            assert!(!is_taken || problems.all(|one| one["rule"] != "not-in-release"), "{report}");
        }
    }
}

/// `define void @main(i32* %p) { store i32 1, i32* %p ret void }`, with DXIL's triple and its `i8:32`.
const DXIL: &str = "magic 4243c0de
block 8 width=3\nrecord 1 [1]
block 17 width=4\nrecord 1 [7]\nrecord 2 []\nrecord 7 [32]\nrecord 8 [1, 0]\nrecord 21 [0, 0, 2]\nrecord 8 [3, 0]\nrecord 7 [8]\nrecord 8 [5, 0]\nend
record 2 [100, 120, 105, 108, 45, 109, 115, 45, 100, 120]
record 3 [101, 45, 105, 56, 58, 51, 50]
record 8 [3, 0, 0, 0, 0, 0, 0, 0, 0, 0]
block 14 width=4\nrecord 1 [0, 109, 97, 105, 110]\nend
block 12 width=4\nrecord 1 [1]
block 11 width=4\nrecord 1 [1]\nrecord 4 [2]\nend
record 44 [2, 1, 3, 0]\nrecord 10 []\nend\nend\n";

#[test]
fn dxil_is_judged_by_the_llvm_of_its_era() {
    let (sandbox, alone) = (Sandbox::new(), Sandbox::linked_only());
    let check = |sandbox: &Sandbox, dump: &str, options: &str| {
        sandbox.write("in.txt", dump);
        sandbox.shell(&format!("$B asm in.txt -o in.bc && $B check {options} in.bc"))
    };
    let wrong = DXIL.replace("record 1 [1]\nrecord 4", "record 1 [5]\nrecord 4");
    check(&alone, DXIL, "").expect(0).says("not checked: whether an LLVM of its era reads it");
    check(&alone, &wrong, "").expect(1).says("error[pointee]");
    check(&sandbox, DXIL, "--llvm 22").expect(1).says("i8 must be");
    if is_installed(14) {
        check(&sandbox, DXIL, "").expect(0).says("LLVM 14.").says("reads and verifies it");
        check(&sandbox, &wrong, "")
            .expect(1)
            .says("error[pointee]")
            .says("LLVM 14.")
            .never_says("verifies it");
        sandbox.run("oracles --llvm all").expect(0).never_says("llvm 14");
    }
}

const OLD_LAYOUT: &str =
    "target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128\"
target triple = \"x86_64-unknown-linux-gnu\"
%pair = type { i8, i128 }
@g = global %pair zeroinitializer
";

#[test]
fn a_text_is_held_to_an_upgrade_as_its_file_would_be() {
    let sandbox = Sandbox::new();
    sandbox.write("old.ll", OLD_LAYOUT);
    sandbox.run("check old.ll").expect(0);
    sandbox.run("check --to 22 --no-llvm old.ll").says("what an upgrade changes");
    for options in ["--to 22"].into_iter().chain(is_installed(17).then_some("--llvm 17 --llvm 22"))
    {
        let check = |more: &str| sandbox.run(&format!("check {options} {more} old.ll"));
        check("")
            .expect(1)
            .says("error[layout-change]: once LLVM")
            .says("field 1 moves from byte 8 to 16");
        check("--allow layout-change").expect(0);
    }
}

#[test]
fn a_refusal_does_not_hide_a_type_that_moves() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "old.ll",
        format!("{OLD_LAYOUT}@q = global i64 mul (i64 ptrtoint (ptr @g to i64), i64 3)"),
    );
    sandbox.run("asm old.ll --release 16 -o old.bc").expect(0);
    let ran = sandbox.run("check --to 22 old.bc").expect(1);
    ran.says("error[not-in-release]")
        .says("field 1 moves from byte 8 to 16")
        .says("once it takes it");
}
