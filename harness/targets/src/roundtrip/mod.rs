//! Do both sides write the same bytes for a valid stream, and read the same records back?
//!
//! No LLVM release writes ExtArray. But a record under it is, bit for bit, the record under an
//! *unrolled* abbreviation: a VBR6, then the tuple's fields once for each element. The oracle has
//! LLVM write each such record that way, so only the definition's own bits are not LLVM's.

mod calls;
mod invalid;
mod reached;

use bitparity_model::Bytes;
use bitparity_model::stream::{Item, Stream};
use bitparity_protocol::{Finding, Key, Kind, Rejection, Reproducer, Role, Stop, Strength};
pub use calls::{Output, READ, WRITE};
use serde::{Deserialize, Serialize};

use crate::contrast::{ROLES, paired};
use crate::decode::Decode;
use crate::stream::compare::{Source, first_difference};
use crate::stream::fields::Spelling;
use crate::stream::naive::Written;
use crate::stream::{EXT_ARRAY, Reading, ToRead, compare, generate, shrink};
use crate::target::Question;
use crate::{Features, Sides, Target, plain, target};

/// The target.
pub const TARGET: Target = Target {
    name: "roundtrip",
    question: "Do both write the same bytes for this stream, and read the same records back?",
    component: "Bitstream",
    is_quick: true,
    features: reached::FEATURES,
    generate: |u, _| Box::new(Roundtrip(generate::for_writing(u))),
    parse: target::parse::<Roundtrip>,
};

/// A case: a stream, nearly always a valid one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Roundtrip(pub Stream);

impl Question for Roundtrip {
    const EXPORTED: &'static [Key] = &[WRITE.key, READ.key];

    fn check(&self, sides: &mut Sides<'_>, reached: &mut Features) -> Result<Strength, Stop> {
        let stream = &self.0;
        let spelling = Spelling::of(stream);
        sides.is_plain = spelling.size() <= plain::SIZE;
        if let Some(why) = spelling.invalid {
            return Err(invalid::check(stream, why, sides));
        }
        let ext_array = stream.has_ext_array();
        sides.require(EXT_ARRAY, ext_array)?;
        reached::count(stream, &spelling, reached);

        // A reader alone, or a writer alone, can take part.
        let side = sides.implementation.description();
        let (writes, reads) = (side.answers(WRITE.key), side.answers(READ.key));
        let ours =
            if writes || !reads { Some(self.write(sides, Role::Implementation)?) } else { None };
        let theirs = self.write(sides, Role::Oracle)?;
        if let Some(ours) = ours.filter(|ours| *ours != theirs) {
            return Err(self.bytes_differ(&spelling, ours, theirs).into());
        }
        let file = ToRead { bytes: theirs, ext_array, skip_blocks: Vec::new() };
        self.read_back(sides, &file, reads)
            .map_err(|stop| stop.reproduced_by(|| crate::decode::reproducer(&file.bytes)))?;
        Ok(if ext_array { Strength::Lowered } else { Strength::Upstream })
    }

    fn contrast(&self, sides: &mut Sides<'_>) -> Result<(), Stop> {
        let spelling = Spelling::of(&self.0);
        if spelling.invalid.is_some() {
            return Err(Stop::Skipped("LLVM's writer takes only valid streams".into()));
        }
        let [base, other] = paired(ROLES.map(|role| self.write(sides, role)))?;
        if base != other {
            return Err(self.bytes_differ(&spelling, base, other).into());
        }
        Question::contrast(&Decode::of_bytes(&other), sides)
    }

    fn shrink(&self) -> impl Iterator<Item = Self> {
        shrink::smaller_streams(&self.0).map(|smaller| Self(smaller.stream))
    }
}

impl Roundtrip {
    pub(crate) fn write(&self, sides: &mut Sides<'_>, role: Role) -> Result<Bytes, Stop> {
        match sides.ask(role, WRITE, &self.0)? {
            Output::Bytes(bytes) => Ok(bytes),
            Output::Rejected(rejection) => {
                let signature = format!("{role} refuses to write ({})", rejection.kind());
                let summary = format!("the {role} refuses a valid stream: {}", rejection.message);
                Err(Finding::divergence(signature, summary).blame(role).into())
            }
        }
    }

    /// Both sides read the bytes that both wrote.
    fn read_back(&self, sides: &mut Sides<'_>, file: &ToRead, reads: bool) -> Result<(), Stop> {
        let source = Source { stream: &self.0, damage: &[], origin: 0 };
        let ours = if reads { Some(sides.ask(Role::Implementation, READ, file)?) } else { None };
        let theirs = match &ours {
            Some(ours) if !file.ext_array => match sides.confirm(READ, file, ours)? {
                Some(theirs) => theirs,
                None => return self.judge_oracle(ours, source),
            },
            _ => sides.ask(Role::Oracle, READ, &ToRead { ext_array: false, ..file.clone() })?,
        };
        self.judge_oracle(&theirs, source)?;
        let Some(ours) = ours else { return Ok(()) };
        let right = if file.ext_array { Reading::expected(&self.0) } else { theirs };
        compare::readings(&ours, &right.shown_by(sides.implementation.description()), source)
    }

    /// LLVM must read the case's own records, up to any ExtArray, and must reject that.
    fn judge_oracle(&self, theirs: &Reading, source: Source<'_>) -> Result<(), Stop> {
        let is_ext_array = |item: &Item| matches!(item, Item::Define(a) if a.has_ext_array());
        let expected = match self.0.items.iter().position(is_ext_array) {
            None => Reading::expected(&self.0),
            Some(first) => {
                let before = Stream { items: self.0.items[..first].to_vec(), ..self.0 };
                let error = Some(Rejection::new(Some("invalid-encoding"), "Invalid encoding"));
                Reading { error, ..Reading::expected(&before) }
            }
        };
        compare::readings(theirs, &expected, source).map_err(|stop| {
            let got = match stop {
                Stop::Finding(finding) => finding.sides.map(|[got, _]| got),
                _ => theirs.error.as_ref().map(|error| error.message.clone()),
            };
            let summary = format!("LLVM does not read what it wrote: {}", got.unwrap_or_default());
            Finding::new(Kind::Invalid, "oracle misreads its own stream", summary)
                .blame(Role::Oracle)
                .into()
        })
    }

    pub(crate) fn bytes_differ(
        &self,
        spelling: &Spelling<'_>,
        ours: Bytes,
        theirs: Bytes,
    ) -> Finding {
        let naive = Written::new(self.0.magic, &spelling.fields, &[]);
        let field_at =
            |bit| naive.field_at(bit).map(|index| (spelling.fields[index], naive.starts[index]));
        let first_bit = first_differing_bit(&ours, &theirs, 0).unwrap_or_default();
        // A block's length is written first but only sums up what follows, so look past it.
        let is_length = |&bit: &u64| {
            field_at(bit).is_some_and(|(f, _)| f.field == crate::stream::Field::BlockLength)
        };
        let cause = std::iter::successors(Some(first_bit), |bit| {
            first_differing_bit(&ours, &theirs, (bit / 32 + 1) as usize * 4)
        })
        .find(|bit| !is_length(bit));
        let bit = cause.unwrap_or(first_bit);

        let (name, place) = match field_at(bit) {
            Some((spelled, start)) => {
                let (name, form) = (spelled.field.name(), spelled.form.name());
                let place = format!("{} of item {}, from bit {start}", spelled.field, spelled.item);
                (format!("{name}{form}"), place)
            }
            None if bit < 32 => ("magic number".into(), "the magic number".into()),
            None => ("trailing bytes".into(), "past the last entry".into()),
        };
        let mut summary = format!("the files differ at bit {bit}: {place}");
        if bit != first_bit {
            summary += &format!(" (and so in the block length at bit {first_bit})");
        }
        let start = (bit / 32) as usize * 4;
        let [our_window, their_window] = [&ours, &theirs].map(|bytes| {
            let window = Bytes(bytes.iter().skip(start).take(16).copied().collect());
            format!("{} bytes; from byte {start}: {window}", bytes.len())
        });
        let finding = Finding::divergence(format!("bytes differ: {name}"), summary);
        // No tool writes a stream of our choosing.
        let reproducer =
            Reproducer::default().with("implementation.bin", ours.0).with("llvm.bin", theirs.0);
        Finding { reproducer, ..finding.sides(our_window, their_window) }
    }
}

/// The first bit, from byte `from` on, that differs or that only one file has.
pub(crate) fn first_differing_bit(a: &[u8], b: &[u8], from: usize) -> Option<u64> {
    let byte = from + first_difference(a.get(from..)?, b.get(from..)?, u8::eq)?;
    let within = a.get(byte).zip(b.get(byte)).map_or(0, |(a, b)| (a ^ b).trailing_zeros());
    Some(byte as u64 * 8 + u64::from(within))
}
