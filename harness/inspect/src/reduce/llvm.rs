//! The test that LLVM gives the same error, at the same entry.

use std::time::Instant;

use bitparity_ir::Release;
use bitparity_ir::bitcode::{self, Dialect};
use bitparity_ir::codes::MAGIC;
use bitparity_model::Bytes;
use bitparity_protocol::file::{DIGEST, Loaded};
use bitparity_protocol::{Description, Implementation, Input, Key, NoAnswer, Reply};

use super::cause::Cause;
use super::reducer::{Fault, Test};
use crate::listing::walk::{Detail, Walker};
use crate::locate::{self, Answer};

/// The test that LLVM refuses a file as it does the first.
pub struct SameError<'a> {
    oracle: &'a mut dyn Implementation,
    is_module: bool,
    first: Answer,
    entry: Option<u64>,
    /// Without a cause: the release, and the first rule of its that the module breaks, if any. That must stay
    /// the same, since LLVM's words for another fault may be these too.
    rule: Option<(Release, Option<&'static str>)>,
}

/// An oracle that is asked nothing after a deadline.
struct Hurried<'a>(&'a mut dyn Implementation, Option<Instant>);

impl Hurried<'_> {
    fn is_late(&self) -> bool {
        self.1.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

impl Implementation for Hurried<'_> {
    fn description(&self) -> &Description {
        self.0.description()
    }

    fn exchange(&mut self, key: Key, input: &dyn Input) -> Result<Reply<'_>, NoAnswer> {
        match self.is_late() {
            true => Err(NoAnswer::Broken("the time ran out".into())),
            false => self.0.exchange(key, input),
        }
    }

    fn refresh(&mut self) {
        self.0.refresh();
    }
}

fn broken_rule(file: &[u8], release: Release) -> Option<&'static str> {
    bitcode::examine(file, release).first().map(|error| error.rule())
}

/// Positions and counts in a message change as a file shrinks.
fn essence(answer: &Answer) -> (bool, String) {
    (answer.reads(), answer.gist().replace(|c: char| c.is_ascii_digit(), ""))
}

/// The first entry that does not read.
fn stream_fault(file: &[u8]) -> Option<u64> {
    let mut walker = Walker::new(file, Dialect::Standard).ok()?;
    std::iter::from_fn(|| {
        walker.next().map(|step| matches!(step.detail, Detail::Error(_)).then_some(step.bit))
    })
    .flatten()
    .next()
}

impl<'a> SameError<'a> {
    /// With a `cause`, LLVM need only keep its verdict and its words. The error says that it has nothing
    /// against a file with none, or cannot be asked.
    pub fn new(
        oracle: &'a mut dyn Implementation,
        file: &[u8],
        cause: Option<&Cause>,
        release: Release,
        deadline: Option<Instant>,
    ) -> Result<Self, String> {
        let stream = Walker::new(file, Dialect::Standard);
        let is_module = stream.is_ok_and(|walker| walker.frame().magic == MAGIC);
        let first = Answer::Loaded(Loaded::Verified);
        let rule = (is_module && cause.is_none()).then(|| (release, broken_rule(file, release)));
        let mut test = Self { oracle, is_module, first, entry: None, rule };
        test.first = test.ask(file)?;
        test.entry = match &test.first {
            _ if cause.is_some() => None,
            Answer::Loaded(Loaded::Verified) => {
                return Err("LLVM has nothing against it; give --test to say what must hold".into());
            }
            _ if !is_module => stream_fault(file),
            answer if answer.reads() => None,
            answer => {
                let mut oracle = Hurried(test.oracle, deadline);
                match locate::last_read(&mut oracle, file, answer) {
                    // The reduction then ends before its first step.
                    Err(_) if oracle.is_late() => None,
                    last => last?.map(|(last, _)| last.bit),
                }
            }
        };
        Ok(test)
    }

    /// What LLVM says of the first file, if it objects.
    pub fn message(&self) -> Option<String> {
        Some(self.first.gist()).filter(|words| !words.is_empty())
    }

    fn ask(&mut self, file: &[u8]) -> Result<Answer, String> {
        let file = Bytes::from(file);
        if self.is_module {
            return locate::load(self.oracle, &file);
        }
        match DIGEST.ask(self.oracle, &file) {
            Ok(read) => Ok(Answer::Loaded(
                read.error.map_or(Loaded::Verified, |why| Loaded::Unreadable(why.message)),
            )),
            Err(NoAnswer::Crashed { cause, words, .. }) => Ok(Answer::Died(cause, words)),
            Err(NoAnswer::Hung { cause, .. }) => Ok(Answer::Hung(cause)),
            Err(NoAnswer::Unsupported(_)) => {
                Err("it is no module, and only a linked LLVM reads other streams".into())
            }
            Err(NoAnswer::Broken(why)) => Err(why),
        }
    }
}

impl Test for SameError<'_> {
    fn holds(&mut self, file: &[u8], fault: Option<Fault>) -> Result<bool, String> {
        if self.rule.is_some_and(|(release, rule)| broken_rule(file, release) != rule) {
            return Ok(false);
        }
        let answer = self.ask(file)?;
        match fault {
            _ if essence(&answer) != essence(&self.first) => Ok(false),
            None => Ok(true),
            Some(Fault(site, _)) if !self.is_module => Ok(stream_fault(file) == Some(site.bit)),
            Some(Fault(site, next)) => {
                let mut reaches = |site| locate::reaches(self.oracle, file, &answer, site);
                Ok(reaches(site)? && !next.map(reaches).transpose()?.unwrap_or(false))
            }
        }
    }

    fn entry(&self) -> Option<u64> {
        self.entry
    }
}
