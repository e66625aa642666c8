//! Descriptors as a tree, checked once so that nothing after need be.

use std::fmt::{self, Display, Formatter};

use super::{AnyKind, DecodeError, Derivation, Descriptor};
use crate::release::Rule;
use crate::types::deeper;
use crate::{Release, Type, Types};

/// An intrinsic's function type, with its overload types left open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub(super) result: Pattern,
    pub(super) parameters: Vec<Pattern>,
    pub(super) variadic: bool,
    /// What each overload type may be.
    pub(super) overloads: Vec<Constraint>,
}

/// One type of a signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Pattern {
    /// A type with no parts.
    Fixed(Type),
    Mmx,
    Vector {
        count: u32,
        scalable: bool,
        element: Box<Pattern>,
    },
    Struct(Vec<Pattern>),
    /// The place that decides this overload type.
    Overload(usize),
    Derived(usize, Derivation),
    SameWidth(usize, Box<Pattern>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Constraint {
    Any(AnyKind),
    /// A vector of pointers, as long as this overload type.
    PointerVector(usize),
    /// A pointer to this overload type's element.
    ElementPointer(usize),
}

impl Signature {
    /// The signature that these descriptors spell.
    pub fn new(descriptors: &[Descriptor]) -> Result<Self, DecodeError> {
        let (descriptors, variadic) = match descriptors {
            [fixed @ .., Descriptor::VarArg] => (fixed, true),
            _ => (descriptors, false),
        };
        let mut reader = Reader { descriptors, at: 0, overloads: Vec::new(), needed: None };
        let (result, mut parameters) = (reader.pattern(0)?, Vec::new());
        while reader.at < descriptors.len() {
            parameters.push(reader.pattern(0)?);
        }
        match reader.needed {
            Some(of) if of as usize >= reader.overloads.len() => Err(DecodeError::Overload(of)),
            _ => Ok(Self { result, parameters, variadic, overloads: reader.overloads }),
        }
    }

    /// How many overload types its mangled name has.
    pub fn overload_count(&self) -> usize {
        self.overloads.len()
    }

    /// The function type with the overload types named `T0`, `T1`, ..., and what each may be:
    /// `T0 (T0, i1) where T0: any integer or vector of them`. Two signatures that take the same
    /// types have the same text, whatever their releases.
    pub fn display(&self, release: Release) -> impl Display {
        Shown(self, release)
    }
}

struct Reader<'a> {
    descriptors: &'a [Descriptor],
    at: usize,
    overloads: Vec<Constraint>,
    /// The highest overload type that is referred to.
    needed: Option<u32>,
}

impl Reader<'_> {
    fn refer(&mut self, of: u32) -> usize {
        self.needed = self.needed.max(Some(of));
        of as usize
    }

    fn decide(&mut self, index: u32, constraint: Constraint) -> Result<Pattern, DecodeError> {
        if index as usize != self.overloads.len() {
            return Err(DecodeError::Overload(index));
        }
        self.overloads.push(constraint);
        Ok(Pattern::Overload(index as usize))
    }

    /// A pattern at a place that a function type need not show, so it may decide nothing.
    fn settled(&mut self, depth: usize) -> Result<Pattern, DecodeError> {
        let next = self.overloads.len();
        let pattern = self.pattern(depth)?;
        if self.overloads.len() == next {
            Ok(pattern)
        } else {
            Err(DecodeError::Overload(next as u32))
        }
    }

    fn pattern(&mut self, depth: usize) -> Result<Pattern, DecodeError> {
        use Descriptor as D;
        let depth = deeper(depth).map_err(|_| DecodeError::TooDeep)?;
        let &descriptor = self.descriptors.get(self.at).ok_or(DecodeError::Truncated)?;
        self.at += 1;
        let target =
            |name: &str| Type::Target { name: name.into(), types: vec![], integers: vec![] };
        Ok(Pattern::Fixed(match descriptor {
            D::Void if self.at == 1 => Type::Void,
            D::Void | D::VarArg => return Err(DecodeError::Void(self.at - 1)),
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
            D::Pointer(space) => Type::Pointer(space),
            // Every pointer is opaque now, so what it points to is read and forgotten.
            D::TypedPointer(space) => self.settled(depth).map(|_| Type::Pointer(space))?,
            D::Mmx => return Ok(Pattern::Mmx),
            D::Vector(count) | D::ScalableVector(count) => {
                let scalable = descriptor == D::ScalableVector(count);
                let element = self.pattern(depth)?.into();
                return Ok(Pattern::Vector { count, scalable, element });
            }
            D::Struct(count) => {
                let fields = (0..count).map(|_| self.pattern(depth));
                return fields.collect::<Result<_, _>>().map(Pattern::Struct);
            }
            D::Any { index, kind } => return self.decide(index, Constraint::Any(kind)),
            D::Derived { of, how } => return Ok(Pattern::Derived(self.refer(of), how)),
            D::SameWidth(of) => {
                return Ok(Pattern::SameWidth(self.refer(of), self.settled(depth)?.into()));
            }
            D::PointerVector { index, of } => {
                let constraint = Constraint::PointerVector(self.refer(of));
                return self.decide(index, constraint);
            }
            D::ElementPointer { index, of } => {
                let constraint = Constraint::ElementPointer(self.refer(of));
                return self.decide(index, constraint);
            }
        }))
    }
}

/// A signature or a pattern, as text.
pub(super) struct Shown<'a, T>(pub(super) &'a T, pub(super) Release);

fn list(patterns: &[Pattern], release: Release) -> Vec<String> {
    patterns.iter().map(|pattern| Shown(pattern, release).to_string()).collect()
}

impl Display for Shown<'_, Signature> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(signature, release) = *self;
        let mut parameters = list(&signature.parameters, release);
        parameters.extend(signature.variadic.then(|| "...".into()));
        write!(f, "{} ({})", Shown(&signature.result, release), parameters.join(", "))?;
        for (index, constraint) in signature.overloads.iter().enumerate() {
            write!(f, "{} T{index}: {constraint}", if index == 0 { " where" } else { "," })?;
        }
        Ok(())
    }
}

impl Display for Shown<'_, Pattern> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(pattern, release) = *self;
        match pattern {
            Pattern::Fixed(ty) => {
                let mut types = Types::new(release);
                match types.intern(ty.clone()) {
                    Ok(id) => types.display(id).fmt(f),
                    Err(_) => write!(f, "{ty:?}"),
                }
            }
            Pattern::Mmx if release.has(Rule::MmxType) => f.write_str("x86_mmx"),
            Pattern::Mmx => f.write_str("<1 x i64>"),
            Pattern::Vector { count, scalable, element } => {
                let vscale = if *scalable { "vscale x " } else { "" };
                write!(f, "<{vscale}{count} x {}>", Shown(&**element, release))
            }
            Pattern::Struct(fields) if fields.is_empty() => f.write_str("{}"),
            Pattern::Struct(fields) => write!(f, "{{ {} }}", list(fields, release).join(", ")),
            Pattern::Overload(index) => write!(f, "T{index}"),
            Pattern::SameWidth(of, element) => {
                write!(f, "same_width(T{of}, {})", Shown(&**element, release))
            }
            Pattern::Derived(of, how) => match how {
                Derivation::Same => write!(f, "T{of}"),
                Derivation::Extended => write!(f, "extended(T{of})"),
                Derivation::Truncated => write!(f, "truncated(T{of})"),
                Derivation::Element => write!(f, "element(T{of})"),
                Derivation::Fraction(divisor) => write!(f, "fraction(T{of}, {divisor})"),
                Derivation::Subdivided2 => write!(f, "subdivided(T{of}, 2)"),
                Derivation::Subdivided4 => write!(f, "subdivided(T{of}, 4)"),
                Derivation::Bitcast => write!(f, "as_integers(T{of})"),
                Derivation::PointerTo => write!(f, "pointer_to(T{of})"),
                Derivation::PointerToElement => write!(f, "pointer_to(element(T{of}))"),
            },
        }
    }
}

impl Display for Constraint {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Any(AnyKind::Type) => "any type",
            Self::Any(AnyKind::Integer) => "any integer or vector of them",
            Self::Any(AnyKind::Float) => "any float or vector of them",
            Self::Any(AnyKind::Vector) => "any vector",
            Self::Any(AnyKind::Pointer) => "any pointer",
            Self::Any(AnyKind::ScalarInteger) => "any integer",
            Self::Any(AnyKind::ScalarFloat) => "any float",
            Self::Any(AnyKind::IntegerVector) => "any vector of integers",
            Self::Any(AnyKind::FloatVector) => "any vector of floats",
            Self::Any(AnyKind::PointerVector) => "any vector of pointers",
            Self::PointerVector(of) => return write!(f, "a vector of pointers as long as T{of}"),
            Self::ElementPointer(of) => return write!(f, "any pointer to the element of T{of}"),
        })
    }
}
