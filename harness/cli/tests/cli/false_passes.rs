//! `check` calls a file valid only if LLVM's tools would take it.

use std::process::Command;
use std::{env, fs};

use bitparity_cases::module::WRITE;
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_ir::lto::summary_versions;
use bitparity_linked::{Host, oracle};
use bitparity_protocol::file::{self, LINK, LOAD, READINGS, SUMMARIES, SYMBOLS};

use crate::common::checked;
use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, in_checkout, list, text, tool_path};

const C: &str = "int g = 3; extern int e(int); __attribute__((weak)) int w(void) { return 1111; }\n\
                 int main(void) { return e(w()) + g; }";
const CPP: &str = "struct A { virtual int f(); }; struct B : A { int f() override { return 2; } };\n\
                   __attribute__((section(\"mine\"))) int s = 1; extern \"C\" int i() { return 1; }\n\
                   int j() __attribute__((alias(\"i\"))); int go(A *a) { return a->f() + (new B)->f(); }";
const SPLIT: &str =
    "-xc++ -O1 -flto=thin -fsplit-lto-unit -fwhole-program-vtables -fvisibility=hidden";

fn installed() -> impl Iterator<Item = u32> {
    (16..=23).filter(|&major| is_installed(major))
}

#[test]
fn each_file_gets_the_exit_code_that_it_is_owed_and_its_rule() {
    let sandbox = Sandbox::new();
    let table = sandbox.shell("tail -n +2 $DATA/false-pass/EXPECTED.tsv").stdout;
    let reasons = [
        (
            "summary-version.bc",
            "error[summary]",
            "(VERSION), operand 0: the summary has version 12",
        ),
        ("summary-99.o", "error[summary]", "Invalid summary version 99"),
        ("block-length.bc", "error[block-length]: bit 341", "can't skip to bit 16778688"),
        ("symbol-table.o", "error[symbol-table]", "symbols from byte 268435544 on"),
        ("two-modules.o", "error[not-in-release]", "`captures`, which LLVM reads from 20 on"),
        ("member-magic.a", "error[magic]", "member damaged.o"),
        ("wrong-subprogram.bc", "error[dropped-debug-info]: bit", "points at wrong subprogram"),
        ("const-gep-undef.bc", "error[misread]", "as `@third = global ptr undef`"),
        ("removed-intrinsic.bc", "error[unknown-intrinsic]: bit", "llvm.x86.avx512.rsqrt28.ps"),
        (
            "field-moves.bc",
            "error[layout-change]: bit",
            "`%struct.s`, field 1 moves from byte 8 to 16",
        ),
        ("harmless.bc", ": valid", "LLVM 17"),
        ("wasm-section.o", ": valid", "reads and verifies it"),
        ("offload.o", ": valid", "reads and verifies it"),
        ("ifunc.bc", ": valid", "records"),
    ];
    assert_eq!(table.lines().count(), reasons.len());
    for (row, (file, rule, words)) in table.lines().zip(reasons) {
        let row: Vec<_> = row.split('\t').collect();
        assert_eq!(row[0], file);
        if row[1].split(' ').filter_map(|word| word.parse().ok()).all(is_installed) {
            let ran = sandbox.run(&format!("check {} $DATA/false-pass/{file}", row[1]));
            ran.expect(row[2].parse().unwrap()).says(rule).says(words);
        }
    }
    for (file, rule, _) in [1, 2, 3, 5].map(|row| reasons[row]) {
        sandbox.run(&format!("check --no-llvm $DATA/false-pass/{file}")).expect(1).says(rule);
    }
}

/// `BITPARITY_FLIPS` says how many to try.
#[test]
fn no_flipped_object_that_is_called_valid_fails_in_llvms_tools() {
    let flips = env::var("BITPARITY_FLIPS").map_or(90, |count| count.parse().unwrap());
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let objects =
        [(C, "-O1 -g -flto=thin"), (C, "-O1 -flto"), (CPP, SPLIT)].map(|(source, flags)| {
            sandbox.compile(source, &format!("{flags} -fdebug-compilation-dir=."), "object");
            sandbox.run("check object").expect(0).never_says("warning");
            sandbox.bytes("object")
        });
    for (index, object) in objects.iter().cycle().take(flips).enumerate() {
        let (bit, mut flipped) = (random.usize(..object.len() * 8), object.clone());
        flipped[bit / 8] ^= 1 << (bit % 8);
        sandbox.write(&format!("flips/{index}-bit-{bit}"), flipped);
    }
    let reports =
        sandbox.run("check --json flips").expect(1).never_says("readers-disagree").lines();
    let valid: Vec<_> = reports.iter().filter(|report| report["valid"] == true).collect();
    assert!(reports.len() == flips && valid.len() > flips / 3, "{} are valid", valid.len());
    for (tool, argument) in [("llvm-dis", "-o=text"), ("llvm-lto2", "dump-symtab")] {
        let tool = tool_path(tool);
        for file in valid.iter().map(|report| text(&report["file"])) {
            let ran =
                Command::new(&tool).args([argument, file]).current_dir(sandbox.path("")).output();
            let ran = ran.unwrap();
            let words = String::from_utf8_lossy(&ran.stderr);
            assert!(ran.status.success() && words.is_empty(), "{tool} {file}: {words}");
        }
    }
    println!("{} of {flips} flips are valid, and LLVM's tools take each", valid.len());
}

/// Each release writes the files itself, so that it has a symbol table of its own in them.
#[test]
fn every_release_reads_each_module_and_the_symbol_table() {
    let sandbox = Sandbox::new();
    let header = "target datalayout = \"e\" target triple = \"x86_64-linux-gnu\"";
    for major in installed() {
        let found = sandbox.run(&format!("oracles --json --oracle llvm --llvm {major}")).lines();
        let mut words =
            shell_words::split(text(&found[0]["worker"])).unwrap().into_iter().map(Into::into);
        let program = Program { path: words.next().unwrap(), arguments: words.collect() };
        let source =
            serde_json::json!({"source": {"text": format!("{header} @v = weak global i32 1")}});
        let mut worker = Worker::start(&program, Limits::default()).unwrap();
        let written = WRITE.ask(&mut worker, &serde_json::from_value(source).unwrap()).unwrap();
        sandbox.write("own.bc", &written.accepted().unwrap().0);
        let check = |file: &str| sandbox.run(&format!("check --llvm {major} {file}"));
        check("own.bc").expect(0).never_says("warning");

        let edit = |edit: &str, file| {
            let script = format!("$B dump own.bc | sed '{edit}' | $B asm --verbatim - -o {file}");
            sandbox.shell(&script).expect(0);
        };
        edit("/GLOBALVAR/s/, 16,/, 0,/", "strong.bc");
        check("strong.bc").expect(1).says("it says that `v` is weak, and in the module it is not");
        // Only LLVM can say what the linker's name of a symbol is.
        edit("/DATALAYOUT/s/\\[101\\]/[101, 45, 109, 58, 111]/", "mangled.bc");
        check("mangled.bc").expect(1).says("a symbol is `v` in it, and `_v` in the module");

        sandbox.llvm_tool("llvm-cat", "-b own.bc own.bc -o two.bc").expect(0);
        check("two.bc").expect(0).says("reads and verifies it").never_says("not checked");
        sandbox
            .llvm_tool("llvm-cat", "-b own.bc $DATA/damaged/branch-target.bc -o two.bc")
            .expect(0);
        check("two.bc").expect(1).says("error[");
    }
    sandbox.run("check --no-llvm strong.bc").expect(1).says("error[symbol-table]");
}

#[test]
fn every_release_reads_the_summary_and_knows_the_versions_that_the_reference_gives_it() {
    let sandbox = Sandbox::new();
    sandbox.compile(C, "-O1 -flto=thin -fthin-link-bitcode=link.bc", "thin.o");
    sandbox.llvm_tool("llvm-lto", "-thinlto-action=thinlink thin.o -o index.bc").expect(0);
    for options in ["", "--no-llvm"] {
        sandbox.run(&format!("check {options} link.bc index.bc")).expect(0).never_says("warning");
    }
    for file in ["link.bc", "index.bc"] {
        let edit = r"sed '/record 10 .*VERSION/s/\[.*\]/[99]/'";
        sandbox
            .shell(&format!("$B dump {file} | {edit} | $B asm --verbatim - -o bad.bc"))
            .expect(0);
        for major in installed() {
            let last = *summary_versions(major.to_string().parse().unwrap()).end();
            let ran = sandbox.run(&format!("check --llvm {major} bad.bc")).expect(1);
            ran.says("error[summary]").says(&format!("in the range [1-{last}]"));
        }
    }
    let edit = r"sed '/PERMODULE_GLOBALVAR/s/\[0,/[30,/'";
    let ran = sandbox.shell(&format!(
        "$B dump thin.o | {edit} | $B asm --verbatim - -o bad.bc; $B check bad.bc"
    ));
    ran.expect(1).says("error[summary]").says("(PERMODULE_GLOBALVAR_INIT_REFS)");
}

#[test]
fn thin_lto_follows_the_index_of_the_metadata() {
    let sandbox = Sandbox::new();
    let structs: String = (0..20).map(|n| format!("struct s{n} {{ int f; }} v{n};")).collect();
    sandbox.compile(&structs, "-g -flto=thin", "thin.o");
    let edit = r"sed '/INDEX_OFFSET/s/\[.*auto/[1, 0]/'";
    sandbox.shell(&format!("$B dump thin.o | {edit} | $B asm --verbatim - -o bad.bc")).expect(0);
    sandbox.llvm_tool("llvm-dis", "bad.bc").expect(0);
    assert_ne!(
        sandbox.llvm_tool("llvm-dis", "--set-importing --materialize-metadata bad.bc").code,
        0
    );
    for options in ["", "--no-llvm"] {
        sandbox.run(&format!("check {options} bad.bc")).expect(1).says("error[stale-offset]");
    }
}

/// Zig 0.17.1 writes BLOCKINFO after the module's metadata.
#[test]
fn a_file_that_only_linkers_refuse_is_invalid_unless_that_is_allowed() {
    let (sandbox, file) = (Sandbox::new(), "$DATA/zig/zig_small_x86_64.bc");
    sandbox.llvm_tool("llvm-dis", &format!("{file} -o text")).expect(0);
    sandbox.llvm_tool("llvm-lto2", &format!("dump-symtab {file}")).expect(1).says("Invalid record");
    let ran = sandbox.run(&format!("check {file}")).expect(1);
    ran.says("error[not-linkable]: bit").says("Invalid record; this BLOCKINFO comes after");
    sandbox
        .run(&format!("check --allow not-linkable {file}"))
        .expect(0)
        .says("warning[not-linkable]");
    sandbox.run(&format!("check --no-llvm {file}")).expect(0).says("warning[not-linkable]");

    // No function here needs those abbreviations, and linkers take the file without them.
    let edit = r"sed 's/record 1 \[15\]  ; SETBID/record 1 [99]/'";
    sandbox.shell(&format!("$B dump {file} | {edit} | $B asm - -o mended.bc")).expect(0);
    sandbox.llvm_tool("llvm-lto2", "dump-symtab mended.bc").expect(0);
    sandbox.run("check mended.bc").expect(0).never_says("not-linkable");
}

#[test]
fn a_module_that_only_the_reference_refuses_is_a_disagreement() {
    let file =
        fs::read(in_checkout("harness/cli/tests/data/damaged/zero-width-integer.bc")).unwrap();
    let mut lenient = oracle(Host::Fuzzer)
        .on(LOAD, |_| Ok(file::Loaded::Verified))
        .on(LINK, |_| Ok(Ok(())))
        .on(READINGS, |_| Ok(Ok(vec![file::Reading::default()])))
        .on(SUMMARIES, |_| Ok(Ok(())))
        .on(SYMBOLS, |_| Ok(Ok(Some(Default::default()))));
    let report = checked(&file, Some(&mut lenient));
    let problem = &report.problems[0];
    assert!(
        !report.valid && (problem.rule, problem.bit) == ("readers-disagree", Some(1803)),
        "{report:?}"
    );
}

#[test]
fn a_damaged_magic_number_is_an_error_wherever_the_file_is() {
    let sandbox = Sandbox::new();
    sandbox.compile(C, "-O1 -flto=thin -fthin-link-bitcode=bare", "whole");
    sandbox.compile(C, "-O1 -flto -target arm64-apple-macos14", "wrapped");
    for name in ["whole", "bare", "wrapped"] {
        let intact = sandbox.bytes(name);
        for (byte, mask) in [(0, 1), (1, 0x20), (2, 0x80), (3, 4)] {
            let mut file = intact.clone();
            file[byte] ^= mask;
            sandbox.write("in/damaged", file);
            sandbox.shell("rm -f lib.a; ar rcS lib.a whole in/damaged").expect(0);
            for report in sandbox.run("check --json in/damaged in lib.a").expect(1).lines() {
                let rule = &list(&report["problems"])[0]["rule"];
                assert!(
                    report["valid"] == false && (rule == "magic" || name == "wrapped"),
                    "{report}"
                );
            }
        }
    }
}
