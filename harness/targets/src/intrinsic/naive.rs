//! A naive maker of function types from descriptors, kept apart from the reference's on purpose.
//!
//! The generator makes nearly right declarations with it. The checks learn from it, and not from
//! the implementation's own word, that LLVM's behaviour is undefined for a case. Its types are
//! never compared with anything.

use std::slice::Iter;

use bitparity_model::intrinsics::{Derivation, Descriptor};
use bitparity_model::types::{Type, TypeId};
use bitparity_protocol::{Finding, Role, Stop};

use super::compare::invalid;

/// A condition that LLVM only asserts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hazard {
    Missing,
    WrongKind,
    NoNarrowerFloat,
    InvalidType,
    Unmangled,
}

impl Hazard {
    /// What LLVM does then.
    pub(super) fn fault(self) -> &'static str {
        match self {
            Self::Missing => "reads a missing overload type out of bounds",
            Self::WrongKind => "derives a type from an overload type of the wrong kind",
            Self::NoNarrowerFloat => "narrows a float that has no narrower type",
            Self::InvalidType => "makes an invalid type from overload types",
            Self::Unmangled => "mangles a type that has no mangled form",
        }
    }

    /// The finding for an oracle that did not refuse. Whether undefined behaviour ends in a crash
    /// or in an answer varies with the build, so both have one signature.
    pub(super) fn finding(self, described: &str, answer: Result<String, Stop>) -> Stop {
        let finding = |end: &str| {
            let summary = format!("LLVM {} for {described}, and {end}", self.fault());
            invalid(Role::Oracle, self.fault(), summary).refused_by(Role::Implementation)
        };
        match answer {
            Ok(answer) => finding("goes on").message(answer).into(),
            Err(Stop::Finding(death)) => {
                let Finding { kind, message, crash, .. } = *death;
                Finding { kind, message, crash, ..finding("dies") }.into()
            }
            Err(other) => other,
        }
    }
}

/// A growing table of types.
#[derive(Default)]
pub(super) struct Naive {
    pub(super) types: Vec<Type>,
    pub(super) has_mmx: bool,
}

impl Naive {
    pub(super) fn over(types: &[Type]) -> Self {
        Self { types: types.to_vec(), has_mmx: false }
    }

    pub(super) fn add(&mut self, ty: Type) -> TypeId {
        let known = self.types.iter().position(|known| *known == ty);
        TypeId(known.unwrap_or_else(|| {
            self.types.push(ty);
            self.types.len() - 1
        }) as u32)
    }

    pub(super) fn get(&self, id: TypeId) -> Type {
        self.types[id.index()].clone()
    }

    /// The function type, if LLVM can make it and its name.
    pub(super) fn instance(
        &mut self,
        descriptors: &[Descriptor],
        overloads: &[TypeId],
    ) -> Result<TypeId, Hazard> {
        if overloads.len() < descriptors.iter().filter_map(|&d| decides(d)).count() {
            return Err(Hazard::Missing);
        }
        let variadic = descriptors.last() == Some(&Descriptor::VarArg);
        let mut rest = descriptors[..descriptors.len() - usize::from(variadic)].iter();
        let (result, mut parameters) = (self.next(&mut rest, overloads)?, Vec::new());
        while rest.len() > 0 {
            parameters.push(self.next(&mut rest, overloads)?);
        }
        let never = |id| matches!(self.get(id), Type::Function { .. } | Type::Label);
        if never(result)
            || self.get(result) == Type::Metadata
            || parameters.iter().any(|&id| never(id) || self.get(id) == Type::Void)
        {
            return Err(Hazard::InvalidType);
        }
        if overloads.iter().any(|&id| self.is_unmangled(id)) {
            return Err(Hazard::Unmangled);
        }
        Ok(self.add(Type::Function { result, parameters, variadic }))
    }

    /// What could go wrong when LLVM matches the last type, a function, and mangles its name.
    pub(super) fn hazard_in_matching(&mut self, descriptors: &[Descriptor]) -> Option<Hazard> {
        let (mut rest, mut overloads) = (descriptors.iter(), Vec::new());
        let function = self.types.last()?.clone();
        function.parts().for_each(|part| self.bind(&mut rest, Some(part), &mut overloads));
        let bound = |of: u32| overloads.get(of as usize).copied().flatten();
        let underivable = descriptors.iter().find_map(|&descriptor| match descriptor {
            // The matcher itself checks that a type is a vector.
            Descriptor::Derived { of, how } => bound(of)
                .filter(|&id| matches!(self.get(id), Type::Vector { .. }))
                .and_then(|id| self.derive(id, how).err()),
            _ => None,
        });
        let unmangled = overloads.iter().flatten().any(|&id| self.is_unmangled(id));
        underivable.or(unmangled.then_some(Hazard::Unmangled))
    }

    /// Whether a derived type divides a width or a length with a remainder. LLVM asserts that it
    /// does not, and otherwise rounds down.
    pub(super) fn has_remainder(&self, descriptors: &[Descriptor], overloads: &[TypeId]) -> bool {
        descriptors.iter().any(|&descriptor| {
            let Descriptor::Derived { of, how } = descriptor else { return false };
            let (count, scalar) = match overloads.get(of as usize).map(|&id| self.get(id)) {
                Some(Type::Vector { count, element, .. }) => (count, self.get(element)),
                Some(scalar) => (0, scalar),
                None => return false,
            };
            let bits = width(&scalar).unwrap_or(0);
            match how {
                Derivation::Fraction(divisor) => !count.is_multiple_of(divisor.into()),
                Derivation::Truncated | Derivation::Subdivided2 => !bits.is_multiple_of(2),
                Derivation::Subdivided4 => !bits.is_multiple_of(4),
                _ => false,
            }
        })
    }

    fn bind(&self, rest: &mut Iter<Descriptor>, ty: Option<TypeId>, to: &mut Vec<Option<TypeId>>) {
        let Some(&descriptor) = rest.next() else { return };
        to.extend(decides(descriptor).map(|_| ty));
        let parts: Vec<_> = ty.iter().flat_map(|id| self.types[id.index()].parts()).collect();
        (0..part_count(descriptor)).for_each(|at| self.bind(rest, parts.get(at).copied(), to));
    }

    fn is_unmangled(&self, id: TypeId) -> bool {
        let ty = &self.types[id.index()];
        matches!(ty, Type::Token | Type::Label)
            || ty.name().is_none() && ty.parts().any(|part| self.is_unmangled(part))
    }

    fn next(&mut self, rest: &mut Iter<Descriptor>, given: &[TypeId]) -> Result<TypeId, Hazard> {
        use Descriptor as D;
        let &descriptor = rest.next().ok_or(Hazard::InvalidType)?;
        let parts = (0..part_count(descriptor)).map(|_| self.next(rest, given));
        let parts = parts.collect::<Result<Vec<_>, _>>()?;
        let overload = |index: u32| given.get(index as usize).copied().ok_or(Hazard::Missing);
        let target =
            |name: &str| Type::Target { name: name.into(), types: vec![], integers: vec![] };
        let ty = match descriptor {
            D::Void | D::VarArg => Type::Void,
            D::Mmx if self.has_mmx => Type::X86Mmx,
            D::Mmx => vector(1, self.add(Type::Integer(64)), false),
            D::Amx => Type::X86Amx,
            D::Token => Type::Token,
            D::Metadata => Type::Metadata,
            D::Half => Type::Half,
            D::Bfloat => Type::Bfloat,
            D::Float => Type::Float,
            D::Double => Type::Double,
            D::Quad => Type::Fp128,
            D::PpcQuad => Type::PpcFp128,
            D::Svcount => target("aarch64.svcount"),
            D::Externref => target("wasm.externref"),
            D::Funcref => target("wasm.funcref"),
            D::Integer(bits) => Type::Integer(bits),
            D::Pointer(space) | D::TypedPointer(space) => Type::Pointer(space),
            D::Vector(count) => vector(count, parts[0], false),
            D::ScalableVector(count) => vector(count, parts[0], true),
            D::Struct(_) if parts.iter().any(|&part| !self.is_field(part)) => {
                return Err(Hazard::InvalidType);
            }
            D::Struct(_) => Type::Struct { name: None, fields: parts, packed: false },
            D::Any { index, .. }
            | D::PointerVector { index, .. }
            | D::ElementPointer { index, .. } => return overload(index),
            D::Derived { of, how } => return self.derive(overload(of)?, how),
            D::SameWidth(of) => match self.get(overload(of)?) {
                Type::Vector { count, scalable, .. } => vector(count, parts[0], scalable),
                _ => return Ok(parts[0]),
            },
        };
        Ok(self.add(ty))
    }

    pub(super) fn is_field(&self, id: TypeId) -> bool {
        use Type::{Function, Label, Metadata, Token, Void};
        !matches!(self.get(id), Void | Label | Metadata | Token | Function { .. })
    }

    fn derive(&mut self, from: TypeId, how: Derivation) -> Result<TypeId, Hazard> {
        use Derivation as How;
        let (length, scalar) = match self.get(from) {
            Type::Vector { count, element, scalable } => (Some((count, scalable)), element),
            _ => (None, from),
        };
        let (times, per, halvings) = match how {
            How::Same => return Ok(from),
            How::PointerTo => return Ok(self.add(Type::Pointer(0))),
            How::Truncated if matches!(self.get(from), Type::Integer(_)) => (1, 1, 1),
            How::Extended => (1, 1, 0),
            _ if length.is_none() => return Err(Hazard::WrongKind),
            How::PointerToElement => return Ok(self.add(Type::Pointer(0))),
            How::Element => return Ok(scalar),
            How::Bitcast => (1, 1, 0),
            How::Fraction(divisor) => (1, divisor.into(), 0),
            How::Truncated => (1, 1, 1),
            How::Subdivided2 => (2, 1, 1),
            How::Subdivided4 => (4, 1, 2),
        };
        let mut scalar = match (how, self.get(scalar)) {
            (How::Extended, Type::Integer(bits)) => Type::Integer(2 * bits),
            (How::Extended, _) => return Err(Hazard::WrongKind),
            (How::Bitcast, ty) => Type::Integer(width(&ty).ok_or(Hazard::WrongKind)?),
            (_, ty) => ty,
        };
        for _ in 0..halvings {
            scalar = match scalar {
                Type::Integer(bits) | Type::Byte(bits) => Type::Integer(bits / 2),
                Type::Double => Type::Float,
                Type::Float => Type::Half,
                _ if width(&scalar).is_some() => return Err(Hazard::NoNarrowerFloat),
                _ => return Err(Hazard::WrongKind),
            };
        }
        if matches!(scalar, Type::Integer(0 | 0x80_0001..)) {
            return Err(Hazard::InvalidType);
        }
        let scalar = self.add(scalar);
        let Some((count, scalable)) = length else { return Ok(scalar) };
        let count = count.checked_mul(times).and_then(|count| count.checked_div(per));
        let count = count.filter(|&count| count > 0).ok_or(Hazard::InvalidType)?;
        Ok(self.add(vector(count, scalar, scalable)))
    }
}

pub(super) fn vector(count: u32, element: TypeId, scalable: bool) -> Type {
    Type::Vector { count, element, scalable }
}

/// The overload type that this descriptor decides.
pub(super) fn decides(descriptor: Descriptor) -> Option<u32> {
    match descriptor {
        Descriptor::Any { index, .. }
        | Descriptor::PointerVector { index, .. }
        | Descriptor::ElementPointer { index, .. } => Some(index),
        _ => None,
    }
}

fn part_count(descriptor: Descriptor) -> usize {
    use Descriptor::{SameWidth, ScalableVector, Struct, TypedPointer, Vector};
    match descriptor {
        Struct(fields) => fields as usize,
        Vector(_) | ScalableVector(_) | TypedPointer(_) | SameWidth(_) => 1,
        _ => 0,
    }
}

fn width(ty: &Type) -> Option<u32> {
    match *ty {
        Type::Integer(bits) | Type::Byte(bits) => Some(bits),
        Type::Half | Type::Bfloat => Some(16),
        Type::Float => Some(32),
        Type::Double => Some(64),
        Type::X86Fp80 => Some(80),
        Type::Fp128 | Type::PpcFp128 => Some(128),
        _ => None,
    }
}

/// The types that `roots` are made of, and where the roots are among them.
pub(super) fn only(types: &[Type], roots: &[TypeId]) -> (Vec<Type>, Vec<TypeId>) {
    let mut needed = vec![false; types.len()];
    roots.iter().for_each(|root| needed[root.index()] = true);
    for (index, ty) in types.iter().enumerate().rev() {
        if needed[index] {
            ty.parts().for_each(|part| needed[part.index()] = true);
        }
    }
    let (mut kept, mut places) = (Vec::new(), Vec::<TypeId>::new());
    for (ty, needed) in types.iter().zip(needed) {
        let ty = needed.then(|| ty.map_parts(|part| places[part.index()]));
        places.push(TypeId(kept.len() as u32));
        kept.extend(ty);
    }
    (kept, roots.iter().map(|root| places[root.index()]).collect())
}
