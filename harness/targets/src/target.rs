//! What the engine knows of a target.

use arbitrary::Unstructured;
use bitparity_protocol::{Key, Stop, Strength};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::sides::Sides;
use crate::{Facts, Features, contrast};

/// One kind of question.
pub struct Target {
    /// Its name on the command line, in the protocol and in stored cases.
    pub name: &'static str,
    /// What it asks, for a person.
    pub question: &'static str,
    /// The part of LLVM that it is about, as the title of a report names that.
    pub component: &'static str,
    /// Whether its cases take so little time that they are best sent in batches. Such a case needs no second LLVM.
    pub is_quick: bool,
    /// The names of the features that its cases can reach.
    pub features: &'static [&'static str],
    /// Makes a case from any bytes, and from the facts that an oracle gives.
    pub generate: fn(&mut Unstructured<'_>, &Facts) -> Box<dyn Case>,
    /// Reads a case from its JSON.
    pub parse: fn(&str) -> serde_json::Result<Box<dyn Case>>,
}

impl Target {
    /// The case that these fuzzer bytes stand for.
    pub fn case_from(&self, entropy: &[u8], facts: &Facts) -> Box<dyn Case> {
        (self.generate)(&mut Unstructured::new(entropy), facts)
    }
}

/// One question, of any target.
pub trait Case: Send + Sync {
    /// Puts the question to both sides and compares their answers.
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop>;

    /// Puts the question to two builds of LLVM, the base in the implementation's place, and compares their answers.
    fn contrast(&self, sides: &mut Sides<'_>) -> Result<Strength, Stop>;

    /// Smaller cases, boldest first. Every chain of them ends.
    fn shrink(&self) -> Box<dyn Iterator<Item = Box<dyn Case>> + '_>;

    /// The same from a place among them on, each with its place. A place need not be one candidate.
    fn shrink_from(&self, place: usize) -> Box<dyn Iterator<Item = (usize, Box<dyn Case>)> + '_>;

    /// What it costs to check, where a small case costs 1.
    fn weight(&self) -> u64;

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
    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop>;
    fn shrink(&self) -> impl Iterator<Item = Self>;

    fn weight(&self) -> u64 {
        1
    }

    /// For a target whose candidates cost too much to be made and passed over.
    fn shrink_from(&self, place: usize) -> impl Iterator<Item = (usize, Self)> {
        self.shrink().enumerate().skip(place)
    }
}

impl<Q: Question> Case for Q {
    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        Question::check(self, sides, reached)
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<Strength, Stop> {
        Question::contrast(self, sides).map(|()| Strength::Upstream).map_err(contrast::in_own_words)
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Box<dyn Case>> + '_> {
        Box::new(Question::shrink(self).map(|case| Box::new(case) as _))
    }

    fn shrink_from(&self, place: usize) -> Box<dyn Iterator<Item = (usize, Box<dyn Case>)> + '_> {
        Box::new(Question::shrink_from(self, place).map(|(at, case)| (at, Box::new(case) as _)))
    }

    fn weight(&self) -> u64 {
        Question::weight(self)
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
