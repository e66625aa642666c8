//! The file that is being written, and the steps that all its parts share.

use bitparity_bitstream::{Abbreviation, Op, Writer};
use bitparity_model::structured::Form;
use foldhash::HashMap;

use super::abbreviations::Shared;
use super::locals::Locals;
use super::numbering::Numbering;
use super::producer::Producer;
use crate::module::{BlockId, ConstantId, Integer, Module};
use crate::records::numbers::rotate_sign;
use crate::structured::StringTable;
use crate::{DataLayout, Error, Release};

pub(super) struct File<'a> {
    pub(super) module: &'a Module,
    pub(super) release: Release,
    pub(super) producer: &'a Producer,
    pub(super) form: Form,
    pub(super) data_layout: DataLayout,
    pub(super) out: Writer,
    pub(super) strings: StringTable,
    pub(super) numbering: Numbering<'a>,
    pub(super) locals: Locals,
    pub(super) shared: Shared,
    /// By address, for the functions whose blocks a constant has named.
    pub(super) block_numbers: HashMap<ConstantId, HashMap<BlockId, u64>>,
    /// The operands of the record at hand.
    pub(super) operands: Vec<u64>,
    /// Fields of 32 bits that are known only later: the first bit of each, and its value.
    pub(super) patches: Vec<(u64, u32)>,
}

pub(super) type Written = Result<(), Error>;

pub(super) fn is_char6(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"._".contains(byte)
}

impl File<'_> {
    /// Defines an abbreviation for records with this code.
    pub(super) fn define(&mut self, code: u32, ops: &[Op]) -> Result<u32, Error> {
        Ok(self.out.define(&Abbreviation([&[Op::Literal(code.into())], ops].concat()))?)
    }

    pub(super) fn record(
        &mut self,
        abbreviation: Option<u32>,
        code: u32,
        operands: &[u64],
    ) -> Written {
        Ok(self.out.record(abbreviation, code, operands, None)?)
    }

    /// Writes the record at hand.
    #[inline]
    pub(super) fn emit(&mut self, abbreviation: Option<u32>, code: u32) -> Written {
        self.out.record(abbreviation, code, &self.operands, None)?;
        self.operands.clear();
        Ok(())
    }

    pub(super) fn push_bytes(&mut self, bytes: &[u8]) {
        self.operands.extend(bytes.iter().map(|&byte| u64::from(byte)));
    }

    /// Adds bytes as LLVM widens a `char` to a number of so many bits.
    pub(super) fn push_chars(&mut self, bytes: &[u8], bits: u32) {
        let sign = if self.producer.signed_char { u64::MAX >> (64 - bits) & !0xff } else { 0 };
        self.operands
            .extend(bytes.iter().map(|&byte| u64::from(byte) | if byte > 127 { sign } else { 0 }));
    }

    /// A record of text, under an abbreviation of Char6 if there is one and the text fits it.
    pub(super) fn text(&mut self, char6: Option<u32>, code: u32, text: &[u8]) -> Written {
        self.push_chars(text, 32);
        self.emit(char6.filter(|_| text.iter().all(is_char6)), code)
    }

    /// Adds each word up to the highest that is not zero, and at least one.
    pub(super) fn push_words(&mut self, words: &[u64]) {
        self.operands.extend(words.iter().map(|&word| rotate_sign(word)));
        self.operands.extend(words.is_empty().then_some(0));
    }

    /// Adds the two ends of a range of integers.
    pub(super) fn push_range(&mut self, ends: &[Integer; 2]) {
        if ends[0].bits <= 64 {
            return self
                .operands
                .extend(ends.iter().map(|end| rotate_sign(end.signed_low() as u64)));
        }
        let [first, second] = ends.each_ref().map(|end| end.words.len().max(1) as u64);
        self.operands.push(first | second << 32);
        ends.iter().for_each(|end| self.push_words(&end.words));
    }
}
