//! One of two streams, with a hash of what each entry means.
//!
//! The meaning of a stream is its blocks and records. Abbreviations, BLOCKINFO, widths, lengths,
//! oddities, the wrapper and a module's offsets are encoding.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use bitparity_bitstream::{BLOCKINFO, Dialect, ReadError};
use bitparity_ir::codes::value_symtab::FNENTRY;

use crate::container::Part;
use crate::listing::packed::Packed;
use crate::listing::walk::Walker;
use crate::listing::{Entry, Frame, Line, each_line};
use crate::names::Names;

struct Block {
    /// From its first entry to the one after its end.
    inner: Range<usize>,
    hash: u64,
}

pub(super) struct Side {
    pub(super) frame: Frame,
    pub(super) names: Names,
    /// Each with its first bit.
    pub(super) lines: Packed<(u64, Line<'static>)>,
    /// In the order in which they start.
    blocks: Vec<Block>,
}

impl Side {
    pub(super) fn new(Part { start, bytes, .. }: &Part<'_>) -> Result<Self, ReadError> {
        let (mut lines, mut blocks) = (Packed::default(), Vec::<Block>::new());
        let mut open: Vec<(usize, DefaultHasher, bool)> = Vec::new();
        let frame = each_line(bytes, Dialect::ExtArray, |bit, line| {
            let item = (start * 8 + bit, line);
            lines.push(&item);
            let (line, end) = (item.1, lines.end());
            if let Entry::Enter { .. } = line.entry {
                open.push((blocks.len(), hasher(&line), has_meaning(&line)));
                return blocks.push(Block { inner: end..end, hash: 0 });
            }
            if let Some((_, outer, _)) = open.last_mut().filter(|_| has_meaning(&line)) {
                hasher(&line).finish().hash(outer);
            }
            if let Some((index, own, counts)) = open.pop_if(|_| line.entry.closes_block()) {
                (blocks[index].inner.end, blocks[index].hash) = (end, own.finish());
                open.last_mut()
                    .filter(|_| counts)
                    .into_iter()
                    .for_each(|outer| own.finish().hash(&mut outer.1));
            }
        })?;
        let (mut names, mut walker) =
            (Names::new(frame.magic), Walker::new(bytes, Dialect::ExtArray)?);
        while let Some(step) = walker.next() {
            if step.block == Some(BLOCKINFO) && step.line.entry.closes_block() {
                names.learn(walker.block_info());
                break;
            }
        }
        Ok(Self { frame, names, lines, blocks })
    }

    /// The entries of the block whose first one starts here.
    pub(super) fn inner(&self, start: usize) -> Range<usize> {
        self.block(start).inner.clone()
    }

    fn block(&self, start: usize) -> &Block {
        &self.blocks[self.blocks.partition_point(|block| block.inner.start < start)]
    }

    /// The entries of `lines` that are not inside a block which starts there, and the hash of each.
    pub(super) fn children(&self, mut lines: Range<usize>) -> (Vec<usize>, Vec<u64>) {
        let next = std::iter::from_fn(|| {
            let at = lines.clone().next()?;
            let ((_, line), after) = self.lines.at(at);
            let block = matches!(line.entry, Entry::Enter { .. }).then(|| self.block(after));
            lines.start = block.map_or(after, |block| block.inner.end);
            Some((at, block.map_or_else(|| hasher(&line).finish(), |block| block.hash)))
        });
        next.unzip()
    }
}

fn hasher(line: &Line<'_>) -> DefaultHasher {
    let mut hasher = DefaultHasher::new();
    class(line).hash(&mut hasher);
    match &line.entry {
        Entry::Record(_) => contents(line).hash(&mut hasher),
        Entry::Define(abbreviation) => abbreviation.to_string().hash(&mut hasher),
        Entry::Unreadable { bytes, .. } => bytes.hash(&mut hasher),
        _ => {}
    }
    hasher
}

pub(super) fn has_meaning(line: &Line<'_>) -> bool {
    match line.entry {
        Entry::Enter { block, .. } => block != BLOCKINFO,
        Entry::Record(_) | Entry::Unreadable { .. } => true,
        _ => false,
    }
}

/// A record's operands but for its right offsets, in two runs, and its blob.
pub(super) fn contents<'l>(line: &'l Line<'_>) -> Option<impl Hash + Eq + use<'l>> {
    let record = line.record()?;
    let operands = match (line.auto, record.code) {
        (false, _) => [&record.operands[..], &[]],
        (true, FNENTRY) => [&record.operands[..1], &record.operands[2..]],
        (true, _) => [&[][..]; 2],
    };
    Some((operands, record.blob.as_deref()))
}

/// Entries of one class may be two states of one entry.
pub(super) fn class(line: &Line<'_>) -> (u8, u32) {
    match &line.entry {
        Entry::Enter { block, .. } => (0, *block),
        Entry::Record(record) => (1, record.code),
        Entry::Define(_) => (2, 0),
        Entry::Skipped { block, .. } => (3, *block),
        Entry::End { .. } | Entry::Unreadable { .. } => (4, 0),
    }
}
