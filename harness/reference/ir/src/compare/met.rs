//! The lines and the nodes of two modules that have been met together.

use std::collections::VecDeque;

use foldhash::HashSet;

use crate::module::{Id, MetadataId, Module};
use crate::text::print::entity::Entity;

/// Two lines that stand for each other, and the two outside the nodes that have led to them.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub(super) own: [Entity; 2],
    pub(super) root: [Entity; 2],
}

impl From<[Entity; 2]> for Pair {
    fn from(own: [Entity; 2]) -> Self {
        Self { own, root: own }
    }
}

pub(super) struct Nodes {
    /// For the nodes of both sides: another one of its class, or itself.
    pub(super) parents: Vec<u32>,
    pub(super) is_met: Vec<bool>,
    /// Where those of the second side start.
    pub(super) second: usize,
    /// Pairs that look alike, and whose operands are still to be met.
    pub(super) open: Vec<([MetadataId; 2], [Entity; 2])>,
    /// Pairs that do not, each with the lines that refer to it.
    pub(super) doubts: VecDeque<([MetadataId; 2], Pair)>,
    pub(super) doubted: HashSet<[MetadataId; 2]>,
}

impl Nodes {
    pub(super) fn new([old, new]: &[Module; 2]) -> Self {
        let (second, count) = (old.metadata.len(), old.metadata.len() + new.metadata.len());
        let (open, doubts, doubted) = Default::default();
        Self {
            parents: (0..count as u32).collect(),
            is_met: vec![false; count],
            second,
            open,
            doubts,
            doubted,
        }
    }

    pub(super) fn places(&self, [old, new]: [MetadataId; 2]) -> [usize; 2] {
        [old.index(), self.second + new.index()]
    }

    pub(super) fn classes(&mut self, ids: [MetadataId; 2]) -> [usize; 2] {
        self.places(ids).map(|mut at| {
            while self.parents[at] as usize != at {
                self.parents[at] = self.parents[self.parents[at] as usize];
                at = self.parents[at] as usize;
            }
            at
        })
    }

    pub(super) fn are_joined(&mut self, ids: [MetadataId; 2]) -> bool {
        matches!(self.classes(ids), [old, new] if old == new)
    }

    pub(super) fn is_either_met(&self, ids: [MetadataId; 2]) -> bool {
        self.places(ids).iter().any(|&at| self.is_met[at])
    }

    pub(super) fn join(&mut self, ids: [MetadataId; 2]) {
        let [old, new] = self.classes(ids);
        self.parents[old.max(new)] = old.min(new) as u32;
        self.places(ids).into_iter().for_each(|at| self.is_met[at] = true);
    }
}
