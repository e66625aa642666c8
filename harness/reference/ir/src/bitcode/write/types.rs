//! The type table.

use bitparity_bitstream::Op::{Array, Char6, ExtArray, Fixed, Literal, Vbr};
use bitparity_model::structured::Form;

use super::file::{File, Written};
use crate::codes::{TARGET_TYPE_WITH_FIELDS, block, ty as code};
use crate::records::numbers::SIMPLE_TYPES;
use crate::release::Rule;
use crate::types::Stored;
use crate::{Error, Name, Type, TypeId, structured, target_info};

impl File<'_> {
    pub(super) fn types(&mut self) -> Written {
        let (types, id) = (&self.module.types, Fixed(self.numbering.type_bits()));
        self.out.enter_block(block::TYPES, 4)?;
        if self.release.has(Rule::TypedPointerAbbreviation) {
            self.define(code::POINTER, &[id, Literal(0)])?;
        }
        let pointer = self.define(code::OPAQUE_POINTER, &[Literal(0)])?;
        let function = self.define(code::FUNCTION, &[Fixed(1), Array, id])?;
        let literal = self.define(code::STRUCT_ANON, &[Fixed(1), Array, id])?;
        let char6 = Some(self.define(code::STRUCT_NAME, &[Array, Char6])?);
        let named = self.define(code::STRUCT_NAMED, &[Fixed(1), Array, id])?;
        let array = self.define(code::ARRAY, &[Vbr(8), id])?;
        let mut with_fields = None;

        self.record(None, code::NUMENTRY, &[self.numbering.types.len() as u64])?;
        for index in 0..self.numbering.types.len() {
            let id = self.numbering.types[index];
            let ty = &types[id];
            match (ty, ty.name()) {
                (Type::Target { name, .. }, _) => self.text(char6, code::STRUCT_NAME, name)?,
                (_, Some(Name::Text(name))) if !name.is_empty() => {
                    self.text(char6, code::STRUCT_NAME, name)?;
                }
                _ => {}
            }
            let parts = ty.parts().map(|part| self.numbering.ty(part));
            let after = |first: u64| [first].into_iter().chain(parts).collect::<Vec<_>>();
            let (abbreviation, code, operands) = match ty {
                Type::Integer(bits) => (None, code::INTEGER, after((*bits).into())),
                Type::Byte(bits) => (None, code::BYTE, after((*bits).into())),
                Type::Pointer(space) => {
                    ((*space == 0).then_some(pointer), code::OPAQUE_POINTER, after((*space).into()))
                }
                Type::Vector { count, scalable, .. } => {
                    let mut operands = after((*count).into());
                    operands.extend(scalable.then_some(1));
                    (None, code::VECTOR, operands)
                }
                Type::Array { count, .. } => (Some(array), code::ARRAY, after(*count)),
                Type::Struct { name: None, packed, .. } => {
                    (Some(literal), code::STRUCT_ANON, after((*packed).into()))
                }
                Type::Struct { packed, .. } => {
                    (Some(named), code::STRUCT_NAMED, after((*packed).into()))
                }
                Type::Opaque(_) => (None, code::OPAQUE, after(0)),
                Type::Function { variadic, .. } => {
                    (Some(function), code::FUNCTION, after((*variadic).into()))
                }
                Type::Target { types, integers, .. } => {
                    let mut operands = after(types.len() as u64);
                    operands.extend((self.form != Form::Stock).then_some(integers.len() as u64));
                    operands.extend(integers.iter().map(|&integer| u64::from(integer)));
                    if self.form == Form::Stock {
                        (None, code::TARGET_TYPE, operands)
                    } else {
                        operands.extend(self.fields(id)?);
                        if self.form == Form::Schema && with_fields.is_none() {
                            with_fields = Some(self.define_target()?);
                        }
                        (with_fields, TARGET_TYPE_WITH_FIELDS, operands)
                    }
                }
                _ => {
                    let simple = SIMPLE_TYPES.iter().find(|(_, simple)| simple == ty);
                    (None, simple.expect("every other type has no operands").0, vec![])
                }
            };
            self.record(abbreviation, code, &operands)?;
        }
        Ok(self.out.end_block()?)
    }

    fn fields(&mut self, id: TypeId) -> Result<Vec<u64>, Error> {
        let stored = self.module.types.stored(id)?;
        let layout = TypeId(self.numbering.ty(stored.layout) as u32);
        // Where the layout is not `void`, no type with its number is.
        let void = if stored.layout == self.module.common.void { layout } else { TypeId(u32::MAX) };
        let defaults = (self.form == Form::Schemaless).then_some(void);
        let fields = target_info::fields(Stored { layout, ..stored }, defaults);
        Ok(structured::encode(&fields, &mut self.strings)?)
    }

    fn define_target(&mut self) -> Result<u32, Error> {
        let bits = self.numbering.type_bits();
        let mut ops = vec![ExtArray(0), Fixed(bits), ExtArray(0), Vbr(6)];
        ops.extend(structured::abbreviation(&target_info::schema(), bits, &mut self.strings)?);
        self.define(TARGET_TYPE_WITH_FIELDS, &ops)
    }
}
