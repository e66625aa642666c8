//! Walks two graphs of metadata side by side.
//!
//! Nodes that have been met together form a class, and two of one class are not compared again, so the
//! walk is linear. A uniqued node may stand for several equal ones, and a distinct node only for one.
//! Two that do not look alike wait until all else is paired: only then is it known whether one node has
//! changed, or a line refers to another node.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::pairing::{Done, Pair, Pairing};
use crate::Error;
use crate::module::{Id, MetadataId, Module};
use crate::text::print::entity::Entity;

pub(super) struct Nodes {
    /// For the nodes of both sides: another one of its class, or itself.
    parents: Vec<u32>,
    is_met: Vec<bool>,
    /// Where those of the second side start.
    second: usize,
    /// Pairs that look alike, and whose operands are still to be met.
    open: Vec<([MetadataId; 2], [Entity; 2])>,
    /// Pairs that do not, each with the lines that refer to it.
    doubts: VecDeque<([MetadataId; 2], Pair)>,
    doubted: HashSet<[MetadataId; 2]>,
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

    fn places(&self, [old, new]: [MetadataId; 2]) -> [usize; 2] {
        [old.index(), self.second + new.index()]
    }

    fn classes(&mut self, ids: [MetadataId; 2]) -> [usize; 2] {
        self.places(ids).map(|mut at| {
            while self.parents[at] as usize != at {
                self.parents[at] = self.parents[self.parents[at] as usize];
                at = self.parents[at] as usize;
            }
            at
        })
    }

    fn are_joined(&mut self, ids: [MetadataId; 2]) -> bool {
        matches!(self.classes(ids), [old, new] if old == new)
    }

    fn is_either_met(&self, ids: [MetadataId; 2]) -> bool {
        self.places(ids).iter().any(|&at| self.is_met[at])
    }

    fn join(&mut self, ids: [MetadataId; 2]) {
        let [old, new] = self.classes(ids);
        self.parents[old.max(new)] = old.min(new) as u32;
        self.places(ids).into_iter().for_each(|at| self.is_met[at] = true);
    }
}

impl Pairing<'_> {
    /// False if it is sure already that two nodes, which `user` refers to, do not stand for each other.
    pub(super) fn meet_nodes(&mut self, ids: [MetadataId; 2], user: Pair) -> Result<bool, Error> {
        if self.nodes.are_joined(ids) {
            return Ok(true);
        }
        let nodes = [0, 1].map(|side| self.modules[side].metadata.node(ids[side]));
        let is_met = self.nodes.is_either_met(ids);
        if is_met && nodes.iter().flatten().any(|node| node.distinct) {
            return Ok(false);
        }
        if self.shapes(ids.map(Entity::Node))?.0 {
            self.nodes.join(ids);
            self.nodes.open.push((ids, user.root));
        } else if self.nodes.doubted.insert(ids) {
            self.nodes.doubts.push_back((ids, user));
        }
        Ok(true)
    }

    /// Meets the operands of all that look alike.
    pub(super) fn descend(&mut self) -> Done {
        while let Some((ids, root)) = self.nodes.open.pop() {
            self.lines(Pair { own: ids.map(Entity::Node), root })?;
        }
        Ok(())
    }

    /// Reports one pair that does not look alike, and says whether there was one.
    pub(super) fn next_doubt(&mut self) -> Result<bool, Error> {
        let Some((ids, user)) = self.nodes.doubts.pop_front() else { return Ok(false) };
        let pair = Pair { own: ids.map(Entity::Node), root: user.root };
        if self.nodes.is_either_met(ids) {
            self.differ(user)?;
        } else {
            self.nodes.join(ids);
            self.lines(pair)?;
        }
        Ok(true)
    }
}
