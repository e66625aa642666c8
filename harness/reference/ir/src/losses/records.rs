//! What an earlier release lacks in the records themselves, whatever they say.

use bitparity_bitstream::{Dialect, Entry, RecordRef};

use super::list::{Fate, List, first};
use crate::Error;
use crate::bitcode::outline::open;
use crate::codes::{block, constant, ty};
use crate::module::{DebugRecordKind, NodeKind};
use crate::release::Rule;

/// A reader takes a constant whose code it does not know for `undef`.
const CONSTANTS: [(u32, Rule, &str); 4] = [
    (constant::CE_GEP, Rule::GepFlags, "a constant `getelementptr`"),
    (constant::CE_GEP_WITH_INRANGE, Rule::GepFlags, "a constant `getelementptr` with `inrange`"),
    (constant::PTRAUTH, Rule::SignedPointers, "a constant `ptrauth`"),
    (constant::PTRAUTH2, Rule::DeactivationSymbols, "a constant `ptrauth` in today's record"),
];

fn since(rule: Rule) -> u32 {
    first(|release| release.has(rule))
}

pub(super) fn survey(file: &[u8], list: &mut List) -> Result<(), Error> {
    let mut reader = open(file, Dialect::ExtArray)?;
    while reader.depth() > 0 || reader.bits_left() > 64 {
        let (bit, within) = (Some(reader.bit()), reader.block());
        let Some(entry) = reader.read()? else { break };
        let Entry::Record(record) = entry else { continue };
        match within {
            Some(block::TYPES) if record.code == ty::BYTE => {
                list.add(since(Rule::ByteTypes), Fate::Refused, bit, || "a byte type".into())
            }
            Some(block::CONSTANTS) => {
                if let Some(&(_, rule, what)) = CONSTANTS.iter().find(|row| row.0 == record.code) {
                    list.add(since(rule), Fate::Misread, bit, || format!("{what} as `undef`"));
                }
            }
            Some(block::FUNCTION) => {
                if let Some(kind) = DebugRecordKind::of_record(record.code) {
                    list.add(kind.first(), Fate::Refused, bit, || format!("`#{}`", kind.word()));
                }
            }
            Some(block::METADATA) => node(record, bit, list),
            _ => {}
        }
    }
    Ok(())
}

fn node(record: RecordRef<'_, '_>, bit: Option<u64>, list: &mut List) {
    let Some(kind) = NodeKind::coded(record.code) else { return };
    let (shape, word) = (kind.shape(), kind.word());
    if !kind.is_in(list.release) {
        // It gives the record no number, so every later node is taken for another.
        let since = first(|release| kind.is_in(release));
        return list.add(since, Fate::Misread, bit, || format!("all metadata after a !{word}"));
    }
    // Every reader leaves room for one more operand of a subprogram.
    let is_counted = !shape.has_integers() && kind != NodeKind::Subprogram;
    let newest = shape.columns.iter().take(record.operands.len()).map(|column| column.first).max();
    if let Some(since) = newest.filter(|_| is_counted) {
        let count = record.operands.len();
        list.add(since, Fate::Refused, bit, || format!("a !{word} of {count} operands"));
    }
    if record.operands.first().is_some_and(|&header| kind.has_size_operands(header)) {
        list.add(since(Rule::SizesAsMetadata), Fate::Misread, bit, || {
            format!("the size of a !{word}")
        });
    }
}
