//! The mistakes that a writer's caller makes in a record.

use arbitrary::Unstructured;
use bitparity_model::stream::{Item, Stream};

use crate::draw::Draw;

/// `stream` with one abbreviated record changed, so that it may no longer fit its abbreviation.
pub(super) fn in_record(mut stream: Stream, u: &mut Unstructured<'_>) -> Stream {
    let records = stream.items.iter_mut().filter_map(|item| match item {
        Item::Record(record) if record.abbreviation.is_some() => Some(record),
        _ => None,
    });
    let mut records: Vec<_> = records.collect();
    let at = u.index(records.len().max(1));
    let Some(record) = records.get_mut(at) else { return stream };
    let at = u.index(record.operands.len().max(1));
    match (u.range(0, 7), record.operands.get_mut(at)) {
        (0, Some(value)) => *value = value.wrapping_add(1),
        (1 | 2, Some(value)) => *value = value.wrapping_shl(1) | 1,
        (3, Some(_)) => record.operands.truncate(at),
        (4, _) => record.code = record.code.wrapping_add(1),
        (5, _) => record.blob = record.blob.take().xor(Some(Default::default())),
        (6, _) => record.abbreviation = Some(u.range(0, 9)),
        _ => record.operands.push(0),
    }
    stream
}
