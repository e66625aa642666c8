//! `reduce` on bitstreams.

use crate::real_streams::STREAMS;
use crate::sandbox::{Sandbox, text};

fn size(sandbox: &Sandbox, name: &str) -> u64 {
    std::fs::metadata(sandbox.path(name)).unwrap().len()
}

#[test]
fn a_megabyte_with_one_bad_branch_shrinks_to_under_two_percent() {
    let sandbox = Sandbox::new();
    let dumped =
        sandbox.run(&format!("dump '{}'", STREAMS.join("medium.bc").display())).expect(0).stdout;
    let mut lines: Vec<&str> = dumped.lines().collect();
    let branches: Vec<usize> =
        (0..lines.len()).filter(|&at| lines[at].contains("; INST_BR ")).collect();
    lines[branches[branches.len() / 2]] = "record 11 [99999]";
    sandbox.write("bad.txt", lines.join("\n"));
    sandbox.shell("$B asm bad.txt -o bad.bc && cp bad.bc copy.bc").expect(0);
    assert!(size(&sandbox, "bad.bc") > 1_000_000);

    sandbox.shell("$B reduce bad.bc -o small.bc && cmp bad.bc copy.bc").expect(0).says("Invalid");
    assert!(size(&sandbox, "small.bc") * 50 < size(&sandbox, "bad.bc"));
    let [before, after] =
        ["bad.bc", "small.bc"].map(|file| sandbox.llvm_tool("llvm-dis", file).expect(1).stderr);
    assert_eq!(
        before.split(" (Producer").next().map(str::trim),
        after.split(" (Producer").next().map(str::trim)
    );
    sandbox.run("check small.bc").expect(1).says("names basic block 99999");
}

#[test]
fn each_damaged_file_keeps_llvms_words_and_its_rule() {
    let sandbox = Sandbox::new();
    for name in [
        "undefined-abbreviation",
        "array-element",
        "target-type-parameters",
        "type-count-high",
        "truncated",
        "padding-12",
        "module-block-length",
    ] {
        sandbox
            .shell(&format!("cp $DATA/damaged/{name}.bc in.bc && $B reduce in.bc -o out.bc"))
            .expect(0);
        let [before, after] = ["in.bc", "out.bc"]
            .map(|file| sandbox.run(&format!("check --json {file}")).expect(1).json());
        let words = |report: &serde_json::Value| {
            let message = text(&report["llvm"][0]["message"]).split(" (Producer").next().unwrap();
            message.replace(|c: char| c.is_ascii_digit(), "")
        };
        assert_eq!(words(&before), words(&after), "{name}");
        assert!(size(&sandbox, "out.bc") <= 120, "{name}: {after}");
    }
}

#[test]
fn a_users_test_decides_and_must_be_able_to_fail() {
    let sandbox = Sandbox::new();
    sandbox.shell("cp $DATA/zig/zig_small_x86_64.bc 'my file.bc'").expect(0);
    sandbox.write("test.sh", "\"$B\" dump \"$1\" | grep -q INST_RET");
    sandbox.run("reduce 'my file.bc' --test 'sh test.sh {}' -o out.bc").expect(0);
    assert!(size(&sandbox, "out.bc") <= 40);
    sandbox.shell("sh test.sh out.bc").expect(0);
    sandbox
        .run("reduce 'my file.bc' --test true -o none")
        .expect(2)
        .says("succeeds for an empty file");
    sandbox
        .run("reduce 'my file.bc' --test false -o none")
        .expect(2)
        .says("does not succeed for it");
    sandbox.run("reduce 'my file.bc' --test ./absent -o none").expect(2).says("cannot run");
    sandbox.run("reduce 'my file.bc' -o none").expect(2).says("LLVM has nothing against it");
    sandbox
        .run("reduce 'my file.bc' --test true -o './my file.bc'")
        .expect(2)
        .says("would replace the input");
    assert!(!sandbox.path("none").exists());
}

#[test]
fn the_cause_stays_and_its_repair_makes_the_result_valid() {
    let sandbox = Sandbox::new();
    let others: String = (0..40)
        .map(|n| format!("@g{n} = global [{n} x i16] zeroinitializer, !a !{{i32 {n}}}\n"))
        .collect();
    sandbox.write(
        "in.ll",
        others + "@w = global i64 1\ndefine i32 @triple(i32 %a) { %b = mul i32 %a, 77 ret i32 %b }",
    );
    sandbox.llvm_tool("llvm-as", "in.ll").expect(0);
    // Gives the function's one constant the integer type of this width.
    let retype = |from: &str, width: u32, to: &str| {
        let dumped = sandbox.run(&format!("dump {from}")).stdout;
        let mut lines: Vec<_> = dumped.lines().collect();
        let ty = lines
            .iter()
            .find_map(|line| line.split_once(&format!("[{width}]  ; INTEGER #")))
            .unwrap()
            .1;
        let record =
            format!("record 1 [{}]", ty.split(|c: char| !c.is_ascii_digit()).next().unwrap());
        let at = lines.iter().rposition(|line| line.contains("; SETTYPE")).unwrap();
        lines[at] = &record;
        sandbox.write("edit.txt", lines.join("\n"));
        sandbox.run(&format!("asm edit.txt -o {to}")).expect(0);
    };
    retype("in.bc", 64, "bad.bc");
    for options in ["", "--no-llvm"] {
        sandbox
            .run(&format!("reduce {options} bad.bc -o small.bc"))
            .expect(0)
            .says("operand-type")
            .says("finished");
        assert!(size(&sandbox, "small.bc") < 200);
        sandbox.llvm_tool("llvm-dis", "small.bc").expect(1).says("Invalid");
        retype("small.bc", 32, "mended.bc");
        sandbox.llvm_tool("opt", "-S mended.bc").expect(0).says("mul i32");
    }
}
