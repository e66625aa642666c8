//! Finds the record at which a struct comes to contain itself.

use crate::{TypeId, Types};

/// Every cycle passes through a struct that got its body after it had been named. Of those, in the
/// order of their records, this gives the first whose body closes one.
pub(super) fn first<'a, P>(types: &Types, late_bodies: &'a [(TypeId, P)]) -> Option<&'a P> {
    let has_cycle_up_to = |last: usize| has_cycle(types, late_bodies.split_at(last + 1).1);
    let indexes: Vec<usize> = (0..late_bodies.len()).collect();
    indexes.last().filter(|&&last| has_cycle_up_to(last))?;
    Some(&late_bodies[indexes.partition_point(|&last| !has_cycle_up_to(last))].1)
}

/// Peels off the types that no other contains, until none is left or only cycles hold the rest.
fn has_cycle<P>(types: &Types, still_opaque: &[(TypeId, P)]) -> bool {
    let count = types.iter().len();
    let mut has_parts = vec![true; count];
    still_opaque.iter().for_each(|(id, _)| has_parts[id.index()] = false);
    let parts = |index: usize| {
        has_parts[index].then(|| types[TypeId(index as u32)].parts()).into_iter().flatten()
    };
    let mut users = vec![0_usize; count];
    (0..count).flat_map(parts).for_each(|part| users[part.index()] += 1);
    let mut free: Vec<usize> = (0..count).filter(|&index| users[index] == 0).collect();
    let mut left = count;
    while let Some(index) = free.pop() {
        left -= 1;
        for part in parts(index).map(TypeId::index) {
            users[part] -= 1;
            free.extend((users[part] == 0).then_some(part));
        }
    }
    left > 0
}
