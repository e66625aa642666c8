//! What one record defines and names.

use crate::records::numbers::{rotate_sign, unrotate_sign};

/// A table in which things have numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is what its name says")]
pub enum Space {
    Type,
    Value,
    Metadata,
    AttributeList,
    BundleTag,
    Comdat,
    Section,
    Collector,
    /// In a function, whether or not it has a value.
    Instruction,
    /// In a function. A terminator stands for the block that it ends.
    Block,
    /// The record of one of these two gives its own number.
    AttributeGroup,
    MetadataKind,
}

impl Space {
    /// How many there are.
    pub const COUNT: usize = Self::MetadataKind as usize + 1;

    /// Whether a thing's number is its place among the others.
    pub fn is_counted(self) -> bool {
        !matches!(self, Self::AttributeGroup | Self::MetadataKind)
    }
}

/// How an operand gives a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spelling {
    /// As it is.
    Plain,
    /// One more, so that 0 is none.
    PlusOne,
    /// Counted back from the next value.
    Back,
    /// The same for a value that comes later. The next operand is there only for that, and is its type.
    Ahead,
    /// Counted back, with its sign in the lowest bit.
    Signed,
}

impl Spelling {
    /// `next` is the number of the next value.
    pub fn operand(self, number: u32, next: u32) -> u64 {
        match self {
            Self::Plain => number.into(),
            Self::PlusOne => u64::from(number) + 1,
            Self::Back | Self::Ahead => next.wrapping_sub(number).into(),
            Self::Signed => rotate_sign(i64::from(next.wrapping_sub(number) as i32) as u64),
        }
    }

    fn number(self, operand: u64, next: u32) -> Option<u64> {
        match self {
            Self::Plain => Some(operand),
            Self::PlusOne => operand.checked_sub(1),
            Self::Back | Self::Ahead => Some(next.wrapping_sub(operand as u32).into()),
            Self::Signed => Some(next.wrapping_sub(unrotate_sign(operand) as u32).into()),
        }
    }
}

/// What becomes of a record without the thing that it names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// It cannot be read.
    Needed,
    /// The operand may be 0.
    Optional,
    /// The same for a variable's initializer, without which the variable must be [declared](super::declare).
    Initializer,
    /// The operand may be left out of its list.
    Element,
    /// It only describes that thing, and goes with it.
    Owner,
}

/// An operand that names something, which need not exist.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "their types say it")]
pub struct Reference {
    pub operand: usize,
    pub space: Space,
    pub number: u64,
    pub spelling: Spelling,
    pub need: Need,
}

/// What one record has to do with others.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// In the order of the operands.
    pub references: Vec<Reference>,
    /// Where it has the next number.
    pub defines: Vec<Space>,
    /// For an instruction with a value: the number of its type, if that is plain to see.
    pub result: Option<u64>,
    /// Each operand that is an offset into the string table, and is followed by a length.
    pub strings: Vec<usize>,
}

/// Goes through the operands of one record.
pub(super) struct Scan<'r> {
    pub(super) operands: &'r [u64],
    pub(super) at: usize,
    /// The number of the next value.
    pub(super) next: u32,
    pub(super) links: Links,
}

impl Scan<'_> {
    pub(super) fn left(&self) -> usize {
        self.operands.len().saturating_sub(self.at)
    }

    /// Takes an operand that names nothing.
    pub(super) fn skip(&mut self) -> Option<u64> {
        self.operands.get(self.at).copied().inspect(|_| self.at += 1)
    }

    pub(super) fn skip_many(&mut self, count: u64) {
        self.at += count.min(self.left() as u64) as usize;
    }

    /// Passes over the two ends of a range of integers, which follow their width.
    pub(super) fn skip_ranges(&mut self, count: u64) -> Option<()> {
        let is_wide = self.skip()? > 64;
        (0..count).try_for_each(|_| {
            let first = self.skip()?;
            self.skip_many(if is_wide { (first >> 32) + (first & 0xffff_ffff) } else { 1 });
            Some(())
        })
    }

    /// Takes an operand that names something, and gives the number of that.
    pub(super) fn name(&mut self, space: Space, spelling: Spelling, need: Need) -> Option<u64> {
        let (operand, number) = (self.at, spelling.number(self.skip()?, self.next)?);
        self.links.references.push(Reference { operand, space, number, spelling, need });
        Some(number)
    }

    pub(super) fn plain(&mut self, space: Space) -> Option<u64> {
        self.name(space, Spelling::Plain, Need::Needed)
    }

    pub(super) fn optional(&mut self, space: Space) {
        self.name(space, Spelling::PlusOne, Need::Optional);
    }

    /// Takes the rest, with these spaces in turn.
    pub(super) fn rest(&mut self, spaces: &[Space]) {
        spaces.iter().cycle().take(self.left()).for_each(|&space| _ = self.plain(space));
    }

    pub(super) fn list(&mut self, space: Space, spelling: Spelling) {
        (0..self.left()).for_each(|_| _ = self.name(space, spelling, Need::Element));
    }
}
