//! Turns the inputs on which a fuzzer stopped into findings.

use std::path::{Path, PathBuf};

use bitparity_cases::Target;

use crate::ledger::Origin;
use crate::summary::{ProblemKind, Summary};
use crate::{Error, Result, Setup, Tally, Verdict, files};

/// The files that `paths` name, each folder standing for the files in it.
pub fn inputs(paths: &[PathBuf]) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let mut inputs = Vec::new();
    for path in paths {
        for file in if path.is_dir() { files::list(path)? } else { vec![path.clone()] } {
            let bytes = files::read(&file)?;
            inputs.push((file, bytes));
        }
    }
    Ok(inputs)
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
    let mut shown = vec![false; inputs.len()];
    let oracles: Vec<_> = setup.oracles.iter().filter(|oracle| oracle.judges(target)).collect();
    if oracles.is_empty() {
        return Err(Error(format!("no chosen oracle judges {}", target.name)));
    }
    if inputs.is_empty() {
        return Err(Error("there are no inputs to triage".into()));
    }
    for oracle in oracles {
        let mut judge = setup.judge(oracle)?;
        let description = judge.oracle_for(target)?;
        let mut tally = Tally::new(setup, target, oracle, "triage", None);
        for ((_, bytes), shown) in inputs.iter().zip(&mut shown) {
            let case = target.case_from(bytes, &description);
            let outcome = judge.try_afresh(&*case)?;
            *shown |= matches!(outcome.verdict, Verdict::Finding(_));
            tally.add_from(outcome, Some(case), Origin::Input(bytes.len()));
        }
        tally.report(&mut summary, out);
    }
    for ((path, _), _) in inputs.iter().zip(shown).filter(|(_, shown)| !shown) {
        let message =
            format!("{}: fresh workers see no fault; read the fuzzer's log", path.display());
        summary.complain(ProblemKind::Unreproduced, message);
    }
    Ok(summary)
}
