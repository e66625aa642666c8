//! The functions that take the address of another function's block, so that a lazy reader loads them too.
//!
//! LLVM finds them through use lists. Its parser leaves in an address's list the uses from after the block's
//! function, the latest first, and then those from before it, the earliest first. A constant that holds
//! the address has all its uses the latest first. A constant uses its parts from where the text first has it,
//! which is the order of their ids.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use crate::module::{
    BlockId, Body, ConstantId, ConstantKind, Global, GlobalKind, Id, Module, Value,
};

#[derive(Default)]
pub(super) struct BlockUsers {
    /// By the address of a function and one of its blocks.
    addresses: HashMap<(ConstantId, BlockId), ConstantId>,
    /// The address of each function, in order, and the place of each.
    order: IndexSet<ConstantId, foldhash::fast::RandomState>,
    /// For each constant that holds such an address: the places of the functions that have it as an operand.
    functions: HashMap<ConstantId, Vec<usize>>,
    /// And the constants that have it as a part and lead to a function, in order.
    wholes: HashMap<ConstantId, Vec<ConstantId>>,
}

impl BlockUsers {
    pub(super) fn new(module: &Module) -> Self {
        let (mut all, mut holds_one) = (Self::default(), Vec::new());
        for (id, constant) in module.constants.iter() {
            let own = if let ConstantKind::BlockAddress(function, block) = constant.kind {
                Some((function, block))
            } else {
                None
            };
            all.addresses.extend(own.map(|own| (own, id)));
            holds_one.push(
                own.is_some() || constant.kind.parts().iter().any(|part| holds_one[part.index()]),
            );
        }
        let (mut seen, has_any) = (HashSet::default(), !all.addresses.is_empty());
        for function in module.globals_of(GlobalKind::Function).filter(|_| has_any) {
            let place = all.order.insert_full(function.address).0;
            for &value in function.body.iter().flat_map(|body| &body.values) {
                let (Value::Constant(id), mut stack) = (value, Vec::new()) else { continue };
                if holds_one[id.index()] {
                    all.functions.entry(id).or_default().push(place);
                    stack.push(id);
                }
                while let Some(whole) = stack.pop() {
                    let parts = module.constants[whole].kind.parts();
                    let parts = if seen.insert(whole) { parts } else { &[] };
                    for &part in parts.iter().filter(|part| holds_one[part.index()]) {
                        all.wholes.entry(part).or_default().push(whole);
                        stack.push(part);
                    }
                }
            }
        }
        all.wholes.values_mut().for_each(|wholes| wholes.sort_unstable_by_key(|id| id.index()));
        all
    }

    /// Their addresses. A file's own order stands, as long as they are the same.
    pub(super) fn of(&self, function: &Global, body: &Body) -> Vec<ConstantId> {
        let Some(own) = self.order.get_index_of(&function.address) else { return Vec::new() };
        let (mut users, mut seen) = (IndexSet::<ConstantId>::new(), HashSet::default());
        for &block in &body.layout {
            let address = self.addresses.get(&(function.address, block)).copied();
            let mut stack = Vec::from_iter(address);
            while let Some(id) = stack.pop() {
                let is_moved = address == Some(id);
                let places = as_listed(self.functions.get(&id), |&place| is_moved && place < own);
                users.extend(places.filter(|&place| place != own).map(|place| self.order[place]));
                let is_before = |whole: &ConstantId| whole.index() < body.earlier_constants;
                let wholes = as_listed(self.wholes.get(&id), |whole| is_moved && is_before(whole));
                stack.extend(wholes.filter(|&whole| seen.insert(whole)));
            }
        }
        let is_same = users.len() == body.block_users.len()
            && body.block_users.iter().all(|user| users.contains(user));
        if is_same { body.block_users.clone() } else { users.into_iter().collect() }
    }
}

/// `uses` are in the order of the text.
fn as_listed<T: Copy>(
    uses: Option<&Vec<T>>,
    is_before: impl Fn(&T) -> bool,
) -> impl Iterator<Item = T> {
    let uses = uses.map_or(&[][..], Vec::as_slice);
    let (before, after) = uses.split_at(uses.partition_point(is_before));
    after.iter().rev().chain(before).copied()
}
