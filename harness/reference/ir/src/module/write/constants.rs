//! The module's block of constants.

use bitparity_bitstream::Op::{Array, Char6, Fixed};
use bitparity_model::module::{Constant, Value};

use super::fixed::{INTEGER_ABBREVIATION, SET_TYPE_ABBREVIATION};
use super::numbering::bits_for;
use super::{File, Written, is_char6};
use crate::Type;
use crate::codes::{block, constant as code};
use crate::module::numbers::rotate_sign;

impl File<'_> {
    pub(super) fn constants(&mut self) -> Written {
        let (types, count) = (&self.interned.types, self.numbering.constants.len());
        if count == 0 {
            return Ok(());
        }
        self.out.enter_block(block::CONSTANTS, 4)?;
        let value = Fixed(bits_for((self.interned.addresses.len() + count) as u64));
        let aggregate = self.define(code::AGGREGATE, &[Array, value])?;
        let bytes = self.define(code::STRING, &[Array, Fixed(8)])?;
        let ascii = self.define(code::CSTRING, &[Array, Fixed(7)])?;
        let char6 = self.define(code::CSTRING, &[Array, Char6])?;

        let mut current = None;
        for index in 0..count {
            let Constant { ty, value } = &self.interned.constants[self.numbering.constants[index]];
            if current.replace(ty) != Some(ty) {
                self.record(Some(SET_TYPE_ABBREVIATION), code::SETTYPE, &[self.numbering.ty(*ty)])?;
            }
            match (value, &types[*ty]) {
                (Value::Zero, _) => self.record(None, code::NULL, &[]),
                (Value::Undef, _) => self.record(None, code::UNDEF, &[]),
                (Value::Poison, _) => self.record(None, code::POISON, &[]),
                (Value::Bits(words), ty) => self.number(words, ty),
                (Value::Data(text), Type::Array { element, .. })
                    if types[*element] == Type::Integer(8) =>
                {
                    match text.split_last() {
                        Some((0, text)) if !text.contains(&0) => {
                            let ascii = text.iter().all(|&byte| byte < 128).then_some(ascii);
                            let fitting =
                                if text.iter().all(is_char6) { Some(char6) } else { ascii };
                            self.record(fitting, code::CSTRING, text)
                        }
                        _ => self.record(Some(bytes), code::STRING, text),
                    }
                }
                (Value::Data(elements), _) => self.record(None, code::DATA, elements),
                (Value::Aggregate(parts), _) => {
                    let parts: Vec<u64> =
                        parts.iter().map(|&id| self.numbering.value(id)).collect();
                    self.record(Some(aggregate), code::AGGREGATE, &parts)
                }
                _ => unreachable!("no other value is interned and numbered"),
            }?;
        }
        Ok(self.out.end_block()?)
    }

    fn number(&mut self, words: &[u64], ty: &Type) -> Written {
        let (low, high) = (words[0], words.get(1).copied().unwrap_or(0));
        match *ty {
            Type::Integer(bits @ ..=64) => {
                let extended = ((low << (64 - bits)) as i64 >> (64 - bits)) as u64;
                self.record(Some(INTEGER_ABBREVIATION), code::INTEGER, &[rotate_sign(extended)])
            }
            Type::Integer(_) => {
                let words: Vec<u64> = words.iter().map(|&word| rotate_sign(word)).collect();
                self.record(None, code::WIDE_INTEGER, &words)
            }
            // The 80 bits are written from the top: 64, and then 16.
            Type::X86Fp80 => {
                self.record(None, code::FLOAT, &[high << 48 | low >> 16, low & 0xffff])
            }
            Type::Fp128 | Type::PpcFp128 => self.record(None, code::FLOAT, &[low, high]),
            _ => self.record(None, code::FLOAT, &[low]),
        }
    }
}
