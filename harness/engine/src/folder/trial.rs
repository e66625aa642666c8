//! Finds a script that shows a finding, by running it.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::Duration;

use bitparity_protocol::{Finding, Step};
use regex_lite::Regex;

use super::script::{self, FILE, SECONDS, SHOWS};
use crate::extent::Extent;
use crate::oracles::Oracle;
use crate::worker::Program;
use crate::{Result, files, scratch};

/// A script that has been seen to show a finding.
pub(super) struct Shown {
    pub(super) script: String,
    /// The fault shows at the last.
    pub(super) steps: Vec<Step>,
    pub(super) actual: Run,
    /// On a release without the fault, if the tools of one are installed.
    pub(super) expected: Option<Run>,
}

/// One run of a script.
pub(super) struct Run {
    pub(super) oracle: String,
    code: Option<i32>,
    /// All that it has printed, but for its last line.
    pub(super) output: String,
    pub(super) last_line: String,
}

/// The inner error says why there is no script.
pub(super) fn seek(
    finding: &Finding,
    extent: &Extent,
) -> Result<std::result::Result<Shown, String>> {
    let recipes: Vec<_> = finding
        .reproducer
        .recipes
        .iter()
        .filter_map(|recipe| script::settled(recipe, finding))
        .collect();
    if recipes.is_empty() {
        return Ok(Err("none of LLVM's tools does what shows this finding".into()));
    }
    let mut why = format!("the tools of {} are not installed", extent.affected[0]);
    for (oracle, tools) in with_tools(&extent.affected) {
        for recipe in &recipes {
            match attempt(recipe, finding, (oracle, tools), extent)? {
                Ok(shown) => return Ok(Ok(shown)),
                Err(reason) => why = reason,
            }
        }
    }
    Ok(Err(why))
}

/// Each with the folder of its programs, where those are of its release.
fn with_tools(oracles: &[Oracle]) -> impl Iterator<Item = (&Oracle, &str)> {
    oracles.iter().filter_map(|oracle| {
        let tools = oracle.description.tools.as_deref()?;
        let said = Command::new(Path::new(tools).join("llvm-as"))
            .arg("--version")
            .stdin(Stdio::null())
            .output();
        let is_own = String::from_utf8_lossy(&said.ok()?.stdout)
            .contains(&format!("version {}.", oracle.major()));
        is_own.then_some((oracle, tools))
    })
}

fn attempt(
    recipe: &[Step],
    finding: &Finding,
    (oracle, tools): (&Oracle, &str),
    extent: &Extent,
) -> Result<std::result::Result<Shown, String>> {
    let actual =
        run(&script::text(recipe, finding, &oracle.description), finding, (oracle, tools))?;
    let step =
        actual.last_line.strip_prefix(SHOWS).and_then(|rest| rest.split(',').next()?.parse().ok());
    let steps = match (actual.code, step.and_then(|step: usize| recipe.get(..step))) {
        (Some(1), Some(steps)) => steps,
        (Some(0), _) => return Ok(Err(format!("the tools of {oracle} do not show the fault"))),
        _ => {
            return Ok(Err(format!(
                "the tools of {oracle} cannot tell: {}",
                actual.last_line.trim_end_matches('.')
            )));
        }
    };
    if dies_elsewhere(finding, &actual.output) {
        return Ok(Err(format!("the tools of {oracle} crash in another place")));
    }
    let (script, mut expected) = (script::text(steps, finding, &oracle.description), None);
    for (other, tools) in with_tools(&extent.unaffected) {
        // An earlier release may lack what the input uses, so only a later one must pass.
        let has_fix = other.major() >= oracle.major();
        if has_fix || expected.is_none() {
            let outcome = run(&script, finding, (other, tools))?;
            match outcome.code {
                Some(0) => expected = expected.or(Some(outcome)),
                Some(1) if has_fix => {
                    return Ok(Err(format!(
                        "its commands fail on {other} too, which lacks the fault"
                    )));
                }
                _ => {}
            }
        }
    }
    Ok(Ok(Shown { script, steps: steps.into(), actual, expected }))
}

/// Whether the tool has printed a stack that has none of the finding's functions.
fn dies_elsewhere(finding: &Finding, output: &str) -> bool {
    let frames = finding.crash.iter().flat_map(|crash| &crash.frames);
    let names: Vec<_> = frames.filter_map(|frame| Some(frame.rsplit_once("::")?.1)).collect();
    !names.is_empty()
        && output.contains("PrintStackTrace")
        && !names.iter().any(|name| output.contains(name))
}

fn run(script: &str, finding: &Finding, (oracle, tools): (&Oracle, &str)) -> Result<Run> {
    /// Where a library is loaded changes from run to run.
    static ADDRESS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r" 0x0000[0-9a-f]{12}").expect("it is valid"));
    let folder = tempfile::tempdir().map_err(scratch::unusable)?;
    for (name, contents) in &finding.reproducer.files {
        files::write(&folder.path().join(name), contents)?;
    }
    files::write(&folder.path().join(FILE), script.as_bytes())?;
    let start = format!("cd \"$0\" && LLVM_BIN=$1 exec sh {FILE} >.output 2>&1");
    let arguments = vec!["-c".into(), start.into(), folder.path().into(), tools.into()];
    let code =
        Program { path: "sh".into(), arguments }.exit_code(Duration::from_secs(4 * SECONDS))?;
    let printed = files::read(&folder.path().join(".output"))?;
    let printed = String::from_utf8_lossy(&printed);
    let printed = ADDRESS.replace_all(printed.trim_end(), "");
    let (output, last_line) = printed.rsplit_once('\n').unwrap_or(("", &printed));
    Ok(Run { oracle: oracle.to_string(), code, output: output.into(), last_line: last_line.into() })
}
