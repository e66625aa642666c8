//! A plain writer that checks nothing, and damages the fields that it is told to.

use serde::{Deserialize, Serialize};

use super::fields::{Field, Form, Spelled};
use crate::draw::ones;

/// A change to one field of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Damage {
    /// The item's index.
    pub item: usize,
    /// Its field.
    pub field: Field,
    /// What happens to it.
    pub change: Change,
}

/// What happens to a field. Block lengths around it stay right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    /// It holds this value instead, as far as that fits.
    Set(u64),
    /// This bit of it is flipped, counting round again past its end.
    Flip(u32),
    /// A VBR gets further chunks: zeros, and then `last`.
    Lengthen {
        /// How many.
        chunks: u8,
        /// The payload of the last.
        last: u32,
    },
}

pub(crate) struct Written {
    pub(crate) bytes: Vec<u8>,
    /// The first bit of each field, and then the end of the last.
    pub(crate) starts: Vec<u64>,
    bits: u64,
}

impl Written {
    pub(crate) fn new(magic: [u8; 4], fields: &[Spelled<'_>], damage: &[Damage]) -> Self {
        let mut out =
            Self { bytes: magic.to_vec(), starts: Vec::with_capacity(fields.len() + 1), bits: 32 };
        // For each open block: the bit of its length, and the damage to that.
        let mut open = Vec::new();
        for &Spelled { item, field, form } in fields {
            let change =
                damage.iter().find(|d| (d.item, d.field) == (item, field)).map(|d| d.change);
            let or_set = |value| if let Some(Change::Set(other)) = change { other } else { value };
            let start = out.bits;
            out.starts.push(start);
            match form {
                Form::Fixed { width, value } => out.put(or_set(value), width),
                Form::Vbr { width, value } => out.vbr(or_set(value), width, change),
                Form::Bytes(bytes) => bytes.iter().for_each(|&byte| out.put(byte.into(), 8)),
                Form::Padding | Form::EndPadding => {
                    out.put(or_set(0), start.wrapping_neg() as u32 % 32)
                }
                Form::Length => {
                    open.push((start, change));
                    out.put(0, 32);
                }
            }
            if let Some(Change::Flip(bit)) = change
                && out.bits > start
            {
                out.xor(start + u64::from(bit) % (out.bits - start), 1);
            }
            if let Form::EndPadding = form
                && let Some((at, change)) = open.pop()
            {
                out.fill_length(at, change);
            }
        }
        out.starts.push(out.bits);
        out.put(0, out.bits.wrapping_neg() as u32 % 32);
        while let Some((at, change)) = open.pop() {
            out.fill_length(at, change);
        }
        out.bytes.truncate(out.bits as usize / 8);
        out
    }

    /// The index of the field that holds `bit`.
    pub(crate) fn field_at(&self, bit: u64) -> Option<usize> {
        let after = self.starts.partition_point(|&start| start <= bit);
        (after < self.starts.len()).then(|| after.checked_sub(1))?
    }

    /// Flips the bits of `value`, from `start` on.
    fn xor(&mut self, start: u64, value: u64) {
        let at = (start / 8) as usize;
        if self.bytes.len() < at + 16 {
            self.bytes.resize(2 * at + 256, 0);
        }
        let window = self.bytes[at..].first_chunk_mut().expect("there is room");
        *window = (u128::from_le_bytes(*window) ^ u128::from(value) << (start % 8)).to_le_bytes();
    }

    fn put(&mut self, value: u64, width: u32) {
        self.xor(self.bits, value & ones(width));
        self.bits += u64::from(width);
    }

    fn vbr(&mut self, value: u64, width: u32, change: Option<Change>) {
        let payload = width - 1;
        let needed = (64 - value.leading_zeros()).div_ceil(payload.max(1)).max(1);
        let (extra, last) = match change {
            Some(Change::Lengthen { chunks, last }) => (chunks.into(), last.into()),
            _ => (0, 0),
        };
        for chunk in 0..needed + extra {
            let is_last = chunk + 1 == needed + extra;
            let bits = value.checked_shr(chunk * payload).unwrap_or(0);
            let bits = if is_last && extra > 0 { last } else { bits };
            self.put(bits & ones(payload) | u64::from(!is_last) << payload, width);
        }
    }

    fn fill_length(&mut self, at: u64, change: Option<Change>) {
        let words = match change {
            Some(Change::Set(words)) => words,
            _ => (self.bits - at) / 32 - 1,
        };
        self.xor(at, words & ones(32));
    }
}
