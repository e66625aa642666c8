//! The extensions with which an implementation asks to be held to more.

use crate::sandbox::{Sandbox, count};

/// A case, and what a program that has only one answer makes of it.
struct Trial {
    target: &'static str,
    verb: &'static str,
    case: String,
    reply: &'static str,
}

impl Trial {
    /// The case's verdict, and the whole summary.
    fn verdict(&self, extension: &str) -> (&'static str, String) {
        let (sandbox, Self { target, verb, case, reply }) = (Sandbox::new(), self);
        let description = format!(
            r#"{{"ok":{{"protocol":1,"name":"mock","version":"1","targets":{{"{target}":["{verb}"]}},"extensions":["{extension}"]}}}}"#
        );
        let script =
            format!("read -r _; echo '{description}'; while read -r _; do echo '{reply}'; done");
        sandbox.write("mock.sh", script);
        sandbox.write("case.json", format!(r#"{{"format":1,"target":"{target}","case":{case}}}"#));
        let summary = sandbox.run("replay case.json --impl 'sh mock.sh' --json").json();
        let verdicts = ["agreed", "both_rejected", "skipped", "new"];
        let verdict = verdicts.into_iter().find(|&one| count(&summary["targets"][0], one) == 1);
        (verdict.unwrap(), summary.to_string())
    }

    fn is_new_only_with(&self, extension: &str, otherwise: &str, words: &str) {
        assert_eq!(self.verdict("another").0, otherwise);
        let (verdict, summary) = self.verdict(extension);
        assert!(verdict == "new" && summary.contains(words), "{summary}");
    }
}

fn stream(items: &str) -> String {
    format!(r#"{{"magic":[1,2,3,4],"items":[{{"enter":{{"block":8,"width":3}}}},{items}]}}"#)
}

#[test]
fn a_complete_program_may_decline_only_what_is_not_plain() {
    let text = |text| Trial {
        target: "module",
        verb: "produce",
        case: format!(r#"{{"text":"{text}"}}"#),
        reply: r#"{"unsupported":"not today"}"#,
    };
    text("@g = global i8 1").is_new_only_with("complete", "skipped", "plain case: not today");
    for beyond in ["@memcpy = global i8 1", "declare void @f() nounwind"] {
        assert_eq!(text(beyond).verdict("complete").0, "skipped");
    }
}

#[test]
fn another_reason_than_llvms_is_a_finding_if_the_same_was_promised() {
    let trial = Trial {
        target: "decode",
        verb: "consume",
        case: format!(r#"{{"stream":{}}}"#, stream(r#"{"define":[]},"end""#)),
        reply: r#"{"ok":{"entries":[{"enter":8}],"error":{"kind":"truncated","message":"no"}}}"#,
    };
    trial.is_new_only_with("same-reasons", "both_rejected", "not as empty-abbreviation");
}

#[test]
fn a_checking_writer_must_refuse_what_llvm_would_not_read_back() {
    let items = r#"{"define":[{"literal":1},{"fixed":1}]},
        {"record":{"abbreviation":4,"code":1,"operands":[2]}},"end""#;
    let writer = |reply| Trial { target: "roundtrip", verb: "produce", case: stream(items), reply };
    let careless = writer(r#"{"ok":{"bytes":"01020304"}}"#);
    careless.is_new_only_with("checked-writes", "skipped", "a value does not fit its field");
    let careful = writer(r#"{"ok":{"rejected":{"message":"no"}}}"#);
    assert_eq!(careful.verdict("checked-writes").0, "skipped");
}

#[test]
fn a_checking_writer_must_refuse_an_integer_that_overflows_its_field() {
    let case = r#"{"data":{"schema":[{"key":"a","kind":{"integer":2}}],"abbreviated":false,
        "rows":[[{"integer":{"bits":2,"words":[4]}}]],"type_bits":1}}"#;
    let writer = |reply| Trial { target: "schema", verb: "produce", case: case.into(), reply };
    let careless =
        writer(r#"{"ok":{"accepted":{"bytes":"","stream":{"magic":[1,2,3,4],"items":[]}}}}"#);
    careless.is_new_only_with("checked-writes", "skipped", "an integer that overflows is written");
    let careful = writer(r#"{"ok":{"rejected":{"message":"no"}}}"#);
    assert_eq!(careful.verdict("checked-writes").0, "skipped");
}
