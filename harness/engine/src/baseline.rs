//! The findings that someone's program is expected to have.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use bitparity_cases::Target;
use bitparity_protocol::{Finding, Role};

use crate::oracles::Oracle;
use crate::{Error, Result, files};

/// The ids in a baseline's file.
#[derive(Clone, Debug, Default)]
pub struct Baseline {
    pub(crate) path: PathBuf,
    ids: BTreeSet<String>,
}

impl Baseline {
    /// Reads a file with one id on each line. A comment starts with `#`.
    pub fn load(path: &Path) -> Result<Self> {
        let (bytes, mut ids) = (files::read(path)?, BTreeSet::new());
        let text = bitparity_protocol::text(&bytes).map_err(Error::at(path))?;
        for (number, line) in (1..).zip(text.lines()) {
            let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
            ids.extend(words.next().map(str::to_ascii_lowercase));
            if words.next().is_some() {
                return Err(Error::at(path)(format!(
                    "line {number}: give one id, and start a comment with #"
                )));
            }
        }
        Ok(Self { path: path.into(), ids })
    }

    /// Whether it lists a finding. It cannot excuse a fault of the oracle's.
    pub fn expects(&self, target: &Target, oracle: &Oracle, finding: &Finding) -> bool {
        !self.ids.is_empty()
            && finding.culprit != Some(Role::Oracle)
            && self.ids.contains(&finding_id(target, oracle, finding))
    }
}

/// The name of a finding, which is the same in every job.
pub fn finding_id(target: &Target, oracle: &Oracle, finding: &Finding) -> String {
    let hash = files::content_name(format!("{}\n{}", oracle.kind(), finding.signature).as_bytes());
    format!("{}-{}", target.name, &hash[..10])
}
