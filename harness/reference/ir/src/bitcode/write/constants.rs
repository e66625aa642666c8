//! A block of constants.

use bitparity_bitstream::Op::{Array, Char6, Fixed};

use super::file::{File, Written, is_char6};
use super::numbering::bits_for;
use crate::codes::{block, constant as code};
use crate::module::{
    Constant, ConstantId, ConstantKind as Kind, Expression, Flags, InRange, Opcode, sign_extended,
};
use crate::records::numbers::rotate_sign;
use crate::release::Rule;
use crate::{Error, Type, TypeId};

impl File<'_> {
    /// Those from `start` on in the numbering. Only the module's block has abbreviations of its own.
    pub(super) fn constants(&mut self, start: usize, of_module: bool) -> Written {
        let end = self.numbering.constants.len();
        if start == end {
            return Ok(());
        }
        self.out.enter_block(block::CONSTANTS, 4)?;
        let mut own = [None; 4];
        if of_module {
            let value = Fixed(bits_for(end as u64));
            let elements = [
                (code::AGGREGATE, value),
                (code::STRING, Fixed(8)),
                (code::CSTRING, Fixed(7)),
                (code::CSTRING, Char6),
            ];
            for (id, (code, element)) in own.iter_mut().zip(elements) {
                *id = Some(self.define(code, &[Array, element])?);
            }
        }
        let ([aggregate, bytes, ascii, char6], mut current) = (own, None);
        for index in start..end {
            let Constant { ty, kind } = &self.module.constants[self.numbering.constants[index]];
            if current.replace(ty) != Some(ty) {
                self.operands.push(self.numbering.ty(*ty));
                self.emit(self.shared.constants.of(code::SETTYPE, 1), code::SETTYPE)?;
            }
            let code = self.constant(*ty, kind)?;
            let abbreviation = match (code, kind) {
                (code::AGGREGATE, _) => aggregate,
                (code::STRING, _) => bytes,
                (code::CSTRING, Kind::Data(text))
                    if text[..text.len() - 1].iter().all(is_char6) =>
                {
                    char6
                }
                (code::CSTRING, Kind::Data(text)) if text.is_ascii() => ascii,
                // LLVM defines one for this, and does not use it.
                (code::NULL, _) => None,
                _ => self.shared.constants.of(code, self.operands.len()),
            };
            self.emit(abbreviation, code)?;
        }
        Ok(self.out.end_block()?)
    }

    fn parts(&mut self, parts: &[ConstantId]) {
        self.operands.extend(parts.iter().map(|&id| self.numbering.constant(id)));
    }

    fn typed_part(&mut self, part: ConstantId) {
        self.operands.extend([
            self.numbering.ty(self.module.constants[part].ty),
            self.numbering.constant(part),
        ]);
    }

    /// Adds the operands of a constant's record, and gives its code.
    #[inline]
    fn constant(&mut self, ty: TypeId, kind: &Kind) -> Result<u32, Error> {
        let module = self.module;
        Ok(match kind {
            Kind::Zero | Kind::Zeros => code::NULL,
            Kind::Undef => code::UNDEF,
            Kind::Poison => code::POISON,
            Kind::Bits(words) => self.number(words, &module.types[module.types.scalar(ty)]),
            Kind::Data(data) if module.is_string(ty) => {
                let text = data.strip_suffix(b"\0").filter(|text| !text.contains(&0));
                self.push_bytes(text.unwrap_or(data));
                if text.is_some() { code::CSTRING } else { code::STRING }
            }
            Kind::Data(data) => {
                self.operands.extend(module.elements(ty, data));
                code::DATA
            }
            Kind::Aggregate(parts) => {
                self.parts(parts);
                code::AGGREGATE
            }
            Kind::PtrAuth(parts) => {
                self.parts(parts);
                if parts.len() > 4 { code::PTRAUTH2 } else { code::PTRAUTH }
            }
            Kind::BlockAddress(function, block) => {
                let numbers = self.block_numbers.entry(*function).or_insert_with(|| {
                    let body = module.global_at(*function).and_then(|own| own.body.as_ref());
                    body.iter().flat_map(|body| body.layout.iter().copied()).zip(0..).collect()
                });
                let number = numbers.get(block).copied();
                self.typed_part(*function);
                self.operands
                    .push(number.ok_or_else(|| {
                        Error::new("block-id", "a `blockaddress` names no block")
                    })?);
                code::BLOCKADDRESS
            }
            Kind::Equivalent(global) | Kind::NoCfi(global) => {
                self.typed_part(*global);
                if matches!(kind, Kind::NoCfi(_)) {
                    code::NO_CFI_VALUE
                } else {
                    code::DSO_LOCAL_EQUIVALENT
                }
            }
            Kind::Expression(expression) => self.expression(ty, expression)?,
            Kind::Assembly(assembly) => {
                self.operands.extend([self.numbering.ty(assembly.ty), assembly.flags.into()]);
                for text in [&assembly.text, &assembly.constraints] {
                    self.operands.push(text.len() as u64);
                    self.push_chars(text, 64);
                }
                code::INLINEASM
            }
            Kind::Address(_) => unreachable!("a global has a record of its own"),
        })
    }

    #[inline]
    fn number(&mut self, words: &[u64], ty: &Type) -> u32 {
        let [low, high] = [0, 1].map(|at| words.get(at).copied().unwrap_or(0));
        let is_byte = matches!(ty, Type::Byte(_));
        match *ty {
            Type::Integer(bits @ ..=64) | Type::Byte(bits @ ..=64) => {
                self.operands.push(rotate_sign(sign_extended(low, bits) as u64));
                return if is_byte { code::BYTE } else { code::INTEGER };
            }
            Type::Integer(_) | Type::Byte(_) => {
                self.push_words(words);
                return if is_byte { code::WIDE_BYTE } else { code::WIDE_INTEGER };
            }
            // The 80 bits are written from the top: 64, and then 16.
            Type::X86Fp80 => self.operands.extend([high << 48 | low >> 16, low & 0xffff]),
            Type::Fp128 | Type::PpcFp128 => self.operands.extend([low, high]),
            _ => self.operands.push(low),
        }
        code::FLOAT
    }

    fn expression(&mut self, ty: TypeId, expression: &Expression) -> Result<u32, Error> {
        let (opcode, parts) = (expression.opcode, &expression.operands[..]);
        let flags = opcode.flags_to_operand(expression.flags, self.release);
        // The code; the operands that have their types before them; and what comes first and last.
        let (code, typed, first, last): (_, &[usize], _, _) = match opcode {
            Opcode::GetElementPtr => return Ok(self.address(expression, flags)),
            Opcode::FNeg => (code::CE_UNOP, &[], Some(opcode.number()), None),
            _ if opcode.is_binary() => {
                (code::CE_BINOP, &[], Some(opcode.number()), (flags != 0).then_some(flags))
            }
            _ if opcode.is_cast() => (code::CE_CAST, &[0], Some(opcode.number()), None),
            Opcode::Select => (code::CE_SELECT, &[], None, None),
            Opcode::ExtractElement => (code::CE_EXTRACTELT, &[0, 1], None, None),
            Opcode::InsertElement => (code::CE_INSERTELT, &[2], None, None),
            Opcode::ShuffleVector
                if parts.first().is_some_and(|&id| self.module.constants[id].ty == ty) =>
            {
                (code::CE_SHUFFLEVEC, &[], None, None)
            }
            Opcode::ShuffleVector => (code::CE_SHUFVEC_EX, &[0], None, None),
            Opcode::ICmp | Opcode::FCmp => {
                (code::CE_CMP, &[0], None, Some(expression.variant.into()))
            }
            _ => {
                return Err(Error::new(
                    "constant-expression",
                    format!("`{}` cannot be a constant", opcode.word()),
                ));
            }
        };
        self.operands.extend(first);
        for (index, &part) in parts.iter().enumerate() {
            if typed.contains(&index) { self.typed_part(part) } else { self.parts(&[part]) }
        }
        self.operands.extend(last);
        Ok(code)
    }

    fn address(&mut self, expression: &Expression, flags: u64) -> u32 {
        self.operands.extend(expression.subject.map(|ty| self.numbering.ty(ty)));
        let code = match &expression.in_range {
            Some(InRange::Index(index)) => {
                self.operands.push(u64::from(*index) << 1 | flags & 1);
                code::CE_GEP_WITH_INRANGE_INDEX_OLD
            }
            Some(InRange::Offsets(range)) => {
                self.operands.extend([flags, range[0].bits.into()]);
                self.push_range(range);
                code::CE_GEP_WITH_INRANGE
            }
            None if self.release.has(Rule::GepFlags) => {
                self.operands.push(flags);
                code::CE_GEP
            }
            None if expression.flags.contains(Flags::INBOUNDS) => code::CE_INBOUNDS_GEP,
            None => code::CE_GEP_OLD,
        };
        expression.operands.iter().for_each(|&part| self.typed_part(part));
        code
    }
}
