//! Function types from a signature and its overload types.

use super::signature::Pattern;
use super::{Derivation, Signature};
use crate::limits::MANGLED_BYTES;
use crate::release::Rule;
use crate::{Type, TypeError, TypeId, Types};

/// Why overload types give no function type, or no name. A release build of LLVM checks none of
/// this: it crashes, or goes on with a type that cannot exist.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OverloadError {
    /// There are too few.
    #[error("it takes {needed} overload type{}, not {given}", if *needed == 1 { "" } else { "s" })]
    Missing {
        /// How many the signature has.
        needed: usize,
        /// How many were given.
        given: usize,
    },
    /// Another type is to follow from one of them, and none does.
    #[error("`{overload}` {why}")]
    Underivable {
        /// The overload type or its element, as text.
        overload: String,
        /// What it lacks.
        why: &'static str,
    },
    /// A type that follows from them is not valid.
    #[error(transparent)]
    Type(#[from] TypeError),
    /// A type has no spelling in a name.
    #[error("`{0}` has no mangled form")]
    NoMangling(String),
    /// See [`MANGLED_BYTES`].
    #[error("the mangled name is longer than the limit of {MANGLED_BYTES} bytes")]
    TooLong,
}

impl Signature {
    /// The function type with these overload types. As in LLVM, surplus ones are ignored and their
    /// kinds are not checked: [`overloads_of`](Self::overloads_of) does that.
    pub fn function_type(
        &self,
        types: &mut Types,
        overloads: &[TypeId],
    ) -> Result<TypeId, OverloadError> {
        let (needed, given) = (self.overload_count(), overloads.len());
        if given < needed {
            return Err(OverloadError::Missing { needed, given });
        }
        let result = build(&self.result, types, overloads)?;
        let parameters = build_all(&self.parameters, types, overloads)?;
        Ok(types.intern(Type::Function { result, parameters, variadic: self.variadic })?)
    }
}

fn build_all(
    patterns: &[Pattern],
    types: &mut Types,
    overloads: &[TypeId],
) -> Result<Vec<TypeId>, OverloadError> {
    patterns.iter().map(|pattern| build(pattern, types, overloads)).collect()
}

/// `overloads` holds every one that the pattern names.
pub(super) fn build(
    pattern: &Pattern,
    types: &mut Types,
    overloads: &[TypeId],
) -> Result<TypeId, OverloadError> {
    let ty = match *pattern {
        Pattern::Fixed(ref ty) => ty.clone(),
        Pattern::Mmx if types.release().has(Rule::MmxType) => Type::X86Mmx,
        Pattern::Mmx => {
            Type::Vector { count: 1, element: types.intern(Type::Integer(64))?, scalable: false }
        }
        Pattern::Vector { count, scalable, ref element } => {
            Type::Vector { count, element: build(element, types, overloads)?, scalable }
        }
        Pattern::Struct(ref fields) => {
            Type::Struct { name: None, fields: build_all(fields, types, overloads)?, packed: false }
        }
        Pattern::Overload(index) => return Ok(overloads[index]),
        Pattern::Derived(of, how) => return derive(types, overloads[of], how),
        Pattern::SameWidth(of, ref element) => {
            let element = build(element, types, overloads)?;
            return with_scalar(types, overloads[of], element);
        }
    };
    Ok(types.intern(ty)?)
}

/// The element of a vector; for any other type, itself.
pub(super) fn scalar_of(types: &Types, id: TypeId) -> TypeId {
    match types[id] {
        Type::Vector { element, .. } => element,
        _ => id,
    }
}

/// `scalar`, in a vector as long as `shape` if that is one.
fn with_scalar(types: &mut Types, shape: TypeId, scalar: TypeId) -> Result<TypeId, OverloadError> {
    match types[shape] {
        Type::Vector { .. } => Ok(types.intern(types[shape].map_parts(|_| scalar))?),
        _ => Ok(scalar),
    }
}

pub(super) fn float_bits(ty: &Type) -> Option<u32> {
    match ty {
        Type::Half | Type::Bfloat => Some(16),
        Type::Float => Some(32),
        Type::Double => Some(64),
        Type::X86Fp80 => Some(80),
        Type::Fp128 | Type::PpcFp128 => Some(128),
        _ => None,
    }
}

/// Odd widths and counts are rounded down, as a release build of LLVM does.
fn derive(types: &mut Types, from: TypeId, how: Derivation) -> Result<TypeId, OverloadError> {
    use Derivation as How;
    let scalar = scalar_of(types, from);
    let lacks = |id, why| OverloadError::Underivable { overload: types.brief(id), why };
    let new_scalar = match (how, &types[from], &types[scalar]) {
        (How::Same, ..) => return Ok(from),
        (How::PointerTo, ..) | (How::PointerToElement, Type::Vector { .. }, _) => {
            return Ok(types.intern(Type::Pointer(0))?);
        }
        (How::Extended, _, Type::Integer(bits)) => Type::Integer(bits * 2),
        (How::Extended, ..) => return Err(lacks(scalar, "is no integer, and cannot be extended")),
        (How::Truncated, _, Type::Integer(bits)) => Type::Integer(bits / 2),
        (How::Truncated, Type::Vector { .. }, Type::Double) => Type::Float,
        (How::Truncated, Type::Vector { .. }, Type::Float) => Type::Half,
        (How::Truncated, Type::Vector { .. }, Type::Byte(bits)) => Type::Integer(bits / 2),
        (How::Truncated, ..) => return Err(lacks(scalar, "has no type of half its width")),
        (How::Element, Type::Vector { .. }, _) => return Ok(scalar),
        (How::Bitcast, Type::Vector { .. }, Type::Integer(bits) | Type::Byte(bits)) => {
            Type::Integer(*bits)
        }
        (How::Bitcast, Type::Vector { .. }, other) => {
            Type::Integer(float_bits(other).ok_or_else(|| lacks(scalar, "has no width"))?)
        }
        (How::Fraction(divisor), &Type::Vector { count, element, scalable }, _) => {
            let count = count.checked_div(divisor.into()).unwrap_or(0);
            return Ok(types.intern(Type::Vector { count, element, scalable })?);
        }
        (How::Subdivided2, &Type::Vector { count, element, scalable }, _) => {
            let count = count.checked_mul(2).ok_or(TypeError::VectorCount)?;
            let doubled = types.intern(Type::Vector { count, element, scalable })?;
            return derive(types, doubled, How::Truncated);
        }
        (How::Subdivided4, ..) => {
            let halfway = derive(types, from, How::Subdivided2)?;
            return derive(types, halfway, How::Subdivided2);
        }
        _ => return Err(lacks(from, "is no vector")),
    };
    let new_scalar = types.intern(new_scalar)?;
    with_scalar(types, from, new_scalar)
}
