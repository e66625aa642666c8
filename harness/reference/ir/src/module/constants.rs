//! Constants in the one form that LLVM keeps of each.
//!
//! LLVM makes an aggregate of zeros a zero, one of `undef`s an `undef`, and an array of small
//! numbers plain data. Which form a constant has decides how it is numbered and written.

use std::ops::Index;

use bitparity_model::module::{Constant, ConstantId, Module, Value};
use indexmap::IndexSet;

use super::Error;
use crate::target_types::Property;
use crate::{Type, TypeId, Types};

/// It holds no [`Value::String`], and [`Value::Bits`] has no high word that is zero.
#[derive(Default)]
pub(super) struct Constants(IndexSet<Constant>);

impl Index<ConstantId> for Constants {
    type Output = Constant;

    fn index(&self, id: ConstantId) -> &Constant {
        &self.0[id.index()]
    }
}

pub(super) struct Importer<'a> {
    constants: &'a mut Constants,
    plain: &'a Module,
    /// The interned type for each of the plain module's.
    ids: &'a [TypeId],
    addresses: &'a [TypeId],
    types: &'a Types,
    done: Vec<Option<ConstantId>>,
}

impl Constants {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn importer<'a>(
        &'a mut self,
        plain: &'a Module,
        ids: &'a [TypeId],
        addresses: &'a [TypeId],
        types: &'a Types,
    ) -> Importer<'a> {
        let done = vec![None; plain.constants.len()];
        Importer { constants: self, plain, ids, addresses, types, done }
    }
}

/// The width of an integer or a float.
pub(crate) fn scalar_bits(ty: &Type) -> Option<u32> {
    Some(match ty {
        Type::Integer(bits) => *bits,
        Type::Half | Type::Bfloat => 16,
        Type::Float => 32,
        Type::Double => 64,
        Type::X86Fp80 => 80,
        Type::Fp128 | Type::PpcFp128 => 128,
        _ => return None,
    })
}

/// The count and the element of an array or a fixed vector.
fn sequence(ty: &Type) -> Option<(u64, TypeId)> {
    match *ty {
        Type::Array { count, element } => Some((count, element)),
        Type::Vector { count, element, scalable: false } => Some((count.into(), element)),
        _ => None,
    }
}

impl Importer<'_> {
    /// Each step goes to a part of `ty`, so the recursion is as deep as that at most.
    pub(super) fn import(&mut self, id: ConstantId, ty: TypeId) -> Result<ConstantId, Error> {
        let missing = || Error::new("constant-id", format!("there is no constant {}", id.0));
        let constant = self.plain.constants.get(id.index()).ok_or_else(missing)?;
        match self.ids.get(constant.ty.index()) {
            _ if constant.value == Value::Unmodelled => {
                return Err(Error::not_modelled("a constant of this kind"));
            }
            Some(&own) if own == ty => {}
            Some(&own) => return Err(self.misfit(&format!("a `{}`", self.types.brief(own)), ty)),
            None => return Err(self.misfit("a constant with no type", ty)),
        }
        if let Some(done) = self.done[id.index()] {
            return Ok(done);
        }
        let value = self.value(&constant.value, ty)?;
        let done = self.add(ty, value);
        self.done[id.index()] = Some(done);
        Ok(done)
    }

    fn add(&mut self, ty: TypeId, value: Value) -> ConstantId {
        ConstantId(self.constants.0.insert_full(Constant { ty, value }).0 as u32)
    }

    fn misfit(&self, what: &str, ty: TypeId) -> Error {
        Error::new(
            "constant-type",
            format!("{what} is no value of type `{}`", self.types.brief(ty)),
        )
    }

    fn value(&mut self, value: &Value, ty: TypeId) -> Result<Value, Error> {
        let (types, variables) = (self.types, self.plain.variables.len());
        let address = |symbol: Option<usize>| match symbol.and_then(|at| self.addresses.get(at)) {
            Some(&own) if own == ty => Ok(value.clone()),
            Some(&own) => Err(self.misfit(&format!("an address `{}`", types.brief(own)), ty)),
            None => Err(Error::new("constant-id", "there is no symbol with this index")),
        };
        match value {
            Value::Zero => match &types[ty] {
                Type::Target { .. }
                    if !types.properties(ty).is_some_and(|all| all.has(Property::ZeroInit)) =>
                {
                    Err(self.misfit("zero", ty))
                }
                Type::X86Mmx | Type::X86Amx => Err(self.misfit("zero", ty)),
                _ => Ok(Value::Zero),
            },
            Value::Bits(words) => self.bits(words, ty),
            Value::Variable(index) => address(Some(*index as usize).filter(|&at| at < variables)),
            Value::Function(index) => address(Some(variables + *index as usize)),
            Value::String(bytes) => match types[ty] {
                Type::Array { element, .. } if types[element] == Type::Integer(8) => {
                    self.data(bytes.iter().map(|&byte| byte.into()).collect(), ty)
                }
                _ => Err(self.misfit("a string", ty)),
            },
            Value::Data(elements) => self.data(elements.clone(), ty),
            Value::Aggregate(parts) => {
                let part_types = match (&types[ty], sequence(&types[ty])) {
                    (Type::Struct { fields, .. }, _) if fields.len() == parts.len() => {
                        fields.clone()
                    }
                    (_, Some((count, element))) if count == parts.len() as u64 => {
                        vec![element; parts.len()]
                    }
                    _ => return Err(self.misfit(&format!("a list of {}", parts.len()), ty)),
                };
                let parts = parts.iter().zip(part_types).map(|(&part, ty)| self.import(part, ty));
                let parts = parts.collect::<Result<_, _>>()?;
                Ok(self.aggregate(parts, ty))
            }
            _ => Ok(value.clone()),
        }
    }

    fn bits(&self, words: &[u64], ty: TypeId) -> Result<Value, Error> {
        let width = scalar_bits(&self.types[ty]).ok_or_else(|| self.misfit("a number", ty))?;
        let mut words =
            words[..words.iter().rposition(|&word| word != 0).map_or(0, |at| at + 1)].to_vec();
        let Some(top) = words.last() else { return Ok(Value::Zero) };
        let used = words.len() as u64 * 64 - u64::from(top.leading_zeros());
        if used > width.into() {
            return Err(self.misfit(&format!("a number of {used} bits"), ty));
        }
        if self.types[ty] == Type::X86Fp80 {
            words = canonical_fp80(words[0], words.get(1).copied().unwrap_or(0));
        }
        Ok(Value::Bits(words))
    }

    /// Whether LLVM packs arrays and vectors of this type.
    fn is_packed(&self, element: TypeId) -> bool {
        matches!(scalar_bits(&self.types[element]), Some(8 | 16 | 32 | 64))
    }

    fn data(&mut self, elements: Vec<u64>, ty: TypeId) -> Result<Value, Error> {
        let fitting =
            sequence(&self.types[ty]).filter(|(count, _)| *count == elements.len() as u64);
        let misfit = || self.misfit(&format!("a list of {}", elements.len()), ty);
        let (_, element) = fitting.ok_or_else(misfit)?;
        if self.is_packed(element) {
            let is_zero = self.bits(&[elements.iter().fold(0, |all, one| all | one)], element)?;
            return Ok(if is_zero == Value::Zero { is_zero } else { Value::Data(elements) });
        }
        let parts = elements.iter().map(|&bits| {
            let value = self.bits(&[bits], element)?;
            Ok(self.add(element, value))
        });
        let parts = parts.collect::<Result<_, Error>>()?;
        Ok(self.aggregate(parts, ty))
    }

    fn aggregate(&self, parts: Vec<ConstantId>, ty: TypeId) -> Value {
        let values = || parts.iter().map(|&part| &self.constants[part].value);
        let uniform = [Value::Zero, Value::Undef, Value::Poison];
        if let Some(same) = uniform.into_iter().find(|same| values().all(|value| value == same)) {
            return same;
        }
        let number = |value: &Value| match value {
            Value::Zero => Some(0),
            Value::Bits(words) => Some(words[0]),
            _ => None,
        };
        let packed = sequence(&self.types[ty]).filter(|&(_, element)| self.is_packed(element));
        let data = packed.and_then(|_| values().map(number).collect());
        data.map_or(Value::Aggregate(parts), Value::Data)
    }
}

/// The x87 format has an explicit integer bit, and so encodings that no processor makes. LLVM
/// holds a pseudo-denormal as the normal number of that value, and an unnormal as a NaN.
fn canonical_fp80(significand: u64, top: u64) -> Vec<u64> {
    let top = match (top & 0x7fff, significand >> 63) {
        (0, 1) => top | 1,
        (1.., 0) => top | 0x7fff,
        _ => top,
    };
    if top == 0 { vec![significand] } else { vec![significand, top] }
}
