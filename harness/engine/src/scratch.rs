//! The temporary folder. A program that finds it full fails in ways that look like its own faults,
//! so no failure is blamed on one until the folder is known to have room.

use std::io::Write;
use std::sync::OnceLock;
use std::{env, fmt, io};

use crate::{Error, Result};

/// More than a worker's last words take.
static ROOM: [u8; 64 << 10] = [b' '; 64 << 10];

/// Ending one worker frees its log, which may be what another has just died of. So the first
/// failure stands for the rest of the job.
static FAILURE: OnceLock<Error> = OnceLock::new();

/// The error for a failure to write there.
pub fn unusable(error: impl fmt::Display) -> Error {
    Error(format!(
        "cannot write to the temporary folder {}: {error}. If it is full, free some space or set \
         TMPDIR",
        env::temp_dir().display()
    ))
}

pub(crate) fn check_room() -> Result<()> {
    let fill = || -> io::Result<()> { tempfile::tempfile()?.write_all(&ROOM) };
    if let Err(error) = fill() {
        FAILURE.get_or_init(|| unusable(error));
    }
    FAILURE.get().cloned().map_or(Ok(()), Err)
}
