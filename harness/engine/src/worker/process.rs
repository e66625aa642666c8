//! One running worker, and the thread that enforces its limits.
//!
//! Questions use plain blocking reads and writes. The watchdog ends a wait by killing the worker.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{ChildStdin, ChildStdout, Stdio};
use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bitparity_protocol::{NoAnswer, compact, excerpt};

use super::death::{self, Breach};
use super::limits::Limits;
use crate::child::{Child, Handle, Program, TICK};
use crate::{Error, interrupt};

const MAX_REPLY: u32 = 256 << 20;
const WIDE_PIPE: usize = 512 << 10;
/// How long an answer is waited for after Ctrl-C. Findings are still reduced, unless they hang.
const GRACE: Duration = Duration::from_secs(1);

/// When the current question was asked, and its deadline.
type Pending = Arc<Mutex<Option<(Instant, Duration)>>>;

pub(super) struct Process {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
    /// How much of the log had been written by the last reply.
    log_start: u64,
    pending: Pending,
    /// Dropping the sender stops the thread.
    watchdog: Option<(mpsc::Sender<()>, JoinHandle<Option<Breach>>)>,
}

impl Process {
    pub(super) fn spawn(program: &Program, memory: u64) -> crate::Result<Self> {
        let mut child = Child::spawn(program, Stdio::piped)?;
        let requests = child.process.stdin.take().expect("it is piped");
        let replies = child.process.stdout.take().expect("it is piped");
        let mut process = Self {
            child,
            requests,
            replies: BufReader::with_capacity(64 << 10, replies),
            log_start: 0,
            pending: Pending::default(),
            watchdog: None,
        };
        process.limit(memory);
        Ok(process)
    }

    /// Watches it with this limit on its memory, in place of any earlier one.
    pub(super) fn limit(&mut self, memory: u64) {
        self.stop_watching();
        if memory == Limits::NONE.memory {
            return;
        }
        let (stop, stopped) = mpsc::channel();
        let (handle, watched) = (self.child.handle.clone(), Arc::clone(&self.pending));
        self.watchdog =
            Some((stop, thread::spawn(move || watch(&handle, memory, &watched, &stopped))));
    }

    /// Sends `line` and replaces it with the reply. After an error the process is of no more use.
    pub(super) fn exchange(
        &mut self,
        line: &mut Vec<u8>,
        deadline: Duration,
    ) -> Result<(), NoAnswer> {
        self.expect_silence()?;
        let is_sent = self.send(line, deadline);
        line.clear();
        while is_sent && line.trim_ascii().is_empty() {
            line.clear();
            if !matches!(
                (&mut self.replies).take(MAX_REPLY.into()).read_until(b'\n', line),
                Ok(1..)
            ) {
                break;
            }
        }
        if line.ends_with(b"\n") {
            set(&self.pending, None);
            self.log_start = self.child.handle.log.length();
            return Ok(());
        }
        if line.len() == MAX_REPLY as usize {
            return Err(NoAnswer::Broken(format!(
                "a reply is longer than {} MiB",
                MAX_REPLY >> 20
            )));
        }
        Err(self.death(line))
    }

    /// Starts the clock and writes requests. Says whether the worker has taken them.
    pub(super) fn send(&mut self, requests: &[u8], deadline: Duration) -> bool {
        self.allow(Some(deadline));
        self.requests.write_all(requests).is_ok()
    }

    /// Gives it this long from now. With none, it has no question and is not watched.
    pub(super) fn allow(&self, deadline: Option<Duration>) {
        set(&self.pending, deadline.map(|deadline| (Instant::now(), deadline)));
    }

    /// Replaces `contents` with those of the next frame. After an error the process is of no more use.
    pub(super) fn receive(&mut self, contents: &mut Vec<u8>) -> Result<(), NoAnswer> {
        match compact::read(&mut self.replies, contents, MAX_REPLY) {
            Ok(log_length) => self.log_start = log_length,
            Err(_) if contents.is_empty() => return Err(self.death(contents)),
            Err(_) => {
                let why = format!("a reply is no frame of at most {} MiB", MAX_REPLY >> 20);
                return Err(NoAnswer::Broken(format!("{why}: {}", excerpt(contents))));
            }
        }
        Ok(())
    }

    /// Whether something can be read without a wait.
    pub(super) fn has_spoken(&self) -> bool {
        !self.replies.buffer().is_empty()
            || rustix::io::ioctl_fionread(self.replies.get_ref()).is_ok_and(|bytes| bytes > 0)
    }

    /// Widens its pipes, and says how many bytes of requests can lie in one without a write having to wait.
    pub(super) fn widen(&self) -> usize {
        #[cfg(target_os = "linux")]
        {
            use rustix::pipe::{fcntl_getpipe_size, fcntl_setpipe_size};
            let _ = fcntl_setpipe_size(self.replies.get_ref(), WIDE_PIPE);
            let _ = fcntl_setpipe_size(&self.requests, WIDE_PIPE);
            // A pipe holds pages, which may be half empty.
            let size = fcntl_getpipe_size(&self.requests).unwrap_or(0);
            (size / 2).saturating_sub(rustix::param::page_size())
        }
        #[cfg(not(target_os = "linux"))]
        0
    }

    /// `line` is as much of its reply as it has written.
    fn death(&mut self, line: &[u8]) -> NoAnswer {
        // It has closed its pipes. Let it finish dying, so that the status is its own; the
        // watchdog still bounds the wait.
        self.child.await_end();
        let breach = self.stop_watching();
        let status = match self.child.finish() {
            Ok(status) => status,
            Err(Error(why)) => return NoAnswer::Broken(why),
        };
        let words = self.child.handle.log.last_words(self.log_start);
        let mut no_answer = death::explain(breach, status, &words);
        if let NoAnswer::Crashed { words, .. } | NoAnswer::Hung { words, .. } = &mut no_answer
            && !line.trim_ascii().is_empty()
        {
            words.insert_str(0, &format!("its reply has no line break: {}\n", excerpt(line)));
        }
        no_answer
    }

    /// A line too many would be taken for the next reply, and put every later one out of step.
    pub(super) fn expect_silence(&mut self) -> Result<(), NoAnswer> {
        match self.has_spoken().then(|| self.replies.fill_buf()) {
            Some(Ok(extra)) if !extra.trim_ascii().is_empty() => Err(NoAnswer::Broken(format!(
                "it breaks the protocol with more than one line for a request; print logs to \
                 standard error\n  unasked: {}",
                excerpt(extra)
            ))),
            _ => Ok(()),
        }
    }

    fn stop_watching(&mut self) -> Option<Breach> {
        let (stop, thread) = self.watchdog.take()?;
        drop(stop);
        thread.join().ok().flatten()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop_watching();
    }
}

fn set(pending: &Pending, question: Option<(Instant, Duration)>) {
    *pending.lock().unwrap_or_else(PoisonError::into_inner) = question;
}

fn watch(
    worker: &Handle,
    memory: u64,
    pending: &Pending,
    stopped: &mpsc::Receiver<()>,
) -> Option<Breach> {
    while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
        let question = *pending.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((asked, deadline)) = question else { continue };
        worker.log.trim();
        let breach = match asked.elapsed() {
            _ if worker.resident_bytes() > memory => Breach::Memory,
            waited if waited > deadline => Breach::Deadline,
            waited if waited > GRACE && interrupt::is_requested() => Breach::Interrupt,
            _ => continue,
        };
        worker.stop();
        return Some(breach);
    }
    None
}
