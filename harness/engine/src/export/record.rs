//! Turns a case into tests, by listening to its check.

use std::cell::RefCell;
use std::rc::Rc;

use bitparity_cases::{Case, Features, Target, suite};
use bitparity_protocol::{
    self as protocol, Description, Implementation, Input, Key, NoAnswer, Reply, Strength,
};
use serde_json::Value;

use crate::corpus::KnownFault;
use crate::oracles::Oracle;
use crate::worker::Limits;
use crate::{Guarded, Judge, Result, Verdict};

/// A question, and its answer.
pub(super) struct Exchange {
    pub(super) key: Key,
    /// JSON, as is the answer.
    pub(super) input: Vec<u8>,
    pub(super) answer: Value,
}

/// The tests of one case.
pub(super) struct Recording {
    /// With LLVM's answers.
    pub(super) exchanges: Vec<Exchange>,
    pub(super) reached: Features,
}

type Log = Rc<RefCell<Vec<Exchange>>>;

struct Listener {
    side: Box<dyn Implementation>,
    keys: &'static [Key],
    log: Log,
}

impl Implementation for Listener {
    fn description(&self) -> &Description {
        self.side.description()
    }

    fn exchange(
        &mut self,
        key: Key,
        question: &dyn Input,
    ) -> std::result::Result<Reply<'_>, NoAnswer> {
        let reply = self.side.exchange(key, question)?;
        if self.keys.contains(&key) {
            let answer = match &reply {
                Reply::Line(line) => protocol::parse_reply(line)?,
                Reply::Value(value) => serde_json::from_slice(&json(&**value))
                    .map_err(|error| NoAnswer::Unsupported(error.to_string()))?,
            };
            self.log.borrow_mut().push(Exchange { key, input: json(question), answer });
        }
        Ok(reply)
    }

    fn refresh(&mut self) {
        self.side.refresh();
    }
}

fn json(value: &dyn Input) -> Vec<u8> {
    let mut text = Vec::new();
    value.write_json(&mut text);
    text
}

/// The reference and an oracle, with a listener on each.
///
/// Every stored answer is LLVM's. The reference only vetoes: it keeps LLVM's own faults out, and
/// shows that a second implementation can pass each test.
pub(super) struct Recorder<'a> {
    pub(super) judge: Judge,
    target: &'a Target,
    oracle: &'a Oracle,
    known: &'a [KnownFault],
    logs: [Log; 2],
}

impl<'a> Recorder<'a> {
    pub(super) fn start(
        target: &'a Target,
        keys: &'static [Key],
        oracle: &'a Oracle,
        known: &'a [KnownFault],
    ) -> Result<Self> {
        let (limits, logs) = (Limits::default(), <[Log; 2]>::default());
        let mut reference =
            bitparity_answers::service(&oracle.description.version).map_err(crate::Error)?;
        // So that no test needs one.
        reference.description.extensions.clear();
        let listen = |side, log: &Log| Box::new(Listener { side, keys, log: Rc::clone(log) });
        let judge = Judge::new(
            listen(Box::new(Guarded::new(reference, limits.deadline)), &logs[0]),
            listen(Box::new(oracle.start(limits)?), &logs[1]),
        );
        Ok(Self { judge, target, oracle, known, logs })
    }

    /// The tests of a case, or why it has none.
    pub(super) fn record(
        &mut self,
        case: &dyn Case,
    ) -> Result<std::result::Result<Recording, String>> {
        let outcome = self.judge.try_once(case)?;
        let [ours, mut theirs] = self.logs.each_ref().map(|log| log.take());
        let is_known = |finding| {
            self.known.iter().any(|known| known.covers(self.target, self.oracle, finding))
        };
        Ok(Err(match &outcome.verdict {
            Verdict::Agreed(Strength::Upstream) => {
                let twin = |of: &Exchange| {
                    ours.iter().find(|own| own.key == of.key && own.input == of.input)
                };
                theirs.retain(|exchange| twin(exchange).is_some());
                let is_shared = |exchange: &Exchange| {
                    twin(exchange).is_some_and(|own| suite::same(&own.answer, &exchange.answer))
                };
                if !theirs.is_empty() && theirs.iter().all(is_shared) {
                    return Ok(Ok(Recording { exchanges: theirs, reached: outcome.reached }));
                }
                "LLVM's answer is not the only right one".into()
            }
            Verdict::Agreed(_) => "LLVM answers only for an equivalent form".into(),
            Verdict::BothRejected => "the reference rejects it for another reason".into(),
            Verdict::Skipped(why) => format!("skipped ({why})"),
            Verdict::Finding(finding) if is_known(finding) => {
                "it shows a known fault of LLVM".into()
            }
            Verdict::Finding(_) => {
                "it shows a NEW finding, which `run` with this seed reports".into()
            }
        }))
    }
}
