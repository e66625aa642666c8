//! A bitstream as a list of entries.
//!
//! The list is flat, with blocks as matching [`Item::Enter`] and [`Item::End`], so that nothing
//! that walks, copies or parses a stream recurses.

use std::fmt;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::Bytes;

/// A whole bitstream, without a wrapper.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct Stream {
    /// The first four bytes.
    pub magic: [u8; 4],
    /// What follows them, BLOCKINFO's own records and definitions included.
    pub items: Vec<Item>,
}

/// One entry of a stream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
pub enum Item {
    /// ENTER_SUBBLOCK.
    Enter {
        /// The block's id.
        block: u32,
        /// The width of abbreviation ids inside it.
        width: u32,
    },
    /// END_BLOCK.
    End,
    /// DEFINE_ABBREV.
    Define(Abbreviation),
    /// A data record.
    Record(Record),
}

/// A data record.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct Record {
    /// The id of its abbreviation, from 4; none if it is unabbreviated.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub abbreviation: Option<u32>,
    /// The record code.
    pub code: u32,
    /// The operands. An ExtArray's element count is among them; an Array's is not.
    pub operands: Vec<u64>,
    /// The blob that ends the record.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "Option::is_none"))]
    pub blob: Option<Bytes>,
}

/// An abbreviation as it is defined in a stream. It need not be legal to use.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Abbreviation(pub Vec<Op>);

/// One operand of an abbreviation's definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "borsh", derive(borsh::BorshSerialize, borsh::BorshDeserialize))]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
pub enum Op {
    /// A value that takes no bits in a record.
    Literal(u64),
    /// A field of this many bits.
    Fixed(u32),
    /// A field of chunks of this many bits.
    Vbr(u32),
    /// A count, then that many fields as the next operand describes.
    Array,
    /// One of `[a-zA-Z0-9._]` in six bits.
    Char6,
    /// A count, then that many bytes, aligned to 32 bits.
    Blob,
    /// A count, then that many tuples (D150371). The value is the one in the stream: the number
    /// of following operands that describe a tuple, *minus one*.
    ExtArray(u64),
}

impl Abbreviation {
    /// Whether any operand is an ExtArray.
    pub fn has_ext_array(&self) -> bool {
        self.0.iter().any(|op| matches!(op, Op::ExtArray(_)))
    }
}

impl Stream {
    /// Whether any definition holds an ExtArray.
    pub fn has_ext_array(&self) -> bool {
        self.items.iter().any(|item| matches!(item, Item::Define(a) if a.has_ext_array()))
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Op::Literal(value) => write!(f, "literal({value})"),
            Op::Fixed(width) => write!(f, "fixed({width})"),
            Op::Vbr(width) => write!(f, "vbr({width})"),
            Op::Array => f.write_str("array"),
            Op::Char6 => f.write_str("char6"),
            Op::Blob => f.write_str("blob"),
            Op::ExtArray(data) => write!(f, "extarray[{data}]"),
        }
    }
}

/// Prints as `literal(7) extarray(fixed(3), char6) array(vbr(6))`. An array that lacks its
/// element operands prints bare, as [`Op`] does.
impl fmt::Display for Abbreviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rest = self.0.as_slice();
        let mut gap = "";
        while let Some((op, after)) = rest.split_first() {
            f.write_str(gap)?;
            gap = " ";
            let group = match *op {
                Op::Array => after.get(..1).map(|fields| ("array", fields)),
                Op::ExtArray(last) if last < after.len() as u64 => {
                    Some(("extarray", &after[..=last as usize]))
                }
                _ => None,
            };
            rest = after;
            match group {
                Some((name, fields)) => {
                    rest = &after[fields.len()..];
                    let fields: Vec<_> = fields.iter().map(Op::to_string).collect();
                    write!(f, "{name}({})", fields.join(", "))?;
                }
                None => op.fmt(f)?,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Op::*;
    use super::*;

    #[test]
    fn arrays_print_with_their_elements() {
        let legal = Abbreviation(vec![Literal(7), ExtArray(1), Fixed(3), Char6, Array, Vbr(6)]);
        assert_eq!(legal.to_string(), "literal(7) extarray(fixed(3), char6) array(vbr(6))");
        let cut_short = Abbreviation(vec![ExtArray(u64::MAX), Blob, Array]);
        assert_eq!(cut_short.to_string(), "extarray[18446744073709551615] blob array");
    }
}
