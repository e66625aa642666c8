//! A finding's folder: the case, a reproducer, and a report to send upstream.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use bitparity_cases::{Case, Target};
use bitparity_protocol::Finding;

use crate::extent::Extent;
use crate::oracles::Oracle;
use crate::stored::{CASE_FILE, REPORT_FILE, Stored};
use crate::text::{fenced, markdown};
use crate::{Result, Setup, Subject, files, reduce};

const SCRIPT_FILE: &str = "reproduce.sh";

/// Files up to this size are also spelled out in the report, so that it stands alone.
const INLINE_BYTES: usize = 2048;

/// A finding, once it is reduced.
pub(crate) struct Made {
    pub(crate) finding: Finding,
    pub(crate) case: serde_json::Value,
    /// The oracles that show it.
    pub(crate) affects: Vec<String>,
}

/// Reduces a case, tries it on every installed oracle, and writes its folder. The case is saved as
/// it is first, since the rest takes long and may be cut short.
pub(crate) fn make(
    path: &Path,
    setup: &Setup,
    target: &'static Target,
    oracle: &Oracle,
    case: Box<dyn Case>,
    first: Finding,
) -> Result<Made> {
    let stored = Stored::new(target, oracle, first.summary.clone(), case);
    write(path, setup, &stored, &first, &Extent::of(oracle, &first))?;
    let (case, finding) = reduce::reduce(&mut setup.judge(oracle)?, stored.case, first.clone())?;
    let stored = Stored::new(target, oracle, finding.summary.clone(), case);
    let extent = Extent::measure(setup, oracle, &stored, &finding)?;
    for name in first.reproducer.files.iter().map(|(name, _)| *name).chain([SCRIPT_FILE]) {
        // What the smaller case has no use for must not stay. The rest is written again.
        let _ = fs::remove_file(path.join(name));
    }
    write(path, setup, &stored, &finding, &extent)?;
    let affects = extent.affected.iter().map(ToString::to_string).collect();
    Ok(Made { finding, case: stored.case.to_json(), affects })
}

/// Saves a case as it is. A failure that does not come again cannot be reduced.
pub(crate) fn keep(
    path: &Path,
    setup: &Setup,
    target: &'static Target,
    oracle: &Oracle,
    case: Box<dyn Case>,
    finding: &Finding,
) -> Result<()> {
    let stored = Stored::new(target, oracle, finding.summary.clone(), case);
    write(path, setup, &stored, finding, &Extent::of(oracle, finding))
}

/// The case comes last, and a folder without one is not a finding.
fn write(
    path: &Path,
    setup: &Setup,
    stored: &Stored,
    finding: &Finding,
    extent: &Extent<'_>,
) -> Result<()> {
    for (name, contents) in &finding.reproducer.files {
        files::write(&path.join(name), contents)?;
    }
    if !finding.reproducer.commands.is_empty() {
        let script = reproducer(finding, extent.affected[0].major());
        files::write_program(&path.join(SCRIPT_FILE), script.as_bytes())?;
    }
    files::write(&path.join(REPORT_FILE), report(setup, stored, finding, extent).as_bytes())?;
    files::write(&path.join(CASE_FILE), stored.to_text().as_bytes())
}

fn reproducer(finding: &Finding, major: u32) -> String {
    format!(
        r#"#!/bin/sh
# Needs only LLVM's own tools: those in $LLVM_BIN, else LLVM {major}'s.
tools=${{LLVM_BIN:-$(llvm-config-{major} --bindir 2>/dev/null)}}
if [ -n "$tools" ]; then
  PATH=$(cd "$tools" && pwd):$PATH || exit 2
elif ! llvm-as --version 2>/dev/null | grep -q 'version {major}\.'; then
  echo "The tools of LLVM {major} are not on the PATH. Name their folder in LLVM_BIN." >&2
  exit 2
fi
cd "$(dirname "$0")" || exit 2
set -x
{}
"#,
        finding.reproducer.commands.join("\n")
    )
}

fn report(setup: &Setup, stored: &Stored, finding: &Finding, extent: &Extent<'_>) -> String {
    let names = |oracles: &[&Oracle]| match oracles {
        [] => "none that was compared".into(),
        _ => markdown(&oracles.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")),
    };
    let reasons = extent.not_compared.iter().map(|(oracle, why)| format!("{oracle} ({why})"));
    let not_compared = match reasons.collect::<Vec<_>>().join(", ") {
        none if none.is_empty() => none,
        some => format!("| Not compared | {} |\n", markdown(&some)),
    };
    let mut out = format!(
        "# {}: {}\n\n{}.\n\n| | |\n|---|---|\n| Affects | {} |\n| Does not affect | {} |\n\
         {not_compared}\
         | Compared with | {} |\n| Found by | bitparity {} |\n",
        stored.target.name,
        markdown(&finding.signature),
        markdown(&finding.summary),
        names(&extent.affected),
        names(&extent.unaffected),
        markdown(&setup.subject_name()),
        env!("CARGO_PKG_VERSION"),
    );
    let mut section =
        |title: &str, body: String| write!(out, "\n## {title}\n\n{body}").expect("a String grows");
    if let Some([implementation, oracle]) = &finding.sides {
        section("The implementation", fenced("text", implementation));
        section("The oracle", fenced("text", oracle));
    }
    if !finding.message.is_empty() {
        section("Message", fenced("text", &finding.message));
    }
    section("To reproduce", steps(setup, finding));
    section("The case", fenced("json", &stored.to_text()));
    out
}

fn steps(setup: &Setup, finding: &Finding) -> String {
    let mut replay = format!("bitparity replay {CASE_FILE}");
    replay += &match &setup.subject {
        Subject::Program(program) => {
            format!(" --impl {}", shell_words::quote(&program.to_string()))
        }
        Subject::Reference(Some(release)) => format!(" --release {}", shell_words::quote(release)),
        Subject::Reference(None) => String::new(),
    };
    let replay = format!("the case below:\n\n{}", fenced("sh", &replay));
    if finding.reproducer.commands.is_empty() {
        return format!("LLVM's own tools cannot show this. Replay {replay}");
    }
    let mut script = String::new();
    for (name, contents) in &finding.reproducer.files {
        script += &match contents.len() {
            0..=INLINE_BYTES => format!("printf '{}' > {name}\n", for_printf(contents)),
            size => format!("# {name} ({size} bytes) lies beside this report\n"),
        };
    }
    script += &finding.reproducer.commands.join("\n");
    format!("{}\nOr replay {replay}", fenced("sh", &script))
}

/// The format string, in single quotes, that makes a POSIX `printf` write `bytes`.
fn for_printf(bytes: &[u8]) -> String {
    let is_text = bytes.iter().all(|byte| byte.is_ascii_graphic() || b" \n".contains(byte));
    let spell = |(at, &byte): (usize, &u8)| match byte {
        b'%' if is_text => "%%".into(),
        _ if is_text && !b"'\\".contains(&byte) && (at, byte) != (0, b'-') => {
            char::from(byte).into()
        }
        _ => format!("\\{byte:03o}"),
    };
    bytes.iter().enumerate().map(spell).collect()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use bitparity_protocol::Finding;

    #[test]
    fn a_reproducer_takes_no_tools_of_another_release_unless_it_is_told_to() {
        let mut finding = Finding::divergence("planted", String::new());
        finding.reproducer.commands.push("exit 7");
        for (folder, code) in [("", 2), ("/no/such/folder", 2), ("/", 7)] {
            let mut shell = Command::new("sh");
            shell.args(["-c", &super::reproducer(&finding, 1)]).env("LLVM_BIN", folder);
            assert_eq!(shell.output().unwrap().status.code(), Some(code), "{folder}");
        }
    }

    #[test]
    fn a_shell_rebuilds_any_file_from_the_report() {
        for file in [&(0..=255).collect::<Vec<u8>>()[..], b"-n '$(id)' 100% \\n\n`x`"] {
            let command = format!("printf '{}'", super::for_printf(file));
            assert_eq!(Command::new("sh").args(["-c", &command]).output().unwrap().stdout, file);
        }
    }
}
