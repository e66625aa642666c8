//! The question "what do you read in these bytes?", and its answer.

use std::fmt;

use bitparity_model::Bytes;
use bitparity_model::stream::{Abbreviation, Item, Record, Stream};
use bitparity_protocol::{Description, Rejection};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::in_force::InForce;

/// The extension that a side declares if it reads and writes ExtArray.
pub const EXT_ARRAY: &str = "ext-array";
/// The extension that a side declares if it can pass over blocks by their length.
pub const SKIP_BLOCKS: &str = "skip-blocks";
/// The extension that a reader declares if it gives a blob's bytes as the record's last operands,
/// as `readRecord` does when it has nowhere else to put them.
pub const BLOBS_AS_OPERANDS: &str = "blobs-as-operands";
/// The extension that a reader declares if it gives no entries for a file that it rejects.
pub const ALL_OR_NOTHING: &str = "all-or-nothing";
/// The extension that a reader declares if it rejects a file for the same kind of reason as LLVM.
pub const SAME_REASONS: &str = "same-reasons";
/// The extension that a writer declares if it refuses a stream that would not read back.
pub const CHECKED_WRITES: &str = "checked-writes";

/// A file to read to its end, or to its first error.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct ToRead {
    /// A raw or wrapped stream.
    pub bytes: Bytes,
    /// Whether to accept encoding 6.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ext_array: bool,
    /// The ids of blocks to pass over by their length.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip_blocks: Vec<u32>,
}

/// What a reader saw.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct Reading {
    /// Blocks and records, without BLOCKINFO and without definitions.
    pub entries: Vec<Entry>,
    /// What stopped it. The bit is the entry's first or, inside BLOCKINFO, that block's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<Rejection>,
    /// Compared if both sides give them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub details: Option<Details>,
}

/// One thing that a reader hands to its caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    /// The start of the block with this id.
    Enter(u32),
    /// A block with this id that was passed over.
    Skipped(u32),
    /// The end of a block.
    End,
    /// A record. Its abbreviation id is compared only along with the [`Details`].
    Record(Record),
}

/// What a reader's interface may not show.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct Details {
    /// The first bit of each entry.
    pub bits: Vec<u64>,
    /// The id width and claimed length of each block that was entered.
    pub headers: Vec<(u32, u32)>,
    /// Each definition outside BLOCKINFO, with `Fixed(0)` and `VBR(0)` as the literal 0.
    pub definitions: Vec<Abbreviation>,
    /// The contents of each BLOCKINFO, by ascending block id.
    pub block_infos: Vec<Vec<BlockInfo>>,
}

/// What one BLOCKINFO says about one block id.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
pub struct BlockInfo {
    /// The id.
    pub block: u32,
    /// Its name.
    pub name: Bytes,
    /// The first name of each named record code, by ascending code.
    pub record_names: Vec<(u32, Bytes)>,
    /// Its definitions.
    pub definitions: Vec<Abbreviation>,
}

impl Reading {
    /// As much of this as the interface of `reader` shows.
    pub(crate) fn shown_by(mut self, reader: &Description) -> Self {
        if self.error.is_some() && reader.has(ALL_OR_NOTHING) {
            return Self { error: self.error, ..Self::default() };
        }
        if reader.has(BLOBS_AS_OPERANDS) {
            for entry in &mut self.entries {
                if let Entry::Record(Record { operands, blob, .. }) = entry {
                    operands.extend(blob.take().unwrap_or_default().0.into_iter().map(u64::from));
                }
            }
        }
        self
    }

    /// What any reader must see in a valid stream.
    pub(crate) fn expected(stream: &Stream) -> Self {
        let mut in_force = InForce::new();
        let entry = |(index, item): (usize, &Item)| {
            let was_inside = in_force.under_block_info();
            in_force.pass(index, item);
            match item {
                _ if was_inside || in_force.in_block_info() => None,
                &Item::Enter { block, .. } => Some(Entry::Enter(block)),
                Item::End => Some(Entry::End),
                Item::Define(_) => None,
                Item::Record(record) => Some(Entry::Record(record.clone())),
            }
        };
        let entries = stream.items.iter().enumerate().filter_map(entry).collect();
        Self { entries, ..Self::default() }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enter(block) => write!(f, "the start of block {block}"),
            Self::Skipped(block) => write!(f, "block {block}, skipped"),
            Self::End => f.write_str("the end of a block"),
            Self::Record(Record { code, operands, blob, .. }) => {
                write!(f, "record {code} {operands:?}")?;
                blob.iter().try_for_each(|blob| write!(f, " with blob \"{blob}\""))
            }
        }
    }
}
