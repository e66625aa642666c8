//! `asm` and `convert`, held against `llvm-as`.

use std::collections::BTreeSet;

use bitparity_cases::facts::{DATA_LAYOUTS, REVISION};
use bitparity_cases::module::{Source, ToWrite, WRITE};
use bitparity_linked::{Host, oracle};
use bitparity_protocol::{FACTS, Outcome};

use crate::sandbox::{Sandbox, text};

const MODULE: &str = r#"target datalayout = "e-m:o-i64:64-i128:128-n32:64-S128"
target triple = "arm64-apple-macosx14.0.0"

%point = type { i128, double, ptr }   ; with a comment

@origin = dso_local global %point { i128 -170141183460469231731687303715884105728, double 2.5e-01, ptr @puts }, align 16
@.str = private unnamed_addr constant [6 x i8] c"hello\00", section "__TEXT,__cstring"
@image = external global target("spirv.Image", float, 1, 0, 0, 0, 0, 0, 0)

declare i32 @puts(ptr %text)
"#;

/// A sandbox with `in.ll`, and `llvm.bc` as `llvm-as` makes it; and the options that match it.
fn assembled() -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", MODULE);
    sandbox.llvm_tool("llvm-as", "-preserve-bc-uselistorder=false in.ll -o llvm.bc").expect(0);
    let llvm = oracle(Host::Worker).description;
    (
        sandbox,
        format!("--release {} --revision '{}'", llvm.version, llvm.facts.get(REVISION).unwrap()),
    )
}

#[test]
fn asm_writes_what_llvm_as_writes_however_the_text_is_saved() {
    let (sandbox, options) = assembled();
    let utf16: Vec<u8> =
        format!("\u{feff}{MODULE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        MODULE.into(),
        format!("\u{feff}\r\n{}", MODULE.replace('\n', "\r\n\r\n")).into_bytes(),
        utf16,
    ] {
        sandbox.write("in.ll", saved);
        sandbox
            .shell(&format!("$B asm in.ll -o ours.bc {options} && cmp ours.bc llvm.bc"))
            .expect(0);
    }
}

#[test]
fn an_error_has_its_place_and_leaves_the_output_alone() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", MODULE.replace("ptr @puts }", "ptr @put }"));
    sandbox.write("out.bc", "earlier");
    sandbox
        .run("asm in.ll -o out.bc")
        .expect(1)
        .says("in.ll: line 6, column 104: `@put` is not defined");
    sandbox.run("asm $DATA/damaged/intact.bc -o out.bc").expect(1).says("bitcode already");
    sandbox.run("asm in.ll -o out.bc --release 15").expect(2).says("16 or later");
    assert_eq!(sandbox.read("out.bc"), "earlier");
}

#[test]
fn a_stock_file_is_lifted_and_lowered_to_the_same_bytes() {
    let (sandbox, options) = assembled();
    for (form, words) in [("schema", "Invalid encoding"), ("schemaless", "Invalid value")] {
        sandbox.run(&format!("convert llvm.bc --to {form} -o lifted.bc")).expect(0);
        sandbox.shell(&format!("$B asm in.ll --{form} {options} -o - | cmp - lifted.bc")).expect(0);
        sandbox.shell("$B convert - --to stock -o - < lifted.bc | cmp - llvm.bc").expect(0);
        let report = sandbox.run("check --json lifted.bc").expect(1).json();
        assert!(text(&report["llvm"][0]["message"]).contains(words), "{report}");
        sandbox.run("dump lifted.bc").expect(0).says("TARGET_TYPE").says("canBeGlobal: i1 true");
    }
}

#[test]
fn lowering_refuses_fields_that_the_release_does_not_have_and_converting_loses_nothing() {
    let (sandbox, _) = assembled();
    // An image had a zero initializer up to LLVM 17.
    sandbox.run("asm in.ll --schema --release 16 -o old.bc").expect(0);
    sandbox.run("convert old.bc --to stock -o out.bc").expect(0);
    sandbox
        .run("convert old.bc --to stock --release 22 -o out.bc")
        .expect(1)
        .says("wrong properties");
    sandbox
        .run("convert $DATA/zig/zig_small_x86_64.bc --to schema -o out.bc")
        .expect(1)
        .says("is not modelled");
}

#[test]
fn converting_drops_the_order_of_use_lists_and_nothing_else() {
    let (sandbox, _) = assembled();
    let uses = "@a = global i8 0 @b = global ptr @a @c = global [1 x ptr] [ptr @a] @d = global ptr @a uselistorder ptr @a, { 1, 0, 2 }";
    sandbox.write("in.ll", format!("{MODULE}{uses}"));
    for kept in ["true", "false"] {
        let options = format!("-preserve-bc-uselistorder={kept} in.ll -o {kept}.bc");
        sandbox.llvm_tool("llvm-as", &options).expect(0);
    }
    sandbox.run("dump true.bc").expect(0).says("USELIST");
    sandbox.shell("$B convert true.bc --to stock -o - | cmp - false.bc").expect(0);
}

#[test]
fn structs_of_one_name_are_renamed_as_llvm_renames_them() {
    let sandbox = Sandbox::new();
    let types = ["a", "b", "c"]
        .map(|name| format!("%{name} = type {{}} @{name} = external global %{name}\n"));
    sandbox.write("in.ll", types.concat());
    let edit = r#"sed -E '/STRUCT_NAME/s/"[bc]"|\[9[89]\]/[97]/'"#;
    sandbox
        .shell(&format!("$B asm in.ll -o - | $B dump - | {edit} | $B asm - -o same.bc"))
        .expect(0);
    let [ours, theirs] =
        [sandbox.run("dis same.bc"), sandbox.llvm_tool("llvm-dis", "same.bc -o -")].map(|output| {
            output
                .expect(0)
                .stdout
                .lines()
                .filter(|line| line.starts_with(['%', '@']))
                .collect::<Vec<_>>()
                .join("\n")
        });
    assert!(ours == theirs && theirs.contains("%a.1"), "{ours}\n{theirs}");
}

/// The names come from the headers of the linked LLVM.
#[test]
fn every_runtime_library_call_is_marked_as_llvm_marks_it() {
    let headers = Sandbox::new().llvm_tool("llvm-config", "--includedir").expect(0).stdout;
    let tables = Sandbox::new()
        .shell(&format!("cat '{}'/llvm/IR/RuntimeLibcalls.[di]*", headers.trim()))
        .stdout;
    let names = tables
        .lines()
        .filter_map(|line| line.split('"').nth(1))
        .map(|name| name.trim_end_matches("\\0"));
    let names: BTreeSet<&str> =
        names.filter(|name| !name.is_empty() && !name.contains([' ', '\\'])).collect();
    let mut llvm = oracle(Host::Worker);
    let mut ours = bitparity_answers::service(&llvm.description.version).unwrap();
    let revision = llvm.description.facts.get(REVISION).unwrap();
    let input = |text: String| ToWrite { source: Source::Text(text), revision: revision.clone() };
    let declarations: String =
        names.iter().map(|name| format!("declare void @\"{name}\"()\n")).collect();
    assert!(names.len() > 500, "{}", names.len());
    let others = [
        "arm64ec-pc-windows-msvc",
        "i686-w64-windows-gnu",
        "x86_64-unknown-openbsd",
        "xscale-pc-none-android",
        "armv7-unknown-freebsd-gnueabihf",
        "x86_64-pc-hurd-gnu",
        "thumbv7m-apple-none-macho",
        "armv7-apple-ios7-elf",
        "armv7-pc-linux-xcoff",
        "thumbv7-pc-none-goff",
        "avr-pc-linux-wasm",
        "wasm32-pc-windows-spirv",
    ]
    .map(String::from);
    for triple in FACTS
        .ask(&mut llvm, &"layout".into())
        .unwrap()
        .get(DATA_LAYOUTS)
        .unwrap()
        .into_keys()
        .chain(others)
    {
        let input =
            input(format!("target triple = \"{triple}\" target datalayout = \"e\" {declarations}"));
        let theirs = WRITE.ask(&mut llvm, &input).unwrap();
        assert!(
            matches!(theirs, Outcome::Accepted(_)) && WRITE.ask(&mut ours, &input) == Ok(theirs),
            "{triple}"
        );
    }
}
