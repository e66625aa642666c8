//! Writes a stream with LLVM's `BitstreamWriter`.

use std::ptr::null;

use bitparity_cases::stream::definitions_used;
use bitparity_model::stream::{Item, Op, Record, Stream};

use crate::shim::{self, RawOp};

/// An invalid stream fails one of LLVM's assertions.
pub(crate) fn stream(stream: &Stream) -> Vec<u8> {
    let used = definitions_used(&stream.items);
    // SAFETY: the writer lives until it is freed below, and each pointer goes with the length of
    // a slice that outlives the call.
    unsafe {
        let writer = shim::bp_writer_new(stream.magic.as_ptr());
        for (item, used) in stream.items.iter().zip(used) {
            match item {
                &Item::Enter { block, width } => shim::bp_writer_enter(writer, block, width),
                Item::End => shim::bp_writer_end(writer),
                Item::Define(abbreviation) => {
                    let ops: Vec<RawOp> = abbreviation.0.iter().map(|&op| op.into()).collect();
                    shim::bp_writer_define(writer, ops.as_ptr(), ops.len());
                }
                Item::Record(record) => {
                    let unrolled = match used.map(|index| &stream.items[index]) {
                        Some(Item::Define(a)) if a.has_ext_array() => Some(unroll(&a.0, record)),
                        _ => None,
                    };
                    shim::bp_writer_record(
                        writer,
                        record.abbreviation.unwrap_or(0),
                        record.code,
                        record.operands.as_ptr(),
                        record.operands.len(),
                        record.blob.as_ref().map_or(null(), |blob| blob.as_ptr()),
                        record.blob.as_ref().map_or(0, |blob| blob.len()),
                        unrolled.as_ref().map_or(null(), Vec::as_ptr),
                        unrolled.as_ref().map_or(0, Vec::len),
                    );
                }
            }
        }
        let mut size = 0;
        let bytes = shim::slice(shim::bp_writer_bytes(writer, &mut size), size).to_vec();
        shim::bp_writer_free(writer);
        bytes
    }
}

/// The standard abbreviation that gives this one record the bits that `ops` gives it: each
/// ExtArray becomes a VBR6, and its tuple once for each element.
fn unroll(mut ops: &[Op], record: &Record) -> Vec<RawOp> {
    let mut unrolled = Vec::new();
    while let Some((&op, after)) = ops.split_first() {
        ops = after;
        let Op::ExtArray(last) = op else {
            unrolled.push(op.into());
            continue;
        };
        let tuple;
        (tuple, ops) = after.split_at(last as usize + 1);
        // Only scalars come before an ExtArray, and the first of them is the code.
        let count = record.operands[unrolled.len() - 1] as usize;
        unrolled.push(Op::Vbr(6).into());
        unrolled.extend(std::iter::repeat_n(tuple, count).flatten().map(|&op| RawOp::from(op)));
    }
    unrolled
}
