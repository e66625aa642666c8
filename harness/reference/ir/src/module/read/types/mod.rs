//! The type table, with each check that LLVM's reader makes and no other.
//!
//! That reader takes much that the parser would not: `void` in a struct, a function that returns a
//! label. It cuts ids and counts to 32 bits. A type that is named before its record is taken for an
//! opaque struct until then.

use bitparity_bitstream::{self as bitstream, Dialect, Reader};
use bitparity_model::module::TargetInfo;

use super::table::Table;
use super::{ModuleReader, bytes, records};
use crate::bounds::{MAX_ADDRESS_SPACE, MAX_WIDTH};
use crate::codes::{TARGET_TYPE_WITH_FIELDS, ty as code};
use crate::module::numbers::SIMPLE_TYPES;
use crate::module::{Error, Form, Place, target_info};
use crate::release::Rule;
use crate::structured::Value;
use crate::types::Stored;
use crate::{Name, Position, Type, TypeError, TypeId, structured, target_types};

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

impl ModuleReader<'_> {
    pub(super) fn types(
        &mut self,
        reader: &mut Reader<'_>,
        start: &bitstream::Place,
    ) -> Result<(), Error> {
        if self.table.count > 0 {
            let error = Error::new("type-tables", "the module has a second type table");
            return Err(error.at(Place::Record(start.clone())));
        }
        self.table.defined = 0;
        let read = records(reader, |record, place| {
            if record.code == TARGET_TYPE_WITH_FIELDS && self.dialect == Dialect::ExtArray {
                let is_bare = record.abbreviation.is_none();
                self.contents.form = if is_bare { Form::Schemaless } else { Form::Schema };
            }
            let id = self.table.defined;
            self.type_record(record.code, record.operands, place)?;
            if self.table.defined > id {
                self.contents.type_bits.push((self.table.slots[&id], place().bit));
            }
            Ok(())
        });
        // LLVM would have stopped at a cycle before it came to any later fault.
        if !self.release.has(Rule::RecursiveStructs)
            && let Some(place) = cycles::first(&self.contents.module.types, &self.table.late_bodies)
        {
            let error = Error::new("recursive", "the struct contains itself");
            return Err(error.at(Place::Record(place.clone())));
        }
        let (end, Table { count, defined, .. }) = (read?, &self.table);
        if count != defined {
            let message = format!("NUMENTRY announces {count} types, but the table has {defined}");
            return Err(Error::new("type-count", message).at(Place::Record(end)));
        }
        Ok(())
    }

    fn type_record(
        &mut self,
        code: u32,
        operands: &[u64],
        place: &dyn Fn() -> bitstream::Place,
    ) -> Result<(), Error> {
        let ty = match code {
            code::NUMENTRY => {
                too_short("the number of types", 1, operands)?;
                self.table.count = operands[0];
                self.table.slots.split_off(&operands[0]);
                return Ok(());
            }
            code::STRUCT_NAME => {
                self.table.name.extend(bytes(operands));
                return Ok(());
            }
            code::STRUCT_NAMED | code::OPAQUE => return self.identified(code, operands, place),
            code::TARGET_TYPE => self.target(operands, false)?,
            TARGET_TYPE_WITH_FIELDS if self.dialect == Dialect::ExtArray => {
                self.target(operands, true)?
            }
            _ => {
                let ty = self.literal_record(code, operands)?;
                self.literal(ty)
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
        let pointer = |space: u64| Type::Pointer(space as u32 & MAX_ADDRESS_SPACE);
        Ok(match code {
            code::INTEGER => Type::Integer(width("an integer type")?),
            code::BYTE if self.release.has(Rule::ByteTypes) => Type::Byte(width("a byte type")?),
            code::OPAQUE_POINTER => pointer(only_operand("a pointer type", operands)?),
            code::POINTER => {
                too_short("a typed pointer", 1, operands)?;
                self.part(operands, 0, Some(Position::Pointee))?;
                self.table.pointees.insert(self.table.defined, operands[0]);
                pointer(if let &[_, space] = operands { space } else { 0 })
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
                Some((_, Type::X86Mmx)) if !self.release.has(Rule::MmxType) => {
                    let element = self.literal(Type::Integer(64));
                    Type::Vector { count: 1, element, scalable: false }
                }
                Some((_, ty)) => ty.clone(),
                None => {
                    let message = format!("LLVM {} has no type with code {code}", self.release);
                    return Err(Error::new("type-code", message));
                }
            },
        })
    }

    pub(super) fn literal(&mut self, ty: Type) -> TypeId {
        let types = &mut self.contents.module.types;
        *self.table.literals.entry(ty).or_insert_with_key(|ty| {
            types.push(ty.clone());
            TypeId(types.len() as u32 - 1)
        })
    }

    /// The type with this id in the file.
    pub(super) fn type_of(&mut self, id: u64) -> Result<TypeId, Error> {
        let (id, count) = (u64::from(id as u32), self.table.count);
        if id >= count {
            let message = format!("it names type {id}, but the table has {count} types");
            return Err(Error::new("type-id", message));
        }
        if let Some(&ty) = self.table.slots.get(&id) {
            return Ok(ty);
        }
        let placeholder = self.opaque();
        self.table.slots.insert(id, placeholder);
        Ok(placeholder)
    }

    /// The type of a symbol's address. LLVM adds one to the table for each type of value, and a later
    /// record can name it.
    pub(super) fn address_of(&mut self, value: u64, space: u32) -> TypeId {
        let (ty, table) = (self.literal(Type::Pointer(space)), &mut self.table);
        if table.addressed.insert((space, value as u32)) {
            table.slots.insert(table.count, ty);
            table.pointees.insert(table.count, value);
            table.count += 1;
        }
        ty
    }

    /// The id of what the typed pointer with this id points to.
    pub(super) fn pointee(&self, id: u64) -> Option<u64> {
        self.table.pointees.get(&u64::from(id as u32)).copied()
    }

    fn opaque(&mut self) -> TypeId {
        let types = &mut self.contents.module.types;
        types.push(Type::Opaque(Name::Number(self.table.unnamed)));
        self.table.unnamed += 1;
        TypeId(types.len() as u32 - 1)
    }

    fn part(
        &mut self,
        operands: &[u64],
        at: usize,
        position: Option<Position>,
    ) -> Result<TypeId, Error> {
        let id = operands[at];
        let part = self.type_of(id).map_err(|error| error.in_operand(at))?;
        let ty = &self.contents.module.types[part.index()];
        match position.filter(|position| !position.admits(ty, self.release)) {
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
        let count = self.table.count;
        match self.table.defined < count {
            true => Ok(()),
            false => {
                Err(Error::new("type-surplus", format!("NUMENTRY announces only {count} types")))
            }
        }
    }

    fn fill_slot(&mut self, ty: TypeId) -> Result<(), Error> {
        self.has_room()?;
        let id = self.table.defined;
        if self.table.slots.insert(id, ty).is_some() {
            let message =
                format!("type {id} is used before this record, as only a named struct may be");
            return Err(Error::new("forward-reference", message));
        }
        self.table.defined += 1;
        Ok(())
    }

    /// A name that is taken gets a number, from one count for the whole context.
    fn unique_name(&mut self) -> Option<Name> {
        let stem = String::from_utf8_lossy(&std::mem::take(&mut self.table.name)).into_owned();
        let mut name = Some(stem.clone()).filter(|name| !name.is_empty())?;
        while !self.table.names.insert(name.clone()) {
            name = format!("{stem}.{}", self.table.renamed);
            self.table.renamed += 1;
        }
        Some(Name::Text(name))
    }

    fn identified(
        &mut self,
        code: u32,
        operands: &[u64],
        place: &dyn Fn() -> bitstream::Place,
    ) -> Result<(), Error> {
        match code {
            code::OPAQUE => only_operand("an opaque struct", operands).map(drop),
            _ => too_short("a named struct", 1, operands),
        }?;
        self.has_room()?;
        let placeholder = self.table.slots.remove(&self.table.defined);
        let id = placeholder.unwrap_or_else(|| self.opaque());
        let number = self.contents.module.types[id.index()].name().cloned();
        let name = self.unique_name().or(number).expect("a slot that is still to come is opaque");
        self.contents.module.types[id.index()] = match code {
            code::OPAQUE => Type::Opaque(name),
            _ => {
                let fields = self.parts(operands, 1, None)?;
                self.table.late_bodies.extend(placeholder.map(|id| (id, place())));
                Type::Struct { name: Some(name), fields, packed: operands[0] != 0 }
            }
        };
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
        let name = String::from_utf8_lossy(&std::mem::take(&mut self.table.name)).into_owned();
        target_types::check_counts(&name, types.len(), integers.len(), self.release)
            .map_err(|expected| TypeError::Parameters { name: name.clone(), expected })?;
        let id = self.literal(Type::Target { name, types, integers });
        if with_fields {
            self.fields(id, rest)?;
        }
        Ok(id)
    }

    fn fields(&mut self, of: TypeId, operands: &[u64]) -> Result<(), Error> {
        let mut fields = structured::decode(operands, self.strings)?;
        for field in &mut fields {
            if let Value::Type(id) = &mut field.value {
                *id = self.type_of(id.0.into())?;
            }
        }
        let Stored { layout, can_be_global, has_zero_init } =
            target_info::stored(&fields, self.literal(Type::Void))?;
        let info = TargetInfo { of, layout, can_be_global, has_zero_init };
        let (rule, what) = match self.table.infos.insert(of, info) {
            None => {
                self.contents.module.target_infos.push(info);
                return Ok(());
            }
            Some(earlier) if earlier == info => return Ok(()),
            Some(earlier) if earlier.layout == layout => ("wrong-properties", "other properties"),
            Some(_) => ("wrong-layout", "another layout type"),
        };
        Err(Error::new(rule, format!("an earlier record gave this target type {what}")))
    }
}
