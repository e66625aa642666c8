//! The functions that take the address of another function's block, so that a lazy reader loads them too.

use foldhash::{HashMap, HashSet};

use crate::module::{BlockId, ConstantId, ConstantKind, GlobalKind, Id, Module, Value};

/// By the address of a function and one of its blocks: the addresses of the others.
pub(super) type BlockUsers = HashMap<(ConstantId, BlockId), Vec<ConstantId>>;

pub(super) fn find(module: &Module) -> BlockUsers {
    let (mut users, mut holds_one) = (BlockUsers::default(), Vec::new());
    for (_, constant) in module.constants.iter() {
        let is_one = matches!(constant.kind, ConstantKind::BlockAddress(..));
        holds_one.push(is_one || constant.kind.parts().iter().any(|part| holds_one[part.index()]));
    }
    if !holds_one.contains(&true) {
        return users;
    }
    let functions = module.globals_of(GlobalKind::Function);
    let mut passed = HashSet::default();
    for (user, body) in
        functions.filter_map(|function| Some((function.address, function.body.as_ref()?)))
    {
        let constants = body
            .values
            .iter()
            .filter_map(|value| if let Value::Constant(id) = *value { Some(id) } else { None });
        let (mut stack, mut seen): (Vec<_>, _) = (constants.collect(), HashSet::default());
        while let Some(id) = stack.pop() {
            match module.constants[id].kind {
                _ if !holds_one[id.index()] || !seen.insert(id) => {}
                ConstantKind::BlockAddress(function, block) if function != user => {
                    // LLVM's parser leaves the later users first, and then those from before the block.
                    let own = users.entry((function, block)).or_default();
                    own.insert(if passed.contains(&function) { 0 } else { own.len() }, user);
                }
                ref kind => stack.extend(kind.parts()),
            }
        }
        passed.insert(user);
    }
    users
}
