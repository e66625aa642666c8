//! Which parts of the format a valid stream uses.

use bitparity_model::stream::{Abbreviation, Item, Op, Record, Stream};

use crate::Features;
use crate::draw::ones;
use crate::features::features;
use crate::stream::fields::{Field, Form, Spelling};
use crate::stream::in_force::InForce;
use crate::stream::{BLOCKINFO, BLOCKNAME, SETRECORDNAME};

features! {
    Empty = "stream.empty",
    OtherMagic = "stream.other-magic",
    BlockEmpty = "block.empty",
    BlockNested = "block.nested",
    BlockDeep = "block.depth-8",
    BlockLongId = "block.long-id",
    BlockWidth1 = "block.width-1",
    BlockWidth32 = "block.width-32",
    InfoNested = "blockinfo.inside-a-block",
    InfoReplaced = "blockinfo.replaced",
    InfoBlockName = "blockinfo.block-name",
    InfoRecordName = "blockinfo.record-name",
    InfoAbbreviated = "blockinfo.abbreviated-record",
    DefineLong = "definition.16-operands",
    DefineIllegal = "definition.illegal-unused",
    Unabbreviated = "record.unabbreviated",
    Local = "record.local-abbreviation",
    Inherited = "record.inherited-abbreviation",
    LocalAfterInherited = "record.local-after-inherited",
    HighestId = "record.highest-id",
    Count0 = "count.0",
    Count32 = "count.32",
    Count1024 = "count.1024",
    CodeLiteral = "code.literal",
    CodeFixed = "code.fixed",
    CodeVbr = "code.vbr",
    CodeChar6 = "code.char6",
    Literal = "field.literal",
    Fixed = "field.fixed",
    Fixed0 = "field.fixed-0",
    Fixed32 = "field.fixed-32",
    Vbr = "field.vbr",
    Vbr0 = "field.vbr-0",
    Vbr1 = "field.vbr-1",
    Vbr32 = "field.vbr-32",
    Char6 = "field.char6",
    ArrayFixed = "array.fixed",
    ArrayVbr = "array.vbr",
    ArrayChar6 = "array.char6",
    BlobEmpty = "blob.empty",
    BlobAligned = "blob.aligned",
    BlobPadded = "blob.padded",
    ExtSingle = "ext-array.one-field",
    ExtTuple = "ext-array.tuple",
    ExtSeveral = "ext-array.several",
    ExtThenArray = "ext-array.then-array",
    ExtThenBlob = "ext-array.then-blob",
    ExtInherited = "ext-array.inherited",
    FixedMax = "value.fixed-maximum",
    ChunkFull = "value.fills-its-chunks",
    ChunkOver = "value.starts-a-chunk",
    Above32 = "value.above-32-bits",
    Max = "value.64-ones",
}

pub(super) fn count(stream: &Stream, spelling: &Spelling<'_>, reached: &mut Features) {
    reached.hit_if(Feature::Empty, stream.items.is_empty());
    reached.hit_if(Feature::OtherMagic, stream.magic != *b"BC\xc0\xde");
    let mut in_force = InForce::new();
    for (index, item) in stream.items.iter().enumerate() {
        match item {
            &Item::Enter { block, width } => {
                reached
                    .hit_if(Feature::BlockEmpty, stream.items.get(index + 1) == Some(&Item::End));
                reached.hit_if(Feature::BlockNested, in_force.depth() > 0);
                reached.hit_if(Feature::BlockDeep, in_force.depth() >= 7);
                reached.hit_if(Feature::BlockLongId, block >= 128);
                reached.hit_if(Feature::BlockWidth1, width == 1);
                reached.hit_if(Feature::BlockWidth32, width == 32);
                let is_info = block == BLOCKINFO;
                reached.hit_if(Feature::InfoNested, is_info && in_force.depth() > 0);
                reached.hit_if(Feature::InfoReplaced, is_info && !in_force.table.is_empty());
            }
            Item::End => {}
            Item::Define(Abbreviation(ops)) => {
                reached.hit_if(Feature::DefineLong, ops.len() >= 16);
                let misplaced = |(at, op): (usize, &Op)| *op == Op::Array && at + 2 != ops.len();
                reached.hit_if(Feature::DefineIllegal, ops.iter().enumerate().any(misplaced));
            }
            Item::Record(record) => count_record(record, &in_force, &stream.items, reached),
        }
        in_force.pass(index, item);
    }
    for spelled in &spelling.fields {
        match (spelled.field, spelled.form) {
            (Field::Count | Field::BlobLength, Form::Vbr { value, .. }) => {
                reached.hit_if(Feature::Count0, value == 0);
                reached.hit_if(Feature::Count32, value == 32);
                reached.hit_if(Feature::Count1024, value == 1024);
            }
            (Field::Operand(_), Form::Fixed { width, value }) => {
                reached.hit_if(Feature::FixedMax, value == ones(width));
            }
            (Field::Operand(_), Form::Vbr { width: width @ 2.., value: value @ 2.. }) => {
                let is_boundary =
                    |value: u64| value.is_power_of_two() && value.ilog2().is_multiple_of(width - 1);
                reached.hit_if(Feature::ChunkFull, is_boundary(value.wrapping_add(1)));
                reached.hit_if(Feature::ChunkOver, is_boundary(value));
                reached.hit_if(Feature::Above32, value > u32::MAX.into());
                reached.hit_if(Feature::Max, value == u64::MAX);
            }
            _ => {}
        }
    }
}

fn count_record(record: &Record, in_force: &InForce, items: &[Item], reached: &mut Features) {
    if in_force.in_block_info() {
        reached.hit_if(Feature::InfoBlockName, record.code == BLOCKNAME);
        reached.hit_if(Feature::InfoRecordName, record.code == SETRECORDNAME);
        reached.hit_if(Feature::InfoAbbreviated, record.abbreviation.is_some());
    }
    let definition = in_force.definition(record).map(|index| &items[index]);
    let (Some(id), Some(Item::Define(Abbreviation(ops)))) = (record.abbreviation, definition)
    else {
        return reached.hit(Feature::Unabbreviated);
    };
    let block = &in_force.block;
    let inherited = (id as usize) < 4 + block.inherited;
    reached.hit(if inherited { Feature::Inherited } else { Feature::Local });
    reached.hit_if(Feature::LocalAfterInherited, !inherited && block.inherited > 0);
    reached.hit_if(Feature::HighestId, u64::from(id) == ones(block.width));
    let mut ext_arrays = 0;
    for (index, &op) in ops.iter().enumerate() {
        let in_array = index > 0 && ops[index - 1] == Op::Array;
        reached.hit(match op {
            Op::Literal(_) if index == 0 => Feature::CodeLiteral,
            Op::Fixed(_) if index == 0 => Feature::CodeFixed,
            Op::Vbr(_) if index == 0 => Feature::CodeVbr,
            Op::Char6 if index == 0 => Feature::CodeChar6,
            Op::Fixed(_) if in_array => Feature::ArrayFixed,
            Op::Vbr(_) if in_array => Feature::ArrayVbr,
            Op::Char6 if in_array => Feature::ArrayChar6,
            Op::Literal(_) => Feature::Literal,
            Op::Fixed(0) => Feature::Fixed0,
            Op::Fixed(32) => Feature::Fixed32,
            Op::Fixed(_) => Feature::Fixed,
            Op::Vbr(0) => Feature::Vbr0,
            Op::Vbr(1) => Feature::Vbr1,
            Op::Vbr(32) => Feature::Vbr32,
            Op::Vbr(_) => Feature::Vbr,
            Op::Char6 => Feature::Char6,
            Op::Array if ext_arrays > 0 => Feature::ExtThenArray,
            Op::Blob if ext_arrays > 0 => Feature::ExtThenBlob,
            Op::Array | Op::Blob => continue,
            Op::ExtArray(last) => {
                ext_arrays += 1;
                if last == 0 { Feature::ExtSingle } else { Feature::ExtTuple }
            }
        });
    }
    reached.hit_if(Feature::ExtSeveral, ext_arrays > 1);
    reached.hit_if(Feature::ExtInherited, ext_arrays > 0 && inherited);
    if let Some(blob) = &record.blob {
        reached.hit(match blob.len() {
            0 => Feature::BlobEmpty,
            len if len % 4 == 0 => Feature::BlobAligned,
            _ => Feature::BlobPadded,
        });
    }
}
