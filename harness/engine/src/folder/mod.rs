//! A finding's folder: the case, a script that shows it, and a report to send upstream.

mod report;
mod script;
mod trial;

use std::fs;
use std::path::Path;

use bitparity_cases::{Case, Target};
use bitparity_protocol::Finding;

use self::report::Report;
use self::trial::Shown;
use crate::extent::Extent;
use crate::oracles::Oracle;
use crate::stored::{CASE_FILE, REPORT_FILE, Stored};
use crate::{Result, Setup, files, reduce};

/// A finding, once it is reduced.
pub(crate) struct Made {
    pub(crate) finding: Finding,
    pub(crate) case: serde_json::Value,
    /// The oracles that show it.
    pub(crate) affects: Vec<String>,
}

/// Where a finding goes, and who has shown it.
pub(crate) struct Folder<'a> {
    pub(crate) path: &'a Path,
    pub(crate) setup: &'a Setup,
    pub(crate) target: &'static Target,
    pub(crate) oracle: &'a Oracle,
    /// If the case is the witness of a known fault, the reason that it gives. It is not reduced again.
    pub(crate) reason: Option<&'a str>,
}

impl Folder<'_> {
    /// Reduces a case, tries it on every installed oracle, and writes the folder. The case is saved as
    /// it is first, since the rest takes long and may be cut short.
    pub(crate) fn make(&self, case: Box<dyn Case>, first: Finding) -> Result<Made> {
        let stored = self.keep(case, &first, "the job ended before it was tried")?;
        let (case, finding) = match self.reason {
            Some(_) => (stored.case, first.clone()),
            None => {
                reduce::reduce(&mut self.setup.judge(self.oracle)?, stored.case, first.clone())?
            }
        };
        let stored = self.stored(case, &finding);
        let extent = Extent::measure(self.setup, self.oracle, &stored, &finding)?;
        let shown = trial::seek(&finding, &extent)?;
        for (name, _) in &first.reproducer.files {
            // What the smaller case has no use for must not stay. The rest is written again.
            let _ = fs::remove_file(self.path.join(name));
        }
        self.write(&stored, &finding, &extent, shown.as_ref().map_err(|why| &**why))?;
        let affects = extent.affected.iter().map(ToString::to_string).collect();
        Ok(Made { finding, case: stored.case.to_json(), affects })
    }

    /// Saves a case as it is, and says `why` it has no script.
    pub(crate) fn keep(&self, case: Box<dyn Case>, finding: &Finding, why: &str) -> Result<Stored> {
        let stored = self.stored(case, finding);
        self.write(&stored, finding, &Extent::of(self.oracle, finding), Err(why)).map(|()| stored)
    }

    fn stored(&self, case: Box<dyn Case>, finding: &Finding) -> Stored {
        let base = self.setup.base_of(self.oracle).map(ToString::to_string);
        Stored { base, ..Stored::new(self.target, self.oracle, finding.summary.clone(), case) }
    }

    /// The case comes last, and a folder without one is not a finding.
    fn write(
        &self,
        stored: &Stored,
        finding: &Finding,
        extent: &Extent,
        shown: std::result::Result<&Shown, &str>,
    ) -> Result<()> {
        for (name, contents) in &finding.reproducer.files {
            files::write(&self.path.join(name), contents)?;
        }
        match shown {
            Ok(shown) => {
                files::write_program(&self.path.join(script::FILE), shown.script.as_bytes())?
            }
            // That of an earlier job may be for other files.
            Err(_) => drop(fs::remove_file(self.path.join(script::FILE))),
        }
        let report =
            Report { setup: self.setup, stored, finding, extent, shown, reason: self.reason };
        files::write(&self.path.join(REPORT_FILE), report.to_string().as_bytes())?;
        files::write(&self.path.join(CASE_FILE), stored.to_text().as_bytes())
    }
}
