//! Makes constants in the one form that LLVM keeps of each.
//!
//! LLVM makes an aggregate of zeros a zero, one of `undef`s an `undef`, and an array of small
//! numbers plain data. Which form a constant has decides how it is numbered and written.

use super::arena::ConstantId;
use super::constants::{ConstantKind as Kind, Expression};
use super::integer::{Integer, Words};
use super::whole::Module;
use crate::limits::SPLAT_ELEMENTS;
use crate::records::instructions::{Flags, Opcode};
use crate::release::Rule;
use crate::target_types::Property;
use crate::types::{is_float, scalar_bits};
use crate::{Error, Type, TypeId};

impl Module {
    /// The error for a constant that does not have its type.
    pub fn misfit(&self, what: &str, ty: TypeId) -> Error {
        let message = format!("{what} is no value of type `{}`", self.types.brief(ty));
        self.beside_type(Error::new("constant-type", message), ty)
    }

    /// 0, `null` or `zeroinitializer`.
    pub fn zero(&mut self, ty: TypeId) -> Result<ConstantId, Error> {
        let has_zero = match self.types[ty] {
            Type::Target { .. } => {
                self.types.properties(ty).is_some_and(|all| all.has(Property::ZeroInit))
            }
            Type::X86Mmx | Type::X86Amx | Type::Void | Type::Label | Type::Metadata => false,
            Type::Function { .. } => false,
            _ => true,
        };
        has_zero.then(|| self.constants.leaf(ty, Kind::Zero)).ok_or_else(|| self.misfit("zero", ty))
    }

    /// The integer or the float with these bits, the lowest word first.
    pub fn number(&mut self, ty: TypeId, words: &[u64]) -> Result<ConstantId, Error> {
        let width = scalar_bits(&self.types[ty]).ok_or_else(|| self.misfit("a number", ty))?;
        let top = words.iter().rposition(|&word| word != 0);
        let used = top.map_or(0, |at| (at as u64 + 1) * 64 - u64::from(words[at].leading_zeros()));
        if used > width.into() {
            return Err(self.misfit(&format!("a number of {used} bits"), ty));
        }
        Ok(self.bits(ty, Integer::new(width, words.iter().copied()).words))
    }

    /// The same for bits that are known to fit a number, or each element of a vector.
    pub(crate) fn bits(&mut self, ty: TypeId, mut words: Words) -> ConstantId {
        if !words.is_empty() && self.types[self.types.scalar(ty)] == Type::X86Fp80 {
            words = canonical_fp80(words[0], words.get(1).copied().unwrap_or(0));
        }
        self.constants.leaf(ty, if words.is_empty() { Kind::Zero } else { Kind::Bits(words) })
    }

    /// The count and the element of an array or a fixed vector.
    pub fn sequence(&self, ty: TypeId) -> Option<(u64, TypeId)> {
        match self.types[ty] {
            Type::Array { count, element } => Some((count, element)),
            Type::Vector { count, element, scalable: false } => Some((count.into(), element)),
            _ => None,
        }
    }

    /// The bytes of each element, if LLVM holds arrays and vectors of this type as data.
    pub(crate) fn packed_bytes(&self, element: TypeId) -> Option<usize> {
        let bits = scalar_bits(&self.types[element]).filter(|bits| [8, 16, 32, 64].contains(bits));
        bits.map(|bits| bits as usize / 8)
    }

    /// Whether it is an array of `i8` or of `b8`.
    pub fn is_string(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Array { element, .. }
            if matches!(self.types[element], Type::Integer(8) | Type::Byte(8)))
    }

    /// The bits of each element of a [`Data`](Kind::Data) of type `ty`.
    pub fn elements<'d>(&self, ty: TypeId, data: &'d [u8]) -> impl Iterator<Item = u64> + use<'d> {
        let size = self.sequence(ty).and_then(|(_, element)| self.packed_bytes(element));
        data.chunks(size.unwrap_or(1))
            .map(|bytes| bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)))
    }

    /// The array or the vector of the numbers with these bits.
    pub fn data(
        &mut self,
        ty: TypeId,
        elements: impl ExactSizeIterator<Item = u64>,
    ) -> Result<ConstantId, Error> {
        let fitting = self.sequence(ty).filter(|&(count, _)| count == elements.len() as u64);
        let misfit = || self.misfit(&format!("a list of {}", elements.len()), ty);
        let (_, element) = fitting.ok_or_else(misfit)?;
        let Some(size) = self.packed_bytes(element) else {
            let parts =
                elements.map(|bits| self.number(element, &[bits])).collect::<Result<_, _>>()?;
            return self.aggregate(ty, parts);
        };
        let (mut bytes, mut all) = (Vec::with_capacity(elements.len() * size), 0);
        for bits in elements {
            all |= bits;
            match size {
                1 => bytes.push(bits as u8),
                _ => bytes.extend_from_slice(&bits.to_le_bytes()[..size]),
            }
        }
        if all.checked_shr(8 * size as u32).unwrap_or(0) != 0 {
            return Err(self.misfit(&format!("a number of {} bits", all.ilog2() + 1), element));
        }
        let kind = if all == 0 { self.zeros(ty, true) } else { Kind::Data(bytes.into()) };
        Ok(self.constants.leaf(ty, kind))
    }

    /// Whether a vector of this type whose elements are equal is one number.
    fn is_splat_number(&self, ty: TypeId) -> bool {
        let element = &self.types[self.types.scalar(ty)];
        self.release().has(Rule::SplatNumbers)
            && self.types.scalar(ty) != ty
            && (is_float(element) || matches!(element, Type::Byte(_)))
    }

    /// The second zero comes from a list of floats, and from a splat of bytes.
    fn zeros(&self, ty: TypeId, is_list: bool) -> Kind {
        let is_second = is_list == is_float(&self.types[self.types.scalar(ty)]);
        if is_second && self.is_splat_number(ty) { Kind::Zeros } else { Kind::Zero }
    }

    /// The array, the vector or the struct of these parts.
    pub fn aggregate(&mut self, ty: TypeId, parts: Vec<ConstantId>) -> Result<ConstantId, Error> {
        let wrong = match (&self.types[ty], self.sequence(ty)) {
            (Type::Struct { fields, .. }, _) if fields.len() == parts.len() => parts
                .iter()
                .zip(fields.iter().copied())
                .find(|&(&id, ty)| self.constants[id].ty != ty),
            (_, Some((count, element))) if count == parts.len() as u64 => {
                parts.iter().map(|id| (id, element)).find(|&(&id, ty)| self.constants[id].ty != ty)
            }
            _ => return Err(self.misfit(&format!("a list of {}", parts.len()), ty)),
        };
        if let Some((&part, expected)) = wrong {
            let own = self.types.brief(self.constants[part].ty);
            let message = format!("a `{own}` is no value of type `{}`", self.types.brief(expected));
            let source = match self.global_at(part) {
                Some(global) => global.origin,
                None => self
                    .constants
                    .origins
                    .iter()
                    .rfind(|own| own.0 == part)
                    .map(|own| own.1[1])
                    .unwrap_or_default(),
            };
            let error = self.beside_type(Error::new("constant-type", message), ty);
            return Err(error.beside(source.place(), format_args!("this makes a part a `{own}`")));
        }
        let kinds = || parts.iter().map(|&part| &self.constants[part].kind);
        let uniform =
            [Kind::Undef, Kind::Poison].into_iter().find(|same| kinds().all(|kind| kind == same));
        let is_packed =
            self.sequence(ty).is_some_and(|(_, element)| self.packed_bytes(element).is_some());
        // An array that mixes both zeros of a vector type is no zero.
        let is_mixed = self.sequence(ty).is_some() && parts.iter().any(|&part| part != parts[0]);
        let kind = match (uniform, kinds().next()) {
            _ if kinds().all(Kind::is_zero) && !is_mixed => self.zeros(ty, true),
            (Some(same), _) => same,
            (_, Some(bits @ Kind::Bits(_)))
                if self.is_splat_number(ty) && parts.iter().all(|&part| part == parts[0]) =>
            {
                bits.clone()
            }
            _ => match is_packed
                .then(|| kinds().map(Kind::low).collect::<Option<Vec<_>>>())
                .flatten()
            {
                Some(elements) => return self.data(ty, elements.into_iter()),
                None => Kind::Aggregate(parts.into()),
            },
        };
        self.constants.add(ty, kind)
    }

    /// The vector that has `element` everywhere.
    pub fn splat(&mut self, ty: TypeId, element: ConstantId) -> Result<ConstantId, Error> {
        let own = self.constants[element].clone();
        let Type::Vector { count, scalable, .. } = self.types[ty] else {
            return Err(self.misfit("a splat", ty));
        };
        match own.kind {
            _ if own.ty != self.types.scalar(ty) => {
                Err(self.misfit(&format!("a splat of `{}`", self.types.brief(own.ty)), ty))
            }
            Kind::Zero if !scalable => self.constants.add(ty, self.zeros(ty, false)),
            Kind::Poison if scalable && !self.release().has(Rule::PoisonSplats) => {
                self.constants.add(ty, Kind::Undef)
            }
            Kind::Zero | Kind::Undef | Kind::Poison => self.constants.add(ty, own.kind),
            Kind::Bits(_) if self.is_splat_number(ty) => self.constants.add(ty, own.kind),
            _ if scalable => {
                let mask =
                    self.types.simple(Type::Vector { count, element: self.common.word, scalable });
                let [poison, first, mask] =
                    [(ty, Kind::Poison), (self.common.long, Kind::Zero), (mask, Kind::Zero)]
                        .map(|(ty, kind)| self.constants.leaf(ty, kind));
                let one =
                    self.expression(ty, Opcode::InsertElement, vec![poison, element, first])?;
                self.expression(ty, Opcode::ShuffleVector, vec![one, poison, mask])
            }
            _ if count > SPLAT_ELEMENTS => Err(Error::new(
                "limit",
                format!("a splat stands for at most {SPLAT_ELEMENTS} elements"),
            )),
            _ => self.aggregate(ty, vec![element; count as usize]),
        }
    }

    fn expression(
        &mut self,
        ty: TypeId,
        opcode: Opcode,
        operands: Vec<ConstantId>,
    ) -> Result<ConstantId, Error> {
        self.constants.add(ty, Kind::Expression(Expression::new(opcode, operands).into()))
    }
}

impl Expression {
    /// One with no flags.
    pub fn new(opcode: Opcode, operands: Vec<ConstantId>) -> Self {
        Self { opcode, flags: Flags::empty(), variant: 0, subject: None, in_range: None, operands }
    }
}

/// The x87 format has an explicit integer bit, and so encodings that no processor makes. LLVM
/// holds a pseudo-denormal as the normal number of that value, and an unnormal as a NaN.
fn canonical_fp80(significand: u64, top: u64) -> Words {
    let top = match (top & 0x7fff, significand >> 63) {
        (0, 1) => top | 1,
        (1.., 0) => top | 0x7fff,
        _ => top,
    };
    Integer::new(80, [significand, top]).words
}
