//! Which items stay after an edit, and through which others the pinned ones are in use.

use std::collections::VecDeque;

use bitparity_ir::bitcode::references::Need;

use super::item::{Edit, Graph, Id, Sort};

impl Graph {
    pub(super) fn live(&self, edit: &Edit) -> Vec<bool> {
        // For each item, the first that stays with it; and for each of those, the next.
        let (mut first, mut next) = (vec![None; self.items.len()], vec![None; self.items.len()]);
        let mut stack = self.pins.clone();
        for (id, item) in self.items.iter().enumerate() {
            match item.owner {
                _ if edit.released[id] && item.sort != Sort::Frame => {}
                // What describes an instruction does not suit the constant that stands for it.
                Some(owner) if edit.stubbed[owner] => {}
                Some(owner) => next[id] = first[owner].replace(id),
                None => stack.push(id),
            }
        }
        let mut is_live = vec![false; self.items.len()];
        while let Some(id) = stack.pop() {
            if std::mem::replace(&mut is_live[id], true) {
                continue;
            }
            let item = &self.items[id];
            stack.extend(std::iter::successors(first[id], |&owned| next[owned]).chain(item.owner));
            stack.extend(item.result.filter(|_| edit.stubbed[id] && !item.ends_block));
            let kept = self.links_of(id).filter(|&(at, link)| match link.operand {
                Some(_) => !edit.cut[at] && !edit.stubbed[id],
                None => true,
            });
            stack.extend(kept.filter_map(|(_, link)| link.target));
        }
        is_live
    }

    /// The items and the links on a shortest way to each pin from something that needs no user. A verifier
    /// looks only at what is in use.
    pub(crate) fn ways_to_pins(&self) -> (Vec<Id>, Vec<usize>) {
        let is_start = |id: &Id| self.items[*id].sort != Sort::Definition;
        let mut queue: VecDeque<_> = (0..self.items.len()).filter(is_start).collect();
        // What stays anyway comes first.
        let near: Vec<_> = self.pins.iter().map(|&pin| self.items[pin].owner).collect();
        queue.make_contiguous().sort_by_key(|&id| !near.contains(&self.items[id].owner));
        let mut reached_by = vec![None; self.items.len()];
        while let Some(id) = queue.pop_front() {
            for (at, link) in self.links_of(id).filter(|(_, link)| link.need != Need::Owner) {
                if let Some(target) =
                    link.target.filter(|to| !is_start(to) && reached_by[*to].is_none())
                {
                    reached_by[target] = Some((id, at));
                    queue.push_back(target);
                }
            }
        }
        let way = |&pin: &Id| std::iter::successors(reached_by[pin], |&(id, _)| reached_by[id]);
        self.pins.iter().flat_map(way).unzip()
    }
}
