//! The test that a user's command succeeds.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bitparity_engine::worker::Program;
use bitparity_engine::{Error, Result, interrupt, scratch};
use bitparity_inspect::reduce::{Fault, Test};
use tempfile::TempDir;

pub(super) struct Succeeds<'a> {
    /// As the user gave it, and with the candidate's path.
    given: &'a Program,
    program: Program,
    deadline: Duration,
    /// Each candidate has the input's name, in a folder of its own.
    path: PathBuf,
    _folder: TempDir,
}

impl<'a> Succeeds<'a> {
    pub(super) fn new(given: &'a Program, input: &Path, deadline: Duration) -> Result<Self> {
        // Otherwise Ctrl-C would leave the folder behind.
        interrupt::catch()?;
        let folder = TempDir::new().map_err(scratch::unusable)?;
        let name = input.file_name().filter(|&name| name != "-").unwrap_or("input".as_ref());
        let (path, mut program) = (folder.path().join(name), given.clone());
        let places = program.arguments.iter_mut().filter(|word| *word == "{}");
        if places.map(|word| *word = path.clone().into()).count() == 0 {
            program.arguments.push(path.clone().into());
        }
        Ok(Self { given, program, deadline, path, _folder: folder })
    }
}

impl Test for Succeeds<'_> {
    fn holds(&mut self, file: &[u8], _: Option<Fault>) -> std::result::Result<bool, String> {
        let written = fs::write(&self.path, file).map_err(scratch::unusable);
        let outcome = written.and_then(|()| self.program.succeeds(self.deadline));
        outcome.map_err(|Error(why)| format!("cannot run `{}`: {why}", self.given))
    }
}
