//! The test that LLVM gives the same error, at the same entry.

use bitparity_ir::Release;
use bitparity_ir::bitcode::{self, Dialect, ReadOptions};
use bitparity_ir::codes::MAGIC;
use bitparity_model::Bytes;
use bitparity_protocol::file::{DIGEST, Loaded};
use bitparity_protocol::{Implementation, NoAnswer};

use super::reducer::{Fault, Test};
use crate::listing::walk::{Detail, Walker};
use crate::locate::{self, Answer};

/// The test that LLVM refuses a file as it does the first.
pub struct SameError<'a> {
    oracle: &'a mut dyn Implementation,
    is_module: bool,
    first: Answer,
    entry: Option<u64>,
    /// The rule by which the reference refuses the module, if it does. It must stay the same, since
    /// LLVM reads past the end of a symbol's record that is too short, and may then say anything.
    rule: Option<&'static str>,
}

fn broken_rule(file: &[u8]) -> Option<&'static str> {
    bitcode::read(file, ReadOptions::symbols(Release::default())).err().map(|error| error.rule())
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
    /// The error says that LLVM has nothing against the file, or cannot be asked.
    pub fn new(oracle: &'a mut dyn Implementation, file: &[u8]) -> Result<Self, String> {
        let stream = Walker::new(file, Dialect::Standard);
        let is_module = stream.is_ok_and(|walker| walker.frame().magic == MAGIC);
        let (first, rule) = (Answer::Loaded(Loaded::Verified), broken_rule(file));
        let mut test = Self { oracle, is_module, first, entry: None, rule };
        test.first = test.ask(file)?;
        test.entry = match &test.first {
            Answer::Loaded(Loaded::Verified) => {
                return Err("LLVM has nothing against it; give --test to say what must hold".into());
            }
            _ if !is_module => stream_fault(file),
            answer if answer.reads() => None,
            answer => locate::last_read(test.oracle, file, answer)?.map(|(last, _)| last.bit),
        };
        Ok(test)
    }

    /// What LLVM says of the first file.
    pub fn message(&self) -> String {
        self.first.gist()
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
        if self.is_module && broken_rule(file) != self.rule {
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
