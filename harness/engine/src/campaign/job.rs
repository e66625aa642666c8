//! Runs a program that starts others, until it ends or this job is interrupted.

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use wait_timeout::ChildExt;

use crate::{Error, Result, interrupt};

pub(super) fn wait_for(command: &mut Command) -> Result<ExitStatus> {
    let name = command.get_program().to_string_lossy().into_owned();
    let failed = |error| Error(format!("cannot run {name}: {error}"));
    let mut child = command.stdin(Stdio::null()).process_group(0).spawn().map_err(failed)?;
    loop {
        if let Some(status) = child.wait_timeout(Duration::from_millis(200)).map_err(failed)? {
            return Ok(status);
        }
        // GNU parallel ignores the signal while it starts up, so it is repeated.
        if interrupt::is_requested() {
            let _ = kill_process_group(Pid::from_child(&child), Signal::TERM);
        }
    }
}
