//! Puts the results of several jobs together.

use std::path::{Path, PathBuf};

use crate::summary::{SUMMARY_FILE, Summary};
use crate::{Error, files};

/// All that can be read at `paths`, and what went wrong with the rest. The folders of new findings
/// are copied into `findings`.
pub fn merge(paths: &[PathBuf], findings: Option<&Path>) -> (Option<Summary>, Vec<Error>) {
    let (mut merged, mut errors) = (None::<Summary>, Vec::new());
    for job in paths.iter().flat_map(|path| jobs(path)) {
        let mut summary = match Summary::load(&job) {
            Ok(summary) => summary,
            Err(error) => {
                errors.push(error);
                continue;
            }
        };
        if let Some(into) = findings {
            let folder = if job.is_dir() { &job } else { job.parent().unwrap_or(&job) };
            let earlier = merged.as_ref().map_or(&[][..], |merged| &merged.findings);
            errors.extend(summary.collect_findings(folder, earlier, into).err());
        }
        match &mut merged {
            Some(merged) => merged.merge(summary),
            None => merged = Some(summary),
        }
    }
    (merged, errors)
}

/// The job at `path`, or those in its folders.
fn jobs(path: &Path) -> Vec<PathBuf> {
    let is_job = |folder: &Path| folder.join(SUMMARY_FILE).exists();
    let mut within = if is_job(path) { Vec::new() } else { files::list(path).unwrap_or_default() };
    within.retain(|child| child.is_dir());
    // Parts that are named by their first case come in that order.
    within.sort_by_key(|child| child.file_name()?.to_str()?.parse::<u64>().ok());
    if within.iter().any(|child| is_job(child)) { within } else { vec![path.into()] }
}
