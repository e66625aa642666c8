//! One running worker, and the thread that enforces its limits.
//!
//! Questions use plain blocking reads and writes. The watchdog ends a wait by killing the worker.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::fs::FileExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bitparity_cases::protocol::{NoAnswer, excerpt};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::death::{self, Breach};
use super::{Limits, Program};

const TICK: Duration = Duration::from_millis(20);
const MAX_REPLY: u64 = 256 << 20;
/// Standard error is emptied when it grows past this.
const MAX_LOG: u64 = 16 << 20;
const LAST_WORDS: u64 = 8 << 10;

/// When the answer to the current question is due.
type Due = Arc<Mutex<Option<Instant>>>;

pub(super) struct Process {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    log: File,
    /// How much of it had been written by the last reply.
    log_start: u64,
    due: Due,
    /// Dropping the sender stops the thread.
    watchdog: Option<(mpsc::Sender<()>, JoinHandle<Option<Breach>>)>,
}

impl Process {
    pub(super) fn spawn(program: &Program, memory: u64) -> io::Result<Self> {
        let log = tempfile::Builder::new().append(true).tempfile()?.into_file();
        let watched_log = log.try_clone()?;
        let mut child = Command::new(&program.path)
            .args(&program.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(log.try_clone()?)
            // So that a kill reaches its children, and Ctrl-C does not look like its crash.
            .process_group(0)
            .spawn()?;
        let requests = child.stdin.take().expect("it is piped");
        let replies = BufReader::with_capacity(64 << 10, child.stdout.take().expect("it is piped"));
        let (due, (stop, stopped)) = (Due::default(), mpsc::channel());
        let (pid, watched_due) = (Pid::from_child(&child), Arc::clone(&due));
        let thread =
            thread::spawn(move || watch(pid, memory, &watched_due, &watched_log, &stopped));
        Ok(Self {
            child,
            requests,
            replies,
            log,
            log_start: 0,
            due,
            watchdog: Some((stop, thread)),
        })
    }

    /// Sends `line` and replaces it with the reply. After an error the process is of no more use.
    pub(super) fn exchange(
        &mut self,
        line: &mut Vec<u8>,
        deadline: Duration,
    ) -> Result<(), NoAnswer> {
        self.expect_silence()?;
        set(&self.due, Instant::now().checked_add(deadline));
        let sent = self.requests.write_all(line);
        line.clear();
        while sent.is_ok() && line.trim_ascii().is_empty() {
            line.clear();
            if !matches!((&mut self.replies).take(MAX_REPLY).read_until(b'\n', line), Ok(1..)) {
                break;
            }
        }
        if line.ends_with(b"\n") {
            set(&self.due, None);
            self.log_start = length(&self.log);
            return Ok(());
        }
        if line.len() as u64 == MAX_REPLY {
            return Err(NoAnswer::Broken(format!(
                "a reply is longer than {} MiB",
                MAX_REPLY >> 20
            )));
        }
        // It has closed its pipes. Let it finish dying, so that the status is its own; the
        // watchdog still bounds the wait.
        let options =
            rustix::process::WaitIdOptions::EXITED | rustix::process::WaitIdOptions::NOWAIT;
        let id = rustix::process::WaitId::Pid(Pid::from_child(&self.child));
        let _ = rustix::process::waitid(id, options);
        let breach = self.end();
        let mut no_answer = death::explain(breach, self.child.wait().ok(), &self.last_words());
        if let NoAnswer::Crashed { words, .. } | NoAnswer::Hung { words, .. } = &mut no_answer
            && !line.trim_ascii().is_empty()
        {
            words.insert_str(0, &format!("its reply has no line break: {}\n", excerpt(line)));
        }
        Err(no_answer)
    }

    /// A line too many would be taken for the next reply, and put every later one out of step.
    pub(super) fn expect_silence(&mut self) -> Result<(), NoAnswer> {
        let is_waiting = !self.replies.buffer().is_empty()
            || rustix::io::ioctl_fionread(self.replies.get_ref()).is_ok_and(|bytes| bytes > 0);
        match is_waiting.then(|| self.replies.fill_buf()) {
            Some(Ok(extra)) if !extra.trim_ascii().is_empty() => Err(NoAnswer::Broken(format!(
                "it breaks the protocol with more than one line for a request; print logs to \
                 standard error\n  unasked: {}",
                excerpt(extra)
            ))),
            _ => Ok(()),
        }
    }

    /// Kills the process group. The child is not yet reaped, so its id cannot be another's.
    fn end(&mut self) -> Option<Breach> {
        let (stop, thread) = self.watchdog.take()?;
        drop(stop);
        let breach = thread.join().ok().flatten();
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        breach
    }

    fn last_words(&self) -> String {
        let (from, end) = (self.log_start, length(&self.log));
        let start = if from <= end { from } else { 0 }.max(end.saturating_sub(LAST_WORDS));
        let mut words = vec![0; (end - start) as usize];
        let read = self.log.read_at(&mut words, start).unwrap_or(0);
        String::from_utf8_lossy(&words[..read]).trim().into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
        let _ = self.child.wait();
    }
}

fn set(due: &Due, instant: Option<Instant>) {
    *due.lock().unwrap_or_else(PoisonError::into_inner) = instant;
}

fn length(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

fn watch(
    pid: Pid,
    memory: u64,
    due: &Due,
    log: &File,
    stopped: &mpsc::Receiver<()>,
) -> Option<Breach> {
    let tick = if memory == Limits::NONE.memory { Duration::MAX } else { TICK };
    while stopped.recv_timeout(tick) == Err(RecvTimeoutError::Timeout) {
        let Some(due) = *due.lock().unwrap_or_else(PoisonError::into_inner) else { continue };
        if length(log) > MAX_LOG {
            let _ = log.set_len(0);
        }
        let family = family(pid);
        let breach = match family.iter().copied().filter_map(resident_bytes).sum::<u64>() {
            bytes if bytes > memory => Breach::Memory,
            _ if Instant::now() > due => Breach::Deadline,
            _ => continue,
        };
        // A descendant may have left the group, and still hold the pipe open.
        for member in family {
            let _ = kill_process(member, Signal::KILL);
        }
        let _ = kill_process_group(pid, Signal::KILL);
        return Some(breach);
    }
    None
}

/// A worker and its descendants, since it may be a script around the real program.
fn family(pid: Pid) -> Vec<Pid> {
    let (mut family, mut next) = (vec![pid], 0);
    while let Some(id) = family.get(next).map(|member| member.as_raw_nonzero()) {
        let children =
            fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
        family.extend(children.split(' ').filter_map(|child| Pid::from_raw(child.parse().ok()?)));
        next += 1;
    }
    family
}

/// An address-space limit would be simpler, but sanitizers and managed runtimes reserve far more
/// than they use.
fn resident_bytes(pid: Pid) -> Option<u64> {
    let statm = fs::read_to_string(format!("/proc/{}/statm", pid.as_raw_nonzero())).ok()?;
    Some(statm.split(' ').nth(1)?.parse::<u64>().ok()? * rustix::param::page_size() as u64)
}
