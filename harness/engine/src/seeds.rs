//! The bytes that `run` makes its cases of, as inputs for the fuzzers.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use bitparity_cases::Target;

use crate::run::entropy;
use crate::{Error, Result, Setup, Verdict, files, triage};

/// How the name starts of an input that is kept for a feature. A fuzzer's own measure may see no use in
/// one, since the feature may need another release.
const FOR_FEATURE: &str = "feature-";

/// Writes the first `cases` of a seed into `folder`.
pub fn write_all(target: &Target, seed: u64, cases: u64, folder: &Path) -> Result<()> {
    (0..cases)
        .map(|index| entropy(seed, target, index))
        .try_for_each(|input| files::write(&folder.join(files::content_name(&input)), &input))
}

/// Writes only those that are the first to agree on a feature, on any oracle, in place of the earlier ones.
/// Gives the features that none has.
pub fn write_for_features(
    setup: &Setup,
    target: &'static Target,
    seed: u64,
    cases: u64,
    folder: &Path,
) -> Result<Vec<&'static str>> {
    let mut missing: BTreeSet<_> = (0..target.features.len()).collect();
    let mut kept = BTreeSet::new();
    for oracle in triage::oracles(setup, target)? {
        let mut judge = setup.judge(oracle)?;
        let facts = judge.facts(target)?;
        for input in (0..cases).map(|index| entropy(seed, target, index)) {
            if missing.is_empty() {
                break;
            }
            let outcome = judge.try_once(&*target.case_from(&input, &facts))?;
            let is_agreed = matches!(outcome.verdict, Verdict::Agreed(_));
            if is_agreed
                && outcome.reached.indexes().filter(|feature| missing.remove(feature)).count() > 0
            {
                let path = folder.join(FOR_FEATURE.to_owned() + &files::content_name(&input));
                files::write(&path, &input)?;
                kept.insert(path);
            }
        }
    }
    for path in if folder.exists() { files::list(folder)? } else { Vec::new() } {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with(FOR_FEATURE) && !kept.contains(&path) {
            fs::remove_file(&path).map_err(Error::at(&path))?;
        }
    }
    Ok(missing.into_iter().map(|feature| target.features[feature]).collect())
}
