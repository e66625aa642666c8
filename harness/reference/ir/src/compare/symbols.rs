//! Symbols and named metadata are paired by their names. Symbols that have none are paired where two
//! lines first refer to them.

use std::collections::VecDeque;
use std::hash::Hash;

use foldhash::HashMap;

use super::pairing::{Done, Pairing};
use crate::Error;
use crate::module::GlobalId;
use crate::text::print::entity::{Entity, is_nameless};

/// Takes the items that have equal keys out of two lists, in pairs.
fn take_pairs<K: Hash + Eq, T: Copy>([old, new]: &mut [Vec<(K, T)>; 2]) -> Vec<[T; 2]> {
    let (mut by_key, mut is_taken) = (HashMap::<_, VecDeque<_>>::default(), vec![false; new.len()]);
    new.iter().enumerate().for_each(|(at, (key, _))| by_key.entry(key).or_default().push_back(at));
    let mut pairs = Vec::new();
    old.retain(|(key, item)| {
        let Some(at) = by_key.get_mut(key).and_then(VecDeque::pop_front) else { return true };
        pairs.push([*item, new[at].1]);
        is_taken[at] = true;
        false
    });
    let mut fates = is_taken.into_iter();
    new.retain(|_| fates.next() == Some(false));
    pairs
}

impl Pairing<'_> {
    pub(super) fn symbols(&mut self) -> Done {
        let modules = self.modules;
        let mut named = modules.each_ref().map(|module| {
            let all = module.order.iter().map(|&id| (&module.globals[id], id));
            all.filter(|(one, _)| !is_nameless(one)).map(|(one, id)| (&one.name, id)).collect()
        });
        take_pairs(&mut named).into_iter().for_each(|pair| self.join(pair));
        self.named_metadata()?;
        self.settle()?;
        // What nothing has referred to is paired by its line, or else by its name.
        let mut alike = [Vec::new(), Vec::new()];
        for (side, all) in alike.iter_mut().enumerate() {
            for id in self.single(side) {
                all.push((self.key(side, Entity::Symbol(id))?, id));
            }
        }
        take_pairs(&mut alike).into_iter().for_each(|pair| self.join(pair));
        let mut rest = [0, 1].map(|side| {
            self.single(side).into_iter().map(|id| (&modules[side].globals[id].name, id)).collect()
        });
        take_pairs(&mut rest).into_iter().for_each(|pair| self.join(pair));
        self.settle()?;
        (0..2).try_for_each(|side| {
            self.single(side)
                .into_iter()
                .try_for_each(|id| self.lacks_twin(side, Entity::Symbol(id)))
        })
    }

    fn named_metadata(&mut self) -> Done {
        let mut named = self.modules.each_ref().map(|module| {
            module
                .named_metadata
                .iter()
                .zip(0..)
                .map(|(one, at)| (&one.name, Entity::Named(at)))
                .collect()
        });
        take_pairs(&mut named).into_iter().try_for_each(|own| self.lines(own.into()))?;
        (0..2).try_for_each(|side| {
            named[side].iter().try_for_each(|one| self.lacks_twin(side, one.1))
        })
    }

    /// The symbols of one side that have no twin.
    fn single(&self, side: usize) -> Vec<GlobalId> {
        let all = self.modules[side].order.iter().copied();
        all.filter(|id| !self.twins[side].contains_key(id)).collect()
    }

    fn join(&mut self, [old, new]: [GlobalId; 2]) {
        self.twins[0].insert(old, new);
        self.twins[1].insert(new, old);
        self.waiting.push_back([old, new]);
    }

    /// Whether two symbols with no names stand for each other.
    pub(super) fn meet_symbols(&mut self, [old, new]: [GlobalId; 2]) -> Result<bool, Error> {
        if self.twins[0].contains_key(&old) || self.twins[1].contains_key(&new) {
            return Ok(self.twins[0].get(&old) == Some(&new));
        }
        let is_namesake = self.modules[0].globals[old].name == self.modules[1].globals[new].name;
        let fits =
            is_namesake || self.key(0, Entity::Symbol(old))? == self.key(1, Entity::Symbol(new))?;
        if fits {
            self.join([old, new]);
        }
        Ok(fits)
    }

    /// Compares all that has been paired, and all that this leads to. Heads come before bodies, since
    /// they say most surely which nodes stand for each other.
    fn settle(&mut self) -> Done {
        loop {
            let symbols: Vec<_> = self.waiting.drain(..).collect();
            symbols.iter().try_for_each(|own| self.lines(own.map(Entity::Symbol).into()))?;
            self.descend()?;
            symbols.iter().try_for_each(|&own| self.bodies(own))?;
            if self.waiting.is_empty() && !self.next_doubt()? {
                return Ok(());
            }
        }
    }
}
