//! Answers cases in a copy of this process.
//!
//! The back end keeps state in statics, and both it and MLIR die on many inputs. So the worker
//! itself never lowers anything: a new copy of it starts as a new `llc` does, in a twentieth of the
//! time that a new worker takes.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, Write};
use std::os::fd::{AsRawFd, FromRawFd};
use std::os::unix::net::UnixStream;
use std::{io, panic};

use bitparity_cases::spirv::{Answer, Spirv};

/// The most that is kept of what a copy prints.
const LAST_WORDS: u64 = 8 << 10;

/// How many cases one copy answers. It keeps a little memory for each.
const LIFETIME: u32 = 1000;

/// A case takes milliseconds. One that takes more seconds than this of CPU time has run into an endless loop.
const CPU_SECONDS: libc::rlim_t = 1;

unsafe extern "C" {
    safe fn bp_catch_signals(print_stack: extern "C" fn());
}

/// Answers a case, and saves the answer as often as it grows.
pub(super) type Work = fn(&Spirv, &mut dyn FnMut(&Answer));

/// What a case left behind.
pub(super) struct Remains {
    /// The last answer that was saved.
    pub(super) answer: Answer,
    /// If the copy died: what it printed, and how it ended.
    pub(super) words: Option<String>,
}

/// Keeps a copy running. The worker's deadline and memory limit cover it.
pub(super) struct Isolated {
    work: Work,
    /// What every copy would otherwise do first. It is run before the first one is made.
    prepare: Option<fn()>,
    copy: Option<Child>,
}

struct Child {
    /// None once it has been waited for.
    pid: Option<libc::pid_t>,
    line: BufReader<UnixStream>,
    log: File,
    cases: u32,
}

impl Isolated {
    pub(super) fn new(prepare: fn(), work: Work) -> Self {
        Self { work, prepare: Some(prepare), copy: None }
    }

    /// Answers a case; if `afresh`, in a copy that has seen no other.
    pub(super) fn ask(&mut self, case: &Spirv, afresh: bool) -> Result<Remains, String> {
        self.prepare.take().inspect(|prepare| prepare());
        let running = self.copy.take().filter(|copy| !afresh && copy.cases < LIFETIME);
        let ask = || {
            let mut copy = running.map_or_else(|| Child::start(self.work), Ok)?;
            let remains = copy.ask(case)?;
            self.copy = Some(copy).filter(|_| remains.words.is_none());
            Ok(remains)
        };
        ask().map_err(|error: io::Error| format!("no process for the case: {}", error.kind()))
    }
}

impl Child {
    fn start(work: Work) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        // SAFETY: the new descriptor has no other owner. A worker has one thread, and the copy never
        // returns from this block.
        unsafe {
            let log =
                File::from_raw_fd(checked(libc::memfd_create(c"log".as_ptr(), libc::MFD_CLOEXEC))?);
            let pid = checked(libc::fork())?;
            if pid == 0 {
                drop(ours);
                libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
                // Standard output carries the protocol.
                libc::dup2(log.as_raw_fd(), libc::STDOUT_FILENO);
                libc::dup2(log.as_raw_fd(), libc::STDERR_FILENO);
                bp_catch_signals(bitparity_capi::print_stack);
                bitparity_coverage::reclaim_traps();
                libc::_exit(panic::catch_unwind(|| serve(&theirs, work)).is_err().into());
            }
            Ok(Self { pid: Some(pid), line: BufReader::new(ours), log, cases: 0 })
        }
    }

    fn ask(&mut self, case: &Spirv) -> io::Result<Remains> {
        self.cases += 1;
        // A copy that has died shows as the end of its replies.
        let _ = self.line.get_mut().write_all((serde_json::to_string(case)? + "\n").as_bytes());
        let mut saved = String::new();
        let mut lines = (&mut self.line).lines().map_while(Result::ok);
        let is_alive = lines.any(|line| {
            line.is_empty() || {
                saved = line;
                false
            }
        });
        let answer = serde_json::from_str(&saved).unwrap_or_default();
        if is_alive {
            return Ok(Remains { answer, words: None });
        }
        let status = self.wait();
        let ending = match (libc::WIFSIGNALED(status), libc::WEXITSTATUS(status)) {
            (true, _) => format!("signal {}", libc::WTERMSIG(status)),
            (false, code @ 129..) => format!("signal {}", code - 128),
            (false, code) => format!("exit code {code}"),
        };
        let mut words = Vec::new();
        self.log.rewind()?;
        (&self.log).take(LAST_WORDS).read_to_end(&mut words)?;
        Ok(Remains {
            answer,
            words: Some(format!("{}\n{ending}", String::from_utf8_lossy(&words))),
        })
    }

    fn wait(&mut self) -> libc::c_int {
        let mut status = 0;
        if let Some(pid) = self.pid.take() {
            // SAFETY: `status` is valid for writes, and the child is ours.
            while checked(unsafe { libc::waitpid(pid, &mut status, 0) })
                .is_err_and(|error| error.kind() == io::ErrorKind::Interrupted)
            {}
        }
        status
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Some(pid) = self.pid {
            // SAFETY: the child is not yet waited for, so the id is still its own.
            unsafe { libc::kill(pid, libc::SIGKILL) };
            self.wait();
        }
    }
}

/// The copy's end: each answer is a line, and an empty line ends a case.
fn serve(mut line: &UnixStream, work: Work) {
    for request in BufReader::new(line).lines().map_while(Result::ok) {
        let case = serde_json::from_str(&request).expect("the worker has just written it");
        limit_time();
        work(&case, &mut |answer| {
            let reply = serde_json::to_string(answer).expect("answers are plain data") + "\n";
            let _ = line.write_all(reply.as_bytes());
        });
        let _ = line.write_all(b"\n");
    }
}

/// Past the limit the copy gets SIGXCPU. It then dies with a stage and a stack, which a hang would not have.
fn limit_time() {
    // SAFETY: both structs are plain numbers, and are valid for writes.
    unsafe {
        let (mut usage, mut limit): (libc::rusage, libc::rlimit) = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_SELF, &mut usage);
        libc::getrlimit(libc::RLIMIT_CPU, &mut limit);
        let used = [usage.ru_utime, usage.ru_stime]
            .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6);
        limit.rlim_cur =
            limit.rlim_max.min((used[0] + used[1]).ceil() as libc::rlim_t + CPU_SECONDS);
        libc::setrlimit(libc::RLIMIT_CPU, &limit);
    }
}

fn checked(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
