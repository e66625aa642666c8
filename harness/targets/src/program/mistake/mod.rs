//! A deliberate mistake in a valid program, or small modules beside it. Both sides must refuse each result, or
//! both must take it.

mod in_record;
mod in_text;

use bitparity_protocol::{Due, Finding, Outcome, Rejection, Reproducer, Role, Step, Stop};
use bitparity_smith::{near_miss, smaller};
use in_record::InRecord;
use serde::{Deserialize, Serialize};

use super::calls::{JUDGE, Source, Written};
use super::reached::Feature;
use super::steps::{broken, gist, read, respell};
use crate::{Features, Sides};

/// One program in so many gets a mistake, and another gets near misses.
const RARITY: u32 = 4;
const NEAR_MISSES: usize = 8;

/// These intrinsics have rules of their own on what stands around them, which are no part of this target.
const PLACED: [&str; 4] =
    ["@llvm.experimental.", "@llvm.coro.", "@llvm.callbr.", "@llvm.call.preallocated"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Mistake {
    /// These words of the text, and what stands in their place.
    Text(String, String),
    /// An operand in LLVM's file.
    Record(InRecord),
    /// Modules of their own, each close to breaking a rule. A program seldom has the parts for that.
    NearMisses(Vec<String>),
}

impl Mistake {
    /// The program has used up the fuzzer's bytes, so the choices follow from the program.
    pub(super) fn draw(text: &str, release: u32, has_streams: bool) -> Option<Self> {
        let seed = text.lines().fold(0, |seed: u64, line| seed.rotate_left(7) ^ line.len() as u64);
        let random = &mut fastrand::Rng::with_seed(seed);
        match random.u32(..RARITY) {
            0 if PLACED.iter().any(|name| text.contains(name)) => None,
            // With debug information, LLVM's reader ends its process on a module that does not verify.
            0 if has_streams && !text.contains("Debug Info Version") && random.bool() => {
                Some(Self::Record(InRecord::draw(random)))
            }
            0 => in_text::draw(text, random).map(|[old, new]| Self::Text(old, new)),
            1 => {
                let all = (0..NEAR_MISSES).map(|_| near_miss(random.u64(..), release));
                Some(Self::NearMisses(all.collect()))
            }
            _ => None,
        }
    }

    pub(super) fn smaller(&self) -> Vec<Self> {
        let alone = |text| Self::NearMisses(vec![text]);
        match self {
            Self::Text(..) => Vec::new(),
            Self::Record(record) => record.smaller().map(Self::Record).collect(),
            Self::NearMisses(all) => match &all[..] {
                [only] => smaller(only, 0).map(|(_, text)| alone(text)).collect(),
                _ => all.iter().cloned().map(alone).collect(),
            },
        }
    }

    /// Those that it makes of a program. There is none if the program has no such place.
    pub(super) fn texts(&self, program: &str) -> Vec<String> {
        match self {
            Self::Text(old, new) if program.contains(old) => vec![program.replacen(old, new, 1)],
            Self::NearMisses(all) => all.clone(),
            _ => Vec::new(),
        }
    }

    /// `own` is what LLVM has made of `program`.
    pub(super) fn check(
        &self,
        sides: &mut Sides<'_>,
        program: &str,
        own: &Written,
        reached: &mut Features,
    ) -> Result<(), Stop> {
        if !sides.implementation.description().answers(JUDGE.key) {
            return Ok(());
        }
        let feature = match self {
            Self::Text(..) => Feature::TextMistake,
            Self::Record(_) => Feature::RecordMistake,
            Self::NearMisses(_) => Feature::NearMiss,
        };
        let file = match self {
            Self::Record(record) => record.apply(sides, &own.file)?,
            _ => None,
        };
        let texts = self.texts(program).into_iter().map(Source::Text);
        for source in texts.chain(file.map(Source::File)) {
            reached.hit(if judge(sides, source)? { feature } else { Feature::HarmlessMistake });
        }
        Ok(())
    }
}

/// Whether both refuse it.
fn judge(sides: &mut Sides<'_>, source: Source) -> Result<bool, Stop> {
    let theirs = match &source {
        Source::Text(text) => broken(sides, text)
            .map_or_else(|| respell(sides, text), |why| Ok(Outcome::Rejected(why))),
        Source::File(file) => read(sides, file),
    };
    let reproducer = |source| match source {
        Source::Text(text) => {
            Reproducer::by([&[Step(Due::Verdict, "opt -disable-output mistake.ll")]])
                .with("mistake.ll", text)
        }
        Source::File(file) => {
            Reproducer::by([&[Step(Due::Verdict, "opt -disable-output mistake.bc")]])
                .with("mistake.bc", file.0)
        }
    };
    let verdict =
        sides.ask(Role::Implementation, JUDGE, &source).and_then(|ours| weigh(ours, theirs));
    verdict.map_err(|stop| stop.reproduced_by(|| reproducer(source)))
}

/// LLVM need not survive a program that is invalid.
fn weigh(ours: Outcome<()>, theirs: Result<Outcome<String>, Stop>) -> Result<bool, Stop> {
    let differ = |role: Role, kind: String, why: Rejection| {
        let who = if role == Role::Oracle { "LLVM" } else { "the implementation" };
        let (start, first) = (
            format!("only {who} refuses a mistake"),
            why.message.lines().next().unwrap_or_default(),
        );
        Err(Finding::divergence(format!("{start}: {kind}"), format!("{start}: {first}"))
            .refused_by(role)
            .message(why.message)
            .into())
    };
    match (ours, theirs) {
        (Outcome::Accepted(()), Ok(Outcome::Accepted(_))) => Ok(false),
        (Outcome::Rejected(_), Ok(Outcome::Rejected(_)) | Err(Stop::Finding(_))) => Ok(true),
        (Outcome::Accepted(()), Ok(Outcome::Rejected(why))) => {
            differ(Role::Oracle, gist(&why), why)
        }
        (Outcome::Rejected(why), Ok(Outcome::Accepted(_))) => {
            differ(Role::Implementation, why.class().to_string(), why)
        }
        (_, Err(stop)) => Err(stop),
    }
}
