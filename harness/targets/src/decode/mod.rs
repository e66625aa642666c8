//! Do both sides accept or reject these bytes, and read the same records up to that point?

mod case;
mod generate;
mod reached;
mod shrink;

use bitparity_model::Bytes;
use bitparity_protocol::{Call, Due, Finding, Key, Reproducer, Role, Step, Stop, Strength, Verb};
pub use case::{Decode, Wrapper};

use crate::stream::compare::Source;
use crate::stream::{Reading, SAME_REASONS, SKIP_BLOCKS, ToRead, compare};
use crate::target::Question;
use crate::{Features, Sides, Target, plain, roundtrip, target};

/// The target.
pub const TARGET: Target = Target {
    name: "decode",
    question: "Do both accept or reject these bytes, and read the same records up to that point?",
    component: "Bitstream",
    is_quick: true,
    features: reached::FEATURES,
    generate: |u, facts| Box::new(generate::case(u, facts)),
    parse: target::parse::<Decode>,
};

/// Reads any bytes.
pub const READ: Call<ToRead, Reading> = Call::compact(Verb::Consume, "decode");

impl Decode {
    fn compare(
        &self,
        file: &ToRead,
        sides: &mut Sides<'_>,
        reached: &mut Features,
    ) -> Result<(), Stop> {
        sides.is_plain = file.bytes.len() <= plain::SIZE;
        let call = reading_call(file, sides)?;
        let ours = sides.ask(Role::Implementation, call, file)?;
        let theirs =
            sides.ask(Role::Oracle, READ, file).map_err(|stop| match stop.blames_oracle() {
                true => stop.before(Self::compare_start(file, &ours, sides)),
                false => stop,
            })?;
        reached::count(self, file, &theirs, reached);
        let (origin, reader) = (u64::from(self.offset()) * 8, sides.implementation.description());
        let source = Source { stream: &self.stream, damage: &self.damage, origin };
        let theirs = theirs.shown_by(reader);
        match (compare::readings(&ours, &theirs, source), ours.error, theirs.error) {
            (Err(Stop::BothRejected), Some(ours), Some(theirs))
                if reader.has(SAME_REASONS) && theirs.kind.is_some() =>
            {
                let what = format!("rejected as {}, not as {}", ours.kind(), theirs.kind());
                let finding = Finding::divergence(&what, format!("the file is {what}"));
                Err(finding.message(&theirs.message).sides(ours.message, theirs.message).into())
            }
            (verdict, ..) => verdict,
        }
    }

    /// The oracle's death excuses nothing that comes before its trigger, which is most likely where
    /// the implementation stopped.
    fn compare_start(file: &ToRead, ours: &Reading, sides: &mut Sides<'_>) -> Result<(), Stop> {
        let stopped = ours.error.as_ref().and_then(|error| error.bit).map(|bit| (bit / 8) as usize);
        let length = stopped.filter(|&at| at < file.bytes.len()).unwrap_or(file.bytes.len() / 2);
        let start = ToRead { bytes: file.bytes[..length].into(), ..file.clone() };
        match length {
            0 => Ok(()),
            _ => Self::of_bytes(&start.bytes).compare(&start, sides, &mut Features::default()),
        }
    }
}

impl Question for Decode {
    const EXPORTED: &'static [Key] = &[READ.key];

    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        sides.require(SKIP_BLOCKS, !self.skip_blocks.is_empty())?;
        let skip_blocks = self.skip_blocks.clone();
        let file = ToRead { bytes: Bytes(self.bytes()), ext_array: false, skip_blocks };
        match self.compare(&file, sides, reached) {
            Ok(()) => Ok(Strength::Upstream),
            Err(stop) => Err(stop.reproduced_by(|| reproducer(&file.bytes))),
        }
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        let skip_blocks = self.skip_blocks.clone();
        let file = ToRead { bytes: Bytes(self.bytes()), ext_array: false, skip_blocks };
        let source = Source {
            stream: &self.stream,
            damage: &self.damage,
            origin: u64::from(self.offset()) * 8,
        };
        let verdict = sides.both(READ, &file).and_then(|[base, other]| match base == other {
            true => Ok(()),
            false => compare::readings(&base, &other, source),
        });
        verdict.map_err(|stop| stop.reproduced_by(|| reproducer(&file.bytes)))
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        shrink::smaller_cases(self)
    }
}

/// A reader that declares only `roundtrip` has promised to read valid files, and a user's own may be one.
fn reading_call(file: &ToRead, sides: &mut Sides<'_>) -> Result<Call<ToRead, Reading>, Stop> {
    let reader = sides.implementation.description();
    if reader.answers(READ.key) || !reader.answers(roundtrip::READ.key) {
        return Ok(READ);
    }
    match sides.ask(Role::Oracle, READ, file)?.error {
        None => Ok(roundtrip::READ),
        Some(_) => Err(Stop::Skipped(
            "LLVM refuses the file, and the implementation does not declare decode".into(),
        )),
    }
}

pub(crate) fn reproducer(file: &[u8]) -> Reproducer {
    let dump = Step(Due::Verdict, "llvm-bcanalyzer --dump --show-binary-blobs input.bin");
    let mut reproducer = Reproducer::by([&[dump]]).with("input.bin", file);
    // llvm-bcanalyzer refuses other lengths before it reads anything.
    reproducer.recipes.retain(|_| file.len().is_multiple_of(4));
    reproducer
}
