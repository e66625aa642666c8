//! Typed ids, the arenas that they lead into, and pools of short lists.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

/// A place in an [`Arena`].
pub trait Id: Copy {
    /// The id of the thing with this index.
    fn new(index: usize) -> Self;
    /// Its index, from 0.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(NonZeroU32);

        impl Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self(NonZeroU32::MIN.saturating_add(index as u32))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

ids! {
    /// A variable, a function, an alias or an ifunc.
    GlobalId,
    /// A comdat.
    ComdatId,
    /// A constant. Equal constants have equal ids.
    ConstantId,
    /// A basic block of one function.
    BlockId,
    /// An instruction of one function.
    InstructionId,
    /// What only some instructions of one function have.
    ExtrasId,
    /// A string, a value or a node of metadata.
    MetadataId,
    /// The attributes of one function, result or parameter. Equal sets have equal ids.
    AttributeSetId,
    /// The attributes of a function or a call, with those of its result and parameters.
    AttributesId,
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// A constant, which may be the address of a global.
    Constant(ConstantId),
    /// The function's argument with this index.
    Argument(u32),
    /// The result of an instruction.
    Instruction(InstructionId),
    /// A label.
    Block(BlockId),
    /// Metadata, as the argument of an intrinsic.
    Metadata(MetadataId),
}

/// Things that keep their ids.
#[derive(Clone, Debug)]
pub struct Arena<I, T>(Vec<T>, PhantomData<I>);

impl<I, T> Default for Arena<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I: Id, T> Arena<I, T> {
    /// Adds a thing.
    #[inline]
    pub fn push(&mut self, thing: T) -> I {
        self.0.push(thing);
        I::new(self.0.len() - 1)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// None for an id that this arena did not give.
    pub fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    /// Each with its id, in the order in which they were added.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, thing)| (I::new(index), thing))
    }

    /// Each, to be changed.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut()
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }

    /// Moves everything into an arena that has no room to spare, and keeps its own room.
    pub(crate) fn take_exact(&mut self) -> Self {
        Self(take_exact(&mut self.0), PhantomData)
    }
}

pub(crate) fn take_exact<T>(all: &mut Vec<T>) -> Vec<T> {
    let mut exact = Vec::with_capacity(all.len());
    exact.append(all);
    exact
}

impl<I: Id, T> Index<I> for Arena<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Id, T> IndexMut<I> for Arena<I, T> {
    #[inline]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}

/// A run of things in a pool, which the body or the table that gave it holds.
#[derive(Debug)]
pub struct List<T> {
    start: u32,
    length: u32,
    of: PhantomData<T>,
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { start: 0, length: 0, of: PhantomData }
    }
}

impl<T> List<T> {
    /// Adds things to a pool.
    #[inline]
    pub(crate) fn new(pool: &mut Vec<T>, things: &[T]) -> Self
    where
        T: Copy,
    {
        pool.extend_from_slice(things);
        Self::since(pool, pool.len() - things.len())
    }

    /// What a pool holds from `start` on.
    #[inline]
    pub(crate) fn since(pool: &[T], start: usize) -> Self {
        Self { start: start as u32, length: (pool.len() - start) as u32, of: PhantomData }
    }

    /// The same once its pool has been put after so many other things.
    pub(crate) fn moved(self, by: usize) -> Self {
        self.part(by, self.length as usize)
    }

    /// A part of it.
    pub(crate) fn part(self, start: usize, length: usize) -> Self {
        Self { start: self.start + start as u32, length: length as u32, of: PhantomData }
    }

    /// Adds one thing at its end. It is moved to the end of the pool unless it lies there.
    pub(crate) fn push(&mut self, pool: &mut Vec<T>, thing: T)
    where
        T: Copy,
    {
        if self.range().end != pool.len() {
            pool.extend_from_within(self.range());
            self.start = pool.len() as u32 - self.length;
        }
        pool.push(thing);
        self.length += 1;
    }

    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }

    /// Whether it has nothing.
    pub fn is_empty(self) -> bool {
        self.length == 0
    }
}
