//! Structs that have the same fields are of one class, whatever their names.

use std::collections::HashSet;

use foldhash::HashMap;
use indexmap::IndexSet;

use crate::module::Module;
use crate::text::print::structs;
use crate::{Name, Type, TypeId, Types};

pub(super) type Classes = HashMap<TypeId, Name>;

/// What a type is apart from its parts, and the classes of those.
type Key = (String, Vec<u32>);

/// The class of each struct; and the pairs that have one name and no equal on the other side. Such a pair
/// is put into one class, so that its difference shows once, and not at each use.
pub(super) fn classes(modules: &[Module; 2]) -> ([Classes; 2], Vec<[TypeId; 2]>) {
    let mut keys = IndexSet::new();
    let used = modules.each_ref().map(structs::find);
    let mut classes = [0, 1].map(|side| {
        let types = &modules[side].types;
        let mut known = vec![None; types.iter().len()];
        let named = types.iter().filter(|(_, ty)| ty.name().is_some());
        named
            .map(|(id, _)| (id, Name::Number(class(types, id, &mut known, &mut keys))))
            .collect::<Classes>()
    });
    let [old, new] = [[0, 1], [1, 0]].map(|[own, other]| {
        let theirs: HashSet<_> =
            used[other].iter().filter_map(|id| classes[other].get(id)).collect();
        let alone = used[own]
            .iter()
            .filter(|id| classes[own].get(id).is_some_and(|own| !theirs.contains(own)));
        alone.map(|&id| (modules[own].types[id].name(), id)).collect::<Vec<_>>()
    });
    let new: HashMap<_, _> = new.into_iter().collect();
    let pairs: Vec<_> = old.iter().filter_map(|(name, id)| Some([*id, *new.get(name)?])).collect();
    for (number, pair) in (keys.len() as u32..).zip(&pairs) {
        classes
            .iter_mut()
            .zip(pair)
            .for_each(|(all, &id)| _ = all.insert(id, Name::Number(number)));
    }
    (classes, pairs)
}

/// A pointee has no meaning in a struct, which leaves a cycle only in a struct that contains itself.
fn class(types: &Types, id: TypeId, known: &mut [Option<u32>], keys: &mut IndexSet<Key>) -> u32 {
    if let Some(class) = known[id.index()] {
        return class;
    }
    let own = match &types[id] {
        _ if types.is_endless(id) => format!("endless {}", types.brief(id)),
        Type::Vector { count, scalable, .. } => format!("vector {count} {scalable}"),
        Type::Array { count, .. } => format!("array {count}"),
        Type::Struct { packed, name, .. } => format!("struct {packed} {}", name.is_some()),
        Type::Opaque(_) => "opaque".into(),
        Type::Function { variadic, .. } => format!("function {variadic}"),
        Type::Target { name, integers, .. } => format!("target {name:?} {integers:?}"),
        simple => format!("{simple:?}"),
    };
    let parts = types[id].parts().filter(|_| !types.is_endless(id));
    let parts = parts.map(|part| class(types, part, known, keys)).collect();
    *known[id.index()].insert(keys.insert_full((own, parts)).0 as u32)
}
