//! What became of all the files.

use bitparity_engine::{Error, Result};
use bitparity_inspect::check::Report;

use crate::output;

/// How many files are named of those whose contents cannot be seen.
const LISTED: usize = 10;

#[derive(Default)]
pub(super) struct Tally {
    valid: usize,
    invalid: usize,
    unexamined: usize,
    unrelated: usize,
    hidden: Vec<Error>,
}

impl Tally {
    pub(super) fn add(&mut self, result: Result<Outcome>) {
        match result {
            Ok(Outcome::Checked(report)) if report.valid => self.valid += 1,
            Ok(Outcome::Checked(report)) if report.is_complete() => self.invalid += 1,
            Ok(Outcome::Checked(_)) | Err(_) => self.unexamined += 1,
            Ok(Outcome::Unrelated) => self.unrelated += 1,
            Ok(Outcome::Hidden(why)) => self.hidden.push(why),
        }
    }

    pub(super) fn exit_code(&self) -> u8 {
        if self.unexamined > 0 { 2 } else { (self.invalid > 0).into() }
    }

    /// Prints the counts, and gives the exit code. With JSON, standard output has the reports alone.
    pub(super) fn close(self, as_json: bool) -> Result<u8> {
        let Self { valid, invalid, unexamined, unrelated, ref hidden } = self;
        hidden.iter().take(LISTED).for_each(|why| output::note(&format!("passed over {why}")));
        if hidden.len() > LISTED {
            output::note(&format!("passed over {} more such files", hidden.len() - LISTED));
        }
        if valid + invalid + unexamined == 0 {
            return Err(Error("no bitstream was found in these folders".into()));
        }
        if unrelated > 0 {
            output::note(&format!("{unrelated} files in the folders hold no bitstream"));
        }
        let counts = format!("{valid} valid, {invalid} invalid, {unexamined} not examined");
        if as_json {
            output::note(&counts)
        } else {
            output::line(counts)?
        }
        Ok(self.exit_code())
    }
}

/// What became of one file.
pub(super) enum Outcome {
    Checked(Box<Report>),
    /// It was met in a folder, and shows no sign of bitcode.
    Unrelated,
    /// The same, but what it holds cannot be seen: why not.
    Hidden(Error),
}
