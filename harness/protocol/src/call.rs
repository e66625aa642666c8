//! Typed questions, and whatever answers them.

use std::any::Any;

use borsh::{BorshDeserialize, BorshSerialize};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::compact::Codec;
use crate::wire::{self, Envelope, parse_reply};
use crate::{Description, Facts, Input, Key, NoAnswer, Verb};

/// A question with input `I` and answer `A`.
pub struct Call<I: 'static, A: 'static> {
    /// Its name on the wire.
    pub key: Key,
    pub(crate) codec: Option<&'static Codec<I, A>>,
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
        Self { key: Key { verb, target }, codec: None }
    }

    /// The same for one that is asked so often that it is worth [a frame](crate::compact).
    pub const fn compact(verb: Verb, target: &'static str) -> Self
    where
        I: BorshSerialize + BorshDeserialize,
        A: BorshSerialize + BorshDeserialize,
    {
        Self { key: Key { verb, target }, codec: Some(&Codec::BORSH) }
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
        let reply = self.send(side, input)?;
        let is_likely = match reply {
            Got::Plain(Reply::Line(line)) => wire::spells(line, likely),
            Got::Plain(Reply::Value(_)) => false,
            Got::Packed(contents, codec) => {
                let mut packed = Vec::with_capacity(contents.len());
                (codec.pack_answer)(&Envelope::Ok(likely), &mut packed);
                packed == contents
            }
        };
        if is_likely { Ok(None) } else { Self::read(reply).map(Some) }
    }

    fn send<'s>(
        self,
        side: &'s mut dyn Implementation,
        input: &I,
    ) -> Result<Got<'s, I, A>, NoAnswer> {
        let Key { verb, target } = self.key;
        if !side.description().answers(self.key) {
            return Err(NoAnswer::Unsupported(format!("no {verb} for {target}")));
        }
        match self.codec.filter(|_| side.takes_frames()) {
            Some(codec) => side
                .exchange_frame(self.key, &|out| (codec.pack_input)(input, out))
                .map(|contents| Got::Packed(contents, codec)),
            None => side.exchange(self.key, input).map(Got::Plain),
        }
    }

    fn read(reply: Got<'_, I, A>) -> Result<A, NoAnswer> {
        match reply {
            Got::Plain(Reply::Value(value)) => {
                Ok(*(value as Box<dyn Any>).downcast().expect("a key has one type of answer"))
            }
            Got::Plain(Reply::Line(line)) => parse_reply(line),
            Got::Packed(contents, codec) => (codec.unpack_answer)(contents)
                .map_err(|why| NoAnswer::Broken(format!("a reply's frame is damaged: {why}")))?
                .open(),
        }
    }
}

enum Got<'a, I: 'static, A: 'static> {
    Plain(Reply<'a>),
    Packed(&'a [u8], &'static Codec<I, A>),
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

    /// Whether it is a worker of this build, which takes [frames](crate::compact).
    fn takes_frames(&self) -> bool {
        false
    }

    /// If so, answers the question whose input `_input` appends, with the contents of a frame.
    fn exchange_frame(
        &mut self,
        key: Key,
        _input: &dyn Fn(&mut Vec<u8>),
    ) -> Result<&[u8], NoAnswer> {
        Err(NoAnswer::Broken(format!("it takes no frame for {}", key.target)))
    }

    /// Forgets whatever earlier questions left behind.
    fn refresh(&mut self) {}
}
