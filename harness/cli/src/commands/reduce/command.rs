//! The test that a user's command succeeds.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io};

use bitparity_engine::worker::Program;
use bitparity_inspect::reduce::{Fault, Test};
use tempfile::TempDir;
use wait_timeout::ChildExt;

pub(super) struct Succeeds<'a> {
    program: &'a Program,
    deadline: Duration,
    /// Each candidate has the input's name, in a folder of its own.
    path: PathBuf,
    _folder: TempDir,
}

impl<'a> Succeeds<'a> {
    pub(super) fn new(program: &'a Program, input: &Path, deadline: Duration) -> io::Result<Self> {
        let folder = TempDir::new()?;
        let path = folder
            .path()
            .join(input.file_name().filter(|&name| name != "-").unwrap_or("input".as_ref()));
        Ok(Self { program, deadline, path, _folder: folder })
    }

    fn run(&self, file: &[u8]) -> io::Result<bool> {
        fs::write(&self.path, file)?;
        let mut arguments: Vec<OsString> = self.program.arguments.clone();
        let places = arguments
            .iter_mut()
            .filter(|word| *word == "{}")
            .map(|word| *word = self.path.clone().into());
        if places.count() == 0 {
            arguments.push(self.path.clone().into());
        }
        let mut command = Command::new(&self.program.path);
        let mut child = command
            .args(arguments)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        match child.wait_timeout(self.deadline)? {
            Some(status) => Ok(status.success()),
            None => child.kill().and_then(|()| child.wait()).map(|_| false),
        }
    }
}

impl Test for Succeeds<'_> {
    fn holds(&mut self, file: &[u8], _: Option<Fault>) -> Result<bool, String> {
        self.run(file).map_err(|error| format!("cannot run `{}`: {error}", self.program))
    }
}
