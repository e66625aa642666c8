//! One deliberate mistake in a valid program. Both sides must refuse the result, or both must take it.

mod in_record;
mod in_text;

use bitparity_protocol::{Due, Finding, Outcome, Rejection, Reproducer, Role, Step, Stop};
use in_record::InRecord;
use serde::{Deserialize, Serialize};

use super::calls::{JUDGE, Source, Written};
use super::reached::Feature;
use super::steps::{broken, gist, read, respell};
use crate::{Features, Sides};

/// One program in so many gets a mistake.
const RARITY: u32 = 4;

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
}

impl Mistake {
    /// The program has used up the fuzzer's bytes, so the choices follow from the program.
    pub(super) fn draw(text: &str, has_streams: bool) -> Option<Self> {
        let seed = text.lines().fold(0, |seed: u64, line| seed.rotate_left(7) ^ line.len() as u64);
        let random = &mut fastrand::Rng::with_seed(seed);
        if random.u32(..RARITY) != 0 || PLACED.iter().any(|name| text.contains(name)) {
            return None;
        }
        // With debug information, LLVM's reader ends its process on a module that does not verify.
        match has_streams && !text.contains("Debug Info Version") && random.bool() {
            true => Some(Self::Record(InRecord::draw(random))),
            false => in_text::draw(text, random).map(|[old, new]| Self::Text(old, new)),
        }
    }

    pub(super) fn smaller(&self) -> Vec<Self> {
        match self {
            Self::Text(..) => Vec::new(),
            Self::Record(record) => record.smaller().map(Self::Record).collect(),
        }
    }

    /// `own` is what LLVM has made of `text`. Nothing is asked if the program has no such place.
    pub(super) fn check(
        &self,
        sides: &mut Sides<'_>,
        text: &str,
        own: &Written,
        reached: &mut Features,
    ) -> Result<(), Stop> {
        if !sides.implementation.description().answers(JUDGE.key) {
            return Ok(());
        }
        let (source, theirs, feature) = match self {
            Self::Text(old, _) if !text.contains(old) => return Ok(()),
            Self::Text(old, new) => {
                let text = text.replacen(old, new, 1);
                let theirs = broken(sides, &text)
                    .map_or_else(|| respell(sides, &text), |why| Ok(Outcome::Rejected(why)));
                (Source::Text(text), theirs, Feature::TextMistake)
            }
            Self::Record(record) => {
                let Some(file) = record.apply(sides, &own.file)? else { return Ok(()) };
                let theirs = read(sides, &file);
                (Source::File(file), theirs, Feature::RecordMistake)
            }
        };
        let verdict =
            sides.ask(Role::Implementation, JUDGE, &source).and_then(|ours| weigh(ours, theirs));
        match verdict {
            Ok(is_refused) => {
                reached.hit(if is_refused { feature } else { Feature::HarmlessMistake });
                Ok(())
            }
            Err(stop) => Err(stop.reproduced_by(|| match source {
                Source::Text(text) => {
                    Reproducer::by([&[Step(Due::Verdict, "opt -disable-output mistake.ll")]])
                        .with("mistake.ll", text)
                }
                Source::File(file) => {
                    Reproducer::by([&[Step(Due::Verdict, "opt -disable-output mistake.bc")]])
                        .with("mistake.bc", file.0)
                }
            })),
        }
    }
}

/// Whether both refuse it. LLVM need not survive a program that is invalid.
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
