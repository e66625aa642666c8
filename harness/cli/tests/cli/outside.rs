//! What the author of a program under `--impl` sees.

use crate::sandbox::{LINKED, Sandbox, count, in_checkout, list, misreader, text};

const EMPTY: &str = r#"{"ok":{"entries":[]}}"#;

fn python_reader() -> String {
    std::fs::read_to_string(in_checkout("adapters/reader.py")).unwrap()
}

#[test]
fn the_python_example_takes_part_as_a_reader_alone() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("my reader.py", python_reader());
    let ran = sandbox.run(r#"run --seed 1 --cases 200 --json --impl 'python3 "my reader.py"'"#);
    let summary = ran.expect(0).json();
    let [row] = list(&summary["targets"]) else { panic!("{summary}") };
    assert!(count(row, "agreed") > 140, "{row}");
    assert_eq!(summary["implementation"], "python3 'my reader.py'");
}

#[test]
fn a_crash_is_reduced_and_its_report_has_the_command_that_replays_it() {
    let sandbox = Sandbox::linked_only();
    let broken = python_reader().replace("return CHAR6[self.fixed(6)]", "raise KeyError('char6')");
    sandbox.write("my reader.py", broken);
    let ran = sandbox.run(r#"run --seed 1 --cases 10 --json --impl 'python3 "my reader.py"'"#);
    let summary = ran.expect(1).json();
    let [finding] = list(&summary["findings"]) else { panic!("{summary}") };
    let start = "implementation consume: exit code 1: KeyError: 'char6' [in my reader.py:scalar < ";
    assert!(text(&finding["signature"]).starts_with(start), "{finding}");
    assert!(text(&finding["message"]).contains("in scalar"), "{finding}");
    let folder = text(&finding["path"]);
    let report = sandbox.read(&format!("{folder}/report.md"));
    let command = report.lines().find_map(|line| line.strip_prefix("bitparity ")).unwrap();
    sandbox.shell(&format!("cp {folder}/case.json . && $B {command}")).expect(1).says("KeyError");
}

#[test]
fn a_broken_protocol_is_shown_with_the_request_and_the_reply() {
    let sandbox = Sandbox::linked_only();
    let run = |reply: &str| {
        let reader = sandbox.reader(&format!("while read -r line; do printf '{reply}\\n'; done"));
        sandbox.run(&format!("run --seed 1 --cases 20 --jobs 1 {reader}")).expect(2)
    };
    run("reading \\033[2J")
        .says("the implementation: a reply breaks the protocol: it is not one line of JSON")
        .says("reply: reading \\u{1b}[2J")
        .says(r#"request: {"verb":"consume","target":"decode","input":{"bytes":"#);
    run(r#"{"ok":{"entrys":[]}}"#).says("missing field `entries`");
    run(&format!("{EMPTY}\\n{EMPTY}")).says("more than one line for a request");

    let describing = |description: &str| {
        sandbox.write("it.sh", format!("read -r line; echo '{{\"ok\":{description}}}'; cat"));
        sandbox.run("run --impl 'sh it.sh'").expect(2)
    };
    describing(r#"{"protocol":2}"#).says("it speaks protocol 2, not 1");
    describing(r#"{"protocol":1,"name":"","version":"","targets":{"Decode":["consume"]}}"#)
        .says(r#"it declares ["Decode"], and they judge ["roundtrip", "decode""#);
}

#[test]
fn a_program_that_always_hangs_does_not_hold_up_the_job() {
    let sandbox = Sandbox::linked_only();
    let reader = sandbox.reader(&format!("read -r line; printf '{EMPTY}'; sleep 600"));
    for job in ["run --seed 1 --jobs 1", "replay"] {
        sandbox
            .run(&format!("{job} {reader} --deadline 100ms"))
            .expect(1)
            .says("passed its deadline")
            .says("since the implementation keeps hanging");
    }
    let reports = sandbox.shell("cat findings/*/report.md").expect(0);
    reports.says("its reply has no line break");
}

#[test]
fn a_narrow_interface_is_excused_only_if_it_is_declared() {
    let sandbox = Sandbox::linked_only();
    let case = |items: &str| {
        let stream = format!(
            r#"{{"magic":[1,2,3,4],"items":[{{"enter":{{"block":8,"width":3}}}},{items}]}}"#
        );
        format!(r#"{{"format":1,"target":"decode","case":{{"stream":{stream}}}}}"#)
    };
    let record = r#"{"record":{"abbreviation":4,"code":1,"operands":[],"blob":"07"}}"#;
    let blob = format!(r#"{{"define":[{{"literal":1}},"blob"]}},{record}"#);
    let flat = r#"s/"operands":\[\],"blob":"07"/"operands":[7]/"#;
    let bare = r#"s/"entries":.*"error":([^}]*}).*/"entries":[],"error":\1}}/"#;
    for (extension, items, edit) in
        [("blobs-as-operands", format!(r#"{blob},"end""#), flat), ("all-or-nothing", blob, bare)]
    {
        sandbox.write("case.json", case(&items));
        let replay = |script: String| {
            sandbox.write("edit.sed", script);
            sandbox
                .run(&format!("replay case.json --impl \"sh -c '{LINKED} | sed -uEf edit.sed'\""))
        };
        let declare = format!(r#"s/"extensions":\[/&"{extension}",/"#);
        replay(edit.into()).expect(1);
        replay(format!("{edit}\n{declare}")).expect(0).says("1 cases agreed");
        replay(declare).expect(1);
    }
}

#[test]
fn it_reads_the_users_own_files_and_a_baseline_lists_what_it_gets_wrong() {
    let (sandbox, wrong) = (Sandbox::linked_only(), misreader());
    let stream = |last: u64| format!("magic 44494147\nblock 8 width=3\nrecord 1 [{last}]\nend\n");
    sandbox.write("good.txt", stream(7));
    sandbox.write("bad.txt", stream(u64::MAX));
    sandbox
        .shell("mkdir in; $B asm good.txt -o in/good.dia && $B asm bad.txt -o in/bad.dia")
        .expect(0);
    sandbox.run(&format!("check {wrong} in/good.dia")).expect(0);
    sandbox.run(&format!("replay {wrong} in/good.dia")).expect(0).says("1 cases agreed");
    let summary = sandbox.run(&format!("replay --json {wrong} in")).expect(1).json();
    let id = text(&summary["findings"][0]["id"]);
    assert_eq!(summary["findings"][0]["input"], "in/bad.dia");
    sandbox.run(&format!("check {wrong} in")).expect(1).says("error[implementation]").says(id);

    sandbox.write(
        "expected",
        format!("\u{feff}# ours\r\n\r\n  {}  # the last bit\r\n", id.to_uppercase()),
    );
    sandbox
        .run(&format!("check {wrong} --baseline expected in"))
        .expect(0)
        .says("warning[implementation]");
    let summary =
        sandbox.run(&format!("replay --json {wrong} --baseline expected in")).expect(0).json();
    assert!(text(&summary["findings"][0]["reason"]).contains("no fault of LLVM's"), "{summary}");
    sandbox
        .run(&format!("replay {wrong} --baseline expected in/bad.dia"))
        .expect(2)
        .says("none of 1 cases agreed");

    sandbox.write("expected", "decode-0000000000\n");
    sandbox.run(&format!("replay {wrong} --baseline expected in")).expect(1);
    sandbox.write("expected", format!("\n{id} is ours"));
    sandbox
        .run(&format!("check {wrong} --baseline expected in"))
        .expect(2)
        .says("line 2: give one id");
    sandbox.run("replay --baseline expected in").expect(2).says("--impl");
    let declining = sandbox.reader(r#"while read -r line; do echo '{"unsupported":"no"}'; done"#);
    sandbox.run(&format!("check {declining} in/good.dia")).expect(2).says("was not compared");
}

#[test]
fn a_reader_of_valid_files_is_given_the_users_valid_ones() {
    let sandbox = Sandbox::linked_only();
    sandbox.write("right.py", python_reader());
    sandbox.write("wrong.py", python_reader().replace(r#""._""#, r#""_.""#));
    for command in ["check", "replay"] {
        let run = |reader: &str, file: &str| {
            sandbox.run(&format!("{command} --impl 'python3 {reader}' $DATA/damaged/{file}"))
        };
        run("right.py", "intact.bc").expect(0);
        run("wrong.py", "intact.bc").expect(1).says("the implementation reads");
        run("right.py", "truncated.bc").says("does not declare decode");
    }
}
