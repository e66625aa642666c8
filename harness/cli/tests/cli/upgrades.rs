//! `check` with two releases: an upgrade that changes a program fails.

use crate::oracles::is_installed;
use crate::sandbox::{Ran, Sandbox, list, text};

fn check(arguments: &str) -> Ran {
    Sandbox::new().shell(&format!("cd $DATA/false-pass; $B check {arguments}"))
}

#[test]
fn allow_accepts_one_kind_of_change_and_no_other() {
    if ![17, 18].into_iter().all(is_installed) {
        return;
    }
    let changes = [
        ("layout-change", "--llvm 17 field-moves.bc"),
        ("unknown-intrinsic", "--llvm 17 removed-intrinsic.bc"),
        ("dropped-debug-info", "wrong-subprogram.bc"),
        ("misread", "--llvm 18 const-gep-undef.bc"),
    ];
    for (rule, arguments) in changes {
        let others = changes.iter().map(|(other, _)| *other).filter(|other| *other != rule);
        let others = others.collect::<Vec<_>>().join(" --allow ");
        let refused =
            check(&format!("--json --llvm 22 {arguments} --allow {others}")).expect(1).json();
        let mut errors = list(&refused["problems"]).iter().filter(|one| one["severity"] == "error");
        assert!(errors.all(|one| one["rule"] == rule && one["bit"].is_u64()), "{refused}");
        let allowed = check(&format!("--llvm 22 {arguments} --allow {}", rule.to_uppercase()));
        allowed.expect(0).says(&format!("warning[{rule}]"));
    }
    check("--allow llvm-reader harmless.bc").expect(2).says("layout-change");
    check("--allow misread --llvm 18 --llvm 22 summary-99.o").expect(1);
}

#[test]
fn with_one_release_a_change_is_only_told() {
    check("field-moves.bc").expect(0).says("silently: in `%struct.s`, field 1 moves");
    check("removed-intrinsic.bc").expect(0).says("its calls go to an undefined symbol");
}

#[test]
fn an_upgrade_that_changes_nothing_is_listed_only_on_request() {
    if is_installed(17) {
        let both = "--llvm 17 --llvm 22 harmless.bc";
        check(both).expect(0).never_says("silently").never_says("warning");
        check(&format!("{both} --verbose")).expect(0).says("the data layout").says("llvm.lifetime");
        let report = check(&format!("{both} --json")).expect(0).json();
        assert!(text(&report["llvm"][1]["changes"][0]).contains("the data layout"), "{report}");
    }
}

#[test]
fn a_type_or_an_intrinsic_that_nothing_uses_changes_nothing() {
    if !is_installed(17) {
        return;
    }
    let sandbox = Sandbox::new();
    let layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-f80:128-n8:16:32:64-S128";
    let header = format!("target datalayout = \"{layout}\" target triple = \"x86_64-linux-gnu\"");
    sandbox.write("in.ll", format!("{header} @v = global i128 1 declare void @gone()"));
    sandbox.run("asm --release 16 in.ll -o used.bc").expect(0);
    sandbox.run("check --llvm 17 --llvm 22 used.bc").expect(1).says("in `i128`, the alignment");

    sandbox.write("in.ll", format!("{header} declare void @llvm_gone()"));
    let script = r"$B asm --release 16 in.ll -o - | $B dump - |
        sed 's/llvm_gone/llvm.gone/; s/record 1 \[4\]  ; NUMENTRY/record 1 [5]/; s/.*; FUNCTION #2/&\nrecord 7 [128]/' |
        $B asm - -o unused.bc && $B dump unused.bc && $B check --llvm 17 --llvm 22 unused.bc";
    sandbox.shell(script).expect(0).says("[128]  ; INTEGER").says("FUNCTION @llvm.gone");
}

#[test]
fn a_flag_that_is_read_as_another_is_found_in_its_instruction_and_its_module() {
    if !is_installed(18) {
        return;
    }
    let sandbox = Sandbox::new();
    for (name, flag) in [("same", ""), ("other", "nuw")] {
        let function = format!(
            "define ptr @{name}(ptr %p, i64 %i) {{ %j = add i64 %i, 1 \
             %q = getelementptr {flag} i8, ptr %p, i64 %j ret ptr %q }}"
        );
        sandbox.write(&format!("{name}.ll"), function);
        sandbox.llvm_tool("llvm-as", &format!("{name}.ll")).expect(0);
    }
    sandbox.llvm_tool("llvm-cat", "-b same.bc other.bc -o both.bc").expect(0);
    sandbox.run("check --llvm 18 --llvm 22 same.bc").expect(0);
    let ran = sandbox.run("check --llvm 22 --llvm 18 both.bc").expect(1);
    ran.says("record 2 of FUNCTION_BLOCK (INST_GEP), in @other: LLVM 18")
        .says("`%q = getelementptr nuw i8, ptr %p, i64 %j` as `%q = getelementptr inbounds i8,");
}

#[test]
fn every_release_gives_its_verifiers_reason_for_dropping_debug_information() {
    let sandbox = Sandbox::new();
    let function = "define void @f() !dbg !1 { ret void } !llvm.module.flags = !{!0}";
    let version = |number| format!("!0 = !{{i32 2, !\"Debug Info Version\", i32 {number}}}");
    for (number, words) in
        [(3, "function !dbg attachment must be a subprogram"), (2, "invalid version (2)")]
    {
        sandbox.write("in.ll", format!("{function} {} !1 = !{{}}", version(number)));
        sandbox.llvm_tool("llvm-as", "-disable-verify in.ll").expect(0);
        for major in (16..=23).filter(|&major| is_installed(major)) {
            let ran = sandbox.run(&format!("check --llvm {major} in.bc")).expect(1);
            ran.says("error[dropped-debug-info]: bit").says(words);
        }
    }
}
