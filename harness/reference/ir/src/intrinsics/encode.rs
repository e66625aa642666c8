//! From declared types to codes.

use super::numbering::{Code, KINDS, MATCH};
use super::{
    AnyKind, Declared, Definition, Derivation, Descriptor, Numbering, UnknownValueType, ValueType,
};
use crate::limits::DEPTH;

/// A reference keeps five bits for the index.
const MAX_OVERLOADS: usize = 32;

/// Why a definition, or a table of them, has no encoding.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    /// A name is no value type.
    #[error(transparent)]
    ValueType(#[from] UnknownValueType),
    /// The numbering has no code for this value type.
    #[error("the value type {0} has no code")]
    NoCode(String),
    /// The numbering has no code for this sort of declared type.
    #[error("this release's signatures cannot say {0}")]
    NotInRelease(String),
    /// `isVoid` stands elsewhere than as the last parameter.
    #[error("`isVoid` means `...`, and can only be the last parameter")]
    Void,
    /// A type refers to an overload type that the definition does not have.
    #[error("there is no overload type {0} to refer to")]
    NoSuchOverload(u32),
    /// See the message.
    #[error("a signature can have at most {MAX_OVERLOADS} overload types")]
    TooManyOverloads,
    /// The numbering has no code for a struct of this many results.
    #[error("there is no code for {0} results")]
    TooManyResults(usize),
    /// An address space does not fit its byte.
    #[error("the address space {0} is above 255")]
    AddressSpace(u32),
    /// The element of [`Declared::SameWidth`] is of a sort that cannot stand there.
    #[error("this cannot be the element of a vector of the same width")]
    Element,
    /// An offset into the long table does not fit a word.
    #[error("the long table passes the {0} bytes that a word can address")]
    TableFull(u32),
    /// See [`DEPTH`].
    #[error("types nest deeper than the limit of {DEPTH}")]
    TooDeep,
}

impl Numbering {
    /// The codes of a definition.
    pub fn encode(self, definition: &Definition) -> Result<Vec<u8>, EncodeError> {
        let (codes, uncoded) = self.encode_dropping(definition)?;
        uncoded.into_iter().next().map_or(Ok(codes), |name| Err(EncodeError::NoCode(name)))
    }

    /// As [`encode`](Self::encode), but whatever of a value type has no code is left out, and the
    /// type's name is listed. TableGen 19 and 22 do that without a word, so their own tables
    /// cannot be had otherwise.
    pub fn encode_dropping(
        self,
        definition: &Definition,
    ) -> Result<(Vec<u8>, Vec<String>), EncodeError> {
        let Definition { results, parameters } = definition;
        let mut encoder = Encoder::new(self, results.iter().chain(parameters))?;
        encoder.count_of_results(results.len())?;
        let (fixed, dots) = match parameters.split_last() {
            Some((Declared::Value(last), fixed)) if last == "isVoid" => (fixed, true),
            _ => (&parameters[..], false),
        };
        results.iter().chain(fixed).try_for_each(|ty| encoder.declared(ty))?;
        if dots {
            encoder.put(Code::Is(Descriptor::VarArg), &[])?;
        }
        Ok((encoder.codes, encoder.uncoded))
    }
}

struct Encoder {
    numbering: Numbering,
    /// For each [`Declared::Any`], its index among all overload types, and its kind's number.
    anys: Vec<(u8, u8)>,
    /// The index of the next overload type.
    next: u8,
    codes: Vec<u8>,
    uncoded: Vec<String>,
}

impl Encoder {
    /// Numbers the overload types, since a type may refer to a later one.
    fn new<'d>(
        numbering: Numbering,
        types: impl Iterator<Item = &'d Declared>,
    ) -> Result<Self, EncodeError> {
        let (mut anys, mut count) = (Vec::new(), 0);
        for ty in types {
            let chain = std::iter::successors(Some(ty), |ty| match ty {
                Declared::Pointer { pointee, .. } => pointee.as_deref(),
                _ => None,
            });
            match chain.enumerate().take(DEPTH + 1).last() {
                Some((DEPTH, _)) => return Err(EncodeError::TooDeep),
                Some((_, Declared::Any(kind))) => anys.push((count as u8, kind_number(*kind)?)),
                Some((_, Declared::PointerVector { .. } | Declared::ElementPointer { .. })) => {}
                _ => continue,
            }
            count += 1;
            if count > MAX_OVERLOADS {
                return Err(EncodeError::TooManyOverloads);
            }
        }
        Ok(Self { numbering, anys, next: 0, codes: Vec::new(), uncoded: Vec::new() })
    }

    fn has(&self, code: Code) -> bool {
        self.numbering.number(code).is_some()
    }

    fn put(&mut self, code: Code, operands: &[u8]) -> Result<(), EncodeError> {
        let lacking = || EncodeError::NotInRelease(format!("{code:?}"));
        self.codes.push(self.numbering.number(code).ok_or_else(lacking)?);
        self.codes.extend(operands);
        Ok(())
    }

    fn count_of_results(&mut self, count: usize) -> Result<(), EncodeError> {
        let own_code = Code::Is(Descriptor::Struct(count as u32));
        match (count, u8::try_from(count.wrapping_sub(2))) {
            (0, _) => self.put(Code::Is(Descriptor::Void), &[]),
            (1, _) => Ok(()),
            (_, Ok(_)) if self.has(own_code) => self.put(own_code, &[]),
            (_, Ok(beyond_two)) if self.has(Code::Struct) => self.put(Code::Struct, &[beyond_two]),
            _ => Err(EncodeError::TooManyResults(count)),
        }
    }

    fn overload(&self, of: u32) -> Result<(u8, u8), EncodeError> {
        self.anys.get(of as usize).copied().ok_or(EncodeError::NoSuchOverload(of))
    }

    fn new_overload(&mut self) -> u8 {
        self.next += 1;
        self.next - 1
    }

    fn declared(&mut self, ty: &Declared) -> Result<(), EncodeError> {
        match *ty {
            Declared::Value(ref name) => self.value(name),
            Declared::Any(kind) => {
                let reference = self.new_overload() << 3 | kind_number(kind)?;
                self.put(Code::Derived(Derivation::Same), &[reference])
            }
            Declared::Pointer { space, ref pointee } => self.pointer(space, pointee.as_deref()),
            Declared::Derived { of, how } => {
                let (index, kind) = self.overload(of)?;
                let kind = if self.numbering.marks_references { MATCH } else { kind };
                match how {
                    Derivation::Fraction(divisor) if self.has(Code::Fraction) => {
                        self.put(Code::Fraction, &[index, divisor])
                    }
                    _ => self.put(Code::Derived(how), &[index << 3 | kind]),
                }
            }
            Declared::SameWidth { of, ref element } => {
                let (index, kind) = self.overload(of)?;
                self.put(Code::SameWidth, &[index << 3 | kind])?;
                // With typed pointers, the class kept only a scalar value type of its element.
                let is_allowed = match &**element {
                    Declared::Value(name) if name.parse::<ValueType>()?.vector.is_none() => true,
                    Declared::Value(_) | Declared::Pointer { .. } | Declared::Derived { .. } => {
                        !self.numbering.typed_pointers
                    }
                    _ => false,
                };
                if is_allowed { self.declared(element) } else { Err(EncodeError::Element) }
            }
            Declared::PointerVector { of } => self.pointers(Code::PointerVector, of),
            Declared::ElementPointer { of } => self.pointers(Code::ElementPointer, of),
        }
    }

    fn pointers(&mut self, code: Code, of: u32) -> Result<(), EncodeError> {
        let operands = [self.new_overload(), self.overload(of)?.0];
        self.put(code, &operands)
    }

    fn pointer(&mut self, space: u32, pointee: Option<&Declared>) -> Result<(), EncodeError> {
        if pointee.is_some() != self.numbering.typed_pointers {
            let what = if pointee.is_some() { "a typed pointer" } else { "an opaque pointer" };
            return Err(EncodeError::NotInRelease(what.into()));
        }
        match u8::try_from(space).map_err(|_| EncodeError::AddressSpace(space))? {
            0 => self.put(Code::Is(Descriptor::Pointer(0)), &[])?,
            space => self.put(Code::Pointer, &[space])?,
        }
        pointee.map_or(Ok(()), |pointee| self.declared(pointee))
    }

    fn value(&mut self, name: &str) -> Result<(), EncodeError> {
        let ValueType { vector, scalar, .. } = name.parse()?;
        let scalar = scalar.map(Code::Is);
        let codes: &[_] = match vector {
            _ if scalar == Some(Code::Is(Descriptor::VarArg)) => return Err(EncodeError::Void),
            None => &[scalar],
            Some(Descriptor::ScalableVector(count)) => {
                &[Some(Code::Scalable), Some(Code::Is(Descriptor::Vector(count))), scalar]
            }
            Some(fixed) => &[Some(Code::Is(fixed)), scalar],
        };
        let (numbering, start) = (self.numbering, self.codes.len());
        self.codes.extend(codes.iter().filter_map(|&code| numbering.number(code?)));
        if self.codes.len() - start < codes.len() {
            self.uncoded.push(name.into());
        }
        Ok(())
    }
}

fn kind_number(kind: AnyKind) -> Result<u8, EncodeError> {
    let number = KINDS.iter().position(|&known| known == kind);
    number.map(|number| number as u8).ok_or_else(|| EncodeError::NotInRelease(format!("{kind:?}")))
}
