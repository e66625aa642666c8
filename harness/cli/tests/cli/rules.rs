//! The reference's own rules for programs. LLVM must refuse each program that breaks one.

use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_ir::limits::GROUP_ATTRIBUTES;
use bitparity_ir::{Release, problems, text};

use crate::common::mistakes::{Sort, Subject, make_mistakes};
use crate::sandbox::{LINKED, Sandbox, in_checkout, list, text as string};

/// Each program follows a line with its rule, and words of its message.
const PROGRAMS: &str = include_str!("../data/broken-programs.txt");

#[test]
fn each_broken_program_gets_its_rule_and_llvm_refuses_it_too() {
    let sandbox = Sandbox::linked_only();
    let cases: Vec<_> =
        PROGRAMS.split("\n== ").skip(1).map(|case| case.split_once('\n').unwrap()).collect();
    for (index, (_, program)) in cases.iter().enumerate() {
        sandbox.write(&format!("{index:02}.ll"), program);
    }
    for options in ["--no-llvm", ""] {
        let reports = sandbox.run(&format!("check --json {options} *.ll")).expect(1).lines();
        assert_eq!(reports.len(), cases.len());
        for (report, (heading, _)) in reports.iter().zip(&cases) {
            let (rule, words) = heading.split_once(": ").unwrap();
            let [problem] = list(&report["problems"]) else { panic!("{heading}: {report}") };
            let is_right = problem["rule"] == rule && string(&problem["message"]).contains(words);
            assert!(is_right && problem["severity"] == "error", "{heading}: {report}");
            assert!(list(&report["llvm"]).iter().all(|llvm| llvm["verifies"] != true), "{report}");
        }
    }
}

#[test]
fn a_text_is_valid_however_it_is_saved_and_an_outdated_one_is_left_to_llvm() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("saved.LL", "\u{feff}define void @f() {\r\n\r\n  ret void\r\n}\r\n");
    sandbox.run("check saved.LL").expect(0).says("reads and verifies it");
    sandbox.write("old.ll", "declare void @f(ptr nocapture) argmemonly\n");
    sandbox.run("check old.ll").expect(0).says("not checked: the reference's own rules");
    sandbox.write("empty.ll", "; nothing\n");
    sandbox.run("check --no-llvm empty.ll").expect(1).says("the text is empty");
}

#[test]
fn no_generated_program_breaks_a_rule() {
    let mut random = fastrand::Rng::with_seed(1);
    let count = std::env::var("BITPARITY_FLIPS").map_or(90, |count| count.parse().unwrap());
    for major in (16..=23).cycle().take(4 * count) {
        let entropy: Vec<_> = std::iter::repeat_with(|| random.u8(..)).take(1 << 14).collect();
        let config = bitparity_smith::Config::new(major);
        let program =
            bitparity_smith::generate(&mut arbitrary::Unstructured::new(&entropy), &config);
        let release: Release = major.to_string().parse().unwrap();
        let Ok(module) = text::parse(&program, "", release) else { continue };
        assert_eq!(problems(&module), [], "LLVM {major}:\n{program}");
    }
}

#[test]
fn errors_in_two_functions_are_reported_together_each_with_its_cause() {
    let sandbox = Sandbox::linked_only();
    let function = |name| {
        format!(
            "define i32 @{name}(i32 %a) {{\n  br label %b\nb:\n  %c = mul i32 %a, 3\n  ret i32 %c\n}}\n"
        )
    };
    sandbox.write("in.ll", "@g = global i64 0\n".to_owned() + &function("f") + &function("h"));
    // One has too few blocks. The other's constant gets the type of the variable.
    let edit = r#"awk '/DECLAREBLOCKS/ && !n++ { sub(/\[2\]/, "[1]") } /SETTYPE/ && n == 2 { sub(/\[[0-9]+\]/, "[" wide "]") } /record 7.*\[64\]/ { wide = substr($NF, 2) } 1'"#;
    sandbox
        .shell(&format!("$B asm in.ll -o good.bc && $B dump good.bc | {edit} | $B asm - -o bad.bc"))
        .expect(0);
    let dump = sandbox.run("dump bad.bc").expect(0).stdout;
    let entry = |bit: &serde_json::Value| {
        dump.lines().find(|line| line.trim().starts_with(&format!("{bit} "))).unwrap()
    };
    for options in ["--no-llvm", ""] {
        let report = sandbox.run(&format!("check --json {options} bad.bc")).expect(1).json();
        let [blocks, types] = list(&report["problems"]) else { panic!("{report}") };
        assert_eq!([&blocks["function"], &blocks["rule"]], ["f", "block-count"]);
        assert!(
            entry(&blocks["bit"]).contains("DECLAREBLOCKS")
                && entry(&blocks["related"][0]["bit"]).contains("INST_BR")
        );
        let words = "in @h: `mul`: the left operand is %a, an i32, and the right is 3, an i64";
        assert!(string(&types["message"]).ends_with(words), "{types}");
        assert!(entry(&types["related"][0]["bit"]).contains("SETTYPE"));
    }
}

#[test]
fn attributes_that_two_functions_share_are_wrong_for_each() {
    let sandbox = Sandbox::linked_only();
    let function = |name| {
        format!(
            "define tailcc void @{name}(i8 inreg %a) {{\n  musttail call tailcc void @{name}(i8 inreg %a)\n  ret void\n}}\n"
        )
    };
    sandbox.write("tail.ll", function("f") + &function("h"));
    let refusal = sandbox.llvm_tool("llvm-as", "tail.ll").expect(1);
    assert_eq!(refusal.stderr.matches("not allowed in tailcc musttail caller").count(), 2);
    let report = sandbox.run("check --json --no-llvm tail.ll").expect(1).json();
    let [first, second] = list(&report["problems"]) else { panic!("{report}") };
    assert!(string(&first["message"]).contains("@f") && string(&second["message"]).contains("@h"));
}

#[test]
fn a_struct_has_float_classes_only_if_its_last_field_is_like_the_others() {
    let sandbox = Sandbox::linked_only();
    for (last, code) in [("float", 0), ("double", 1)] {
        let fields = "float, ".repeat(1000);
        sandbox.write("in.ll", format!("declare nofpclass(nan) {{ {fields}{last} }} @f()"));
        sandbox.llvm_tool("llvm-as", "in.ll").expect(code);
        sandbox.run("check --no-llvm in.ll").expect(code);
    }
}

#[test]
fn a_unit_needs_the_version_flag_and_a_malformed_flag_is_the_only_error() {
    let sandbox = Sandbox::linked_only();
    let unit = r#"!llvm.dbg.cu = !{!0} !0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1)
        !1 = !DIFile(filename: "a", directory: "") !llvm.module.flags = !{!2}"#;
    for (value, rule) in [("i32 2", "dropped-debug-info"), ("!\"3\"", "module-flag")] {
        sandbox.write("in.ll", format!("{unit} !2 = !{{i32 2, !\"Debug Info Version\", {value}}}"));
        sandbox.llvm_tool("llvm-as", "-disable-verify in.ll").expect(0);
        sandbox.llvm_tool("llvm-dis", "in.bc -o -").never_says("DICompileUnit");
        let report = sandbox.run("check --json --no-llvm in.bc").expect(1).json();
        let [problem] = list(&report["problems"]) else { panic!("{report}") };
        assert_eq!(problem["rule"], rule);
    }
    sandbox.write("in.ll", format!("{unit} !2 = !{{i32 2, !\"other\", i32 3}}"));
    sandbox.run("asm in.ll -o out.bc").says("LLVM drops debug information unless");
    sandbox.run("check --no-llvm in.ll").expect(1).says("error[dropped-debug-info]");
}

#[test]
fn what_llvm_ignores_without_a_word_is_an_error() {
    let sandbox = Sandbox::linked_only();
    sandbox.write(
        "in.ll",
        "define i32 @f(i32 noundef %a) {\n  %b = add nsw i32 %a, %a\n  ret i32 %b\n}\n",
    );
    for (edit, rule, lost) in [
        (r"/INST_BINOP/s/ abbreviation=[0-9]*//; /INST_BINOP/s/, 2\]/, 4]/", "ignored-bits", "nsw"),
        (r"/record 2 .*ENTRY$/s/\[1\]/[2]/", "attribute-group", "noundef"),
    ] {
        sandbox
            .shell(&format!("$B asm in.ll -o - | $B dump - | sed '{edit}' | $B asm - -o bad.bc"))
            .expect(0);
        sandbox.llvm_tool("llvm-dis", "bad.bc -o -").expect(0).never_says(lost);
        sandbox
            .run("check bad.bc")
            .expect(1)
            .says(&format!("error[{rule}]"))
            .says("reads and verifies it");
    }
}

#[test]
fn most_random_mistakes_get_a_rule_and_their_record() {
    let sandbox = Sandbox::linked_only();
    let source =
        std::fs::read_to_string(in_checkout("harness/cli/tests/data/programs/plain.c")).unwrap();
    sandbox.compile(&source, "-emit-llvm -O2 -fdebug-compilation-dir=.", "plain.bc");
    let subjects = [Subject::new(sandbox.bytes("plain.bc"))];
    let program = Program { path: LINKED.into(), arguments: Vec::new() };
    let mut llvm = Worker::start(&program, Limits::default()).unwrap();
    let tally = make_mistakes(&subjects, (Sort::Edit, 100, 1), &mut llvm, |_, _, _, _| {});
    assert!(tally.ruled >= 92 && tally.named >= 85 && tally.exact >= 50, "{tally:?}");
}

#[test]
fn what_only_llvm_can_check_is_not_examined_without_it() {
    let sandbox = Sandbox::linked_only();
    let attributes: String = (0..=GROUP_ATTRIBUTES).map(|key| format!("\"{key}\" ")).collect();
    sandbox.write("wide.txt", format!("declare void @f() {attributes}"));
    sandbox.llvm_tool("llvm-as", "wide.txt -o wide.bc").expect(0);
    let summary = "^0 = module: (path: \"a.o\", hash: (0, 0, 0, 0, 0))\n";
    sandbox.write("summary.ll", summary);
    for file in ["wide.bc", "summary.ll"] {
        sandbox.run(&format!("check --no-llvm {file}")).expect(2).says("[not-examined]");
        sandbox.run(&format!("check {file}")).expect(0).says("the reference's own rules");
    }
    sandbox.write("broken.ll", format!("{summary}@g = global void 0"));
    sandbox.run("check broken.ll").expect(1).says("[llvm-parser]");
}
