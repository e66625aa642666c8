//! Whether a function type is an instance of a signature, and if not, why.

use super::instantiate::{build, float_bits, scalar_of};
use super::signature::{Constraint, Pattern, Shown};
use super::{AnyKind, Derivation, Signature};
use crate::release::Rule;
use crate::{Type, TypeId, Types};

/// The first thing, in the order in which the release looks, that is wrong with a function type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Mismatch {
    /// The result, or a field of it, is wrong.
    #[error("returns {expected}, not {found}")]
    Result {
        /// What it should be.
        expected: String,
        /// What it is.
        found: String,
    },
    /// A parameter is wrong.
    #[error("takes {expected} as parameter {index}, not {found}")]
    Parameter {
        /// Which one, from 0.
        index: usize,
        /// What it should be.
        expected: String,
        /// What it is.
        found: String,
    },
    /// There are too many parameters, or too few.
    #[error("takes {expected} parameter{}, not {found}", if *expected == 1 { "" } else { "s" })]
    Count {
        /// How many there should be.
        expected: usize,
        /// How many there are.
        found: usize,
    },
    /// `...` is missing or surplus.
    #[error("{} variadic", if *expected { "is" } else { "is not" })]
    Variadic {
        /// Whether it should be there.
        expected: bool,
    },
    /// The type is no function type.
    #[error("is a function")]
    NoFunction,
}

impl Signature {
    /// The overload types with which `function` is an instance of this signature.
    pub fn overloads_of(
        &self,
        types: &mut Types,
        function: TypeId,
    ) -> Result<Vec<TypeId>, Mismatch> {
        let Type::Function { result, parameters, variadic } = types[function].clone() else {
            return Err(Mismatch::NoFunction);
        };
        let (expected, found) = (self.parameters.len(), parameters.len());
        let count =
            |is_wrong| if is_wrong { Err(Mismatch::Count { expected, found }) } else { Ok(()) };
        let is_strict = types.release().has(Rule::StrictSignatures);

        let mut matcher = Matcher { signature: self, types, decided: vec![], deferred: vec![] };
        matcher.visit(None, &self.result, result)?;
        count(is_strict && found != expected)?;
        for (index, (pattern, &ty)) in self.parameters.iter().zip(&parameters).enumerate() {
            matcher.visit(Some(index), pattern, ty)?;
        }
        count(found > expected)?;
        for (slot, pattern, ty) in std::mem::take(&mut matcher.deferred) {
            matcher.check(slot, pattern, ty)?;
        }
        count(found < expected)?;
        match variadic == self.variadic {
            true => Ok(matcher.decided),
            false => Err(Mismatch::Variadic { expected: self.variadic }),
        }
    }
}

/// A parameter's index, or none for the result.
type Slot = Option<usize>;

struct Matcher<'a> {
    signature: &'a Signature,
    types: &'a mut Types,
    /// The overload types so far.
    decided: Vec<TypeId>,
    /// The places that depend on an overload type which is decided after them.
    deferred: Vec<(Slot, &'a Pattern, TypeId)>,
}

impl<'a> Matcher<'a> {
    fn visit(&mut self, slot: Slot, pattern: &'a Pattern, ty: TypeId) -> Result<(), Mismatch> {
        match (pattern, &self.types[ty]) {
            (Pattern::Struct(patterns), Type::Struct { name: None, fields, packed: false })
                if patterns.len() == fields.len() =>
            {
                let mut fields = patterns.iter().zip(fields.clone());
                return fields.try_for_each(|(pattern, field)| self.visit(slot, pattern, field));
            }
            (
                Pattern::Vector { count, scalable, element: pattern },
                &Type::Vector { count: found, scalable: is_scalable, element },
            ) if (*count, *scalable) == (found, is_scalable)
                && !matches!(**pattern, Pattern::Fixed(_)) =>
            {
                return self.visit(slot, pattern, element);
            }
            (&Pattern::Overload(index), _) if index == self.decided.len() => self.decided.push(ty),
            _ => {}
        }
        if matches!(pattern, Pattern::Struct(_)) || self.can_check(pattern) {
            return self.check(slot, pattern, ty);
        }
        self.deferred.push((slot, pattern, ty));
        Ok(())
    }

    /// Whether every overload type that `pattern` depends on is decided.
    fn can_check(&self, pattern: &Pattern) -> bool {
        let has = |index| index < self.decided.len();
        match *pattern {
            Pattern::Fixed(_) | Pattern::Mmx => true,
            Pattern::Vector { ref element, .. } => self.can_check(element),
            Pattern::Struct(ref fields) => fields.iter().all(|field| self.can_check(field)),
            Pattern::Derived(of, _) => has(of),
            Pattern::SameWidth(of, ref element) => has(of) && self.can_check(element),
            Pattern::Overload(index) => match self.signature.overloads[index] {
                Constraint::Any(_) => has(index),
                Constraint::PointerVector(of) | Constraint::ElementPointer(of) => {
                    has(index) && has(of)
                }
            },
        }
    }

    fn check(&mut self, slot: Slot, pattern: &Pattern, ty: TypeId) -> Result<(), Mismatch> {
        let open = Shown(pattern, self.types.release());
        let is_pointer = matches!(self.types[ty], Type::Pointer(_));
        let expected = match *pattern {
            _ if !self.can_check(pattern) => open.to_string(),
            Pattern::Overload(index) => match self.signature.overloads[index] {
                constraint if self.satisfies(ty, constraint) => return Ok(()),
                constraint => constraint.to_string(),
            },
            Pattern::Derived(of, how) if self.is_too_loose(self.decided[of], how) => {
                format!("{open} (but `{}` has none)", self.types.brief(self.decided[of]))
            }
            _ => match (build(pattern, self.types, &self.decided), pattern) {
                (Ok(expected), _) if expected == ty => return Ok(()),
                // These are built in address space 0, but match in any.
                (
                    Ok(_),
                    Pattern::Derived(_, Derivation::PointerTo | Derivation::PointerToElement),
                ) if is_pointer => {
                    return Ok(());
                }
                // LLVM compares only the name of a target extension type.
                (Ok(_), Pattern::Fixed(Type::Target { name, .. })) if matches!(&self.types[ty], Type::Target { name: found, .. } if found == name) =>
                {
                    return Ok(());
                }
                (Ok(expected), _) => self.types.brief(expected),
                (Err(why), _) => format!("{open} (but {why})"),
            },
        };
        let found = self.types.brief(ty);
        Err(match slot {
            None => Mismatch::Result { expected, found },
            Some(index) => Mismatch::Parameter { index, expected, found },
        })
    }

    /// Whether a type that can be built from `from` is still no match in this release.
    fn is_too_loose(&self, from: TypeId, how: Derivation) -> bool {
        let is_loose = match (how, &self.types[from]) {
            (Derivation::Truncated, _) => !self.satisfies(from, Constraint::Any(AnyKind::Integer)),
            (Derivation::Fraction(divisor), Type::Vector { count, .. }) => {
                !count.is_multiple_of(divisor.into())
            }
            _ => false,
        };
        is_loose && self.types.release().has(Rule::StrictSignatures)
    }

    fn satisfies(&self, ty: TypeId, constraint: Constraint) -> bool {
        let length = |id: TypeId| match self.types[id] {
            Type::Vector { count, scalable, .. } => Some((count, scalable)),
            _ => None,
        };
        let scalar = &self.types[scalar_of(self.types, ty)];
        let (vector, float) = (length(ty).is_some(), float_bits(scalar).is_some());
        let integer = matches!(scalar, Type::Integer(_));
        let pointer = matches!(scalar, Type::Pointer(_));
        match constraint {
            Constraint::Any(AnyKind::Type) => true,
            Constraint::Any(AnyKind::Integer) => integer,
            Constraint::Any(AnyKind::Float) => float,
            Constraint::Any(AnyKind::Vector) => vector,
            Constraint::Any(AnyKind::Pointer) => !vector && pointer,
            Constraint::Any(AnyKind::ScalarInteger) => !vector && integer,
            Constraint::Any(AnyKind::ScalarFloat) => !vector && float,
            Constraint::Any(AnyKind::IntegerVector) => vector && integer,
            Constraint::Any(AnyKind::FloatVector) => vector && float,
            Constraint::Any(AnyKind::PointerVector) => vector && pointer,
            Constraint::PointerVector(of) => {
                vector && pointer && length(ty) == length(self.decided[of])
            }
            Constraint::ElementPointer(of) => {
                !vector && pointer && length(self.decided[of]).is_some()
            }
        }
    }
}
