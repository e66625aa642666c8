//! The module's constants. A constant's place in the module's table is its number in the file.

use bitparity_bitstream::Reader;
use bitparity_model::module::{Constant, ConstantId, Value};

use super::{ModuleReader, bytes, records};
use crate::Type;
use crate::codes::constant as code;
use crate::module::constants::scalar_bits;
use crate::module::numbers::unrotate_sign;
use crate::module::{Error, Place};

impl ModuleReader<'_> {
    pub(super) fn constants(&mut self, reader: &mut Reader<'_>) -> Result<(), Error> {
        let mut current = None;
        records(reader, |record, place| {
            if record.code == code::SETTYPE {
                let empty = || Error::new("constant-record", "SETTYPE names no type");
                current = Some(self.type_of(*record.operands.first().ok_or_else(empty)?)?);
                return Ok(());
            }
            let ty = current.unwrap_or_else(|| self.literal(Type::Integer(32)));
            let types = &self.contents.module.types;
            let scalar =
                if let Type::Vector { element, .. } = types[ty.index()] { element } else { ty };
            let value = value(record.code, record.operands, &types[scalar.index()]);
            if value.is_none() && self.contents.passed_over.is_none() {
                self.pass_over(&format!("a constant with code {}", record.code), &place());
            }
            let value = value.unwrap_or(Value::Unmodelled);
            self.contents.module.constants.push(Constant { ty, value });
            Ok(())
        })
        .map(drop)
    }

    /// A value may be named before its record, so this waits for the module's end.
    pub(super) fn check_constants(&mut self) -> Result<(), Error> {
        let module = &mut self.contents.module;
        let count = module.constants.len();
        for Constant { value, .. } in &mut module.constants {
            if matches!(value, Value::Aggregate(parts) if parts.iter().any(|id| id.index() >= count))
            {
                *value = Value::Unmodelled;
            }
        }
        for (variable, place) in module.variables.iter().zip(&self.places[0]) {
            if let Some(id) = variable.initializer.filter(|id| id.index() >= count) {
                let message =
                    format!("its initializer is value {}, but the module has {count}", id.0);
                return Err(Error::new("constant-id", message).at(Place::Record(place.clone())));
            }
        }
        Ok(())
    }
}

/// None for what is not modelled, which LLVM may or may not read. For a vector, `ty` is its element.
fn value(code: u32, operands: &[u64], ty: &Type) -> Option<Value> {
    let bits = |mut words: Vec<u64>| {
        let width = scalar_bits(ty)?;
        words.truncate(width.div_ceil(64) as usize);
        if let Some(top) = words.get_mut(width as usize / 64) {
            *top &= (1 << (width % 64)) - 1;
        }
        Some(Value::Bits(words))
    };
    match (code, operands, ty) {
        (code::NULL, ..) => Some(Value::Zero),
        (code::UNDEF, ..) => Some(Value::Undef),
        (code::POISON, ..) => Some(Value::Poison),
        (code::INTEGER, &[first, ..], Type::Integer(..=64)) => bits(vec![unrotate_sign(first)]),
        (code::WIDE_INTEGER, [_, ..], Type::Integer(_)) => {
            bits(operands.iter().map(|&word| unrotate_sign(word)).collect())
        }
        (code::FLOAT, &[top, low], Type::X86Fp80) => {
            bits(vec![top << 16 | low & 0xffff, top >> 48])
        }
        (code::FLOAT, [_, ..], _) => bits(operands.to_vec()),
        (code::STRING, ..) => Some(Value::String(bytes(operands)[..].into())),
        (code::CSTRING, ..) => Some(Value::String([bytes(operands), vec![0]].concat()[..].into())),
        (code::DATA, ..) => Some(Value::Data(operands.to_vec())),
        (code::AGGREGATE, ..) => {
            Some(Value::Aggregate(operands.iter().map(|&id| ConstantId(id as u32)).collect()))
        }
        _ => None,
    }
}
