//! Steps that every shrinker takes.

use std::ops::Range;

/// Ranges to try removing from a list of `len` elements: all, halves, quarters, down to single
/// elements, each round from the end.
pub(crate) fn cuts(len: usize) -> impl Iterator<Item = Range<usize>> {
    let first = (len > 0).then(|| len.next_power_of_two());
    std::iter::successors(first, |&size| (size > 1).then_some(size / 2)).flat_map(move |size| {
        (0..len).step_by(size).rev().map(move |start| start..len.min(start + size))
    })
}

/// Copies of `list`, each without one of its [`cuts`].
pub(crate) fn shorter<T: Clone>(list: &[T]) -> impl Iterator<Item = Vec<T>> {
    cuts(list.len()).map(|cut| [&list[..cut.start], &list[cut.end..]].concat())
}

/// Numbers below `value`, boldest first. Repeated, they reach a boundary in few steps.
pub(crate) fn smaller(value: u64) -> impl Iterator<Item = u64> {
    let top_bit = value.checked_ilog2().map_or(0, |top| 1 << top);
    let mut values = vec![0, 1, value >> 8, value / 2, top_bit, value - value / 4];
    values.extend((value <= 64).then(|| value.saturating_sub(1)));
    values.retain(|&smaller| smaller < value);
    values.sort_unstable();
    values.dedup();
    values.into_iter()
}

pub(crate) fn smaller_u32(value: u32) -> impl Iterator<Item = u32> {
    smaller(value.into()).map(|value| value as u32)
}

/// A copy of `value` after `edit`.
pub(crate) fn edited<T: Clone>(value: &T, edit: impl FnOnce(&mut T)) -> T {
    let mut copy = value.clone();
    edit(&mut copy);
    copy
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_go_from_everything_to_single_elements() {
        assert_eq!(cuts(3).collect::<Vec<_>>(), [0..3, 2..3, 0..2, 2..3, 1..2, 0..1]);
        assert_eq!(cuts(0).count(), 0);
    }

    #[test]
    fn smaller_values_lead_to_a_power_of_two_boundary() {
        let mut value = u64::MAX;
        while let Some(next) = smaller(value).find(|&next| next >= 1 << 32) {
            value = next;
        }
        assert_eq!(value, 1 << 32);
    }
}
