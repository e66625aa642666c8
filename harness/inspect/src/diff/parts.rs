//! Pairs the bitstreams of two containers by their names.

use std::collections::{HashMap, VecDeque};

use crate::container::{Opened, Part};

type Pair<'p, 'a> = [Option<&'p Part<'a>>; 2];

/// In the order of the first file, and then what only the second has. Parts of one name are paired
/// in their order.
pub(super) fn pairs<'p, 'a>([old, new]: [&'p Opened<'a>; 2]) -> Vec<Pair<'p, 'a>> {
    // Two files of one bitstream each are compared whatever they keep it in, unless both name it.
    if let ([a], [b]) = (&old.parts[..], &new.parts[..])
        && [a, b].iter().any(|part| !part.name.starts_with("member "))
    {
        return vec![[Some(a), Some(b)]];
    }
    let mut pairs: Vec<Pair<'_, '_>> = old.parts.iter().map(|part| [Some(part), None]).collect();
    let mut left: Vec<_> = new.parts.iter().map(Some).collect();
    // A member may be bitcode in one file, and an object with a section of it in the other.
    let keys: [fn(&str) -> &str; 2] =
        [|name| name, |name| name.split(", section ").next().unwrap_or(name)];
    for key in keys {
        let mut by_name = HashMap::<_, VecDeque<_>>::new();
        for slot in &mut left {
            if let Some(part) = *slot {
                by_name.entry(key(&part.name)).or_default().push_back(slot);
            }
        }
        for (part, [_, twin]) in
            old.parts.iter().zip(&mut pairs).filter(|(_, pair)| pair[1].is_none())
        {
            *twin = by_name
                .get_mut(key(&part.name))
                .and_then(VecDeque::pop_front)
                .and_then(Option::take);
        }
    }
    pairs.extend(left.into_iter().flatten().map(|part| [None, Some(part)]));
    pairs
}

/// One side of a pair, for a message.
pub(super) fn named(side: usize, part: &str) -> String {
    format!(
        "the {} file{}{part}",
        ["first", "second"][side],
        if part.is_empty() { "" } else { ", " }
    )
}
