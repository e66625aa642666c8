use serde_json::{Value, json};

use crate::sandbox::{Sandbox, list, misreader, text};

#[test]
fn jobs_merge_into_json_markdown_and_junit() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run decode --seed 1 --cases 20 --out good").expect(0);
    sandbox.run("report good -o good.xml").expect(0);
    assert!(sandbox.read("good.xml").contains(r#"failures="0""#));

    let hostile = Sandbox::with_oracle(
        r"case $line in *produce*) printf '<b>|\033[2J```' >&2; kill -ABRT 0 ;; esac",
    );
    let ran = hostile.run(&format!(
        "run roundtrip --seed 1 --cases 1 --out '{}'",
        sandbox.path("bad").display()
    ));
    assert!(!ran.expect(1).says(r"<b>|\u{1b}[2J").stdout.contains('\x1b'));

    sandbox.run("report good bad bad -o all.json -o all.md -o all.xml").expect(1);
    let all = sandbox.json("all.json");
    assert_eq!((list(&all["targets"]).len(), list(&all["findings"]).len()), (3, 1));
    assert_eq!(all["findings"][0]["cases"], 2);
    assert!(sandbox.read("all.md").contains(r"\<b\>\|"));
    let xml = sandbox.read("all.xml");
    assert!(
        xml.contains("<failure") && xml.contains("&lt;b&gt;") && !xml.contains('\x1b'),
        "{xml}"
    );
}

#[test]
fn a_job_that_left_no_summary_fails_the_report() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run decode --seed 77 --cases 20 --out good").expect(0);
    sandbox.shell("mkdir lost").expect(0);
    sandbox.run("report good lost -o all.md").expect(2).says("lost");
    assert!(sandbox.read("all.md").starts_with("# bitparity inconclusive"));
    sandbox.run("report good -o all.md --incomplete 'the fuzzer did not build'").expect(2);
    sandbox.run("report good -o new.md -o all.txt").expect(2).says(".html, .json, .md or .xml");
    assert!(!sandbox.path("new.md").exists());
}

#[test]
fn a_problem_that_is_told_again_is_listed_once() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run decode --seed 77 --cases 20 --out good").expect(0);
    sandbox.run("report good -o first.json --incomplete 'it goes on'").expect(2);
    sandbox.run("report first.json good -o second.md --incomplete 'it goes on'").expect(2);
    assert_eq!(sandbox.read("second.md").matches("it goes on").count(), 1);
}

#[test]
fn a_mistyped_input_costs_no_earlier_report() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run decode --seed 77 --cases 20 --out good").expect(0);
    sandbox.shell("mkdir empty").expect(0);
    sandbox.write("notes.txt", "no summary");
    for inputs in ["typo", "good typo", "empty", "notes.txt"] {
        sandbox.write("page.html", "earlier");
        sandbox.run(&format!("report {inputs} -o page.html")).expect(2).says("nothing was written");
        assert_eq!(sandbox.read("page.html"), "earlier");
        sandbox.run(&format!("report {inputs} -o page.html --incomplete 'it died'")).expect(2);
        let (page, unread) = (sandbox.read("page.html"), inputs.trim_start_matches("good "));
        assert!(["inconclusive", "it died", unread].iter().all(|words| page.contains(words)));
    }
}

#[test]
fn the_parts_of_a_run_merge_into_the_whole() {
    let sandbox = Sandbox::linked_only();
    let run = |arguments: &str| {
        sandbox.run(&format!("run roundtrip --seed 5 {arguments} {}", misreader())).expect(1)
    };
    run("--cases 300 --out whole");
    run("--cases 50 --out parts/0");
    run("--cases 50 --first-case 50 --out parts/50");
    run("--cases 170 --first-case 130 --out parts/130");
    run("--cases 30 --first-case 100 --out parts/100");
    sandbox.shell("mv parts moved").expect(0);
    sandbox.run("report moved --findings merged -o merged/summary.json").expect(1);
    let essence = |folder: &str| {
        let mut summary = sandbox.json(&format!("{folder}/summary.json"));
        summary["started"] = Value::Null;
        let path = summary["findings"][0]["path"].take();
        for key in ["seconds", "oracle_seconds"] {
            summary["targets"][0][key] = Value::Null;
        }
        assert!(text(&path).starts_with(folder));
        (summary, sandbox.read(&format!("{}/case.json", text(&path))))
    };
    assert_eq!(essence("merged"), essence("whole"));

    sandbox.shell("mkdir campaign && mv merged campaign/findings && mv campaign/findings/summary.json campaign").expect(0);
    sandbox.run("report campaign --since moved --findings again -o again/summary.json").expect(1);
    assert_eq!(essence("again"), essence("whole"));
    sandbox.shell("rm -r campaign/findings").expect(0);
    sandbox
        .run("report campaign --findings lost -o lost.md")
        .expect(1)
        .says("it lacks the folder of");

    // Cases that were run twice are not passed off as further ones.
    sandbox.run("report whole moved/50 -o twice.json").expect(1).says("which count twice");
    assert_eq!(list(&sandbox.json("twice.json")["targets"]).len(), 2);
}

#[test]
fn parts_with_a_gap_do_not_pass_for_one_range() {
    let sandbox = Sandbox::linked_only();
    for first in [0, 20, 40, 60] {
        sandbox
            .run(&format!("run decode --seed 5 --cases 20 --first-case {first} --out {first}"))
            .expect(0);
    }
    sandbox.run("report 0 40 60 -o gap.json").expect(0).says("seed 5 in 2 ranges");
    assert_eq!(sandbox.json("gap.json")["targets"][0]["ranges"], json!([[0, 20], [40, 80]]));
    sandbox.run("report gap.json 60 -o again.json").expect(0).says("which count twice");
    let filled = sandbox.run("report gap.json 20 -o filled.json").expect(0);
    assert!(!filled.stdout.contains("count twice"), "{}", filled.stdout);
}

#[test]
fn a_finding_is_never_copied_out_of_its_folder() {
    let sandbox = Sandbox::linked_only();
    sandbox.run(&format!("run roundtrip --seed 5 --cases 100 --out job {}", misreader())).expect(1);
    let mut summary = sandbox.json("job/summary.json");
    summary["findings"][0]["id"] = "../escaped".into();
    sandbox.write("job/summary.json", summary.to_string());
    sandbox.run("report job --findings into -o all.md").expect(1).says("is no id of a finding");
    assert!(!sandbox.path("escaped").exists());
}

#[test]
fn the_page_shows_both_sides_and_what_has_changed() {
    let sandbox = Sandbox::linked_only();
    sandbox.run("run roundtrip decode --seed 5 --cases 50 --out before").expect(0);
    sandbox.run(&format!("run roundtrip --seed 5 --cases 100 --out now {}", misreader())).expect(1);
    sandbox.run("report now --since before -o now.html").expect(1);
    let page = sandbox.read("now.html");
    for words in [
        "New findings that it did not have: 1",
        "18446744073709551614",
        "18446744073709551615",
        "The reduced case",
        "No longer compared: 1",
        "<li>decode against llvm",
        "<b>roundtrip</b>: 1 in 100 cases",
        "upstream",
    ] {
        assert!(page.contains(words), "{words} is not in {page}");
    }
    sandbox.run("report before --since now -o back.html").expect(0);
    assert!(sandbox.read("back.html").contains("New findings that did not come again: 1"));
    sandbox.run("report now --since nowhere -o lost.html").expect(2).says("nowhere");
}

#[test]
fn a_finding_that_was_not_looked_for_is_not_gone() {
    let sandbox = Sandbox::linked_only();
    sandbox
        .run(&format!("run roundtrip --seed 5 --cases 100 --out before {}", misreader()))
        .expect(1);
    sandbox.run("run decode --seed 5 --cases 20 --out other-target").expect(0);
    sandbox.run("run roundtrip --seed 5 --cases 20 --out other-oracle").expect(0);
    let mut summary = sandbox.json("other-oracle/summary.json");
    summary["targets"][0]["oracle"] = "llvm 9.0.1".into();
    sandbox.write("other-oracle/summary.json", summary.to_string());
    for now in ["other-target", "other-oracle"] {
        sandbox.run(&format!("report {now} --since before -o page.html")).expect(0);
        let page = sandbox.read("page.html");
        assert!(page.contains("New findings whose target and oracle were not run this time: 1"));
        assert!(!page.contains("New findings that did not") && !page.contains("are the same"));
    }
}

#[test]
fn no_text_of_a_summary_becomes_markup() {
    let hostile =
        "\"'><script>alert(1)</script><img src=x onerror=alert(1)>\u{202e}\x1b{{ 7 * 7 }}";
    let counts = json!({hostile: 1});
    let row = json!({
        "target": hostile, "oracle": hostile, "source": hostile, "seed": 1, "seconds": 1.0,
        "cases": u64::MAX, "agreed": u64::MAX, "both_rejected": 0, "skipped": 1, "known": 1, "new": 1,
        "unconfirmed": 0, "strength": {"upstream": 1}, "skip_reasons": counts, "features": counts,
        "found_after": counts,
    });
    let finding = |known: bool| {
        json!({
            "id": hostile, "target": hostile, "oracle": hostile, "known": known, "kind": "crash",
            "signature": hostile, "summary": hostile, "message": hostile, "path": hostile,
            "affects": [hostile], "cases": 1, "sides": [hostile, hostile], "case": {hostile: hostile},
            "reason": hostile, "upstream": if known { "javascript:alert(1)".into() } else { format!("https://a/{hostile}") },
        })
    };
    let summary = json!({
        "format": 1, "bitparity": hostile, "implementation": hostile, "targets": [row, row],
        "not_applicable": [], "findings": [finding(false), finding(true)],
        "problems": [{"kind": "incomplete", "message": hostile}],
    });
    let sandbox = Sandbox::linked_only();
    sandbox.write("hostile.json", summary.to_string());
    sandbox.run("run decode --seed 77 --cases 20 --out plain").expect(0);
    for arguments in ["hostile.json --since plain", "plain --since hostile.json"] {
        sandbox.run(&format!("report {arguments} -o page.html")).says("cases agreed");
        let page = sandbox.read("page.html");
        assert!(page.contains("&lt;script&gt;") && page.contains("{{ 7 * 7 }}"), "{page}");
        for markup in ["<script", "<img", "\"'>", "href=\"javascript", "\u{202e}", "\x1b"] {
            assert!(!page.contains(markup), "{markup} is in {page}");
        }
    }
}

#[test]
fn a_known_fault_that_is_excused_no_longer_is_new_since_the_last_run() {
    let (sandbox, witness) = (
        Sandbox::linked_only(),
        crate::sandbox::in_checkout("corpus/cases/known/program/largest-alignment.json"),
    );
    sandbox.run(&format!("replay '{}' --out before", witness.display())).expect(0);
    sandbox.run(&format!("replay '{}' --no-known --out now", witness.display())).expect(1);
    sandbox.run("report now --since before -o page.html").expect(1);
    assert!(sandbox.read("page.html").contains("New findings that it did not have: 1"));
}
