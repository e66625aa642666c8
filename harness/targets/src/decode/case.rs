//! A case: the recipe for a file.

use bitparity_model::Bytes;
use bitparity_model::stream::Stream;
use serde::{Deserialize, Serialize};

use crate::stream::fields::Spelling;
use crate::stream::naive::Written;
use crate::stream::{Damage, WRAPPER_MAGIC};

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
    pub(crate) fn of(stream: Stream) -> Self {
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
    pub(super) fn offset(&self) -> u32 {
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
}
