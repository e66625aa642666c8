//! A side in a process of its own, which stays for many questions and is restarted when it dies.

mod death;
mod limits;
mod process;
mod queue;

use std::fs::File;
use std::io::{BufReader, Seek, SeekFrom};
use std::os::fd::AsFd;
use std::{fmt, io};

use bitparity_protocol::{
    self as protocol, Description, Implementation, Input, Key, NoAnswer, Reply, Service, compact,
};
pub use limits::Limits;
use process::Process;
pub(crate) use queue::Queue;

pub use crate::child::Program;
use crate::{Build, Error, Result};

/// The bytes kept ready for a request. Where a buffer grows depends on earlier cases, and a fuzzer would take
/// each such place for an edge of the current one.
const ROOM: usize = 1 << 20;

/// The parent's end of a worker.
pub struct Worker {
    program: Program,
    limits: Limits,
    description: Description,
    takes_frames: bool,
    /// None after a death, until the next question.
    process: Option<Process>,
    /// A breach of the protocol that was seen when the last process was ended.
    breach: Option<NoAnswer>,
    line: Vec<u8>,
    /// How many bytes of requests the process has had, and after how many it is replaced.
    sent: usize,
    life: usize,
}

impl Worker {
    /// Starts the program and has it describe itself.
    pub fn start(program: &Program, limits: Limits) -> Result<Self> {
        let (process, description) = greet(program, limits).map_err(Error)?;
        let (program, process) = (program.clone(), Some(process));
        let (line, life) = (Vec::with_capacity(ROOM), usize::MAX);
        Ok(Self {
            program,
            limits,
            description,
            takes_frames: false,
            process,
            breach: None,
            line,
            sent: 0,
            life,
        })
    }

    /// The same under other limits, if it runs `program`.
    pub(crate) fn taken_over(mut self, program: &Program, limits: Limits) -> Option<Self> {
        self.process.as_mut()?.limit(limits.memory);
        (self.program == *program).then_some(Self { limits, ..self })
    }

    /// The same as an oracle, with this [place](Description::place) in its label. Any other program gets only JSON.
    pub(crate) fn into_oracle(mut self, place: Option<String>) -> Self {
        (self.description.place, self.takes_frames) = (place, takes_frames(&self.description));
        self
    }

    /// Has its process replaced now and then, for questions that leave memory behind: LLVM cannot be
    /// made to free a summary.
    #[must_use]
    pub fn recycled(self) -> Self {
        Self { life: 128 << 20, ..self }
    }

    /// Takes its process, or starts one.
    fn process(&mut self) -> std::result::Result<Process, NoAnswer> {
        if self.sent > self.life {
            self.refresh();
        }
        self.breach.take().map_or(Ok(()), Err)?;
        match self.process.take() {
            Some(process) => Ok(process),
            None => Ok(greet(&self.program, self.limits).map_err(NoAnswer::Broken)?.0),
        }
    }
}

/// Whether a worker that describes itself so is of this build.
pub(crate) fn takes_frames(worker: &Description) -> bool {
    frames_of_this_build().is_some_and(|own| worker.has(&own))
}

fn frames_of_this_build() -> Option<String> {
    Some(Build::own().sources).filter(|sources| !sources.is_empty()).map(compact::extension)
}

fn greet(program: &Program, limits: Limits) -> std::result::Result<(Process, Description), String> {
    let failed = |why: &dyn fmt::Display| format!("cannot start the worker `{program}`: {why}");
    let mut process = Process::spawn(program, limits.memory).map_err(|error| failed(&error))?;
    let mut line = protocol::describe_request().into_bytes();
    // Starting up is not a question, and may take longer than one.
    let deadline = limits.deadline.max(Limits::default().deadline);
    match process.exchange(&mut line, deadline).and_then(|()| description(&line)) {
        Ok(description) => Ok((process, description)),
        Err(NoAnswer::Broken(why) | NoAnswer::Unsupported(why)) => Err(failed(&why)),
        Err(NoAnswer::Crashed { cause, words, .. }) => {
            let how = death::verbatim(&cause, &words);
            Err(failed(&format!("no answer to `describe`: {how}").trim_end()))
        }
        Err(NoAnswer::Hung { cause, words }) => {
            let hint = "it must answer each line as it comes, and flush its output";
            Err(failed(&format!("no answer to `describe`: {cause}; {hint}\n{words}").trim_end()))
        }
    }
}

/// The version is read first, since another may have any other keys.
fn description(line: &[u8]) -> std::result::Result<Description, NoAnswer> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        protocol: u32,
    }
    match protocol::parse_reply(line)? {
        Versioned { protocol: protocol::VERSION } => protocol::parse_reply(line),
        Versioned { protocol: other } => {
            Err(NoAnswer::Broken(format!("it speaks protocol {other}, not {}", protocol::VERSION)))
        }
    }
}

impl Implementation for Worker {
    fn description(&self) -> &Description {
        &self.description
    }

    fn exchange(
        &mut self,
        key: Key,
        input: &dyn Input,
    ) -> std::result::Result<Reply<'_>, NoAnswer> {
        let mut process = self.process()?;
        self.line.clear();
        protocol::write_request(key, input, &mut self.line);
        self.sent += self.line.len();
        process.exchange(&mut self.line, self.limits.deadline)?;
        self.process = Some(process);
        Ok(Reply::Line(&self.line))
    }

    fn takes_frames(&self) -> bool {
        self.takes_frames
    }

    fn exchange_frame(
        &mut self,
        key: Key,
        input: &dyn Fn(&mut Vec<u8>),
    ) -> std::result::Result<&[u8], NoAnswer> {
        let mut process = self.process()?;
        self.line.clear();
        compact::write_request(key, input, &mut self.line);
        self.sent += self.line.len();
        process.send(&self.line, self.limits.deadline);
        process.receive(&mut self.line)?;
        process.allow(None);
        self.process = Some(process);
        Ok(&self.line)
    }

    fn refresh(&mut self) {
        self.sent = 0;
        if let Some(mut process) = self.process.take() {
            self.breach = process.expect_silence().err();
        }
    }
}

/// The worker's end: answers on standard output until standard input ends.
pub fn serve(mut service: Service) -> io::Result<()> {
    // A fuzzer's worker has no keeper, and must not outlive a parent that was killed.
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    crate::child::forbid_core_dumps()?;
    service.description.extensions.extend(frames_of_this_build());
    // Rust's own standard output would write a frame in pieces, a line at a time.
    let replies = File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let requests = BufReader::with_capacity(64 << 10, io::stdin().lock());
    // The parent may read a reply long after it was written, and must know what had been logged by then.
    let mut log = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    service.serve_frames(requests, replies, || log.seek(SeekFrom::End(0)).unwrap_or(0))
}
