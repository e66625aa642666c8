//! Typed questions, and whatever answers them.

use std::any::Any;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::wire::{self, parse_reply};
use crate::{Description, Facts, Input, Key, NoAnswer, Verb};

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
    pub fn ask_unless(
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

/// Gives the facts for the target of this name, if it is among [`ON_REQUEST`](crate::ON_REQUEST).
pub const FACTS: Call<String, Facts> = Call::new(Verb::Produce, "facts");

/// The answer to any question.
pub enum Reply<'a> {
    /// From this process.
    Value(Box<dyn Input>),
    /// From another: one line of JSON.
    Line(&'a [u8]),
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
