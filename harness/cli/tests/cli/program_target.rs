//! The `program` target, on generated programs, on users' own, and with other people's code.

use serde_json::{Value, json};

use crate::oracles::is_installed;
use crate::sandbox::{LINKED, Sandbox, count, in_checkout, list, text};

const SUM: &str = "define i32 @sum(i32 %a, i32 %b) {\n  %c = add nsw i32 %a, %b\n  ret i32 %c\n}\n";

fn row(sandbox: &Sandbox, arguments: &str, code: i32) -> Value {
    sandbox.run(&format!("{arguments} --json")).expect(code).json()["targets"][0].clone()
}

/// A reader and writer that is LLVM's tools, with an edit of each text on its way.
fn tools(sandbox: &Sandbox, edit: &str) -> String {
    let adapter = in_checkout("harness/cli/tests/tools.py");
    let bin = sandbox.llvm_tool("llvm-config", "--bindir").expect(0).stdout;
    format!("python3 '{}' '{}' {edit}", adapter.display(), bin.trim())
}

#[test]
fn a_seed_gives_one_program_which_llvms_assembler_takes() {
    let sandbox = Sandbox::new();
    let generate = |options: &str| sandbox.run(&format!("generate {options}")).expect(0).stdout;
    assert_eq!(generate("--seed 7"), generate("--seed 7 --release 22.1.8"));
    assert_ne!(generate("--seed 7"), generate("--seed 8"));
    generate("--seed 2 --instructions 3000 -o large.ll");
    let instructions = sandbox.read("large.ll").lines().filter(|l| l.starts_with("  ")).count();
    assert!((3000..6000).contains(&instructions), "{instructions}");
    generate("--seed 7 -o small.ll");
    sandbox.llvm_tool("llvm-as", "small.ll").expect(0);
    sandbox.run("generate --release 15").expect(2).says("from 16 to 23");
}

#[test]
fn a_folder_of_texts_and_files_is_replayed_and_what_llvm_refuses_is_counted() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("in/sum.ll", SUM);
    sandbox.write("in/saved.LL", format!("\u{feff}; \u{e9}\n\n{SUM}").replace('\n', "\r\n"));
    sandbox.write("in/wrong.ll", SUM.replace("ret i32 %c", "ret i64 0"));
    sandbox.write("in/wrong.bc", "BC");
    sandbox.llvm_tool("llvm-as", "in/sum.ll").expect(0);
    let row = row(&sandbox, "replay in", 0);
    assert_eq!((count(&row, "agreed"), count(&row["strength"], "upstream")), (3, 3), "{row}");
    for reason in ["LLVM refuses the program: in/wrong.ll", "LLVM refuses the file: in/wrong.bc"] {
        assert_eq!(count(&row["skip_reasons"], reason), 1, "{row}");
    }
    sandbox.run("replay in/wrong.ll").expect(2);
}

#[test]
fn the_upgrade_of_a_users_old_data_layout_is_no_fault() {
    let sandbox = Sandbox::linked_only();
    let header = "target datalayout = \"e-m:e-i64:64-f80:128-n8:16:32:64-S128\"\ntarget triple = \"x86_64-linux-gnu\"";
    sandbox.write("old.ll", format!("{header}\n{SUM}"));
    assert_eq!(count(&row(&sandbox, "replay old.ll", 0), "agreed"), 1);
}

#[test]
fn llvm_is_still_held_to_a_construct_that_the_reference_does_not_know() {
    let (sandbox, older) = (Sandbox::linked_only(), "--impl \"$B serve --release 16\"");
    let newer = SUM.replace("add nsw", "or disjoint");
    sandbox.write("new.ll", &newer);
    assert_eq!(count(&row(&sandbox, &format!("replay new.ll {older}"), 0)["strength"], "self"), 1);
    sandbox.write("new.ll", newer + "declare void @f() gc \"\\22\"\n");
    sandbox.run(&format!("replay new.ll {older} --no-known")).expect(1).says("its own text");
}

#[test]
fn a_witness_gives_a_folder_whose_script_shows_the_fault() {
    let sandbox = Sandbox::linked_only();
    for (name, held, shown) in [
        ("hybrid-patchable", "hybrid_patchable", "Unknown attribute kind"),
        ("largest-alignment", "align 4294967296", "< declare"),
        ("summary-of-unnamed-source", "source_filename", "Stack dump"),
    ] {
        let witness = in_checkout(&format!("corpus/cases/known/program/{name}.json"));
        sandbox.run(&format!("replay '{}' --no-known --out {name}", witness.display())).expect(1);
        sandbox.shell(&format!("cat {name}/*/input.ll")).expect(0).says(held);
        sandbox.shell(&format!("sh {name}/*/reproduce.sh")).says(shown);
    }
}

#[test]
fn a_later_release_reads_the_files_of_earlier_ones() {
    if !is_installed(16) {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.write("sum.ll", SUM);
    assert_eq!(count(&row(&sandbox, "replay sum.ll", 0)["features"], "written.earlier"), 1);
    // The parser of LLVM 16 makes one step of the two.
    let steps = "getelementptr (i8, ptr getelementptr (i8, ptr @v, i64 2), i64 2)";
    sandbox.write("folded.ll", format!("@v = global i8 0\n@w = global ptr {steps}\n"));
    assert_eq!(count(&row(&sandbox, "replay folded.ll", 0)["features"], "written.earlier"), 1);
    sandbox.write("memory.ll", "declare void @f() memory(readwrite)\n");
    sandbox.run("replay memory.ll --no-known").expect(1).says("the file of LLVM 16");
}

#[test]
fn another_writer_and_reader_are_judged_by_meaning() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("sum.ll", SUM);
    let replay = |file, edit| format!("replay {file} --impl \"{}\"", tools(&sandbox, edit));
    let features = &row(&sandbox, &replay("sum.ll", "none"), 0)["features"];
    assert_eq!([count(features, "written.same-meaning"), count(features, "read")], [1, 1]);
    // A stored case is not reduced.
    sandbox.write("a.json", r#"{"format":1,"target":"program","case":{}}"#);
    sandbox
        .run(&replay("a.json", "produce"))
        .expect(1)
        .says("LLVM reads the implementation's file");
    sandbox
        .run(&replay("a.json", "consume"))
        .expect(1)
        .says("LLVM parses the implementation's text");
}

#[test]
fn an_exported_suite_judges_them_by_meaning_too() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("export suite program --cases 4").expect(0);
    // Each test starts LLVM's tools several times.
    let shorten =
        r#"sed -i '9,$d' program.jsonl && sed -i 's/"tests": .*/"tests": 8,/' suite.json"#;
    sandbox.shell(&format!("cd suite && {shorten}")).expect(0);
    let bin = sandbox.llvm_tool("llvm-config", "--bindir").expect(0).stdout;
    let run = |options: &str, program: &str| {
        sandbox.shell(&format!("python3 suite/run.py {options} {program}"))
    };
    let tools_of_llvm = format!("--llvm-bin '{}'", bin.trim());
    run("", LINKED).expect(0);
    run("", &tools(&sandbox, "none")).expect(2).says("give --llvm-bin");
    run(&tools_of_llvm, &tools(&sandbox, "none")).expect(0).says(" 0 failed, 0 skipped");
    for verb in ["produce", "consume"] {
        run(&tools_of_llvm, &tools(&sandbox, verb)).expect(1).says("FAIL program/").says("text");
    }
}

#[test]
fn a_finding_shrinks_to_a_few_lines() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("reader.sh", crate::sandbox::reference() + " | sed -u 's/ udiv / sdiv /g'");
    let run = "run program --seed 1 --cases 40 --jobs 1 --impl 'sh reader.sh' --json";
    let summary = sandbox.run(run).expect(1).json();
    let found = list(&summary["findings"]).iter().find(|finding| finding["known"] == false);
    let program = sandbox.read(&format!("{}/input.ll", text(&found.unwrap()["path"])));
    assert!(program.contains(" udiv ") && program.lines().count() <= 8, "{program}");
}

#[test]
fn both_sides_must_give_a_mistake_the_same_verdict() {
    let sandbox = Sandbox::linked_only();
    let replay = |mistake: Value, answer: &str| {
        let case = json!({"text": SUM.lines().collect::<Vec<_>>(), "mistake": mistake});
        sandbox.write(
            "case.json",
            json!({"format": 1, "target": "program", "oracle": "llvm", "case": case}).to_string(),
        );
        sandbox.write("edit.sed", answer);
        sandbox.run(&format!(
            "replay --json case.json --impl \"sh -c '{} | sed -u -E -f edit.sed'\"",
            crate::sandbox::reference()
        ))
    };
    let (lenient, strict) = (
        r#"s/"rejected":.*/"accepted":null}}/"#,
        r#"s/"accepted":null/"rejected":{"message":"no"}/"#,
    );
    let in_text = json!({"text": ["%a, %b\n", "%a, %c\n"]});
    let in_record = json!({"record": {"record": 0, "operand": 0, "by": 1}});
    let near = json!({"near_misses": ["declare void @f()", "declare nofree i8 @f()"]});
    for (mistake, feature) in [
        (in_text, "mistake.in-text"),
        (in_record, "mistake.in-record"),
        (near, "mistake.near-miss"),
    ] {
        let summary = replay(mistake.clone(), "").expect(0).json();
        assert_eq!(count(&summary["targets"][0]["features"], feature), 1);
        replay(mistake, lenient).expect(1).says("only LLVM refuses a mistake");
    }
    replay(json!({"text": ["nsw", "nuw"]}), strict)
        .expect(1)
        .says("only the implementation refuses a mistake");
}

#[test]
fn nodes_in_cycles_are_joined_as_llvm_joins_them() {
    fn tuple(random: &mut fastrand::Rng, nodes: usize, depth: usize) -> String {
        let operand = |random: &mut fastrand::Rng| match depth < 2 && random.u8(..4) == 0 {
            true => tuple(random, nodes, depth + 1),
            false => format!("!{}", random.usize(..nodes)),
        };
        format!(
            "!{{{}}}",
            (0..random.usize(1..3)).map(|_| operand(random)).collect::<Vec<_>>().join(", ")
        )
    }
    let (sandbox, random) = (Sandbox::linked_only(), &mut fastrand::Rng::with_seed(1));
    for case in 0..2000 {
        let mut numbers: Vec<_> = (0..random.usize(2..6)).collect();
        let names: Vec<_> = numbers.iter().map(|number| format!("!{number}")).collect();
        let mut lines = vec![format!("!all = !{{{}}}", names.join(", "))];
        random.shuffle(&mut numbers);
        for number in numbers {
            let distinct = if random.u8(..12) == 0 { "distinct " } else { "" };
            lines.push(format!("!{number} = {distinct}{}", tuple(random, names.len(), 0)));
        }
        let file = serde_json::json!({"format": 1, "target": "program", "case": {"text": lines}});
        sandbox.write(&format!("cases/{case}.json"), file.to_string());
    }
    assert_eq!(count(&row(&sandbox, "replay cases", 0), "agreed"), 2000);
}

#[test]
fn members_of_a_type_with_an_identifier_are_joined_as_llvm_joins_them() {
    let (sandbox, random) = (Sandbox::linked_only(), &mut fastrand::Rng::with_seed(1));
    for case in 0..500 {
        let mut lines = vec![
            r#"!4 = !DICompositeType(tag: DW_TAG_structure_type, identifier: "a", elements: !{!0})"#.to_owned(),
            r#"!5 = !DICompositeType(tag: DW_TAG_structure_type, name: "a")"#.into(),
        ];
        for number in 0..4 {
            let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
            let (scope, name) = (pick(&["!4", "!4", "!4", "!5"]), pick(&["m", "m", "m", "n", ""]));
            let (distinct, tag) =
                (pick(&["", "", "", "distinct "]), pick(&["member", "member", "typedef"]));
            let more = pick(&["", "", ", templateParams: !{}"]);
            lines.push(match case % 2 {
                0 => format!(r#"!{number} = {distinct}!DIDerivedType(tag: DW_TAG_{tag}, name: "{name}", scope: {scope}, baseType: null, line: {number}, file: !6)"#),
                _ => format!(r#"!{number} = {distinct}!DISubprogram(linkageName: "{name}", scope: {scope}, spFlags: 0, line: {number}, file: !6{more})"#),
            });
        }
        random.shuffle(&mut lines);
        let rest = [
            r#"!6 = !DIFile(filename: "a", directory: "")"#,
            r#"!7 = !{i32 1, !"Debug Info Version", i32 3}"#,
            "!llvm.module.flags = !{!7}",
            "!all = !{!0, !1, !2, !3}",
        ];
        lines.extend(rest.map(Into::into));
        let file = serde_json::json!({"format": 1, "target": "program", "case": {"text": lines}});
        sandbox.write(&format!("cases/{case}.json"), file.to_string());
    }
    assert_eq!(count(&row(&sandbox, "replay cases", 0), "agreed"), 500);
}
