//! The three verbs in which every side is asked: `describe`, `produce` and `consume`.
//!
//! A side in another process gets one line of JSON for each question and answers with one. A
//! [`Service`] in this process gets the same values with no JSON in between.

mod service;
mod wire;

use std::any::Any;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use bitparity_model::Bytes;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
pub use service::Service;
pub use wire::{describe_request, excerpt, parse_reply, write_request};

/// The version of the protocol.
pub const VERSION: u32 = 1;

/// The extension that a side declares if it answers every small and ordinary case of its targets.
/// Declining one is then a finding.
pub const COMPLETE: &str = "complete";

/// A worker may print a line that starts with this to standard error, to say what it is about to
/// risk. If it then dies, the rest of the line becomes part of the finding's signature.
pub const CONTEXT: &str = "context: ";

/// Prints such a line.
pub fn announce(what: &str) {
    // One write: standard error has no buffer.
    let line = format!("{CONTEXT}{what}\n");
    eprint!("{line}");
}

/// The direction of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verb {
    /// Turn a case into bytes or answers.
    Produce,
    /// Read what another side produced.
    Consume,
}

impl Verb {
    fn name(self) -> &'static str {
        match self {
            Self::Produce => "produce",
            Self::Consume => "consume",
        }
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// The answer to `describe`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Description {
    /// The version of the protocol that it speaks.
    pub protocol: u32,
    /// `llvm` for LLVM.
    pub name: String,
    /// For an oracle, the version that the library itself gives.
    pub version: String,
    /// The verbs that it answers, for each target.
    pub targets: BTreeMap<String, Vec<Verb>>,
    /// Optional parts of questions that it understands.
    #[serde(default)]
    pub extensions: Vec<String>,
    /// For a target that it would answer if something were installed: what, and how.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub lacks: BTreeMap<String, String>,
    /// What generators may use.
    #[serde(default)]
    pub facts: Facts,
}

/// What an oracle tells generators. A case embeds whatever of this it used.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    /// Small bitcode files with function bodies, as this LLVM writes them.
    pub modules: Vec<Bytes>,
    /// The default data layouts of its registered targets, by triple. No two are the same.
    pub data_layouts: BTreeMap<String, String>,
    /// What this build of LLVM puts after its version in a file's symbol table.
    pub revision: String,
    /// Its intrinsics.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub intrinsics: Option<crate::intrinsic::Known>,
    /// The targets whose facts are too large to give at every start. [`FACTS`] gives them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub on_request: Vec<String>,
}

/// Gives the facts for the target of this name, if it is among [`Facts::on_request`].
pub const FACTS: Call<String, Facts> = Call::new(Verb::Produce, "facts");

impl Description {
    /// Whether it declares this extension.
    pub(crate) fn has(&self, extension: &str) -> bool {
        self.extensions.iter().any(|declared| declared == extension)
    }

    /// Whether it answers this question.
    pub fn answers(&self, key: Key) -> bool {
        self.targets.get(key.target).is_some_and(|verbs| verbs.contains(&key.verb))
    }
}

/// The name of a question on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// Its verb.
    pub verb: Verb,
    /// Its target.
    pub target: &'static str,
}

/// A question with input `I` and answer `A`.
pub struct Call<I, A> {
    /// Its name on the wire.
    pub key: Key,
    types: PhantomData<fn(&I) -> A>,
}

impl<I, A> Clone for Call<I, A> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I, A> Copy for Call<I, A> {}

impl<I, A> Call<I, A> {
    /// The question with this name on the wire.
    pub const fn new(verb: Verb, target: &'static str) -> Self {
        Self { key: Key { verb, target }, types: PhantomData }
    }
}

impl<I: Serialize + 'static, A: DeserializeOwned + 'static> Call<I, A> {
    /// Puts the question to `side`.
    pub fn ask(self, side: &mut dyn Implementation, input: &I) -> Result<A, NoAnswer> {
        self.send(side, input).and_then(Self::read)
    }

    /// The same, but None may stand for `likely`. Spelling an answer is quicker than reading one.
    pub(crate) fn ask_unless(
        self,
        side: &mut dyn Implementation,
        input: &I,
        likely: &A,
    ) -> Result<Option<A>, NoAnswer>
    where
        A: Serialize,
    {
        match self.send(side, input)? {
            Reply::Line(line) if wire::spells(line, likely) => Ok(None),
            reply => Self::read(reply).map(Some),
        }
    }

    fn send<'s>(self, side: &'s mut dyn Implementation, input: &I) -> Result<Reply<'s>, NoAnswer> {
        let Key { verb, target } = self.key;
        if !side.description().answers(self.key) {
            return Err(NoAnswer::Unsupported(format!("no {verb} for {target}")));
        }
        side.exchange(self.key, input)
    }

    fn read(reply: Reply<'_>) -> Result<A, NoAnswer> {
        match reply {
            Reply::Value(value) => {
                Ok(*(value as Box<dyn Any>).downcast().expect("a key has one type of answer"))
            }
            Reply::Line(line) => parse_reply(line),
        }
    }
}

/// The input of any question, or its answer.
pub trait Input: Any {
    /// Appends it as JSON.
    fn write_json(&self, out: &mut Vec<u8>);
}

impl<T: Serialize + Any> Input for T {
    fn write_json(&self, out: &mut Vec<u8>) {
        serde_json::to_writer(out, self).expect("questions and answers are plain data");
    }
}

/// The answer to any question.
pub enum Reply<'a> {
    /// From this process.
    Value(Box<dyn Input>),
    /// From another: one line of JSON.
    Line(&'a [u8]),
}

/// Why a side gave no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoAnswer {
    /// It declines this input. Reasons are counted, so they should hold no values.
    Unsupported(String),
    /// It died, panicked or passed its memory limit.
    Crashed {
        /// Why, without anything that changes from case to case.
        cause: String,
        /// The last that it printed.
        words: String,
    },
    /// It did not answer in time.
    Hung {
        /// As for a crash.
        cause: String,
        /// The last that it printed.
        words: String,
    },
    /// It could not be started, or broke the protocol.
    Broken(String),
}

impl fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unsupported(why) | Self::Broken(why) => f.write_str(why),
            Self::Crashed { cause, .. } | Self::Hung { cause, .. } => f.write_str(cause),
        }
    }
}

/// Anything that answers questions.
pub trait Implementation {
    /// Its answer to `describe`.
    fn description(&self) -> &Description;

    /// Answers one question. Callers use [`Call::ask`].
    fn exchange(&mut self, key: Key, input: &dyn Input) -> Result<Reply<'_>, NoAnswer>;

    /// Forgets whatever earlier questions left behind.
    fn refresh(&mut self) {}
}

/// Why a side refused an input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rejection {
    /// The kind of reason, from the target's list. Two rejections agree only if this is the same.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The side's own words.
    pub message: String,
    /// Where in the input, if that is bytes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bit: Option<u64>,
}

impl Rejection {
    /// A rejection with no position.
    pub fn new(kind: Option<&str>, message: impl ToString) -> Self {
        Self { kind: kind.map(Into::into), message: message.to_string(), bit: None }
    }

    pub(crate) fn kind(&self) -> &str {
        self.kind.as_deref().unwrap_or("unclassified")
    }

    /// Its kind or, for want of one, its words up to the first that may be a value. This keeps the
    /// faults of a side that gives no kinds apart.
    pub(crate) fn class(&self) -> String {
        let is_wording = |c: &char| c.is_alphabetic() || " -_:,".contains(*c);
        let words = || self.message.chars().take_while(is_wording).take(80).collect::<String>();
        self.kind.clone().unwrap_or_else(|| words().trim_end_matches([' ', ':', ',', '-']).into())
    }

    pub(crate) fn same_kind(&self, other: &Self) -> bool {
        self.kind.is_some() && self.kind == other.kind
    }
}
