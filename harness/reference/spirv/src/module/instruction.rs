//! Instructions, and their words.

use std::fmt;

use spirv::{Decoration, Op};

/// The name of a type, a constant, a variable, a function or a value within one module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(super) u32);

impl Id {
    /// Its number, from 1.
    pub fn get(self) -> u32 {
        self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// What follows an instruction's result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// Another instruction's result.
    Id(Id),
    /// One word of a number, or an enumerant.
    Literal(u32),
    /// A string.
    Text(String),
}

/// One instruction.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Instruction {
    /// Its opcode.
    pub op: Op,
    /// The type of its result.
    pub ty: Option<Id>,
    /// Its result.
    pub result: Option<Id>,
    /// The rest.
    pub operands: Vec<Operand>,
}

impl Instruction {
    pub(crate) fn new(op: Op, operands: impl Into<Vec<Operand>>) -> Self {
        Self { op, ty: None, result: None, operands: operands.into() }
    }

    pub(crate) fn typed(op: Op, ty: Id, operands: impl Into<Vec<Operand>>) -> Self {
        Self { ty: Some(ty), ..Self::new(op, operands) }
    }

    /// The ids that it uses, its type first.
    pub fn uses(&self) -> impl Iterator<Item = Id> {
        self.ty.into_iter().chain((0..self.operands.len()).filter_map(|at| self.id(at)))
    }

    pub(crate) fn id(&self, at: usize) -> Option<Id> {
        match self.operands.get(at)? {
            Operand::Id(id) => Some(*id),
            _ => None,
        }
    }

    pub(crate) fn literal(&self, at: usize) -> Option<u32> {
        match self.operands.get(at)? {
            Operand::Literal(word) => Some(*word),
            _ => None,
        }
    }

    pub(super) fn word_count(&self) -> usize {
        let words = |operand: &Operand| match operand {
            Operand::Text(text) => text.len() / 4 + 1,
            _ => 1,
        };
        let head = 1 + usize::from(self.ty.is_some()) + usize::from(self.result.is_some());
        head + self.operands.iter().map(words).sum::<usize>()
    }

    pub(super) fn encode(&self, words: &mut Vec<u32>) {
        words.push((self.word_count() as u32) << 16 | self.op as u32);
        words.extend(self.ty.iter().chain(&self.result).map(|id| id.0));
        for operand in &self.operands {
            match operand {
                Operand::Id(Id(word)) | Operand::Literal(word) => words.push(*word),
                Operand::Text(text) => {
                    let pack = |bytes: &[u8]| {
                        bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))
                    };
                    words.extend(text.as_bytes().chunks(4).map(pack));
                    words.extend(text.len().is_multiple_of(4).then_some(0));
                }
            }
        }
    }
}

/// A decoration of an id, or of one member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Note {
    pub(crate) member: Option<u32>,
    pub(crate) decoration: Decoration,
    pub(crate) operands: Vec<Operand>,
}

impl Note {
    pub(crate) fn new(decoration: Decoration, value: Option<u32>) -> Self {
        Self {
            member: None,
            decoration,
            operands: value.map(Operand::Literal).into_iter().collect(),
        }
    }

    pub(crate) fn member(member: usize, decoration: Decoration, value: Option<u32>) -> Self {
        Self { member: Some(member as u32), ..Self::new(decoration, value) }
    }

    pub(super) fn value(&self) -> Option<u32> {
        match self.operands[..] {
            [Operand::Literal(value)] => Some(value),
            _ => None,
        }
    }

    pub(super) fn instruction(&self, target: Id) -> Instruction {
        let op = if self.member.is_some() { Op::MemberDecorate } else { Op::Decorate };
        let head = self.member.into_iter().chain([self.decoration as u32]).map(Operand::Literal);
        let operands = [Operand::Id(target)].into_iter().chain(head).chain(self.operands.clone());
        Instruction::new(op, operands.collect::<Vec<_>>())
    }
}
