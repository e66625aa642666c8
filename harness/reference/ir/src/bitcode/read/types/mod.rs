//! The type table, with each check that LLVM's reader makes and no other.
//!
//! That reader takes much that the parser would not: `void` in a struct, a function that returns a
//! label. It cuts ids and counts to 32 bits. A type that is named before its record is taken for an
//! opaque struct until then.

use bitparity_bitstream::{Dialect, Reader};
use bitparity_model::structured::Form;

use super::state::State;
use super::table::Table;
use crate::bitcode::outline::records;
use crate::bounds::{MAX_ADDRESS_SPACE, MAX_WIDTH};
use crate::codes::{TARGET_TYPE_WITH_FIELDS, ty as code};
use crate::module::Origin;
use crate::records::numbers::SIMPLE_TYPES;
use crate::release::Rule;
use crate::structured::Value;
use crate::{
    Error, Name, Place, Position, Text, Type, TypeError, TypeId, structured, target_info,
    target_types,
};

mod cycles;

fn too_short(what: &str, least: usize, operands: &[u64]) -> Result<(), Error> {
    match operands.len() {
        found if found < least => Err(Error::new(
            "type-record",
            format!("the record of {what} needs at least {least} operands, and has {found}"),
        )),
        _ => Ok(()),
    }
}

fn only_operand(what: &str, operands: &[u64]) -> Result<u64, Error> {
    let &[operand] = operands else {
        let message = format!("the record of {what} needs one operand, and has {}", operands.len());
        return Err(Error::new("type-record", message));
    };
    Ok(operand)
}

const ANNOUNCES: &str = "this announces how many there are";

impl State<'_> {
    pub(super) fn types(&mut self, reader: &mut Reader<'_>) -> Result<(), Error> {
        if self.tables.types.count > 0 {
            return Err(Error::new("type-tables", "the module has a second type table"));
        }
        self.tables.types.defined = 0;
        let (mut place, mut announced, mut users) = (reader.place(), Place::Module, Vec::new());
        let read = records(reader, |record, bit| {
            if self.has_fields(record.code, record.operands) {
                let is_bare = record.abbreviation.is_none();
                self.notes.form = if is_bare { Form::Schemaless } else { Form::Schema };
            }
            let id = self.tables.types.defined;
            place.bit = bit;
            announced =
                if record.code == code::NUMENTRY { Place::Bit(bit) } else { announced.clone() };
            let known = self.tables.types.slots.len();
            self.type_record(record.code, record.operands, &|| Place::Record(place.clone()))
                .map_err(|error| match error.rule() {
                    "type-surplus" => error.beside(announced.clone(), ANNOUNCES),
                    "forward-reference" => users.iter().rev().fold(error, |error, &bit| {
                        error.beside(Place::Bit(bit), "this uses a type that comes later")
                    }),
                    _ => error,
                })?;
            let is_new = usize::from(self.tables.types.defined > id);
            users.extend((self.tables.types.slots.len() > known + is_new).then_some(bit));
            place.record += 1;
            if self.tables.types.defined > id {
                self.notes.type_bits.push((self.tables.types.slots[&id], bit));
                let origin = (self.tables.types.slots[&id], Origin::of_bit(bit));
                self.module.type_origins.extend(self.strict.is_some().then_some(origin));
            }
            Ok(())
        });
        // LLVM would have stopped at a cycle before it came to any later fault.
        if !self.module.release().has(Rule::RecursiveStructs)
            && let Some(place) = cycles::first(&self.module.types, &self.tables.types.late_bodies)
        {
            return Err(Error::new("recursive", "the struct contains itself").at(place.clone()));
        }
        let (end, Table { count, defined, slots, ids, .. }) = (read?, &mut self.tables.types);
        if count != defined {
            let message = format!("NUMENTRY announces {count} types, but the table has {defined}");
            return Err(Error::new("type-count", message).at(end).beside(announced, ANNOUNCES));
        }
        *ids = (0..).map_while(|id| slots.get(&id).copied()).collect();
        Ok(self.module.types.seal()?)
    }

    /// LLVM 23's byte type has the same code, and one operand.
    fn has_fields(&self, code: u32, operands: &[u64]) -> bool {
        let is_byte = operands.len() == 1 && self.module.release().has(Rule::ByteTypes);
        code == TARGET_TYPE_WITH_FIELDS && self.dialect == Dialect::ExtArray && !is_byte
    }

    fn type_record(
        &mut self,
        code: u32,
        operands: &[u64],
        place: &dyn Fn() -> Place,
    ) -> Result<(), Error> {
        let ty = match code {
            code::NUMENTRY => {
                too_short("the number of types", 1, operands)?;
                self.tables.types.count = operands[0];
                self.tables.types.slots.split_off(&operands[0]);
                return Ok(());
            }
            code::STRUCT_NAME => {
                let more = self.text(operands);
                self.tables.types.name.extend(more.0);
                return Ok(());
            }
            code::STRUCT_NAMED | code::OPAQUE => return self.identified(code, operands, place),
            code::TARGET_TYPE => self.target(operands, false)?,
            _ if self.has_fields(code, operands) => self.target(operands, true)?,
            code::POINTER => {
                too_short("a typed pointer", 1, operands)?;
                let pointee = self.part(operands, 0, Some(Position::Pointee))?;
                self.tables.types.pointees.insert(self.tables.types.defined, operands[0]);
                let space = if let &[_, space] = operands { space as u32 } else { 0 };
                self.module.types.typed_pointer(pointee, space & MAX_ADDRESS_SPACE)?
            }
            _ => {
                let ty = self.literal_record(code, operands)?;
                self.module.types.admit(ty)?
            }
        };
        self.fill_slot(ty)
    }

    fn literal_record(&mut self, code: u32, operands: &[u64]) -> Result<Type, Error> {
        let width = |what| match too_short(what, 1, operands).map(|()| operands[0]) {
            Ok(bits) if !(1..=MAX_WIDTH.into()).contains(&bits) => {
                Err(Error::from(TypeError::Width)
                    .about(format_args!("{what} of {bits} bits"))
                    .in_operand(0))
            }
            bits => bits.map(|bits| bits as u32),
        };
        Ok(match code {
            code::INTEGER => Type::Integer(width("an integer type")?),
            code::BYTE if self.module.release().has(Rule::ByteTypes) => {
                Type::Byte(width("a byte type")?)
            }
            code::OPAQUE_POINTER => {
                self.tables.types.has_opaque_pointers = true;
                Type::Pointer(only_operand("a pointer type", operands)? as u32 & MAX_ADDRESS_SPACE)
            }
            code::FUNCTION | code::FUNCTION_OLD => {
                // The old record has the id of an attribute list after its first operand.
                let result = if code == code::FUNCTION { 1 } else { 2 };
                too_short("a function type", result + 1, operands)?;
                let position = (code == code::FUNCTION).then_some(Position::Parameter);
                let parameters = self.parts(operands, result + 1, position)?;
                let result = self.part(operands, result, None)?;
                Type::Function { result, parameters, variadic: operands[0] != 0 }
            }
            code::STRUCT_ANON => {
                too_short("a literal struct", 1, operands)?;
                let fields = self.parts(operands, 1, None)?;
                Type::Struct { name: None, fields, packed: operands[0] != 0 }
            }
            code::ARRAY => {
                too_short("an array type", 2, operands)?;
                let element = self.part(operands, 1, Some(Position::ArrayElement))?;
                Type::Array { count: operands[0], element }
            }
            code::VECTOR => {
                too_short("a vector type", 2, operands)?;
                if operands[0] == 0 {
                    return Err(Error::from(TypeError::VectorCount).in_operand(0));
                }
                let element = self.part(operands, 1, Some(Position::VectorElement))?;
                let scalable = operands.get(2).is_some_and(|&flag| flag != 0);
                Type::Vector { count: operands[0] as u32, element, scalable }
            }
            _ => match SIMPLE_TYPES.iter().find(|(simple, _)| *simple == code) {
                Some((_, Type::X86Mmx)) if !self.module.release().has(Rule::MmxType) => {
                    Type::Vector { count: 1, element: self.module.common.long, scalable: false }
                }
                Some((_, ty)) => ty.clone(),
                None => {
                    let message =
                        format!("LLVM {} has no type with code {code}", self.module.release());
                    return Err(Error::new("type-code", message));
                }
            },
        })
    }

    /// The type with this id in the file.
    #[inline]
    pub(super) fn type_of(&mut self, id: u64) -> Result<TypeId, Error> {
        match self.tables.types.ids.get(id as u32 as usize) {
            Some(&ty) => Ok(ty),
            None => self.slot(id),
        }
    }

    #[cold]
    fn slot(&mut self, id: u64) -> Result<TypeId, Error> {
        let (id, count) = (u64::from(id as u32), self.tables.types.count);
        if id >= count {
            let message = format!("it names type {id}, but the table has {count} types");
            return Err(Error::new("type-id", message));
        }
        if let Some(&ty) = self.tables.types.slots.get(&id) {
            return Ok(ty);
        }
        let placeholder = self.opaque();
        self.tables.types.slots.insert(id, placeholder);
        Ok(placeholder)
    }

    /// The type of a symbol's address. LLVM adds one to the table for each type of value, and a later
    /// record can name it.
    pub(super) fn address_of(&mut self, value: u64, space: u32) -> Result<TypeId, Error> {
        let pointee = self.type_of(value)?;
        let (ty, table) = (self.pointer_to(pointee, space)?, &mut self.tables.types);
        if table.addressed.insert((space, value as u32)) {
            table.slots.insert(table.count, ty);
            table.pointees.insert(table.count, value);
            table.count += 1;
        }
        Ok(ty)
    }

    /// The pointer that this file has for a type.
    #[inline]
    pub(super) fn pointer_to(&mut self, pointee: TypeId, space: u32) -> Result<TypeId, Error> {
        Ok(match (self.tables.types.has_opaque_pointers, space) {
            (true, 0) => self.module.common.pointer,
            (true, _) => self.module.types.simple(Type::Pointer(space)),
            (false, _) => self.module.types.typed_pointer(pointee, space)?,
        })
    }

    /// The id of what the typed pointer with this id points to.
    pub(super) fn pointee(&self, id: u64) -> Option<u64> {
        self.tables.types.pointees.get(&u64::from(id as u32)).copied()
    }

    fn opaque(&mut self) -> TypeId {
        self.tables.types.unnamed += 1;
        self.module.types.simple(Type::Opaque(Name::Number(self.tables.types.unnamed - 1)))
    }

    fn part(
        &mut self,
        operands: &[u64],
        at: usize,
        position: Option<Position>,
    ) -> Result<TypeId, Error> {
        let id = operands[at];
        let part = self.type_of(id).map_err(|error| error.in_operand(at))?;
        let ty = &self.module.types[part];
        match position.filter(|position| !position.admits(ty, self.module.release())) {
            Some(position) => {
                let rule = Error::from(TypeError::Part { part: String::new(), position }).rule();
                Err(Error::new(rule, format!("type {id}, {}, cannot be {position}", ty.kind()))
                    .in_operand(at))
            }
            None => Ok(part),
        }
    }

    /// The types that the operands name from `first` on.
    fn parts(
        &mut self,
        operands: &[u64],
        first: usize,
        position: Option<Position>,
    ) -> Result<Vec<TypeId>, Error> {
        (first..operands.len()).map(|at| self.part(operands, at, position)).collect()
    }

    fn has_room(&self) -> Result<(), Error> {
        let count = self.tables.types.count;
        match self.tables.types.defined < count {
            true => Ok(()),
            false => {
                Err(Error::new("type-surplus", format!("NUMENTRY announces only {count} types")))
            }
        }
    }

    fn fill_slot(&mut self, ty: TypeId) -> Result<(), Error> {
        self.has_room()?;
        let id = self.tables.types.defined;
        if self.tables.types.slots.insert(id, ty).is_some() {
            let message =
                format!("type {id} is used before this record, as only a named struct may be");
            return Err(Error::new("forward-reference", message));
        }
        self.tables.types.defined += 1;
        Ok(())
    }

    /// A name that is taken gets a number, from one count for the whole context.
    fn unique_name(&mut self) -> Option<Name> {
        let stem =
            Some(std::mem::take(&mut self.tables.types.name)).filter(|name| !name.is_empty())?;
        let mut name = Name::Text(stem.clone().into());
        while self.module.types.named(&name).is_some() {
            name = Name::Text(
                [&stem, format!(".{}", self.tables.types.renamed).as_bytes()].concat().into(),
            );
            self.tables.types.renamed += 1;
        }
        Some(name)
    }

    fn identified(
        &mut self,
        code: u32,
        operands: &[u64],
        place: &dyn Fn() -> Place,
    ) -> Result<(), Error> {
        match code {
            code::OPAQUE => only_operand("an opaque struct", operands).map(drop),
            _ => too_short("a named struct", 1, operands),
        }?;
        self.has_room()?;
        let placeholder = self.tables.types.slots.remove(&self.tables.types.defined);
        let name = self.unique_name();
        let is_opaque = code == code::OPAQUE;
        let fields = if is_opaque { Vec::new() } else { self.parts(operands, 1, None)? };
        let id = placeholder.unwrap_or_else(|| self.opaque());
        let name = name
            .or(self.module.types[id].name().cloned())
            .expect("a slot that is still to come is opaque");
        self.tables
            .types
            .late_bodies
            .extend(placeholder.filter(|_| !is_opaque).map(|id| (id, place())));
        let packed = operands[0] != 0;
        let ty = if is_opaque {
            Type::Opaque(name)
        } else {
            Type::Struct { name: Some(name), fields, packed }
        };
        self.module.types.complete(id, ty);
        self.fill_slot(id)
    }

    fn target(&mut self, operands: &[u64], with_fields: bool) -> Result<TypeId, Error> {
        fn counted<'o>(rest: &mut &'o [u64], what: &str) -> Result<&'o [u64], Error> {
            too_short("a target extension type", 1, rest)?;
            let (count, left) = (*rest.split_off_first().expect("it has one"), rest.len());
            let message =
                || format!("it claims {count} {what} parameters, but {left} operands follow");
            let list = usize::try_from(count).ok().and_then(|count| rest.split_off(..count));
            list.ok_or_else(|| Error::new("target-record", message()))
        }
        too_short("a target extension type", 1, operands)?;
        self.has_room()?;
        let mut rest = operands;
        let count = counted(&mut rest, "type").map_err(|error| error.in_operand(0))?.len();
        let types = self.parts(&operands[..=count], 1, None)?;
        let integers = if with_fields { counted(&mut rest, "integer")? } else { rest };
        let too_large = |_| Error::new("target-integer", "an integer parameter must be below 2^32");
        let integers = integers.iter().map(|&integer| integer.try_into().map_err(too_large));
        let integers: Vec<u32> = integers.collect::<Result<_, _>>()?;
        let name = Text(std::mem::take(&mut self.tables.types.name));
        target_types::check_counts(&name, types.len(), integers.len(), self.module.release())
            .map_err(|expected| TypeError::Parameters { name: name.clone(), expected })?;
        let ty = Type::Target { name, types, integers };
        if !with_fields {
            return Ok(self.module.types.admit(ty)?);
        }
        let mut fields = structured::decode(rest, self.strings)?;
        for field in &mut fields {
            if let Value::Type(id) = &mut field.value {
                *id = self.type_of(id.0.into())?;
            }
        }
        let stored = target_info::stored(&fields, self.module.common.void)?;
        Ok(self.module.types.declare(ty, stored)?)
    }
}
