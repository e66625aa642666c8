//! Sizes, alignments and offsets.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use crate::data_layout::{Specifier, Subject};
use crate::release::Rule;
use crate::target_types::ParameterError;
use crate::{DataLayout, Type, TypeId, Types};

/// How a sized type lies in memory. If it is scalable, its sizes and offsets are for each unit
/// of `vscale`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The bits that hold its value.
    pub bits: u64,
    /// The bytes that a store may write.
    pub store_bytes: u64,
    /// The distance between neighbours in an array.
    pub alloc_bytes: u64,
    /// Whether its size is a multiple of `vscale`.
    pub scalable: bool,
    /// The alignment that it must have.
    pub abi: Alignment,
    /// The alignment that it gets where LLVM may choose.
    pub preferred: Alignment,
    /// For a struct, the byte at which each field starts.
    pub offsets: Arc<[u64]>,
}

/// An alignment, and where it comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alignment {
    /// A power of two.
    pub bytes: u64,
    /// What decided it. An aggregate passes on the reason of its most aligned part.
    pub reason: Reason,
}

/// What decided an alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// A specifier of the data layout, written or default.
    Specifier(Specifier),
    /// No specifier has this size, so it is the size rounded up to a power of two.
    Natural,
    /// The struct is packed.
    Packed,
    /// It is the same in every data layout.
    Fixed,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Specifier(specifier) if specifier.written => write!(f, "{specifier}"),
            Self::Specifier(specifier) => write!(f, "{specifier} (default)"),
            Self::Natural => f.write_str("its size (no specifier)"),
            Self::Packed => f.write_str("packing"),
            Self::Fixed => f.write_str("the type itself"),
        }
    }
}

/// Why a type has no layout. Each names the innermost type at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LayoutError {
    /// LLVM gives it no size.
    #[error("`{part}` has no size: {why}")]
    Unsized {
        /// The type, as text.
        part: String,
        /// Why not.
        why: &'static str,
    },
    /// Its size in bits does not fit in 64 bits. LLVM wraps around.
    #[error("the size of `{part}` overflows: it is 2^64 bits or more")]
    Overflow {
        /// The type, as text.
        part: String,
    },
    /// A target extension type's parameters give it no layout type.
    #[error(transparent)]
    Parameter(#[from] ParameterError),
}

/// The layouts of a table's types under one data layout. Each is worked out once.
#[derive(Debug)]
pub struct Layouts<'a> {
    types: &'a Types,
    data_layout: &'a DataLayout,
    known: BTreeMap<TypeId, Result<Layout, LayoutError>>,
}

/// The ABI and the preferred alignment.
type Alignments = [Alignment; 2];

impl<'a> Layouts<'a> {
    /// Works nothing out yet.
    pub fn new(types: &'a Types, data_layout: &'a DataLayout) -> Self {
        Self { types, data_layout, known: BTreeMap::new() }
    }

    /// The layout of one type.
    pub fn of(&mut self, id: TypeId) -> Result<Layout, LayoutError> {
        if let Some(known) = self.known.get(&id) {
            return known.clone();
        }
        let layout = self.work_out(id);
        self.known.insert(id, layout.clone());
        layout
    }

    fn work_out(&mut self, id: TypeId) -> Result<Layout, LayoutError> {
        let (types, data_layout) = (self.types, self.data_layout);
        let exact_or_natural = |subject, bits| match data_layout.exact(subject) {
            Some(specifier) => specified(specifier),
            None => natural(bits),
        };
        let float = |bits: u32| (bits.into(), exact_or_natural(Subject::Float(bits), bits.into()));
        let (bits, alignments) = match types[id] {
            _ if types.is_endless(id) => return Err(self.no_size(id, "it contains itself")),
            Type::Half | Type::Bfloat => float(16),
            Type::Float => float(32),
            Type::Double => float(64),
            Type::X86Fp80 => float(80),
            Type::Fp128 | Type::PpcFp128 => float(128),
            Type::X86Mmx => (64, exact_or_natural(Subject::Vector(64), 64)),
            Type::X86Amx => (8192, [Alignment { bytes: 64, reason: Reason::Fixed }; 2]),
            Type::Integer(bits) | Type::Byte(bits) => {
                (bits.into(), specified(data_layout.integer(bits)))
            }
            Type::Pointer(space) => {
                let pointer = data_layout.pointer(space);
                (pointer.bits.into(), specified(pointer.specifier))
            }
            Type::Vector { count, element, scalable } => {
                return self.vector(id, count, element, scalable);
            }
            Type::Array { count, element } => {
                let element = self.of(element)?;
                let bits = (u128::from(count) * u128::from(element.alloc_bytes)).saturating_mul(8);
                return self.finish(id, bits, element.scalable, [element.abi, element.preferred]);
            }
            Type::Struct { ref fields, packed, .. } => return self.record(id, fields, packed),
            Type::Target { .. } => {
                return match types.layout_type(id)? {
                    void if types[void] == Type::Void => {
                        Err(self.no_size(id, "this release gives it no layout type"))
                    }
                    layout_type => self.of(layout_type),
                };
            }
            Type::Opaque(_) => return Err(self.no_size(id, "the struct is opaque")),
            Type::Void | Type::Label | Type::Metadata | Type::Token | Type::Function { .. } => {
                return Err(self.no_size(id, "it is never held in memory"));
            }
        };
        self.finish(id, bits, false, alignments)
    }

    /// Elements are packed bit by bit, so `<8 x i1>` is one byte.
    fn vector(
        &mut self,
        id: TypeId,
        count: u32,
        element: TypeId,
        scalable: bool,
    ) -> Result<Layout, LayoutError> {
        let element = self.of(element)?;
        let bits = u64::from(count) * element.bits;
        let subject = u32::try_from(bits).ok().map(Subject::Vector);
        let alignments = match subject.and_then(|subject| self.data_layout.exact(subject)) {
            Some(specifier) => specified(specifier),
            None if self.data_layout.element_aligned_vectors() => [element.abi, element.preferred],
            None => natural(bits),
        };
        self.finish(id, bits.into(), scalable, alignments)
    }

    fn record(&mut self, id: TypeId, ids: &[TypeId], packed: bool) -> Result<Layout, LayoutError> {
        // A missing size outranks other errors, because LLVM has an answer for it.
        let (mut fields, mut error) = (Vec::with_capacity(ids.len()), None);
        for &field in ids {
            match self.of(field) {
                Ok(layout) => fields.push(layout),
                Err(no_size @ LayoutError::Unsized { .. }) => return Err(no_size),
                Err(other) => error = error.or(Some(other)),
            }
        }
        let scalable = fields.iter().any(|field| field.scalable);
        if scalable && !self.types.release().has(Rule::ScalableStructs) {
            return Err(self.no_size(id, "this release gives none to a struct of scalable types"));
        }
        let one_vector_type = || {
            matches!(self.types[ids[0]], Type::Vector { .. }) && ids.iter().all(|&id| id == ids[0])
        };
        if scalable && !one_vector_type() {
            let why = "the fields of a scalable struct must all be of one vector type";
            return Err(self.no_size(id, why));
        }
        if let Some(error) = error {
            return Err(error);
        }

        let unaligned = Alignment { bytes: 1, reason: Reason::Packed };
        let (mut end, mut widest, mut offsets) = (0_u128, None, Vec::with_capacity(ids.len()));
        for field in &fields {
            let alignment = if packed { unaligned } else { field.abi };
            let start = end.next_multiple_of(alignment.bytes.into());
            offsets.push(start as u64);
            end = start + u128::from(field.alloc_bytes);
            widest = Some(stricter(widest, alignment));
        }
        // The `a` specifier raises the alignment, and so the alloc size, but not the size in bits.
        let bytes = end.next_multiple_of(widest.map_or(1, |widest| widest.bytes.into()));
        let aggregate = self.data_layout.exact(Subject::Aggregate).expect("it has a default");
        let [abi, preferred] = specified(aggregate).map(|least| stricter(widest, least));
        let abi = if packed { unaligned } else { abi };
        let layout = self.finish(id, bytes * 8, scalable, [abi, preferred])?;
        Ok(Layout { offsets: offsets.into(), ..layout })
    }

    fn finish(
        &self,
        id: TypeId,
        bits: u128,
        scalable: bool,
        [abi, preferred]: Alignments,
    ) -> Result<Layout, LayoutError> {
        let overflow = |_| LayoutError::Overflow { part: self.types.brief(id) };
        let bits = u64::try_from(bits).map_err(overflow)?;
        let store_bytes = bits.div_ceil(8);
        let alloc_bytes = store_bytes.next_multiple_of(abi.bytes);
        let offsets = Arc::default();
        Ok(Layout { bits, store_bytes, alloc_bytes, scalable, abi, preferred, offsets })
    }

    fn no_size(&self, id: TypeId, why: &'static str) -> LayoutError {
        LayoutError::Unsized { part: self.types.brief(id), why }
    }
}

fn specified(specifier: Specifier) -> Alignments {
    let reason = Reason::Specifier(specifier);
    [specifier.abi, specifier.preferred].map(|bytes| Alignment { bytes, reason })
}

fn natural(bits: u64) -> Alignments {
    [Alignment { bytes: bits.div_ceil(8).next_power_of_two(), reason: Reason::Natural }; 2]
}

/// The larger of two alignments; of equal ones, the first.
fn stricter(first: Option<Alignment>, second: Alignment) -> Alignment {
    first.filter(|first| first.bytes >= second.bytes).unwrap_or(second)
}
