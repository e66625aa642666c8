//! A job's output folder, which only one job at a time may use.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;

use crate::summary::{ProblemKind, SUMMARY_FILE, Summary};
use crate::{Error, Result};

/// Where a job's findings and summary go.
pub struct Out {
    /// The folder.
    pub folder: PathBuf,
    /// Held from start to end, for a folder that the user named.
    lock: Option<File>,
    started: SystemTime,
}

impl Out {
    /// Takes a folder that the user named, and marks it as unfinished. A long job then does not
    /// fail at its end for want of a folder, and one that dies is not covered for by an earlier
    /// job's summary. So this is for a job that is known to be able to start.
    pub fn claim(folder: &Path) -> Result<Self> {
        let out = Self { lock: Some(lock(folder)?), ..Self::if_needed(folder) };
        let mut summary = Summary::new("nothing".into());
        let message = format!("the job in {} did not finish", folder.display());
        summary.complain(ProblemKind::Incomplete, message);
        summary.save(folder).map(|()| out)
    }

    /// A folder that is made, and gets the summary, only if there is a new finding to put in it.
    pub fn if_needed(folder: &Path) -> Self {
        Self { folder: folder.into(), lock: None, started: SystemTime::now() }
    }

    /// Writes the job's summary.
    pub fn save(&self, summary: &Summary) -> Result<()> {
        if self.lock.is_some() {
            return summary.save(&self.folder);
        }
        let is_here = |id, path: &str| self.folder.join(id).as_os_str() == path;
        if !summary
            .findings
            .iter()
            .chain(&summary.unconfirmed)
            .any(|found| is_here(&found.id, &found.path))
        {
            return Ok(());
        }
        let _lock = lock(&self.folder)?;
        // A job that ran beside this one may have left its own findings.
        let written = self.folder.join(SUMMARY_FILE).metadata().and_then(|file| file.modified());
        if written.is_ok_and(|written| written > self.started) {
            let mut both = Summary::load(&self.folder)?;
            both.merge(summary.clone());
            return both.save(&self.folder);
        }
        summary.save(&self.folder)
    }
}

/// The lock is on the folder itself, so it leaves no file and ends with the process.
pub(crate) fn lock(folder: &Path) -> Result<File> {
    let opened = fs::create_dir_all(folder).and_then(|()| File::open(folder));
    let file = opened.map_err(Error::at(folder))?;
    match flock(&file, FlockOperation::NonBlockingLockExclusive) {
        Ok(()) => Ok(file),
        Err(Errno::WOULDBLOCK) => {
            Err(Error::at(folder)("another job is writing to this folder; give each its own --out"))
        }
        Err(error) => Err(Error::at(folder)(error)),
    }
}
