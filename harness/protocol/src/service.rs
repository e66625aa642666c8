use std::any::Any;
use std::io::{self, BufRead, Write};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::compact;
use crate::wire::{Envelope, Request};
use crate::{Call, Description, Implementation, Input, Key, NoAnswer, Reply, VERSION, text};

/// A side made of Rust functions. It answers in this process, or [serves](Self::serve) another.
pub struct Service {
    /// Its answer to `describe`. [`on`](Self::on) fills in the targets.
    pub description: Description,
    handlers: Vec<(Key, Box<dyn Handler>)>,
}

/// An answer, or the reason for declining the input.
type Declined<A> = Result<A, String>;

/// What [`decline`] unwinds with.
struct Reason(String);

/// Declines the question that is being answered, from any depth.
pub fn decline(why: String) -> ! {
    resume_unwind(Box::new(Reason(why)))
}

/// The result of `work`, or the reason for which it has [declined](decline).
pub fn unless_declined<T>(work: impl FnOnce() -> T) -> Declined<T> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<Reason>() {
        Ok(reason) => reason.0,
        Err(panic) => resume_unwind(panic),
    })
}

trait Handler {
    fn by_value(&mut self, input: &dyn Any) -> Declined<Box<dyn Input>>;
    fn by_json(&mut self, input: &str, reply: &mut Vec<u8>) -> serde_json::Result<()>;
    fn by_frame(&mut self, input: &[u8], reply: &mut Vec<u8>) -> io::Result<()>;
}

impl<I, A, F> Handler for (Call<I, A>, F)
where
    I: DeserializeOwned + 'static,
    A: Serialize + 'static,
    F: FnMut(&I) -> Declined<A>,
{
    fn by_value(&mut self, input: &dyn Any) -> Declined<Box<dyn Input>> {
        Ok(Box::new(self.1(input.downcast_ref().expect("a key has one type of input"))?))
    }

    fn by_json(&mut self, input: &str, reply: &mut Vec<u8>) -> serde_json::Result<()> {
        self.1(&serde_json::from_str(input)?)
            .map_or_else(Envelope::Unsupported, Envelope::Ok)
            .write_json(reply);
        Ok(())
    }

    fn by_frame(&mut self, input: &[u8], reply: &mut Vec<u8>) -> io::Result<()> {
        let codec = self.0.codec.ok_or(io::ErrorKind::Unsupported)?;
        match self.1(&(codec.unpack_input)(input)?) {
            Ok(answer) => (codec.pack_answer)(&Envelope::Ok(&answer), reply),
            Err(why) => (codec.pack_answer)(&Envelope::Unsupported(why), reply),
        }
        Ok(())
    }
}

impl Service {
    /// A side that answers nothing yet.
    pub fn new(name: &str, version: &str) -> Self {
        let (name, version) = (name.into(), version.into());
        let description = Description { protocol: VERSION, name, version, ..Default::default() };
        Self { description, handlers: Vec::new() }
    }

    /// Answers `call` with `answer`, in place of any earlier function. Its error is the reason
    /// for declining an input, which is then counted as skipped.
    #[must_use]
    pub fn on<I: DeserializeOwned + 'static, A: Serialize + 'static>(
        mut self,
        call: Call<I, A>,
        mut answer: impl FnMut(&I) -> Result<A, String> + 'static,
    ) -> Self {
        if !self.description.answers(call.key) {
            self.description.targets.entry(call.key.target.into()).or_default().push(call.key.verb);
        }
        self.handlers.retain(|(key, _)| *key != call.key);
        let answer = move |input: &I| unless_declined(|| answer(input))?;
        self.handlers.push((call.key, Box::new((call, answer))));
        self
    }

    /// Answers each line of `requests` until they end.
    pub fn serve(&mut self, mut requests: impl BufRead, mut replies: impl Write) -> io::Result<()> {
        let (mut request, mut reply) = (Vec::new(), Vec::new());
        while self.serve_line(&mut requests, &mut request, &mut reply)? {
            replies.write_all(&reply)?;
            replies.flush()?;
        }
        Ok(())
    }

    /// The same, with [frames](compact) among the lines. Each reply is written before the next request is
    /// begun, so a death belongs to the first request that has none. `mark` is called after each answer.
    pub fn serve_frames(
        &mut self,
        mut requests: impl BufRead,
        mut replies: impl Write,
        mut mark: impl FnMut() -> u64,
    ) -> io::Result<()> {
        let (mut request, mut reply) = (Vec::new(), Vec::new());
        loop {
            let first = match requests.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                waiting => waiting?.first().copied(),
            };
            if first == Some(compact::START) {
                compact::read(&mut requests, &mut request, u32::MAX)?;
                reply.clear();
                compact::write(&mut reply, |reply| {
                    if let Err(why) = self.answer_frame(&request, reply) {
                        compact::pack(&Envelope::<()>::Error(why.to_string()), reply);
                    }
                    mark()
                });
            } else if !self.serve_line(&mut requests, &mut request, &mut reply)? {
                return Ok(());
            }
            replies.write_all(&reply)?;
            replies.flush()?;
        }
    }

    /// Replaces `reply` with that to the next line, unless the lines have ended.
    fn serve_line(
        &mut self,
        requests: &mut impl BufRead,
        line: &mut Vec<u8>,
        reply: &mut Vec<u8>,
    ) -> io::Result<bool> {
        line.clear();
        reply.clear();
        requests.read_until(b'\n', line)?;
        if !line.trim_ascii().is_empty() {
            if let Err(why) = self.answer(line, reply) {
                Envelope::<()>::Error(why).write_json(reply);
            }
            reply.push(b'\n');
        }
        Ok(!line.is_empty())
    }

    fn handler(&mut self, verb: &str, target: &[u8]) -> Option<&mut Box<dyn Handler>> {
        let is_asked = |key: &Key| key.target.as_bytes() == target && key.verb.name() == verb;
        self.handlers.iter_mut().find(|(key, _)| is_asked(key)).map(|(_, handler)| handler)
    }

    fn answer_frame(&mut self, contents: &[u8], reply: &mut Vec<u8>) -> io::Result<()> {
        let (verb, target, input) = compact::request(contents)?;
        self.handler(verb.name(), target).ok_or(io::ErrorKind::NotFound)?.by_frame(input, reply)
    }

    fn answer(&mut self, line: &[u8], reply: &mut Vec<u8>) -> Result<(), String> {
        let line = text(line)?;
        let Request { verb, target, input } =
            serde_json::from_str(&line).map_err(|error| error.to_string())?;
        if verb == "describe" {
            Envelope::Ok(self.description.clone()).write_json(reply);
            return Ok(());
        }
        let handler = self
            .handler(verb, target.as_bytes())
            .ok_or_else(|| format!("there is no {verb:?} for target {target:?}"))?;
        let input = input.ok_or("the request has no input")?;
        handler.by_json(input, reply).map_err(|error| format!("in the input: {error}"))
    }
}

impl Implementation for Service {
    fn description(&self) -> &Description {
        &self.description
    }

    fn exchange(&mut self, key: Key, input: &dyn Input) -> Result<Reply<'_>, NoAnswer> {
        match self.handlers.iter_mut().find(|(handled, _)| *handled == key) {
            Some((_, handler)) => handler.by_value(input).map(Reply::Value),
            None => Err(format!("no {} for {}", key.verb, key.target)),
        }
        .map_err(NoAnswer::Unsupported)
    }
}
