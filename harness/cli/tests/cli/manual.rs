//! The manual's examples give the output that it shows, and its links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use walkdir::WalkDir;

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, in_checkout};

fn pages() -> Vec<(PathBuf, String)> {
    let manual =
        WalkDir::new(in_checkout("docs")).into_iter().map(|entry| entry.unwrap().into_path());
    let all = ["README.md", "CHANGELOG.md", "results/faults.md"]
        .map(in_checkout)
        .into_iter()
        .chain(manual);
    all.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\r\n", "\n")))
        .collect()
}

/// The commands in a page's `console` blocks, each with its output.
fn examples(page: &str) -> Vec<(&str, &str)> {
    let blocks = page.split("```console").skip(1).map(|rest| rest.split_once("\n```").unwrap().0);
    let commands = blocks.flat_map(|block| block.split("\n$ ").skip(1));
    commands.map(|one| one.split_once('\n').unwrap_or((one, ""))).collect()
}

/// `...` stands for any lines if it is a line of its own, and otherwise for any part of one. A version
/// stands for any of its release.
fn shows(shown: &str, output: &str) -> bool {
    let version = Regex::new(r"\b(1[6-9]|2[0-9])\.[01]\.[0-9]+\b").unwrap();
    let [shown, output] = [shown, output].map(|text| version.replace_all(text, "$1"));
    let line = |line: &str| match line {
        "..." => "(?:.*\n)*".into(),
        _ => line.split("...").map(regex::escape).collect::<Vec<_>>().join(".*") + " *\n",
    };
    Regex::new(&format!(r"\A{}\z", shown.lines().map(line).collect::<String>()))
        .unwrap()
        .is_match(&output)
}

#[test]
fn only_dots_and_versions_stand_for_something_else() {
    assert!(shows("a ... c\n...\nLLVM 22.1.8", "a b c\nd\ne\nLLVM 22.1.2\n"));
    for (shown, output) in [
        ("a", "a\nb\n"),
        ("", "a\n"),
        ("a ...", "a b\nc\n"),
        ("a.", "ab\n"),
        ("21.1.8", "22.1.8\n"),
    ] {
        assert!(!shows(shown, output), "{shown:?}");
    }
}

#[test]
fn each_example_gives_the_output_that_is_shown() {
    let release = Regex::new(r"--(?:llvm|base|to|release) ([0-9]+)(?: |$)").unwrap();
    let (mut count, mut wrong) = (0, String::new());
    for (path, page) in pages() {
        let examples = examples(&page);
        let mut releases = examples.iter().flat_map(|(command, _)| release.captures_iter(command));
        if examples.is_empty() || !releases.all(|found| is_installed(found[1].parse().unwrap())) {
            continue;
        }
        let (sandbox, root) = (Sandbox::new(), in_checkout(""));
        let link = format!("ln -s '{}'/adapters '{0}'/corpus '{0}'/docs .", root.display());
        sandbox.shell(&link).expect(0);
        for (command, shown) in examples {
            sandbox.write(".command", command);
            let start = "PATH=${B%/*}:$PATH bash -c 'source scripts/common.sh; exec sh \"$0\"' .command 2>&1";
            let output = sandbox
                .shell(&start.replace("scripts", &format!("\"{}\"/scripts", root.display())))
                .stdout;
            // A slow machine has time for these.
            let output: String = output
                .split_inclusive('\n')
                .filter(|line| !(line.starts_with("progress: ") && line.contains(" against ")))
                .collect();
            if !shows(shown, &output) {
                wrong += &format!("\n{}:\n$ {command}\n{output}", path.display());
            }
            count += 1;
        }
    }
    assert!(wrong.is_empty() && count > 20, "{count} examples; these give other output:{wrong}");
}

#[test]
fn each_link_leads_to_a_file_and_to_a_heading_in_it() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let has_heading = |page: &Path, anchor: &str| {
        let is_kept = |c: &char| c.is_alphanumeric() || "-_ ".contains(*c);
        let text = fs::read_to_string(page).unwrap().to_lowercase();
        let mut headings = text.lines().filter(|line| line.starts_with('#'));
        headings.any(|line| {
            line.chars().filter(is_kept).collect::<String>().trim().replace(' ', "-") == anchor
        })
    };
    let (mut count, mut broken) = (0, Vec::new());
    for (path, page) in pages() {
        for found in link.captures_iter(&page) {
            let target =
                if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            if !target.exists()
                || found.get(2).is_some_and(|anchor| !has_heading(&target, anchor.as_str()))
            {
                broken.push(format!("{}: {}", path.display(), &found[0]));
            }
            count += 1;
        }
    }
    assert!(broken.is_empty() && count > 100, "{broken:#?}");
}
