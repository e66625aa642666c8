//! Shrinks a stream by its structure: blocks, entries, fields, values.

use std::ops::Range;

use bitparity_model::Bytes;
use bitparity_model::stream::{Abbreviation, Item, Op, Record, Stream};

use super::in_force::{InForce, definitions_used};
use crate::shrink::{cuts, edited, shorter, smaller, smaller_u32};

/// A smaller stream, and for each of its items the index that it had before.
pub(crate) struct Smaller {
    pub(crate) stream: Stream,
    pub(crate) origins: Vec<usize>,
}

/// Not every candidate is valid; a check that needs a valid stream skips those.
pub(crate) fn smaller_streams(stream: &Stream) -> impl Iterator<Item = Smaller> {
    let items = &stream.items;
    let removals = cuts(items.len())
        .map(|cut| balanced(items, cut))
        .chain(blocks(items).into_iter().map(|(enter, end)| (enter..=end).collect()))
        .chain(blocks(items).into_iter().map(|(enter, end)| vec![enter, end]))
        .filter(|removed| !removed.is_empty())
        .map(|removed| without(stream, &removed));
    let plain_magic =
        (stream.magic != *b"BC\xc0\xde").then(|| edited(stream, |s| s.magic = *b"BC\xc0\xde"));
    let edits = (0..items.len())
        .flat_map(move |index| {
            let replaced = smaller_items(&items[index])
                .map(move |item| edited(stream, |stream| stream.items[index] = item));
            without_one_op(stream, index).chain(replaced)
        })
        .chain(plain_magic)
        .map(|stream| Smaller { origins: (0..stream.items.len()).collect(), stream });
    removals.chain(edits)
}

/// The `Enter` and `End` of each block, outermost first.
fn blocks(items: &[Item]) -> Vec<(usize, usize)> {
    let (mut open, mut blocks) = (Vec::new(), Vec::new());
    for (index, item) in items.iter().enumerate() {
        match item {
            Item::Enter { .. } => open.push(index),
            Item::End => blocks.extend(open.pop().map(|enter| (enter, index))),
            _ => {}
        }
    }
    blocks.reverse();
    blocks
}

/// The items of `cut`, less the ends of blocks that reach out of it.
fn balanced(items: &[Item], cut: Range<usize>) -> Vec<usize> {
    let mut kept = vec![false; items.len()];
    for (enter, end) in blocks(items) {
        if cut.contains(&enter) != cut.contains(&end) {
            (kept[enter], kept[end]) = (true, true);
        }
    }
    cut.filter(|&index| !kept[index]).collect()
}

/// Removes the items in the ascending list `removed`. Records get the new ids of their
/// abbreviations, and go too if those are gone.
fn without(stream: &Stream, removed: &[usize]) -> Smaller {
    let used = definitions_used(&stream.items);
    let mut in_force = InForce::new();
    let (mut items, mut origins) = (Vec::new(), Vec::new());
    for (index, item) in stream.items.iter().enumerate() {
        if removed.binary_search(&index).is_ok() {
            continue;
        }
        let mut item = item.clone();
        if let (Item::Record(record), Some(definition)) = (&mut item, used[index]) {
            let Some(id) = in_force.id_of(definition) else { continue };
            record.abbreviation = Some(id);
        }
        in_force.pass(index, &item);
        items.push(item);
        origins.push(index);
    }
    Smaller { stream: Stream { magic: stream.magic, items }, origins }
}

fn smaller_items(item: &Item) -> Box<dyn Iterator<Item = Item> + '_> {
    match item {
        Item::End => Box::new(std::iter::empty()),
        &Item::Enter { block, width } => {
            let blocks = (block > 8).then_some(Item::Enter { block: 8, width });
            Box::new(
                blocks
                    .into_iter()
                    .chain((3..width.min(6)).map(move |width| Item::Enter { block, width })),
            )
        }
        Item::Define(Abbreviation(ops)) => Box::new((0..ops.len()).flat_map(move |index| {
            smaller_ops(ops[index])
                .map(move |op| Item::Define(Abbreviation(edited(ops, |ops| ops[index] = op))))
        })),
        Item::Record(record) => Box::new(smaller_records(record).map(Item::Record)),
    }
}

fn smaller_ops(op: Op) -> Box<dyn Iterator<Item = Op>> {
    match op {
        Op::Literal(value) => Box::new(smaller(value).map(Op::Literal)),
        Op::Fixed(width) => Box::new(smaller_u32(width).filter(|&w| w > 0).map(Op::Fixed)),
        Op::Vbr(width) => Box::new(smaller_u32(width).filter(|&w| w > 1).map(Op::Vbr)),
        _ => Box::new(std::iter::empty()),
    }
}

fn smaller_records(record: &Record) -> impl Iterator<Item = Record> {
    let operands = &record.operands;
    let unabbreviated =
        record.abbreviation.map(|_| Record { abbreviation: None, blob: None, ..record.clone() });
    let fewer = shorter(operands).map(|operands| Record { operands, ..record.clone() });
    // An operand may be an ExtArray's count: lower it together with the tuples that follow.
    let fewer_tuples = (0..operands.len()).flat_map(move |at| {
        let count = operands[at].min(operands.len() as u64) as usize;
        let sizes = (1..=17).filter(move |size| count > 0 && at + count * size < operands.len());
        sizes.flat_map(move |size| {
            smaller(count as u64).map(move |kept| {
                edited(record, |record| {
                    record.operands[at] = kept;
                    record.operands.drain(at + 1 + kept as usize * size..=at + count * size);
                })
            })
        })
    });
    let blobs = record.blob.iter().flat_map(move |blob| {
        let zeros = blob.iter().any(|&byte| byte != 0).then(|| vec![0; blob.len()]);
        shorter(blob).chain(zeros).map(|blob| Record { blob: Some(Bytes(blob)), ..record.clone() })
    });
    let codes = smaller_u32(record.code).map(|code| Record { code, ..record.clone() });
    let values = (0..operands.len()).flat_map(move |at| {
        smaller(operands[at]).map(move |value| edited(record, |record| record.operands[at] = value))
    });
    unabbreviated
        .into_iter()
        .chain(fewer)
        .chain(fewer_tuples)
        .chain(blobs)
        .chain(codes)
        .chain(values)
}

/// If item `index` is a definition: the stream without one of its fields, there and in each
/// record that uses it, or with its code as the literal 1.
fn without_one_op(stream: &Stream, index: usize) -> impl Iterator<Item = Stream> {
    let ops = match &stream.items[index] {
        Item::Define(Abbreviation(ops)) => ops.as_slice(),
        _ => &[],
    };
    let rewritten = move |ops: Vec<Op>, edit: &dyn Fn(&mut Record)| {
        let mut stream = stream.clone();
        for (used, item) in definitions_used(&stream.items).into_iter().zip(&mut stream.items) {
            if let (true, Item::Record(record)) = (used == Some(index), item) {
                edit(record);
            }
        }
        stream.items[index] = Item::Define(Abbreviation(ops));
        stream
    };
    let groups = groups(ops);
    let dropped = (0..groups.len()).rev().map(move |group| {
        let cut = groups[group].clone();
        rewritten([&ops[..cut.start], &ops[cut.end..]].concat(), &|record| {
            let start =
                groups[..group].iter().fold(0, |at, g| span(&ops[g.clone()], record, at).end);
            record.operands.drain(span(&ops[cut.clone()], record, start));
            record.blob.take_if(|_| ops[cut.start] == Op::Blob);
        })
    });
    let plain_code = ops.first().filter(|op| !matches!(op, Op::Literal(0 | 1))).map(move |_| {
        rewritten([&[Op::Literal(1)], &ops[1..]].concat(), &|record| record.code = 1)
    });
    dropped.chain(plain_code)
}

/// The operands of a definition after the code, with each array and its elements as one.
fn groups(ops: &[Op]) -> Vec<Range<usize>> {
    let (mut groups, mut start) = (Vec::new(), 1);
    while let Some(&op) = ops.get(start) {
        let elements = match op {
            Op::Array => 1,
            Op::ExtArray(last) => last.min(ops.len() as u64) as usize + 1,
            _ => 0,
        };
        let end = ops.len().min(start + 1 + elements);
        groups.push(start..end);
        start = end;
    }
    groups
}

/// The operands of `record`, from `start`, that one group accounts for.
fn span(group: &[Op], record: &Record, start: usize) -> Range<usize> {
    let len = record.operands.len();
    let values = match group[0] {
        Op::Array => len,
        Op::Blob => 0,
        Op::ExtArray(_) => {
            let count = record.operands.get(start).map_or(0, |&count| count.min(len as u64));
            1 + count as usize * (group.len() - 1)
        }
        _ => 1,
    };
    start..len.min(start + values)
}
