//! Walks two graphs of metadata side by side.
//!
//! Nodes that have been met together form a class, and two of one class are not compared again, so the
//! walk is linear. A uniqued node may stand for several equal ones, and a distinct node only for one.
//! Two that do not look alike wait until all else is paired: only then is it known whether one node has
//! changed, or a line refers to another node.

use super::met::Pair;
use super::pairing::{Done, Pairing};
use crate::Error;
use crate::module::MetadataId;
use crate::text::print::entity::Entity;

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
