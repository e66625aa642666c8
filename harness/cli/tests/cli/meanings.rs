//! `diff --meaning` on programs.

use crate::real_streams::STREAMS;
use crate::sandbox::{Sandbox, text};

const SUM: &str = "define i32 @sum(i32 %a, i32 %b) {\n  %c = add nsw i32 %a, %b\n  %d = mul nsw i32 %c, %c\n  ret i32 %d\n}\n";

fn assembled(sandbox: &Sandbox, name: &str, source: &str) {
    sandbox.write("in.ll", source);
    sandbox.llvm_tool("llvm-as", &format!("in.ll -o {name}")).expect(0);
}

#[test]
fn a_file_and_llvms_rewriting_of_it_mean_the_same() {
    let sandbox = Sandbox::new();
    let rewritten = |file: &str, options: &str| {
        sandbox.llvm_tool("opt", &format!("{file} -o again.bc")).expect(0);
        sandbox
            .run(&format!("diff --meaning {options} {file} again.bc"))
            .expect(0)
            .says("no change of meaning");
    };
    for name in ["aarch64-macos", "small_x86_64", "wasm32-freestanding"] {
        rewritten(&format!("$DATA/zig/zig_{name}.bc"), "--no-llvm");
    }
    rewritten("$DATA/drift/i128-offset.llvm16.bc", "");
    rewritten(&format!("'{}'", STREAMS.join("medium.bc").display()), "");
}

#[test]
fn one_lost_flag_is_one_change_with_its_function_and_both_lines() {
    let sandbox = Sandbox::new();
    assembled(&sandbox, "old.bc", &format!("@g = global i8 1\n{SUM}declare void @f()"));
    let lost = SUM.replace("mul nsw", "mul").replace("%c", "%other");
    assembled(&sandbox, "new.bc", &format!("declare void @f()\n{lost}@g = global i8 1"));
    let changes = sandbox.run("diff --meaning --json old.bc new.bc").expect(1).lines();
    let [change] = &changes[..] else { panic!("{changes:?}") };
    assert_eq!(change["subject"], "@sum");
    let lines = ["old", "new"].map(|side| text(&change[side]["entry"]));
    assert_eq!(lines, ["%d = mul nsw i32 %c, %c", "%d = mul i32 %other, %other"]);
    let dumped = sandbox.run("dump new.bc").expect(0).stdout;
    let record = dumped.lines().find(|line| line.contains("= mul")).unwrap();
    assert!(record.trim_start().starts_with(&format!("{} ", change["new"]["bit"])), "{record}");
}

#[test]
fn each_kind_of_change_is_seen() {
    let sandbox = Sandbox::new();
    let program = "%s = type { i8, i16 }\n@p = private constant i8 7\n@v = global %s { i8 1, i16 2 }, align 4\n\
        define i8 @f(i1 noundef %c) {\n br i1 %c, label %a, label %b\na:\n %x = load i8, ptr @p, !range !0\n ret i8 %x\n\
        b:\n ret i8 3\n}\n!0 = !{i8 0, i8 9}\n!named = !{!1}\n!1 = distinct !{!1, !\"word\"}\n";
    assembled(&sandbox, "old.bc", program);
    for (old, new, subject) in [
        ("i8 7", "i8 8", "@p"),
        ("align 4", "align 8", "@v"),
        ("@v", "@w", "@w"),
        ("i16", "i32", "@v"),
        (" noundef", "", "@f"),
        ("label %a, label %b", "label %b, label %a", "@f"),
        ("i8 9", "i8 10", "in @f"),
        ("word", "other", "!"),
        ("distinct !{!1", "distinct !{null", "!"),
    ] {
        assembled(&sandbox, "new.bc", &program.replace(old, new));
        let changes = sandbox.run("diff --meaning --json old.bc new.bc").expect(1).lines();
        assert!(
            changes.iter().any(|one| text(&one["subject"]).contains(subject)),
            "{new}: {changes:?}"
        );
    }
    assembled(
        &sandbox,
        "new.bc",
        &program.replace("%s", "%t").replace("@p", "@q").replace("%x", "%y"),
    );
    sandbox.run("diff --meaning old.bc new.bc").expect(0);
}
