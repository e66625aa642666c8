//! Other programs: workers, and a user's test. None outlives its [`Child`], or this process.

mod family;
pub mod keeper;
mod log;
mod program;

use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{io, process};

pub(crate) use keeper::forbid_core_dumps;
use log::Log;
pub use program::Program;
use rustix::process as system;
use rustix::process::{Pid, Signal, WaitId, WaitIdOptions};
use wait_timeout::ChildExt;

use crate::{Error, Result, interrupt, scratch};

/// How often a child's limits are looked at.
pub(crate) const TICK: Duration = Duration::from_millis(20);

impl Program {
    /// Whether it exits with 0 within `deadline`. It gets no input, and its output is discarded.
    pub fn succeeds(&self, deadline: Duration) -> Result<bool> {
        Ok(self.exit_code(deadline)? == Some(0))
    }

    /// None if it is ended by a signal, or passes its deadline.
    pub(crate) fn exit_code(&self, deadline: Duration) -> Result<Option<i32>> {
        let (mut child, started) = (Child::spawn(self, Stdio::null)?, Instant::now());
        let mut has_ended = false;
        while !has_ended && started.elapsed() < deadline {
            interrupt::check()?;
            child.handle.log.trim();
            let status = child.process.wait_timeout(TICK);
            has_ended = status.map_err(|error| Error(error.to_string()))?.is_some();
        }
        Ok(child.finish()?.code().filter(|_| has_ended))
    }
}

/// A running program.
pub(crate) struct Child {
    pub(crate) process: process::Child,
    pub(crate) handle: Handle,
}

/// Lets another thread watch and stop a [`Child`]. It must not be used once that has finished.
#[derive(Clone)]
pub(crate) struct Handle {
    /// That of its keeper, if it has one.
    pid: Pid,
    is_kept: bool,
    pub(crate) log: Arc<Log>,
}

impl Child {
    /// `stdio` makes its standard input and output.
    pub(crate) fn spawn(program: &Program, stdio: fn() -> Stdio) -> Result<Self> {
        scratch::check_room()?;
        let log = Log::new().map_err(scratch::unusable)?;
        let kept = keeper::command(program);
        let is_kept = kept.is_some();
        let mut command = kept.unwrap_or_else(|| {
            let mut command = Command::new(&program.path);
            command.args(&program.arguments);
            command
        });
        // With this, a worker would start as honggfuzz's target, and wipe the edges of the input that is running.
        command.env_remove("HFUZZ_THREAD_NO");
        // In a group of its own, so that Ctrl-C does not look like its crash.
        command.stdin(stdio()).stdout(stdio()).process_group(0);
        let process = log.0.try_clone().and_then(|log| command.stderr(log).spawn());
        let process = process.map_err(|error| Error(error.to_string()))?;
        let handle = Handle { pid: Pid::from_child(&process), is_kept, log: log.into() };
        Ok(Self { process, handle })
    }

    /// Waits until it has ended, and leaves its id taken.
    pub(crate) fn await_end(&self) {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let _ = rustix::io::retry_on_intr(|| system::waitid(WaitId::Pid(self.handle.pid), options));
    }

    /// Ends it, if it is still running, and says how it ended. The error is for a failure that is
    /// not the program's own.
    pub(crate) fn finish(&mut self) -> Result<ExitStatus> {
        let status = self.reap().map_err(|error| Error(error.to_string()))?;
        if !status.success() {
            scratch::check_room()?;
            if let Some(why) = self.handle.log.last_words(0).strip_prefix(keeper::NOT_STARTED) {
                return Err(Error(why.into()));
            }
        }
        Ok(status)
    }

    fn reap(&mut self) -> io::Result<ExitStatus> {
        // Once it has been waited for, its id may be another's.
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT | WaitIdOptions::NOHANG;
        if system::waitid(WaitId::Pid(self.handle.pid), options).is_ok() {
            self.handle.stop();
        }
        self.process.wait()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.reap();
    }
}

impl Handle {
    /// Ends the program and its descendants.
    pub(crate) fn stop(&self) {
        let _ = match self.is_kept {
            true => system::kill_process(self.pid, keeper::STOP),
            false => system::kill_process_group(self.pid, Signal::KILL),
        };
    }

    /// The memory that the program and its descendants have in use.
    pub(crate) fn resident_bytes(&self) -> u64 {
        let members = family::members(self.pid).into_iter().skip(self.is_kept.into());
        members.filter_map(family::resident_bytes).sum()
    }
}
