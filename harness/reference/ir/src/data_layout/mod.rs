//! Data layout strings, and what they say.

mod error;
mod parse;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

pub use error::{Error, ErrorKind};

use crate::Release;
use crate::release::Rule;

/// A parsed `target datalayout`, with the release's defaults filled in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DataLayout {
    text: String,
    big_endian: bool,
    mangling: Option<Mangling>,
    stack_alignment: Option<u64>,
    function_pointer: Option<FunctionPointer>,
    alloca_space: u32,
    globals_space: u32,
    program_space: u32,
    native_widths: Vec<u32>,
    element_aligned_vectors: bool,
    specifiers: BTreeMap<Subject, Specifier>,
    pointers: BTreeMap<u32, Pointer>,
    /// The address spaces that `ni` lists.
    non_integral: BTreeSet<u32>,
    /// The name of each address space that has one.
    names: BTreeMap<u32, String>,
}

/// What an alignment specifier is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Subject {
    /// `iN`.
    Integer(u32),
    /// `fN`.
    Float(u32),
    /// `vN`.
    Vector(u32),
    /// `a`.
    Aggregate,
    /// `pN:bits`.
    Pointer {
        /// The address space.
        space: u32,
        /// The width of a pointer.
        bits: u32,
    },
}

/// A specifier that gives alignments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Specifier {
    /// What it is about.
    pub subject: Subject,
    /// The ABI alignment, in bytes.
    pub abi: u64,
    /// The preferred alignment, in bytes.
    pub preferred: u64,
    /// Whether the string has it. If not, it is one of LLVM's defaults.
    pub written: bool,
}

/// The shortest text that means the same alignments.
impl fmt::Display for Specifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.subject {
            Subject::Integer(bits) => write!(f, "i{bits}"),
            Subject::Float(bits) => write!(f, "f{bits}"),
            Subject::Vector(bits) => write!(f, "v{bits}"),
            Subject::Aggregate => f.write_str("a"),
            Subject::Pointer { space: 0, bits } => write!(f, "p:{bits}"),
            Subject::Pointer { space, bits } => write!(f, "p{space}:{bits}"),
        }?;
        write!(f, ":{}", self.abi * 8)?;
        if self.preferred != self.abi {
            write!(f, ":{}", self.preferred * 8)?;
        }
        Ok(())
    }
}

/// The pointers of one address space.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pointer {
    /// Their width.
    pub bits: u32,
    /// The width of the indexes of address computations.
    pub index_bits: u32,
    /// Their alignments.
    pub specifier: Specifier,
    /// `u`, or `ni`: the integer that a pointer converts to may change.
    pub unstable: bool,
    /// `e`: a pointer has state outside its bits.
    pub external_state: bool,
}

/// How symbols are named in the object file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mangling {
    /// `m:e`.
    Elf,
    /// `m:l`.
    Goff,
    /// `m:m`.
    Mips,
    /// `m:o`.
    MachO,
    /// `m:w`.
    Coff,
    /// `m:x`.
    CoffX86,
    /// `m:a`.
    Xcoff,
}

impl Mangling {
    const ALL: [Self; 7] =
        [Self::Elf, Self::Goff, Self::Mips, Self::MachO, Self::Coff, Self::CoffX86, Self::Xcoff];

    /// What follows `m:`.
    pub fn letter(self) -> char {
        match self {
            Self::Elf => 'e',
            Self::Goff => 'l',
            Self::Mips => 'm',
            Self::MachO => 'o',
            Self::Coff => 'w',
            Self::CoffX86 => 'x',
            Self::Xcoff => 'a',
        }
    }
}

/// The `F` specifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionPointer {
    /// The alignment of function pointers, in bytes.
    pub alignment: u64,
    /// `Fn`: it is also a multiple of the function's own alignment.
    pub follows_function: bool,
}

impl DataLayout {
    /// What the empty string means.
    pub fn new(release: Release) -> Self {
        use Subject::{Aggregate, Float, Integer, Vector};
        let default =
            |subject, abi, preferred| Specifier { subject, abi, preferred, written: false };
        let natural = [
            (Integer(8), 1),
            (Integer(16), 2),
            (Integer(32), 4),
            (Float(16), 2),
            (Float(32), 4),
            (Float(64), 8),
            (Float(128), 16),
        ];
        let vectors = [(Vector(64), 8), (Vector(128), 16)];
        let specifiers = (natural.into_iter())
            .chain(release.has(Rule::DefaultI1).then_some((Integer(1), 1)))
            .chain(vectors.into_iter().filter(|_| release.has(Rule::DefaultVectors)))
            .map(|(subject, bytes)| default(subject, bytes, bytes))
            .chain([default(Integer(64), 4, 8), default(Aggregate, 1, 8)]);
        let pointer = Pointer {
            bits: 64,
            index_bits: 64,
            specifier: default(Subject::Pointer { space: 0, bits: 64 }, 8, 8),
            unstable: false,
            external_state: false,
        };
        Self {
            text: String::new(),
            big_endian: false,
            mangling: None,
            stack_alignment: None,
            function_pointer: None,
            alloca_space: 0,
            globals_space: 0,
            program_space: 0,
            native_widths: Vec::new(),
            element_aligned_vectors: false,
            specifiers: specifiers.map(|specifier| (specifier.subject, specifier)).collect(),
            pointers: [(0, pointer)].into(),
            non_integral: BTreeSet::new(),
            names: BTreeMap::new(),
        }
    }

    /// The string that it was read from.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// `E`.
    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// `m`.
    pub fn mangling(&self) -> Option<Mangling> {
        self.mangling
    }

    /// `S`, in bytes.
    pub fn stack_alignment(&self) -> Option<u64> {
        self.stack_alignment
    }

    /// `F`.
    pub fn function_pointer(&self) -> Option<FunctionPointer> {
        self.function_pointer
    }

    /// `n`: the widths of the target's registers, as they are listed.
    pub fn native_widths(&self) -> &[u32] {
        &self.native_widths
    }

    /// What `addrspace("name")` means: `A` for allocas, `G` for globals, `P` for functions, or a
    /// name that a `p` specifier gives.
    pub fn address_space(&self, name: &str) -> Option<u32> {
        match name {
            "A" => Some(self.alloca_space),
            "G" => Some(self.globals_space),
            "P" => Some(self.program_space),
            _ => self.names.iter().find(|(_, given)| *given == name).map(|(&space, _)| space),
        }
    }

    /// The pointers of an address space. One with no specifier is like address space 0.
    pub fn pointer(&self, space: u32) -> Pointer {
        let pointer = *self.pointers.get(&space).unwrap_or_else(|| &self.pointers[&0]);
        match self.non_integral.contains(&space) {
            true => Pointer { unstable: true, external_state: false, ..pointer },
            false => pointer,
        }
    }

    /// Every specifier that gives alignments, defaults included.
    pub fn specifiers(&self) -> impl Iterator<Item = Specifier> {
        let pointers = self.pointers.values().map(|pointer| pointer.specifier);
        self.specifiers.values().copied().chain(pointers)
    }

    pub(crate) fn exact(&self, subject: Subject) -> Option<Specifier> {
        self.specifiers.get(&subject).copied()
    }

    /// The specifier of the narrowest integer that is wide enough, or else of the widest.
    pub(crate) fn integer(&self, bits: u32) -> Specifier {
        let from =
            |bits| self.specifiers.range(Subject::Integer(bits)..=Subject::Integer(u32::MAX));
        *from(bits).next().or_else(|| from(0).next_back()).expect("i8 is always there").1
    }

    pub(crate) fn element_aligned_vectors(&self) -> bool {
        self.element_aligned_vectors
    }
}
