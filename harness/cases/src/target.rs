//! What the engine knows of a target.

use arbitrary::Unstructured;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::protocol::{self, Call, Description, Implementation, Input, Key, NoAnswer};
use crate::{Features, Finding, Kind, Role, Stop, Strength};

/// One kind of question.
pub struct Target {
    /// Its name on the command line, in the protocol and in stored cases.
    pub name: &'static str,
    /// What it asks, for a person.
    pub question: &'static str,
    /// The names of the features that its cases can reach.
    pub features: &'static [&'static str],
    /// Makes a case from any bytes, and from the facts that an oracle gives.
    pub generate: fn(&mut Unstructured<'_>, &Description) -> Box<dyn Case>,
    /// Reads a case from its JSON.
    pub parse: fn(&str) -> serde_json::Result<Box<dyn Case>>,
}

impl Target {
    /// The target with this name.
    pub fn named(name: &str) -> Option<&'static Target> {
        crate::TARGETS.iter().copied().find(|target| target.name == name)
    }

    /// The case that these fuzzer bytes stand for.
    pub fn case_from(&self, entropy: &[u8], oracle: &Description) -> Box<dyn Case> {
        (self.generate)(&mut Unstructured::new(entropy), oracle)
    }
}

/// One question, of any target.
pub trait Case: Send + Sync {
    /// Puts the question to both sides and compares their answers.
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop>;

    /// Smaller cases, boldest first. Every chain of them ends.
    fn shrink(&self) -> Box<dyn Iterator<Item = Box<dyn Case>> + '_>;

    /// The case as [`Target::parse`] reads it.
    fn to_json(&self) -> serde_json::Value;

    /// The questions of its target that an exported suite may hold: see [`crate::suite`].
    fn exported(&self) -> &'static [Key];
}

/// What a target's case type implements in order to be a [`Case`].
pub(crate) trait Question: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The questions that both sides are asked, and that have only one right answer.
    const EXPORTED: &'static [Key] = &[];

    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop>;
    fn shrink(&self) -> impl Iterator<Item = Self>;
}

impl<Q: Question> Case for Q {
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        Question::check(self, sides, reached)
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Box<dyn Case>> + '_> {
        Box::new(Question::shrink(self).map(|case| Box::new(case) as _))
    }

    fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).expect("cases are plain data")
    }

    fn exported(&self) -> &'static [Key] {
        Q::EXPORTED
    }
}

pub(crate) fn parse<Q: Question>(json: &str) -> serde_json::Result<Box<dyn Case>> {
    Ok(Box::new(serde_json::from_str::<Q>(json)?))
}

/// The two sides of a check.
pub struct Sides<'a> {
    pub(crate) implementation: &'a mut dyn Implementation,
    pub(crate) oracle: &'a mut dyn Implementation,
    /// Set by a check whose case is [plain](crate::plain).
    pub(crate) is_plain: bool,
}

impl<'a> Sides<'a> {
    /// What is under test and real LLVM, for one case.
    pub fn new(
        implementation: &'a mut dyn Implementation,
        oracle: &'a mut dyn Implementation,
    ) -> Self {
        Self { implementation, oracle, is_plain: false }
    }

    /// Asks one side. Its death is a finding. A question that it declines is a skip, unless it has
    /// promised to answer.
    pub(crate) fn ask<I: Serialize + 'static, A: DeserializeOwned + 'static>(
        &mut self,
        role: Role,
        call: Call<I, A>,
        input: &I,
    ) -> Result<A, Stop> {
        let side = match role {
            Role::Implementation => &mut *self.implementation,
            Role::Oracle => &mut *self.oracle,
        };
        call.ask(side, input).map_err(|why| match why {
            NoAnswer::Unsupported(why) if role == Role::Implementation && self.owes(call.key) => {
                let Key { verb, target } = call.key;
                let signature = format!("implementation declines a plain case: {verb} {target}");
                let summary = format!("the implementation declines a plain case: {why}");
                Finding::new(Kind::Invalid, signature, summary).blame(role).into()
            }
            why => unanswered(role, call.key, input, why),
        })
    }

    fn owes(&self, key: Key) -> bool {
        let side = self.implementation.description();
        self.is_plain && side.has(protocol::COMPLETE) && side.answers(key)
    }

    /// Asks the oracle. None stands for `likely`.
    pub(crate) fn confirm<I: Serialize + 'static, A: Serialize + DeserializeOwned + 'static>(
        &mut self,
        call: Call<I, A>,
        input: &I,
        likely: &A,
    ) -> Result<Option<A>, Stop> {
        let answer = call.ask_unless(self.oracle, input, likely);
        answer.map_err(|why| unanswered(Role::Oracle, call.key, input, why))
    }

    /// Skips the case if it needs an extension that the implementation does not declare.
    pub(crate) fn require(&self, extension: &str, needed: bool) -> Result<(), Stop> {
        if needed && !self.implementation.description().has(extension) {
            return Err(Stop::Skipped(format!("implementation: no {extension}")));
        }
        Ok(())
    }
}

fn unanswered(role: Role, key: Key, input: &dyn Input, why: NoAnswer) -> Stop {
    let (kind, cause, words) = match why {
        NoAnswer::Unsupported(why) => return Stop::Skipped(format!("{role}: {why}")),
        NoAnswer::Broken(why) => {
            let mut request = Vec::new();
            protocol::write_request(key, input, &mut request);
            let request = protocol::excerpt(&request);
            return Stop::Broken(format!("the {role}: {why}\n  request: {request}"));
        }
        NoAnswer::Crashed { cause, words } => (Kind::Crash, cause, words),
        NoAnswer::Hung { cause, words } => (Kind::Hang, cause, words),
    };
    let summary = format!("the {role} gave no answer to {}: {cause}", key.verb);
    Finding::new(kind, format!("{role} {}: {cause}", key.verb), summary)
        .blame(role)
        .message(words)
        .into()
}
