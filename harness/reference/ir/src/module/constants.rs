//! Constants, each held once.

use std::ops::Index;

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::arena::{BlockId, ConstantId, GlobalId, Id};
use super::integer::{Integer, Words};
use super::origin::Origin;
use crate::limits::DEPTH;
use crate::records::instructions::{Flags, Opcode};
use crate::{Error, Text, TypeId};

/// A value that is known before the program runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constant {
    /// Its type.
    pub ty: TypeId,
    /// Its value.
    pub kind: ConstantKind,
}

/// The value of a [`Constant`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConstantKind {
    /// 0, `null`, `none` or `zeroinitializer`.
    Zero,
    /// From LLVM 23 on, a vector that was made from a list of zeros may be another constant than its
    /// type's zero, though both are written alike.
    Zeros,
    /// `undef`.
    Undef,
    /// `poison`.
    Poison,
    /// The bits of a number that is not zero. In a vector, those of every element.
    Bits(Words),
    /// An array or a vector of numbers of 8, 16, 32 or 64 bits, each with its lowest byte first.
    Data(Box<[u8]>),
    /// The elements of any other array or vector, or the fields of a struct.
    Aggregate(Box<[ConstantId]>),
    /// The address of a global.
    Address(GlobalId),
    /// `blockaddress`: the address of a function, and one of its blocks.
    BlockAddress(ConstantId, BlockId),
    /// `dso_local_equivalent`.
    Equivalent(ConstantId),
    /// `no_cfi`.
    NoCfi(ConstantId),
    /// `ptrauth`: the pointer, the key, both discriminators and, from LLVM 22 on, one more pointer.
    PtrAuth(Box<[ConstantId]>),
    /// A constant expression.
    Expression(Box<Expression>),
    /// `asm`, as a callee.
    Assembly(Box<InlineAssembly>),
}

/// An instruction whose operands are constants. Its fields are as in an
/// [`Instruction`](super::Instruction).
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expression {
    /// What it does.
    pub opcode: Opcode,
    /// Its keywords.
    pub flags: Flags,
    /// A comparison's predicate.
    pub variant: u16,
    /// The type that a `getelementptr` indexes.
    pub subject: Option<TypeId>,
    /// `inrange`.
    pub in_range: Option<InRange>,
    /// Its operands.
    pub operands: Vec<ConstantId>,
}

/// How far the result of a constant `getelementptr` may be moved.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum InRange {
    /// Before LLVM 19: within what the index with this number selects.
    Index(u32),
    /// From the first offset up to the second.
    Offsets([Integer; 2]),
}

/// Assembly that is called as a function is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct InlineAssembly {
    /// The type of that function.
    pub ty: TypeId,
    /// From the lowest bit: `sideeffect`, `alignstack`, `inteldialect` and `unwind`.
    pub flags: u8,
    /// Its text.
    pub text: Text,
    /// Its constraints.
    pub constraints: Text,
}

impl ConstantKind {
    /// The constants that it is made of.
    #[inline]
    pub fn parts(&self) -> &[ConstantId] {
        match self {
            Self::Aggregate(parts) | Self::PtrAuth(parts) => parts,
            Self::BlockAddress(part, _) | Self::Equivalent(part) | Self::NoCfi(part) => {
                std::slice::from_ref(part)
            }
            Self::Expression(expression) => &expression.operands,
            _ => &[],
        }
    }

    pub(crate) fn parts_mut(&mut self) -> &mut [ConstantId] {
        match self {
            Self::Aggregate(parts) | Self::PtrAuth(parts) => parts,
            Self::BlockAddress(part, _) | Self::Equivalent(part) | Self::NoCfi(part) => {
                std::slice::from_mut(part)
            }
            Self::Expression(expression) => &mut expression.operands,
            _ => &mut [],
        }
    }

    /// The type that a `getelementptr` indexes.
    pub(crate) fn subject(&self) -> Option<TypeId> {
        if let Self::Expression(expression) = self { expression.subject } else { None }
    }

    /// Whether all its bits are zero.
    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Zero | Self::Zeros)
    }

    /// The lowest word of a number.
    pub fn low(&self) -> Option<u64> {
        match self {
            Self::Zero => Some(0),
            Self::Bits(words) => words.first().copied(),
            _ => None,
        }
    }
}

/// The constants of a module. The parts of each come before it.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    all: IndexSet<Constant, RandomState>,
    depths: Vec<u16>,
    /// Of a file that is examined, in order: each record of a constant, and the SETTYPE before it.
    pub(crate) origins: Vec<(ConstantId, [Origin; 2])>,
}

impl Constants {
    /// The id of a constant, just as it is given. [`Module`](super::Module) has the methods that check
    /// one, and give it the form that LLVM would.
    pub fn add(&mut self, ty: TypeId, kind: ConstantKind) -> Result<ConstantId, Error> {
        let depth =
            kind.parts().iter().map(|part| self.depths[part.index()] + 1).max().unwrap_or(0);
        if usize::from(depth) > DEPTH {
            return Err(Error::new(
                "limit",
                format!("constants nest deeper than the limit of {DEPTH}"),
            ));
        }
        let (index, is_new) = self.all.insert_full(Constant { ty, kind });
        self.depths.extend(is_new.then_some(depth));
        Ok(Id::new(index))
    }

    /// The same for one that has no parts.
    pub(crate) fn leaf(&mut self, ty: TypeId, kind: ConstantKind) -> ConstantId {
        self.add(ty, kind).expect("it has no parts")
    }

    pub(super) fn without_origins(&self) -> Self {
        Self { all: self.all.clone(), depths: self.depths.clone(), origins: Vec::new() }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.all.shrink_to_fit();
        self.depths.shrink_to_fit();
    }

    /// The last record of a constant up to `user`, or else its first; and the SETTYPE before that.
    pub(crate) fn origin(&self, id: ConstantId, user: Origin) -> [Origin; 2] {
        let mut own = self.origins.iter().filter(|(own, _)| *own == id).map(|&(_, both)| both);
        own.clone().rfind(|[record, _]| *record <= user).or(own.next()).unwrap_or_default()
    }

    /// Each with its id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (ConstantId, &Constant)> {
        self.all.iter().enumerate().map(|(index, constant)| (Id::new(index), constant))
    }
}

impl Index<ConstantId> for Constants {
    type Output = Constant;

    #[inline]
    fn index(&self, id: ConstantId) -> &Constant {
        &self.all[id.index()]
    }
}
