//! The order of a function's names, which is that of the buckets of LLVM's hash table.

use crate::Release;
use crate::release::Rule;

const FIRST_BUCKETS: usize = 16;

/// `names` are in the order in which they are put into the table. This gives their indexes by bucket.
pub(super) fn in_bucket_order<'n>(
    names: impl Iterator<Item = &'n [u8]>,
    release: Release,
) -> Vec<usize> {
    let hash = |name: &[u8]| match release.has(Rule::ClassicNameHash) {
        true => {
            name.iter().fold(0_u32, |hash, &byte| hash.wrapping_mul(33).wrapping_add(byte.into()))
        }
        false => xxhash_rust::xxh3::xxh3_64(name) as u32,
    };
    let growth = usize::from(!release.has(Rule::LinearProbing));
    let insert = |buckets: &mut [Option<(u32, usize)>], entry: (u32, usize)| {
        let (mask, mut step) = (buckets.len() - 1, 1);
        let mut at = entry.0 as usize & mask;
        while buckets[at].is_some() {
            (at, step) = ((at + step) & mask, step + growth);
        }
        buckets[at] = Some(entry);
    };
    let mut buckets = vec![None; FIRST_BUCKETS];
    for (index, name) in names.enumerate() {
        insert(&mut buckets, (hash(name), index));
        if (index + 1) * 4 > buckets.len() * 3 {
            let larger = vec![None; buckets.len() * 2];
            std::mem::replace(&mut buckets, larger)
                .into_iter()
                .flatten()
                .for_each(|entry| insert(&mut buckets, entry));
        }
    }
    buckets.into_iter().flatten().map(|(_, index)| index).collect()
}
