//! A block of constants. One may name another that comes later, so those that have parts wait.

use bitparity_bitstream::Reader;
use foldhash::HashSet;

use super::contents::Depth;
use super::cursor::Cursor;
use super::state::{Known, Pending, State, missing};
use crate::bitcode::outline::records;
use crate::codes::constant as code;
use crate::module::{
    Constant, ConstantId, ConstantKind as Kind, Expression, Flags, Id, InRange, InlineAssembly,
    Integer, Opcode, Origin, Value,
};
use crate::records::numbers::unrotate_sign;
use crate::release::Rule;
use crate::types::{is_float, scalar_bits};
use crate::{Error, Place, Type, TypeId};

fn broken(message: impl ToString) -> Error {
    Error::new("constant-record", message)
}

/// Until a constant is settled, its parts are numbers of values.
fn part(operands: &mut Cursor<'_>) -> Result<ConstantId, Error> {
    operands.next().map(|number| Id::new(number as u32 as usize))
}

/// The same after its type.
fn typed(operands: &mut Cursor<'_>) -> Result<ConstantId, Error> {
    operands.next().and_then(|_| part(operands))
}

impl State<'_> {
    pub(super) fn constants(&mut self, reader: &mut Reader<'_>) -> Result<(), Error> {
        let mut ty = self.module.common.word;
        let in_sections =
            self.tables.links.iter().filter(|link| !self.module.globals[link.0].section.is_empty());
        let kept: Option<HashSet<usize>> = (self.depth == Depth::Symbols)
            .then(|| in_sections.map(|link| link.2 as usize).collect());
        self.strict.iter_mut().for_each(|strict| strict.set_type = 0);
        records(reader, |record, bit| {
            let operands = &mut Cursor::new(record.operands);
            if record.code == code::SETTYPE {
                self.strict.iter_mut().for_each(|strict| strict.set_type = bit);
                ty = self.type_of(operands.next().map_err(|_| broken("SETTYPE names no type"))?)?;
                return Ok(());
            }
            let set_type = self.strict.as_ref().map(|strict| strict.set_type);
            let beside = |error: Error| {
                error.beside(
                    Origin::of_bit(set_type.unwrap_or(0)).place(),
                    "this SETTYPE gives it its type",
                )
            };
            if set_type.is_some() {
                self.constant_type(ty, record.code == code::NULL).map_err(beside)?;
            }
            let is_wanted = record.code == code::NULL
                || kept.as_ref().is_none_or(|kept| kept.contains(&self.tables.values.len()));
            let id = match if is_wanted { self.leaf(record.code, operands, ty) } else { Ok(None) } {
                Ok(Some(id)) => Some(id),
                _ if self.depth == Depth::Symbols => {
                    Some(self.module.constants.leaf(ty, Kind::Undef))
                }
                Err(error) => return Err(beside(error)),
                Ok(None) => {
                    let kind = self
                        .composite(record.code, operands, ty)
                        .map_err(|error| beside(operands.blame(error)))?;
                    let (number, constant) =
                        (self.tables.values.len() as u32, Constant { ty, kind });
                    self.tables.pending.push(Pending {
                        number,
                        constant,
                        bit,
                        set_type,
                        is_started: false,
                    });
                    None
                }
            };
            let origins =
                id.zip(set_type).map(|(id, set_type)| (id, [bit, set_type].map(Origin::of_bit)));
            self.module.constants.origins.extend(origins);
            self.tables.values.push(Known { value: id.map(Value::Constant), ty });
            Ok(())
        })
        .map(drop)
    }

    /// None for a constant that has parts.
    #[inline]
    fn leaf(
        &mut self,
        code: u32,
        operands: &mut Cursor<'_>,
        ty: TypeId,
    ) -> Result<Option<ConstantId>, Error> {
        let kind = match code {
            code::NULL => self.zero(ty),
            code::UNDEF => Kind::Undef,
            code::POISON => Kind::Poison,
            code::INTEGER | code::WIDE_INTEGER | code::BYTE | code::WIDE_BYTE | code::FLOAT => {
                let scalar = &self.module.types[self.module.types.scalar(ty)];
                let width =
                    scalar_bits(scalar).filter(|_| is_float(scalar) == (code == code::FLOAT));
                let width = width.ok_or_else(|| self.module.misfit("this number", ty))?;
                let integer = match (code, operands.rest()) {
                    (_, []) => return Err(broken("a number needs an operand")),
                    // The 80 bits are written from the top: 64, and then 16.
                    (code::FLOAT, &[top, low]) if width == 80 => {
                        Integer::new(80, [top << 16 | low & 0xffff, top >> 48])
                    }
                    (code::FLOAT, words) => Integer::new(width, words.iter().copied()),
                    (code::INTEGER | code::BYTE, &[word, ..]) => {
                        Integer::new(width, [unrotate_sign(word)])
                    }
                    (_, words) => Integer::new(width, words.iter().copied().map(unrotate_sign)),
                };
                return Ok(Some(self.module.bits(ty, integer.words)));
            }
            code::STRING | code::CSTRING => {
                let mut bytes: Vec<_> = operands.rest().iter().map(|&byte| byte as u8).collect();
                bytes.extend((code == code::CSTRING).then_some(0));
                return self.module.data(ty, bytes.into_iter().map(u64::from)).map(Some);
            }
            code::DATA => return self.module.data(ty, operands.rest().iter().copied()).map(Some),
            code::INLINEASM | code::INLINEASM_OLD | code::INLINEASM_OLD2 | code::INLINEASM_OLD3 => {
                let function = match code {
                    code::INLINEASM => self.type_of(operands.next()?)?,
                    _ => self
                        .module
                        .types
                        .pointee(ty)
                        .ok_or_else(|| broken("the assembly has no function type"))?,
                };
                let flags = operands.next()? as u8 & 15;
                let mut counted = || operands.next().and_then(|length| operands.take(length));
                let (text, constraints) = (counted()?, counted()?);
                let [text, constraints] = [text, constraints].map(|operands| self.text(operands));
                Kind::Assembly(InlineAssembly { ty: function, flags, text, constraints }.into())
            }
            _ => return Ok(None),
        };
        Ok(Some(self.module.constants.leaf(ty, kind)))
    }

    /// A second zero of one vector type is [the other one](Kind::Zeros).
    #[inline]
    fn zero(&mut self, ty: TypeId) -> Kind {
        if self.module.types.scalar(ty) == ty || !self.module.release().has(Rule::SplatNumbers) {
            return Kind::Zero;
        }
        let (zero, values) = (self.module.constants.leaf(ty, Kind::Zero), &self.tables.values);
        let first = self.tables.zeros.entry(ty).or_insert(values.len());
        if values.get(*first).is_some_and(|known| known.value == Some(Value::Constant(zero))) {
            return Kind::Zeros;
        }
        *first = values.len();
        Kind::Zero
    }

    fn composite(
        &mut self,
        code: u32,
        operands: &mut Cursor<'_>,
        ty: TypeId,
    ) -> Result<Kind, Error> {
        let all = |operands: &mut Cursor<'_>| {
            (0..operands.left()).map(|_| part(operands)).collect::<Result<Vec<_>, _>>()
        };
        let numbered = |first: Opcode, operands: &mut Cursor<'_>| {
            let (number, types) = (operands.next()?, &self.module.types);
            let opcode = first.numbered(number, is_float(&types[types.scalar(ty)]));
            opcode
                .ok_or_else(|| broken(format!("no operation of this type has the number {number}")))
        };
        let expression = match code {
            code::AGGREGATE => return Ok(Kind::Aggregate(all(operands)?.into())),
            code::PTRAUTH | code::PTRAUTH2 => return Ok(Kind::PtrAuth(all(operands)?.into())),
            code::DSO_LOCAL_EQUIVALENT => return typed(operands).map(Kind::Equivalent),
            code::NO_CFI_VALUE => return typed(operands).map(Kind::NoCfi),
            code::BLOCKADDRESS => {
                return Ok(Kind::BlockAddress(
                    typed(operands)?,
                    Id::new(operands.next()? as usize),
                ));
            }
            code::CE_UNOP => {
                Expression::new(numbered(Opcode::FNeg, operands)?, vec![part(operands)?])
            }
            code::CE_BINOP => {
                let opcode = numbered(Opcode::Add, operands)?;
                let plain = Expression::new(opcode, vec![part(operands)?, part(operands)?]);
                Expression {
                    flags: opcode.flags_of_operand(operands.optional().unwrap_or(0)),
                    ..plain
                }
            }
            code::CE_CAST => {
                Expression::new(numbered(Opcode::Trunc, operands)?, vec![typed(operands)?])
            }
            code::CE_SELECT => Expression::new(Opcode::Select, all(operands)?),
            code::CE_EXTRACTELT => {
                Expression::new(Opcode::ExtractElement, vec![typed(operands)?, typed(operands)?])
            }
            code::CE_INSERTELT => Expression::new(
                Opcode::InsertElement,
                vec![part(operands)?, part(operands)?, typed(operands)?],
            ),
            code::CE_SHUFFLEVEC | code::CE_SHUFVEC_EX => {
                let first =
                    if code == code::CE_SHUFFLEVEC { part(operands) } else { typed(operands) };
                Expression::new(
                    Opcode::ShuffleVector,
                    vec![first?, part(operands)?, part(operands)?],
                )
            }
            code::CE_CMP => {
                let (parts, predicate) =
                    (vec![typed(operands)?, part(operands)?], operands.next()?);
                let opcode = Opcode::comparing(predicate)
                    .ok_or_else(|| broken("there is no such predicate"))?;
                Expression { variant: predicate as u16, ..Expression::new(opcode, parts) }
            }
            code::CE_GEP
            | code::CE_GEP_OLD
            | code::CE_INBOUNDS_GEP
            | code::CE_GEP_WITH_INRANGE
            | code::CE_GEP_WITH_INRANGE_INDEX_OLD => self.address(code, operands)?,
            _ => return Err(broken(format!("no constant has the code {code}"))),
        };
        Ok(Kind::Expression(expression.into()))
    }

    fn address(&mut self, code: u32, operands: &mut Cursor<'_>) -> Result<Expression, Error> {
        let mut address = Expression::new(Opcode::GetElementPtr, Vec::new());
        let is_plain = code == code::CE_GEP_OLD || code == code::CE_INBOUNDS_GEP;
        if !is_plain || operands.left() % 2 == 1 {
            address.subject = Some(self.type_of(operands.next()?)?);
        }
        let flags =
            if is_plain { (code == code::CE_INBOUNDS_GEP).into() } else { operands.next()? };
        address.flags = address.opcode.flags_of_operand(flags);
        if code == code::CE_GEP_WITH_INRANGE_INDEX_OLD {
            address.flags =
                if flags & 1 == 1 { Flags::INBOUNDS | Flags::NUSW } else { Flags::empty() };
            address.in_range = Some(InRange::Index((flags >> 1) as u32));
        } else if code == code::CE_GEP_WITH_INRANGE {
            let bits = operands.next()?;
            address.in_range = Some(InRange::Offsets(operands.range(bits)?));
        }
        let base = self.type_of(operands.next()?)?;
        address.subject =
            address.subject.or(self.module.types.pointee(self.module.types.scalar(base)));
        address.subject.ok_or_else(|| broken("it does not say what type it indexes"))?;
        address.operands.push(part(operands)?);
        while operands.left() > 0 {
            address.operands.push(typed(operands)?);
        }
        Ok(address)
    }

    /// Gives each constant that waits its value, after its parts.
    pub(super) fn settle(&mut self) -> Result<(), Error> {
        let mut pending = std::mem::take(&mut self.tables.pending);
        let mut stack: Vec<_> = (0..pending.len()).rev().collect();
        while let Some(&top) = stack.last() {
            let (number, bit) = (pending[top].number as usize, pending[top].bit);
            if self.tables.values[number].value.is_some() {
                stack.pop();
            } else if std::mem::replace(&mut pending[top].is_started, true) {
                let ty = pending[top].constant.ty;
                let kind = std::mem::replace(&mut pending[top].constant.kind, Kind::Undef);
                let origins =
                    pending[top].set_type.map(|set_type| [bit, set_type].map(Origin::of_bit));
                let id = self.build(ty, kind, bit).map_err(|error| {
                    let set_type = origins.unwrap_or_default()[1].place();
                    error.at(Place::Bit(bit)).beside(set_type, "this SETTYPE gives it its type")
                })?;
                self.module.constants.origins.extend(origins.map(|origins| (id, origins)));
                self.tables.values[number].value = Some(Value::Constant(id));
            } else {
                for part in pending[top].constant.kind.parts() {
                    if self
                        .tables
                        .values
                        .get(part.index())
                        .is_some_and(|known| known.value.is_none())
                        && let Ok(next) =
                            pending.binary_search_by_key(&part.index(), |one| one.number as usize)
                    {
                        if pending[next].is_started {
                            return Err(broken("the constant contains itself").at(Place::Bit(bit)));
                        }
                        stack.push(next);
                    }
                }
            }
        }
        Ok(())
    }

    fn build(&mut self, ty: TypeId, mut kind: Kind, bit: u64) -> Result<ConstantId, Error> {
        for part in kind.parts_mut() {
            *part = self.constant(part.index() as u32)?;
        }
        match kind {
            Kind::Aggregate(parts)
                if matches!(self.module.types[ty], Type::Opaque(_)) && parts.is_empty() =>
            {
                Ok(self.module.constants.leaf(ty, Kind::Zero))
            }
            Kind::Aggregate(parts) => self.module.aggregate(ty, parts.into()),
            Kind::BlockAddress(..) => self
                .module
                .constants
                .add(ty, kind)
                .inspect(|&id| self.tables.block_addresses.push((id, bit))),
            _ => self.module.constants.add(ty, kind),
        }
    }

    /// The function's body may come after the constant.
    pub(super) fn check_block_addresses(&self) -> Result<(), Error> {
        for &(id, bit) in &self.tables.block_addresses {
            let Kind::BlockAddress(function, block) = self.module.constants[id].kind else {
                continue;
            };
            let function = self.module.global_at(function);
            let body = function.and_then(|global| global.body.as_ref());
            let count = body.map_or(0, |body| body.layout.len());
            if block.index() >= count && !function.is_some_and(|global| global.has_unread_body) {
                return Err(
                    missing("block-id", "block", block.index() as u64, count).at(Place::Bit(bit))
                );
            }
        }
        Ok(())
    }
}
