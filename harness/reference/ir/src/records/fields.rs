//! What a field of a debug node is: where its record has it, and how its text spells it.

use crate::release::OLDEST;

/// A number in one of these variants is the field's place among the node's operands in memory, which
/// decides the order in which LLVM numbers and prints what they lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Operand(u8),
    /// An operand that cannot be absent, so that its record has its id and not one more.
    Scope(u8),
    String(u8),
    /// A string that ends the record if it is there.
    LastString(u8),
    /// A constant is spelled as a signed number.
    Bound(u8),
    /// A signed number is read as a constant, and printed with its type.
    Limit(u8),
    /// The expression of a signed constant is spelled as that number.
    ExpressionBound(u8),
    /// A number up to LLVM 20. Then an operand, and a constant is spelled as an unsigned number.
    Size(u8),
    Unsigned,
    Signed,
    /// Its record has one more than its text, or 0 for none.
    PlusOne,
    /// Its record has twice the number, or the complement of that if it is negative.
    Rotated,
    Bool,
    /// A word of this kind among the facts, or else its number.
    Word(&'static str),
    /// Such words between bars.
    Flags(&'static str),
    /// One of these words, from 0.
    Listed(&'static [&'static str]),
    /// The width of the integer in this other column.
    Width(u8),
    /// The words of that integer, which end the record.
    Words,
    /// An integer after its count of words and its width.
    Integer,
    /// The first operand of a `GenericDINode`, and the list of its others.
    GenericHeader,
    GenericOperands,
}

/// When a field is printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Show {
    /// If it does not have its default.
    IfSet,
    /// From this release on.
    Always(u32),
    Never,
    /// Always if this column has one of these bits, and otherwise if it is set.
    When(u8, u64),
}

/// What a text must say of a field.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Need {
    /// From this release on, it cannot be left out.
    pub(crate) given: Option<u32>,
    /// From this release on, it cannot be given as `null` or as an empty string.
    pub(crate) filled: Option<u32>,
    /// Its least and its largest number, where a record can hold more.
    pub(crate) within: Option<[i64; 2]>,
    /// A word that came after the field: its spelling, its number, and its first release.
    pub(crate) later: Option<(&'static str, u64, u32)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub(crate) name: &'static str,
    /// Its place in the record. The header is 0, and from [`OLD`] on only old records have it.
    pub(crate) column: u8,
    pub(crate) style: Style,
    /// The bits that a number has in its column.
    pub(crate) shift: u32,
    pub(crate) width: u32,
    pub(crate) default: u64,
    pub(crate) show: Show,
    pub(crate) need: Need,
    /// The field exists only if this column has, or has none of, these bits.
    pub(crate) only: Option<(u8, u64, bool)>,
    pub(crate) first: u32,
}

pub(crate) const OLD: u8 = 32;

pub(super) const fn field(name: &'static str, column: u8, style: Style) -> Field {
    let width = match style {
        Style::Bool => 1,
        Style::Size(_) | Style::Signed | Style::Rotated => 64,
        _ => 32,
    };
    Field {
        name,
        column,
        style,
        shift: 0,
        width,
        default: 0,
        show: Show::IfSet,
        need: Need { given: None, filled: None, within: None, later: None },
        only: None,
        first: OLDEST,
    }
}

impl Field {
    pub(super) const fn bits(self, shift: u32, width: u32) -> Self {
        Self { shift, width, ..self }
    }

    pub(super) const fn or(self, default: u64) -> Self {
        Self { default, ..self }
    }

    pub(super) const fn always(self) -> Self {
        self.always_from(0)
    }

    pub(super) const fn always_from(self, first: u32) -> Self {
        Self { show: Show::Always(first), ..self }
    }

    pub(super) const fn never(self) -> Self {
        Self { show: Show::Never, ..self }
    }

    pub(super) const fn when(self, column: u8, bits: u64) -> Self {
        Self { show: Show::When(column, bits), ..self }
    }

    pub(super) const fn given(self) -> Self {
        Self { need: Need { given: Some(OLDEST), ..self.need }, ..self }
    }

    pub(super) const fn filled(self) -> Self {
        Self { need: Need { filled: Some(OLDEST), ..self.need }, ..self }
    }

    pub(super) const fn needed_from(self, first: u32) -> Self {
        Self { need: Need { given: Some(first), filled: Some(first), ..self.need }, ..self }
    }

    pub(super) const fn needed(self) -> Self {
        self.needed_from(OLDEST)
    }

    pub(super) const fn within(self, least: i32, most: i32) -> Self {
        Self { need: Need { within: Some([least as i64, most as i64]), ..self.need }, ..self }
    }

    pub(super) const fn last_word_since(self, first: u32) -> Self {
        let Style::Listed(words @ [.., word]) = self.style else { panic!("it lists no words") };
        let later = Some((*word, words.len() as u64 - 1, first));
        Self { need: Need { later, ..self.need }, ..self }
    }

    pub(super) const fn only(self, column: u8, bits: u64, are_set: bool) -> Self {
        Self { only: Some((column, bits, are_set)), ..self }
    }

    pub(super) const fn since(self, first: u32) -> Self {
        Self { first, ..self }
    }

    /// No release from 16 on has it.
    pub(super) const fn old(self) -> Self {
        Self { first: 0, ..self }
    }

    pub(crate) fn largest(&self) -> u64 {
        u64::MAX >> (64 - self.width)
    }

    /// Its own bits of its column.
    pub(crate) fn part_of(&self, word: u64) -> u64 {
        word >> self.shift & self.largest()
    }
}
