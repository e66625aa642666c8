//! A contributor's own LLVM, alone and against another build.

use serde_json::Value;

use crate::oracles::is_installed;
use crate::sandbox::{LINKED, Sandbox, count, list, text, tool_path};

/// It stands before a real library. Each type of 24 bits gets 16 bytes, and the version is `MAJOR`'s.
const PATCH: &str = "#define _GNU_SOURCE\n#include <dlfcn.h>
#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
unsigned long LLVMSizeOfTypeInBits(void *, void *);
void LLVMGetVersion(unsigned *a, unsigned *b, unsigned *c) { REAL(LLVMGetVersion)(a, b, c); *a = MAJOR; }
unsigned long LLVMABISizeOfType(void *l, void *t) { return LLVMSizeOfTypeInBits(l, t) == 24 ? 16 : REAL(LLVMABISizeOfType)(l, t); }";

fn library(sandbox: &Sandbox) -> String {
    text(&sandbox.shell(&format!("echo '{{\"verb\":\"describe\"}}' | {LINKED}")).json()["ok"]["library"]).into()
}

/// Makes the prefix `patched`.
fn patched() -> Sandbox {
    patched_over(&library(&Sandbox::new()), 22)
}

fn patched_over(real: &str, major: u32) -> Sandbox {
    let sandbox = Sandbox::linked_only();
    sandbox.write("patched/lib/patch.c", PATCH);
    let link = format!("-Wl,--no-as-needed '{real}' -Wl,-rpath,\"$(dirname '{real}')\" -ldl");
    sandbox
        .shell(&format!(
            "cd patched/lib && cc -shared -fPIC -DMAJOR={major} patch.c {link} -o libLLVM.so"
        ))
        .expect(0);
    sandbox
}

fn signatures(summary: &Value) -> Vec<&str> {
    list(&summary["findings"]).iter().map(|found| text(&found["signature"])).collect()
}

#[test]
fn a_build_equals_itself_in_every_target() {
    let ran = Sandbox::new()
        .run("run --base 22 --llvm 22 --cases 150 --seed 3 --json")
        .expect(0)
        .says("one and the same library");
    let summary = ran.json();
    assert!(list(&summary["targets"]).len() >= 7, "{summary}");
    assert!(list(&summary["targets"]).iter().all(|row| count(row, "agreed") >= 50), "{summary}");
}

#[test]
fn a_patch_is_a_reduced_finding_that_replays_only_against_a_base() {
    let sandbox = patched();
    let summary = sandbox
        .run("run layout --base 22 --llvm patched --cases 3000 --seed 1 --json")
        .expect(1)
        .json();
    assert!(
        signatures(&summary).iter().all(|one| one.ends_with("alloc_bytes differs")),
        "{summary}"
    );
    let found = list(&summary["findings"])
        .iter()
        .find(|found| text(&found["signature"]).starts_with("integer"))
        .unwrap();
    assert_eq!(found["case"]["types"], serde_json::json!([{"integer": 24}]));
    assert!(
        text(&found["oracle"]).ends_with("(patched)")
            && text(&summary["implementation"]).contains("libLLVM"),
        "{summary}"
    );
    let path = text(&found["path"]);
    sandbox
        .run(&format!("replay {path} --base 22 --llvm patched"))
        .expect(1)
        .says("16 in the other build");
    sandbox.run(&format!("replay {path} --base 22")).expect(0);
    sandbox.run(&format!("replay {path}")).expect(2).says("give --base");
    sandbox.run(&format!("promote {path}")).expect(2).says("cannot be promoted");
}

#[test]
fn two_releases_differ_in_default_layouts_and_in_records() {
    if is_installed(17) && is_installed(21) {
        let run = |what| Sandbox::new().run(&format!("run {what} --base 17 --llvm 21 --seed 1"));
        run("schema --cases 3").expect(1).says("the files differ in block").never_says("llvm 16.");
        let sandbox = Sandbox::new();
        let case = r#"{"format": 1, "target": "layout", "case": {"datalayout": "", "triple": "x86_64-linux-gnu"}}"#;
        sandbox.write("case.json", case);
        sandbox.run("replay case.json --base 17 --llvm 21").expect(1).says("gains i128:128");
    }
}

#[test]
fn builds_of_one_version_are_told_apart_and_asked_for_their_own_layouts() {
    let sandbox = patched();
    let report =
        sandbox.run("check --json --llvm 22 --llvm patched $DATA/zig/zig_small_x86_64.bc").json();
    let versions: Vec<_> = list(&report["llvm"]).iter().map(|one| text(&one["version"])).collect();
    assert!(
        matches!(versions[..], [stock, own] if stock != own && own.ends_with("(patched)")),
        "{report}"
    );
    let facts = sandbox.run("layout i24 --llvm patched --json").expect(1).json();
    assert_eq!((count(&facts, "alloc_bytes"), count(&facts["model"], "alloc_bytes")), (16, 4));
    sandbox.run("layout i24 --llvm patched").expect(1).says("the model").says("alloc 16");
    sandbox.run("layout '{ i8, [2 x i32] }' --llvm patched").expect(0).never_says("the model");
    sandbox.run("layout i24 --llvm 22 --llvm patched").expect(1).says("(patched)").says("alloc 16");
}

#[test]
fn a_later_release_is_taken_for_main() {
    if !is_installed(23) {
        return;
    }
    let newest = Sandbox::new().run("oracles --llvm 23 --json").expect(0).json();
    let sandbox = patched_over(text(&newest["worker"]).rsplit(' ').next().unwrap(), 25);
    sandbox
        .run("run layout module program schema intrinsic --llvm patched --cases 30 --seed 1 -v")
        .says("llvm 25.")
        .never_says("declines");
    sandbox.run("oracles --llvm patched").expect(0).says("llvm 25.");
    sandbox.run("layout i32 --llvm patched").expect(0).says("LLVM 25.");
    sandbox.run("layout i32 --release 24").expect(0).says("LLVM 24,");
    sandbox
        .run("check --allow not-linkable --llvm patched $DATA/zig/zig_small_x86_64.bc")
        .expect(0)
        .says("LLVM 25.");
}

#[test]
fn a_function_that_is_gone_costs_only_the_questions_that_need_it() {
    let sandbox = Sandbox::linked_only();
    let mut file = std::fs::read(library(&sandbox)).unwrap();
    for name in [
        "LLVMParseIRInContext",
        "LLVMParseBitcodeInContext",
        "LLVMConstArray",
        "LLVMConstStringInContext",
        "LLVMX86AMXTypeInContext",
    ] {
        let at = memchr::memmem::find(&file, format!("\0{name}\0").as_bytes()).unwrap();
        file[at + 1] = b'X';
    }
    sandbox.write("lib/libLLVM.so", file);
    let summary = sandbox
        .run("run layout module program --llvm lib --cases 200 --seed 1 --json")
        .expect(0)
        .json();
    let rows = list(&summary["targets"]);
    assert!(rows.iter().all(|row| count(row, "agreed") > 100), "{summary}");
    assert!(count(&rows[0]["skip_reasons"], "oracle: this LLVM lacks LLVMX86AMXTypeInContext") > 0);
}

#[test]
fn a_build_tree_has_its_own_tablegen_and_a_static_one_says_what_to_set() {
    let sandbox = patched();
    let sizes = || sandbox.run("intrinsic llvm.donothing --llvm patched").expect(0);
    sizes().says("no llvm-tblgen");
    // A build tree has no definitions. Its llvm-config names the folder of the source.
    let [tablegen, config] = ["llvm-tblgen", "llvm-config"].map(tool_path);
    sandbox.write("config", format!("#!/bin/sh\nexec '{config}' \"$@\"\n"));
    sandbox.shell(&format!("mkdir patched/bin && ln -s '{tablegen}' patched/bin/llvm-tblgen && install config patched/bin/llvm-config")).expect(0);
    sizes().never_says("no llvm-tblgen");
    sandbox.write("static/lib/libLLVMCore.a", "");
    sandbox
        .run("run --llvm static")
        .expect(2)
        .says("BITPARITY_LLVM=")
        .says("LLVM_BUILD_LLVM_DYLIB");
    sandbox.run(&format!("run decode --base '{LINKED}' --seed 77 --cases 20")).expect(0);
}
