//! A worker with many questions at a time, so that neither it nor its parent waits for the other.

use std::collections::VecDeque;
use std::thread;
use std::time::{Duration, Instant};

use bitparity_protocol::NoAnswer;

use super::Worker;
use super::process::Process;

/// How many requests are worth waking the worker for.
const BATCH: usize = 16;
/// A parent that waits on the pipe is woken by every reply, which costs the worker more than a small question
/// does. So while the worker has a batch to do, the parent sleeps this long instead.
const NAP: Duration = Duration::from_micros(150);

/// The frames that a worker has yet to answer, in order, each with its asker.
pub(crate) struct Queue<T> {
    worker: Worker,
    /// With the bytes that its pipe has room for.
    process: Option<(Process, usize)>,
    waiting: VecDeque<(T, Vec<u8>)>,
    /// How many of those have been written, and their bytes.
    sent: usize,
    sent_bytes: usize,
    batch: Vec<u8>,
    /// The time in which the parent had nothing to do.
    pub(crate) waited: Duration,
}

impl<T> Queue<T> {
    /// The worker must take frames.
    pub(crate) fn new(worker: Worker) -> Self {
        let (waiting, batch) = Default::default();
        Self {
            worker,
            process: None,
            waiting,
            sent: 0,
            sent_bytes: 0,
            batch,
            waited: Duration::ZERO,
        }
    }

    pub(crate) fn push(&mut self, asker: T, request: Vec<u8>) {
        self.waiting.push_back((asker, request));
    }

    /// The first asker, and the contents of its reply. If the worker has died of that request, those
    /// after it go to a fresh one.
    pub(crate) fn pop(&mut self) -> Option<(T, Result<Vec<u8>, NoAnswer>)> {
        self.waiting.front()?;
        let process = self.send();
        let (asker, mut frame) = self.waiting.pop_front()?;
        let reply = process.and_then(|(mut process, room)| {
            (self.sent, self.sent_bytes) = (self.sent - 1, self.sent_bytes - frame.len());
            self.receive(&mut process, &mut frame)?;
            self.process = Some((process, room));
            Ok(frame)
        });
        if reply.is_err() {
            (self.sent, self.sent_bytes) = (0, 0);
        }
        Some((asker, reply))
    }

    /// Writes what is due. A worker that waits to write a reply reads nothing, so no more is written than the
    /// pipe holds, unless the worker has nothing to answer.
    fn send(&mut self) -> Result<(Process, usize), NoAnswer> {
        let widened = |process: Process| {
            let room = process.widen();
            (process, room)
        };
        let (mut process, room) =
            self.process.take().map_or_else(|| self.worker.process().map(widened), Ok)?;
        if self.waiting.len() - self.sent >= BATCH.min(self.sent + 1) {
            self.batch.clear();
            for (_, request) in self.waiting.range(self.sent..) {
                if self.sent > 0 && self.sent_bytes + request.len() > room {
                    break;
                }
                (self.sent, self.sent_bytes) = (self.sent + 1, self.sent_bytes + request.len());
                self.batch.extend_from_slice(request);
            }
            // If it has died, its replies end where that was.
            process.send(&self.batch, self.worker.limits.deadline);
        }
        Ok((process, room))
    }

    fn receive(&mut self, process: &mut Process, frame: &mut Vec<u8>) -> Result<(), NoAnswer> {
        process.allow(Some(self.worker.limits.deadline));
        let idle_since = (!process.has_spoken()).then(Instant::now);
        if idle_since.is_some() && self.sent >= BATCH {
            thread::sleep(NAP);
        }
        let received = process.receive(frame);
        self.waited += idle_since.map_or(Duration::ZERO, |since| since.elapsed());
        // A deadline runs only while the parent waits, but memory is watched all along.
        process.allow((self.sent > 0).then_some(Duration::MAX));
        received
    }
}
