//! Where a file's bits go.

use std::collections::BTreeMap;

use bitparity_bitstream::{BLOCKINFO, Dialect};
use serde::Serialize;

use crate::container::Opened;
use crate::listing::Entry;
use crate::listing::walk::{Detail, Walker};
use crate::names::Names;

/// The entries of one kind in the blocks of one id. The bits of a block leave out the blocks in it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Size {
    /// `block`, `record` or `abbreviation`.
    pub kind: &'static str,
    /// The block's id; none for the top level.
    pub block: Option<u32>,
    /// A record's code, or an abbreviation's id, which is 3 for none.
    pub id: Option<u32>,
    /// The name of the block or record.
    pub name: Option<String>,
    /// How many blocks or records there are.
    pub count: u64,
    /// Their bits.
    pub bits: u64,
}

/// Each block, then its records, then its abbreviations, over all parts; and the first fault.
pub fn sizes(opened: &Opened<'_>) -> (Vec<Size>, Option<String>) {
    const KINDS: [&str; 3] = ["block", "record", "abbreviation"];
    let (mut sizes, mut fault) = (BTreeMap::new(), None);
    let mut add = |block, kind: usize, id, name: Option<&str>, count, bits| {
        let new =
            || Size { kind: KINDS[kind], block, id, name: name.map(Into::into), ..Size::default() };
        let size = sizes.entry((block, kind, id)).or_insert_with(new);
        (size.count, size.bits) = (size.count + count, size.bits + bits);
    };
    for part in &opened.parts {
        let mut walker = match Walker::new(&part.bytes, Dialect::ExtArray) {
            Ok(walker) => walker,
            Err(error) => {
                fault.get_or_insert(error.to_string());
                continue;
            }
        };
        let mut names = Names::new(walker.frame().magic);
        while let Some(step) = walker.next() {
            let (bits, name) = (step.end - step.bit, step.line.name(step.block, &names));
            match &step.line.entry {
                &(Entry::Enter { block, .. } | Entry::Skipped { block, .. }) => {
                    add(Some(block), 0, None, name, 1, bits)
                }
                _ => add(step.block, 0, None, None, 0, bits),
            }
            if let Some(record) = step.line.record() {
                add(step.block, 1, Some(record.code), name, 1, bits);
                add(step.block, 2, record.abbreviation.or(Some(3)), None, 1, bits);
            } else if let Detail::Error(error) = &step.detail {
                fault.get_or_insert_with(|| error.to_string());
            } else if step.block == Some(BLOCKINFO) && step.line.entry.closes_block() {
                names.learn(walker.block_info());
            }
        }
    }
    (sizes.into_values().collect(), fault)
}
