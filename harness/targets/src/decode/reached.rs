//! Which oddities LLVM tolerated in a file, or for which reason it rejected it.

use bitparity_model::stream::{Item, Op};

use super::case::Decode;
use crate::Features;
use crate::features::features;
use crate::stream::in_force::InForce;
use crate::stream::{Change, Entry, Field, Reading, ToRead};

features! {
    Accepted = "accept.any",
    Wrapped = "accept.wrapper",
    Raw = "accept.real-or-raw-bytes",
    OddLength = "accept.length-not-a-multiple-of-4",
    LongVbr = "accept.over-long-vbr",
    LongVbrPayload = "accept.over-long-vbr-with-payload",
    BlockLength = "accept.wrong-block-length",
    Padding = "accept.nonzero-padding",
    ChangedValue = "accept.changed-operand",
    BlobNotLast = "accept.blob-not-last",
    WideCode = "accept.code-above-32-bits",
    BlockInInfo = "accept.block-inside-blockinfo",
    TopLevel = "accept.top-level-entry",
    Skipped = "accept.skipped-block",
    AfterRecords = "reject.after-records";
    "reject.wrapper",
    "reject.truncated",
    "reject.unclosed-block",
    "reject.end-outside-block",
    "reject.id-width",
    "reject.block-past-end",
    "reject.unterminated-vbr",
    "reject.implausible-count",
    "reject.blob-past-end",
    "reject.undefined-abbreviation",
    "reject.empty-abbreviation",
    "reject.invalid-encoding",
    "reject.field-too-wide",
    "reject.code-not-scalar",
    "reject.array-position",
    "reject.array-of-literal",
    "reject.array-of-aggregate",
    "reject.malformed-blockinfo",
}

pub(super) fn count(case: &Decode, file: &ToRead, theirs: &Reading, reached: &mut Features) {
    let any = |test: fn(&Entry) -> bool| theirs.entries.iter().any(test);
    if let Some(error) = &theirs.error {
        reached.hit_named(FEATURES, "reject", error.kind());
        return reached
            .hit_if(Feature::AfterRecords, any(|entry| matches!(entry, Entry::Record(_))));
    }
    reached.hit(Feature::Accepted);
    reached.hit_if(Feature::Wrapped, case.wrapper.is_some());
    reached.hit_if(Feature::Raw, case.stream.items.is_empty() && !theirs.entries.is_empty());
    reached
        .hit_if(Feature::OddLength, case.wrapper.is_none() && !file.bytes.len().is_multiple_of(4));
    let skipped = any(|entry| matches!(entry, Entry::Skipped(_)));
    reached.hit_if(Feature::Skipped, skipped);
    // An oddity counts only if the reader must have met it.
    if skipped || case.cut > 0 {
        return;
    }
    for damage in &case.damage {
        reached.hit(match (damage.field, damage.change) {
            (_, Change::Lengthen { last: 0, .. }) => Feature::LongVbr,
            (_, Change::Lengthen { .. }) => Feature::LongVbrPayload,
            (Field::BlockLength, Change::Flip(_)) => Feature::BlockLength,
            (Field::Alignment | Field::BlobPadding, Change::Flip(_)) => Feature::Padding,
            (Field::Operand(_), _) => Feature::ChangedValue,
            _ => continue,
        });
    }
    let mut in_force = InForce::new();
    for (index, item) in case.stream.items.iter().enumerate() {
        let is_block = matches!(item, Item::Enter { .. });
        reached.hit_if(Feature::BlockInInfo, is_block && in_force.in_block_info());
        reached.hit_if(Feature::TopLevel, !is_block && in_force.depth() == 0);
        if let Item::Record(record) = item
            && let Some(Item::Define(used)) =
                in_force.definition(record).map(|at| &case.stream.items[at])
        {
            reached.hit_if(
                Feature::BlobNotLast,
                used.0.iter().rev().skip(1).any(|&op| op == Op::Blob),
            );
            let wide = matches!(used.0.first(), Some(&Op::Literal(code)) if code > u32::MAX.into());
            reached.hit_if(Feature::WideCode, wide);
        }
        in_force.pass(index, item);
    }
}
