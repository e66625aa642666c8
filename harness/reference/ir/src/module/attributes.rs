//! Attributes, their sets, and the lists of sets that functions and calls have.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::arena::{AttributeSetId, AttributesId, Id};
use super::integer::Integer;
use super::origin::Origin;
use crate::records::attributes::AttributeKind;
use crate::{Text, TypeId};

/// One attribute.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    /// One that has a keyword.
    Known(AttributeKind, Payload),
    /// `"key"="value"`. The value may be empty.
    Custom(Text, Text),
}

impl Attribute {
    /// Sorts attributes as a set has them. Of two with one keyword or key, the later counts.
    pub(crate) fn sorted(mut attributes: Vec<Self>) -> Vec<Self> {
        fn key(attribute: &Attribute) -> (Option<&Text>, Option<AttributeKind>) {
            match attribute {
                Attribute::Known(kind, _) => (None, Some(*kind)),
                Attribute::Custom(key, _) => (Some(key), None),
            }
        }
        attributes.reverse();
        attributes.sort_by(|a, b| key(a).cmp(&key(b)));
        attributes.dedup_by(|a, b| key(a) == key(b));
        attributes
    }
}

/// What follows an attribute's keyword.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Payload {
    /// Nothing.
    None,
    /// A number, as a file has it.
    Number(u64),
    /// A type.
    Type(TypeId),
    /// The start and the end of each range.
    Ranges(Box<[[Integer; 2]]>),
}

/// What a set of attributes belongs to, in the order in which a list has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// The function.
    Function,
    /// Its result.
    Result,
    /// Its parameter with this index.
    Parameter(u32),
}

/// The attributes of a module.
#[derive(Clone, Debug, Default)]
pub struct AttributeTable {
    sets: IndexSet<Box<[Attribute]>, RandomState>,
    lists: IndexSet<Box<[(Slot, AttributeSetId)]>, RandomState>,
    /// Of a file that is examined: the record of each list, and those of its groups.
    pub(crate) origins: Vec<(AttributesId, Slot, [Origin; 2])>,
}

impl AttributeTable {
    /// The set of these attributes, in this order. None if there are none.
    pub fn add_set(&mut self, attributes: Vec<Attribute>) -> Option<AttributeSetId> {
        (!attributes.is_empty()).then(|| Id::new(self.sets.insert_full(attributes.into()).0))
    }

    /// The list of these sets. None if there are none.
    pub fn add_list(&mut self, mut sets: Vec<(Slot, AttributeSetId)>) -> Option<AttributesId> {
        sets.sort_by_key(|&(slot, _)| slot);
        (!sets.is_empty()).then(|| Id::new(self.lists.insert_full(sets.into()).0))
    }

    /// The attributes of a set.
    pub fn set(&self, id: AttributeSetId) -> &[Attribute] {
        &self.sets[id.index()]
    }

    /// The sets of a list, by ascending slot.
    pub fn list(&self, id: Option<AttributesId>) -> &[(Slot, AttributeSetId)] {
        id.map_or(&[], |id| &self.lists[id.index()])
    }

    /// The set that a list has for one slot.
    pub fn at(&self, id: Option<AttributesId>, slot: Slot) -> Option<AttributeSetId> {
        let sets = self.list(id);
        sets.binary_search_by_key(&slot, |&(own, _)| own).ok().map(|index| sets[index].1)
    }

    /// What follows the attribute with this keyword, if a slot has it.
    pub fn find(&self, id: Option<AttributesId>, slot: Slot, word: &str) -> Option<&Payload> {
        self.set(self.at(id, slot)?).iter().find_map(|attribute| match attribute {
            Attribute::Known(kind, payload) if kind.word() == word => Some(payload),
            _ => None,
        })
    }

    /// The record of a list, and that of its group for a slot.
    pub(crate) fn origin(&self, id: Option<AttributesId>, slot: Slot) -> [Origin; 2] {
        let found = self.origins.iter().find(|own| (Some(own.0), own.1) == (id, slot));
        found.map_or_else(Default::default, |own| own.2)
    }

    /// Those of every set.
    pub(crate) fn all(&self) -> impl Iterator<Item = &Attribute> {
        self.sets.iter().flatten()
    }

    /// The types that the attributes of a set name.
    pub(crate) fn types_in(&self, id: AttributeSetId) -> impl Iterator<Item = TypeId> {
        self.set(id).iter().filter_map(|attribute| match attribute {
            Attribute::Known(_, Payload::Type(ty)) => Some(*ty),
            _ => None,
        })
    }

    /// How many sets there are, and how many lists.
    pub(crate) fn counts(&self) -> [usize; 2] {
        [self.sets.len(), self.lists.len()]
    }
}
