//! Do both sides accept or reject these bytes, and read the same records up to that point?

mod generate;
mod reached;
mod shrink;

use bitparity_model::Bytes;
use bitparity_model::stream::Stream;
use serde::{Deserialize, Serialize};

use crate::protocol::{Call, Key, Verb};
use crate::stream::compare::{self, Source};
use crate::stream::fields::Spelling;
use crate::stream::naive::Written;
use crate::stream::{Damage, Reading, SAME_REASONS, SKIP_BLOCKS, ToRead, WRAPPER_MAGIC};
use crate::target::{self, Question};
use crate::{Features, Finding, Reproducer, Role, Sides, Stop, Strength, Target, plain};

/// The target.
pub static TARGET: Target = Target {
    name: "decode",
    question: "Do both accept or reject these bytes, and read the same records up to that point?",
    features: reached::FEATURES,
    generate: |u, oracle| Box::new(generate::case(u, &oracle.facts)),
    parse: target::parse::<Decode>,
};

/// Reads any bytes.
pub const READ: Call<ToRead, Reading> = Call::new(Verb::Consume, "decode");

/// A case: a recipe for a file, which stays readable and shrinks by structure. The steps apply in
/// the order of the fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Decode {
    /// The entries, valid or not.
    pub stream: Stream,
    /// Changes to their fields.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub damage: Vec<Damage>,
    /// Bytes after them.
    #[serde(default, skip_serializing_if = "Bytes::is_empty")]
    pub append: Bytes,
    /// A wrapper around all that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrapper: Option<Wrapper>,
    /// How many bytes to cut off the end of the file.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub cut: u32,
    /// The ids of blocks to pass over by their length.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip_blocks: Vec<u32>,
}

/// A wrapper header and the zeros around the stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Wrapper {
    /// Bytes between the header and the stream.
    pub gap: u8,
    /// Bytes after the stream.
    pub trailer: u8,
    /// What the header adds to the stream's true size.
    pub size_error: i32,
}

fn is_zero(value: &u32) -> bool {
    *value == 0
}

impl Decode {
    fn of(stream: Stream) -> Self {
        let (damage, append, skip_blocks) = Default::default();
        Self { stream, damage, append, wrapper: None, cut: 0, skip_blocks }
    }

    /// The case for exactly these bytes.
    pub fn of_bytes(bytes: &[u8]) -> Self {
        let magic = std::array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
        Self {
            append: bytes.get(4..).unwrap_or_default().into(),
            cut: 4_usize.saturating_sub(bytes.len()) as u32,
            ..Self::of(Stream { magic, items: Vec::new() })
        }
    }

    /// The byte at which the stream starts.
    fn offset(&self) -> u32 {
        self.wrapper.map_or(0, |wrapper| 20 + u32::from(wrapper.gap))
    }

    /// The file.
    pub fn bytes(&self) -> Vec<u8> {
        let fields = Spelling::of(&self.stream).fields;
        let mut file = Written::new(self.stream.magic, &fields, &self.damage).bytes;
        file.extend_from_slice(&self.append);
        if let Some(Wrapper { gap, trailer, size_error }) = self.wrapper {
            let size = (file.len() as u32).wrapping_add_signed(size_error);
            let header = [0, self.offset(), size, 0].map(u32::to_le_bytes);
            let [gap, trailer] = [gap, trailer].map(|len| vec![0; len.into()]);
            file = [&WRAPPER_MAGIC[..], header.as_flattened(), &gap, &file, &trailer].concat();
        }
        file.truncate(file.len().saturating_sub(self.cut as usize));
        file
    }

    fn compare(
        &self,
        file: &ToRead,
        sides: &mut Sides<'_>,
        reached: &mut Features,
    ) -> Result<(), Stop> {
        sides.is_plain = file.bytes.len() <= plain::SIZE;
        let ours = sides.ask(Role::Implementation, READ, file)?;
        let theirs = sides.ask(Role::Oracle, READ, file)?;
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

    fn shrink(&self) -> impl Iterator<Item = Self> {
        shrink::smaller_cases(self)
    }
}

pub(crate) fn reproducer(file: &[u8]) -> Reproducer {
    // llvm-bcanalyzer refuses other lengths before it reads anything.
    let shown = file.len().is_multiple_of(4);
    Reproducer {
        files: vec![("input.bin", file.to_vec())],
        commands: shown
            .then_some("llvm-bcanalyzer --dump --show-binary-blobs input.bin")
            .into_iter()
            .collect(),
    }
}
