//! `bitparity intrinsic`, and intrinsics in `check`. Names and types are those of LLVM's language
//! reference, and encodings those of its `IntrinsicImpl.inc`.

use serde_json::json;

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, in_checkout, list, text};

#[test]
fn it_shows_name_signature_and_encoding() {
    let sandbox = Sandbox::new();
    let show = |arguments: &str| {
        sandbox.run(&format!("intrinsic --llvm 22 --json {arguments}")).expect(0).json()
    };
    let load = show("llvm.masked.load '<vscale x 4 x float>' 'ptr addrspace(1)'");
    assert_eq!(load["name"], "llvm.masked.load.nxv4f32.p1");
    assert_eq!(
        load["signature"],
        "<vscale x 4 x float> (ptr addrspace(1), <vscale x 4 x i1>, <vscale x 4 x float>)"
    );
    assert_eq!(show("@llvm.masked.load.nxv4f32.p1"), load);
    let image = show(r#"llvm.ssa.copy 'target("spirv.Image", void, 1, 0)'"#);
    assert_eq!(image["name"], "llvm.ssa.copy.tspirv.Image_isVoid_1_0t");
    let acos = json!({"codes": [15, 2, 15, 7], "word": 0x7f2f, "inline": true, "dropped": []});
    assert_eq!(show("llvm.acos double")["encoding"], acos);
    sandbox.run("intrinsic llvm.abs i8 --llvm 22").expect(0).says("at byte 1022 of the long table");
    sandbox
        .run("intrinsic llvm.wasm.ref.null.exn --llvm 22")
        .expect(0)
        .says("`exnref`, which TableGen drops");
}

#[test]
fn a_release_without_a_numbering_is_labelled_as_the_oracles() {
    if is_installed(23) {
        let shown =
            Sandbox::new().run("intrinsic llvm.coro.end --release 23 --json").expect(0).json();
        assert_eq!(shown["signature"], "void (ptr, i1, token)");
        assert_eq!((&shown["source"], &shown["encoding"]), (&json!("oracle"), &json!(null)));
    }
}

#[test]
fn a_mistake_is_named_and_a_typo_gets_suggestions() {
    let sandbox = Sandbox::new();
    for (arguments, words) in [
        ("llvm.ctpop", "takes 1 overload type, not 0"),
        ("llvm.trap i8", "takes 0 overload types, not 1"),
        ("llvm.ctpop float", "any integer or vector of them, not float"),
        ("llvm.ctpop '<4 x'", "T0: column 5"),
        ("llvm.ctpop.i8 i16", "is named `llvm.ctpop.i16`"),
        ("llvm.ssa.copy token", "`token` has no mangled form"),
        ("llvm.ctpopp.i32", "near names: llvm.ctpop"),
        ("llvm.experimental.vector.reverse", "near names: llvm.vector.reverse"),
        ("\"$(printf 'llvm.\\033[2J')\"", "has no intrinsic"),
    ] {
        let ran = sandbox.run(&format!("intrinsic --llvm 22 {arguments}")).expect(1).says(words);
        assert!(!ran.stderr.contains('\x1b'));
    }
    let typo = sandbox.run("intrinsic memcpy --json").expect(1).json();
    assert!(typo["error"].is_string() && typo["suggestions"][0] == "llvm.memcpy", "{typo}");
    sandbox.run("intrinsic").expect(2).says("two releases");
    sandbox.run("intrinsic llvm.trap --release 19 --llvm 22").expect(2).says("are not in llvm 22");
    let alone = sandbox.shell("BITPARITY_LLVM_PATH= $B intrinsic llvm.trap --release 17");
    alone.expect(2).says("`scripts/install-llvm 17`");
}

#[test]
fn it_lists_what_changed_between_two_releases() {
    if !is_installed(19) {
        return;
    }
    let sandbox = Sandbox::new();
    let changes = sandbox.run("intrinsic --release 19 --release 22 --json").expect(1).lines();
    let counted = |change: &str| changes.iter().filter(|line| line["change"] == change).count();
    assert_eq!(counted("added") - counted("removed"), 16_123 - 13_937);
    assert!(changes.contains(&json!({
        "name": "llvm.coro.end",
        "change": "changed",
        "before": "i1 (ptr, i1, token)",
        "after": "void (ptr, i1, token)",
    })));
    sandbox.run("intrinsic llvm.ctpop --llvm 19 --llvm 22").expect(0).says("1 the same");
    sandbox.run("intrinsic llvm.ctpopp --llvm 19 --llvm 22").expect(2).says("near names");
}

#[test]
fn check_says_that_coro_end_now_returns_void() {
    let report = Sandbox::new().run("check --llvm 22 --json $DATA/drift/coro-end.llvm19.bc");
    let report = report.expect(1).json();
    let problem = list(&report["problems"]).iter().find(|p| p["rule"] == "intrinsic-signature");
    let problem = problem.unwrap_or_else(|| panic!("{report}"));
    assert_eq!(problem["severity"], "error");
    let message = text(&problem["message"]);
    assert!(message.contains("`llvm.coro.end` now returns void"), "{message}");
    assert!(message.contains("expects `void (ptr, i1, token)`"), "{message}");

    let entries = Sandbox::new().run("dump --json $DATA/drift/coro-end.llvm19.bc").lines();
    let record = entries.iter().find(|entry| entry["bit"] == problem["bit"]).unwrap();
    assert_eq!((&record["block"], &record["code"]), (&json!(8), &json!(8)));
}

#[test]
fn check_warns_of_what_llvm_corrects_or_ignores_and_of_nothing_else() {
    let sandbox = Sandbox::new();
    let module = "target datalayout = \"e\"\n%0 = type { i8 }\n%1 = type { i16 }\n%s = type { ptr }\n\
        declare i32 @llvm.ctpop.i32(i32)\ndeclare i8 @llvm.bswap.i8(i16)\n\
        declare %0 @llvm.ssa.copy.a(%0)\ndeclare %1 @llvm.ssa.copy.b(%1)\n\
        declare %s @llvm.ssa.copy.c(%s)\ndeclare void @llvm.nothing()\n";
    sandbox.write("in.ll", module);
    // The parser has given every function its right name, so one is spoiled in the file.
    let script = format!(
        "bash -c 'source \"$0\"; \"$(llvm_tool llvm-as)\" in.ll' '{}' &&
         LC_ALL=C sed -i s/llvm.ctpop.i32/llvm.ctpop.i64/ in.bc",
        in_checkout("scripts/common.sh").display()
    );
    sandbox.shell(&script).expect(0);
    let report = sandbox.run("check --json in.bc").expect(0).json();
    let problems = list(&report["problems"]);
    let expected = [
        ("intrinsic-name", "`llvm.ctpop.i64` is declared as `i32 (i32)`", "names `llvm.ctpop.i32`"),
        (
            "intrinsic-signature",
            "`llvm.bswap.i8` takes i8 as parameter 0, not i16",
            "`T0 (T0) where",
        ),
        ("unknown-intrinsic", "`llvm.nothing` is no intrinsic", "tolerates"),
    ];
    assert_eq!(problems.len(), expected.len(), "{report}");
    for (problem, (rule, start, end)) in problems.iter().zip(expected) {
        assert_eq!((text(&problem["rule"]), text(&problem["severity"])), (rule, "warning"));
        assert!(
            [start, end].iter().all(|words| text(&problem["message"]).contains(words)),
            "{problem}"
        );
    }
}
