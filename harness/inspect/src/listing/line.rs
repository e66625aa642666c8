//! What a listing is made of.

use std::borrow::Cow;

use bitparity_bitstream::Abbreviation;
use serde::{Deserialize, Serialize};

/// What lies around the entries.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Frame {
    /// All that a wrapped file has before its stream. The size in it is worked out afresh.
    pub(crate) wrapper: Vec<u8>,
    pub(crate) magic: [u8; 4],
    /// The bytes at the end of a module's stream that LLVM does not look at.
    pub(crate) trailing: Vec<u8>,
    /// How many bytes of its last word the stream lacks.
    pub(crate) cut: usize,
    /// What a wrapped file has after its stream.
    pub(crate) after: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Line<'a> {
    pub(crate) entry: Entry<'a>,
    pub(crate) oddities: Vec<Oddity>,
    /// Whether it is a record of offsets within its module, and they are right.
    pub(crate) auto: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Entry<'a> {
    Enter {
        block: u32,
        width: u32,
    },
    /// `excess` is how many words more the block claims than it has.
    End {
        excess: i64,
    },
    Define(Cow<'a, Abbreviation>),
    Record(Record<'a>),
    /// A block inside BLOCKINFO, which no reader looks into.
    Skipped {
        block: u32,
        width: u32,
        body: Cow<'a, [u8]>,
    },
    /// What does not read, up to the end of the innermost block or of the stream.
    Unreadable {
        bits: u64,
        bytes: Vec<u8>,
        excess: i64,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record<'a> {
    pub(crate) abbreviation: Option<u32>,
    pub(crate) code: u32,
    pub(crate) operands: Cow<'a, [u64]>,
    pub(crate) blob: Option<Cow<'a, [u8]>>,
}

/// A VBR or a run of padding that is not as a writer would make it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Oddity {
    /// Its place among the entry's VBRs and runs of padding.
    pub(crate) field: u32,
    /// The VBR's chunks, or the padding's bits.
    pub(crate) chunks: Vec<u32>,
}

impl<'a> From<Entry<'a>> for Line<'a> {
    fn from(entry: Entry<'a>) -> Self {
        Self { entry, oddities: Vec::new(), auto: false }
    }
}

impl<'a> Line<'a> {
    pub(crate) fn record(&self) -> Option<&Record<'a>> {
        if let Entry::Record(record) = &self.entry { Some(record) } else { None }
    }

    pub(crate) fn record_mut(&mut self) -> Option<&mut Record<'a>> {
        if let Entry::Record(record) = &mut self.entry { Some(record) } else { None }
    }

    pub(crate) fn into_owned(self) -> Line<'static> {
        let entry = match self.entry {
            Entry::Enter { block, width } => Entry::Enter { block, width },
            Entry::End { excess } => Entry::End { excess },
            Entry::Define(abbreviation) => Entry::Define(Cow::Owned(abbreviation.into_owned())),
            Entry::Record(Record { abbreviation, code, operands, blob }) => {
                let (operands, blob) =
                    (operands.into_owned().into(), blob.map(|blob| blob.into_owned().into()));
                Entry::Record(Record { abbreviation, code, operands, blob })
            }
            Entry::Skipped { block, width, body } => {
                Entry::Skipped { block, width, body: body.into_owned().into() }
            }
            Entry::Unreadable { bits, bytes, excess } => Entry::Unreadable { bits, bytes, excess },
        };
        Line { entry, oddities: self.oddities, auto: self.auto }
    }
}

impl Entry<'_> {
    pub(crate) fn closes_block(&self) -> bool {
        matches!(self, Self::End { .. } | Self::Unreadable { .. })
    }
}
