//! Turns the inputs on which a fuzzer stopped into findings.

use std::path::{Path, PathBuf};

use bitparity_cases::Target;

use crate::ledger::Origin;
use crate::oracles::Oracle;
use crate::summary::{ProblemKind, Summary};
use crate::text::shown;
use crate::{Error, Result, Setup, Tally, Verdict, files};

/// The files that `paths` name, each folder standing for the files in it.
pub fn inputs(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut inputs = Vec::new();
    for path in paths {
        for file in if path.is_dir() { files::list(path)? } else { vec![path.clone()] } {
            let bytes = files::read(&file)?;
            if let Some(what) = other_kind(&file, &bytes) {
                return Err(Error::at(&file)(format!(
                    "this is {what}, and no fuzzer's input; `bitparity replay` takes it"
                )));
            }
            inputs.push((file, bytes));
        }
    }
    match inputs.is_empty() {
        true => Err(Error("there are no inputs to triage".into())),
        false => Ok(inputs),
    }
}

/// What a file plainly is, unless a fuzzer has named it. Any bytes would pass for a fuzzer's, and test something else.
fn other_kind(path: &Path, bytes: &[u8]) -> Option<&'static str> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let has_hash = name
        .rsplit('-')
        .next()
        .is_some_and(|last| last.len() == 40 && last.bytes().all(|c| c.is_ascii_hexdigit()));
    let text = bitparity_protocol::text(bytes).unwrap_or_default();
    let starts = [
        "define ",
        "declare ",
        "target triple",
        "target datalayout",
        "source_filename",
        "; ModuleID",
    ];
    if has_hash || name.ends_with(".fuzz") {
        None
    } else if serde_json::from_str::<serde_json::Value>(&text)
        .is_ok_and(|json| json.get("target").is_some())
    {
        Some("a stored case")
    } else if name.ends_with(".ll")
        || text.lines().any(|line| starts.iter().any(|start| line.starts_with(start)))
    {
        Some("LLVM's text")
    } else {
        (name.ends_with(".bc")
            || bytes.starts_with(b"BC\xc0\xde")
            || bytes.starts_with(b"\xde\xc0\x17\x0b"))
        .then_some("bitcode")
    }
}

/// The chosen oracles that judge `target`. There is at least one.
pub fn oracles<'s>(setup: &'s Setup, target: &Target) -> Result<Vec<&'s Oracle>> {
    let oracles: Vec<_> =
        setup.oracles.iter().filter(|oracle| setup.can_judge(oracle, target)).collect();
    match oracles.is_empty() {
        true => Err(Error(format!("no chosen oracle judges {}", target.name))),
        false => Ok(oracles),
    }
}

/// Makes each input a case, checks it on fresh workers, and reduces the distinct findings. An
/// input that shows nothing is a problem: the fuzzer saw something that a worker does not, such
/// as a sanitizer's report.
pub fn triage(
    setup: &Setup,
    target: &'static Target,
    inputs: &[(PathBuf, Vec<u8>)],
    out: &Path,
) -> Result<Summary> {
    let mut summary = Summary::new(setup.subject_name());
    let mut has_shown = vec![false; inputs.len()];
    for oracle in oracles(setup, target)? {
        let mut judge = setup.judge(oracle)?;
        let facts = judge.facts(target)?;
        let mut tally = Tally::new(setup, target, oracle, "triage", None);
        for ((_, bytes), has_shown) in inputs.iter().zip(&mut has_shown) {
            let case = target.case_from(bytes, &facts);
            let outcome = judge.try_afresh(&*case)?;
            *has_shown |= matches!(outcome.verdict, Verdict::Finding(_));
            tally.add_from(outcome, Some(case), Origin::Input(bytes.len()));
        }
        tally.report(&mut summary, out);
    }
    for ((path, _), _) in inputs.iter().zip(has_shown).filter(|(_, has_shown)| !has_shown) {
        let message = format!("{}: fresh workers see no fault; read the fuzzer's log", shown(path));
        summary.complain(ProblemKind::Unreproduced, message);
    }
    Ok(summary)
}
