use crate::sandbox::{Sandbox, list};

#[test]
fn jobs_merge_into_json_markdown_and_junit() {
    let sandbox = Sandbox::new();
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
    let sandbox = Sandbox::new();
    sandbox.run("run decode --cases 20 --out good").expect(0);
    sandbox.run("report good lost -o all.md").expect(2).says("lost");
    assert!(sandbox.read("all.md").starts_with("# bitparity inconclusive"));
    sandbox.run("report good -o all.md --incomplete 'the fuzzer did not build'").expect(2);
    sandbox.run("report good -o new.md -o all.txt").expect(2).says(".html, .json, .md or .xml");
    assert!(!sandbox.path("new.md").exists());
}
