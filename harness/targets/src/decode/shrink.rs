//! Shrinks a recipe: first its steps, then its stream.

use bitparity_model::Bytes;

use super::case::{Decode, Wrapper};
use crate::shrink::{edited, shorter, smaller, smaller_u32};
use crate::stream::shrink::{Smaller, smaller_streams};
use crate::stream::{Change, Damage};

pub(super) fn smaller_cases(case: &Decode) -> impl Iterator<Item = Decode> {
    let wrappers = case.wrapper.iter().flat_map(|&wrapper| {
        let plain = Wrapper { gap: 0, trailer: 0, ..wrapper };
        [None].into_iter().chain((plain != wrapper).then_some(Some(plain)))
    });
    let steps = wrappers
        .map(|wrapper| Decode { wrapper, ..case.clone() })
        .chain(smaller_u32(case.cut).map(|cut| Decode { cut, ..case.clone() }))
        .chain(shorter(&case.skip_blocks).map(|skip_blocks| Decode { skip_blocks, ..case.clone() }))
        .chain(shorter(&case.damage).map(|damage| Decode { damage, ..case.clone() }))
        .chain(shorter(&case.append).map(|bytes| Decode { append: Bytes(bytes), ..case.clone() }));
    let streams = smaller_streams(&case.stream).map(|Smaller { stream, origins }| {
        let moved = |damage: &Damage| {
            origins.binary_search(&damage.item).ok().map(|item| Damage { item, ..*damage })
        };
        Decode { stream, damage: case.damage.iter().filter_map(moved).collect(), ..case.clone() }
    });
    let changes = case.damage.iter().enumerate().flat_map(move |(index, damage)| {
        smaller_changes(damage.change)
            .into_iter()
            .map(move |change| edited(case, |case| case.damage[index].change = change))
    });
    let zeroed = (0..case.append.len())
        .filter(|&at| case.append[at] != 0)
        .map(|at| edited(case, |case| case.append.0[at] = 0));
    steps.chain(streams).chain(changes).chain(zeroed)
}

fn smaller_changes(change: Change) -> Vec<Change> {
    match change {
        Change::Set(value) => smaller(value).map(Change::Set).collect(),
        Change::Flip(bit) => smaller_u32(bit).map(Change::Flip).collect(),
        Change::Lengthen { chunks, last } => smaller(chunks.into())
            .map(|chunks| Change::Lengthen { chunks: chunks as u8, last })
            .chain(smaller_u32(last).map(|last| Change::Lengthen { chunks, last }))
            .collect(),
    }
}
