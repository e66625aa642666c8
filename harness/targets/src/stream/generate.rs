//! Generates streams: valid by construction, or with entries that break a rule.

use arbitrary::Unstructured;
use bitparity_model::Bytes;
use bitparity_model::stream::{Abbreviation, Item, Op, Record, Stream};

use super::in_force::InForce;
use super::{
    BLOCKINFO, BLOCKNAME, CHAR6, FIRST_DEFINED_ID, SETBID, SETRECORDNAME, WRAPPER_MAGIC, misfit,
};
use crate::draw::{Draw, ones, stretch};

const MAX_ITEMS: usize = 160;
const MAX_DEPTH: usize = 24;
/// The operands and blob bytes of one stream.
const FUEL: usize = 3000;

/// What one case may contain. Leaving things out lets the rest appear in bulk.
#[derive(Clone, Copy)]
struct Mix {
    block_info: bool,
    ext_array: bool,
    blobs: bool,
    arrays: bool,
    /// Define abbreviations that cannot be used.
    illegal: bool,
    deep: bool,
    long: bool,
    /// Break rules, and use the illegal abbreviations.
    unruly: bool,
}

struct Generator<'u, 'a> {
    u: &'u mut Unstructured<'a>,
    mix: Mix,
    items: Vec<Item>,
    in_force: InForce,
    /// The items that define illegal abbreviations.
    illegal: Vec<usize>,
    fuel: usize,
    /// The length of one run that is yet to come, and that takes no fuel.
    huge: Option<usize>,
}

/// Mostly a stream that every writer must accept. It stops growing when `u` runs out.
pub(crate) fn for_writing(u: &mut Unstructured<'_>) -> Stream {
    match u.range(0, 255) {
        choice if choice % 4 == 3 => stream(u, true, false),
        252.. => stream(u, false, true),
        244.. => {
            let seed = stretch(u, 16);
            misfit::in_record(stream(u, false, false), &mut Unstructured::new(&seed))
        }
        _ => stream(u, false, false),
    }
}

/// A stream for a reader. If `unruly`, some of its entries break the rules.
pub(crate) fn for_reading(u: &mut Unstructured<'_>, unruly: bool) -> Stream {
    let ext_array = unruly && u.one_in(16);
    stream(u, ext_array, unruly)
}

fn stream(u: &mut Unstructured<'_>, ext_array: bool, unruly: bool) -> Stream {
    let magic = match u.range(0, 3) {
        0 | 1 => *b"BC\xc0\xde",
        2 => *b"DIAG",
        _ => Some((u.bits(32) as u32).to_le_bytes())
            .filter(|m| *m != WRAPPER_MAGIC)
            .unwrap_or([0; 4]),
    };
    let bits = u.bits(16);
    let all = |mask| bits & mask == mask;
    let mix = Mix {
        block_info: all(0x1),
        blobs: all(0x2),
        arrays: !all(0xc),
        illegal: all(0x10) && (unruly || all(0x60)),
        deep: all(0x780),
        long: all(0x3800),
        ext_array,
        unruly,
    };
    let (items, in_force, illegal) = (Vec::new(), InForce::new(), Vec::new());
    // Each power of two is half as likely as the one before, so that each takes the same time in all.
    let huge = (mix.long && u.one_in(8)).then(|| {
        let exponent = 11 + (u.bits(6) | 1 << 6).trailing_zeros();
        (1 << exponent) + u.range(0, 2) as usize - 1
    });
    let mut generator = Generator { u, mix, items, in_force, illegal, fuel: FUEL, huge };
    generator.run();
    Stream { magic, items: generator.items }
}

impl Generator<'_, '_> {
    fn run(&mut self) {
        while !self.u.is_empty() && self.items.len() < MAX_ITEMS {
            let item = if self.mix.unruly && self.u.one_in(40) {
                self.misplaced()
            } else if self.in_force.in_block_info() {
                self.in_block_info()
            } else {
                self.in_block()
            };
            self.push(item);
        }
        let unclosed = usize::from(self.mix.unruly && self.items.len() % 16 == 15);
        while self.in_force.depth() > unclosed {
            self.push(Item::End);
        }
    }

    fn push(&mut self, item: Item) {
        self.in_force.pass(self.items.len(), &item);
        self.items.push(item);
    }

    fn in_block(&mut self) -> Item {
        let (depth, width) = (self.in_force.depth(), self.in_force.block.width);
        if depth == 0 {
            return self.enter();
        }
        match self.u.range(0, 15) {
            14 if depth < MAX_DEPTH => self.enter(),
            11..=13 if self.mix.deep && depth < MAX_DEPTH => self.enter(),
            15 => Item::End,
            // One-bit ids can only open and close blocks.
            _ if width == 1 => Item::End,
            0..=3 => self.define(),
            4..=5 => self.unabbreviated(),
            _ => self.abbreviated(None).unwrap_or_else(|| self.define()),
        }
    }

    fn in_block_info(&mut self) -> Item {
        let choice = self.u.range(0, 11);
        if choice == 11 || self.in_force.block.width == 1 {
            return Item::End;
        }
        if choice < 2 || self.in_force.subject.is_none() {
            let block = if self.u.one_in(8) { BLOCKINFO } else { self.block_id() };
            return record(SETBID, vec![block.into()]);
        }
        match choice {
            2 => record(BLOCKNAME, self.run_of(Op::Fixed(8))),
            3 => {
                let mut operands = vec![self.u.boundary(3, 1)];
                operands.extend(self.run_of(Op::Fixed(9)));
                record(SETRECORDNAME, operands)
            }
            4 => record(self.u.pick(&[0, 4, 77]), self.run_of(Op::Vbr(6))),
            5 | 6 => {
                let code = self.u.range(SETBID, SETRECORDNAME);
                self.abbreviated(Some(code)).unwrap_or_else(|| self.define())
            }
            _ => self.define(),
        }
    }

    /// An entry that may have no right to stand where it does.
    fn misplaced(&mut self) -> Item {
        match self.u.range(0, 9) {
            0 => Item::End,
            1 => self.enter(),
            2 => Item::Enter { block: self.block_id(), width: self.u.pick(&[0, 33, 64]) },
            3 => Item::Define(Abbreviation::default()),
            4 | 5 => self.define(),
            6 if self.u.one_in(8) => record(self.u.range(SETBID, SETRECORDNAME), Vec::new()),
            7 => record(self.u.range(SETBID, SETRECORDNAME), vec![self.u.boundary(64, 32)]),
            8 => {
                let undefined = FIRST_DEFINED_ID + self.in_force.block.definitions.len() as u32;
                Item::Record(Record { abbreviation: Some(undefined), ..Record::default() })
            }
            _ => self.unabbreviated(),
        }
    }

    /// Mostly one of a few ids, so that BLOCKINFO and the blocks after it meet.
    fn block_id(&mut self) -> u32 {
        if self.u.one_in(6) { self.u.boundary(32, 7).max(1) as u32 } else { self.u.range(8, 10) }
    }

    fn enter(&mut self) -> Item {
        let wants_info =
            self.mix.block_info && self.u.one_in(if self.items.is_empty() { 2 } else { 4 });
        let block = if wants_info { BLOCKINFO } else { self.block_id() };
        let width = match self.u.range(0, 15) {
            0..=10 => self.u.range(3, 5),
            11 | 12 if wants_info => 2,
            11 => self.u.pick(&[1, 2, 7, 8, 31, 32]),
            _ => self.u.range(1, 32),
        };
        Item::Enter { block, width }
    }

    fn define(&mut self) -> Item {
        let mut ops = Vec::with_capacity(8);
        ops.push(match self.u.range(0, 3) {
            0 | 1 => Op::Literal(self.u.boundary(if self.mix.unruly { 64 } else { 32 }, 7)),
            _ => self.element(),
        });
        let fields = if self.u.one_in(24) { self.u.range(14, 17) } else { self.u.range(0, 4) };
        for _ in 0..fields {
            if self.mix.ext_array && self.u.one_in(3) {
                let last = self.u.pick(&[0, 0, 0, 1, 1, 2, 3, 16]);
                ops.push(Op::ExtArray(last));
                ops.extend((0..=last).map(|_| self.element()));
            } else {
                ops.push(self.scalar());
            }
        }
        match self.u.range(0, 3) {
            1 | 2 if self.mix.arrays => ops.extend([Op::Array, self.element()]),
            2 | 3 if self.mix.blobs => ops.push(Op::Blob),
            _ => {}
        }
        if self.mix.illegal && self.u.one_in(4) {
            self.spoil(&mut ops);
            self.illegal.push(self.items.len());
        }
        Item::Define(Abbreviation(ops))
    }

    /// Makes a definition unusable, or at least unwritable.
    fn spoil(&mut self, ops: &mut Vec<Op>) {
        let nested = [Op::Literal(1), Op::Fixed(0), Op::Vbr(0), Op::Array, Op::Blob];
        let anywhere = self.u.index(ops.len() + 1);
        match self.u.range(0, 6) {
            0 => ops.insert(anywhere, Op::Array),
            1 | 2 => ops.insert(anywhere, Op::Blob),
            3 if self.mix.unruly => {
                let width = self.u.pick(&[33, 64]);
                ops.insert(anywhere, self.u.pick(&[Op::Fixed(width), Op::Vbr(width)]));
            }
            4 if self.mix.ext_array => {
                ops.extend([Op::ExtArray(self.u.boundary(64, 16)), self.u.pick(&nested)]);
            }
            _ => {
                ops.retain(|op| !matches!(op, Op::Array | Op::Blob));
                ops.extend([Op::Array, self.u.pick(&nested)]);
            }
        }
    }

    fn scalar(&mut self) -> Op {
        match self.u.range(0, 11) {
            0 | 1 => Op::Literal(self.u.boundary(64, 7)),
            2 => self.u.pick(&[Op::Fixed(0), Op::Vbr(0)]),
            _ => self.element(),
        }
    }

    /// A scalar that takes bits.
    fn element(&mut self) -> Op {
        match self.u.range(0, 7) {
            0..=2 => Op::Fixed(self.u.range(1, 32)),
            3 | 4 => Op::Vbr(self.u.range(1, 32)),
            5 | 6 => Op::Vbr(self.u.pick(&[6, 8])),
            _ => Op::Char6,
        }
    }

    fn unabbreviated(&mut self) -> Item {
        record(self.u.boundary(32, 5) as u32, self.run_of(Op::Vbr(6)))
    }

    /// A record under one of the abbreviations in force, if there is one to use. In BLOCKINFO it
    /// gets `info_code` if its abbreviation allows.
    fn abbreviated(&mut self, info_code: Option<u32>) -> Option<Item> {
        let block = &self.in_force.block;
        let ids = ones(block.width).saturating_sub(3).min(block.definitions.len() as u64);
        // Counting down favours the newest.
        let index = (ids as usize).checked_sub(1 + self.u.index(ids.max(1) as usize))?;
        let definition = block.definitions[index];
        let Item::Define(Abbreviation(ops)) = self.items[definition].clone() else { return None };
        if self.illegal.contains(&definition) && !self.mix.unruly {
            return None;
        }
        let (&first, mut ops) = ops.split_first()?;
        let code = match (first, info_code) {
            (Op::Fixed(2..) | Op::Vbr(2..), Some(code)) => code,
            _ => value(self.u, first, 32) as u32,
        };
        let abbreviation = Some(FIRST_DEFINED_ID + index as u32);
        let operands = Vec::with_capacity(ops.len());
        let mut record = Record { abbreviation, code, operands, blob: None };
        while let Some((&op, after)) = ops.split_first() {
            ops = after;
            match op {
                Op::Array => {
                    let Some((&element, rest)) = after.split_first() else { break };
                    ops = rest;
                    record.operands.extend(self.run_of(element));
                }
                Op::ExtArray(last) => {
                    let tuple;
                    (tuple, ops) =
                        after.split_at(after.len().min((last as usize).saturating_add(1)));
                    let count = self.length(tuple.len());
                    record.operands.push(count as u64);
                    record.operands.extend(self.values(tuple, count));
                }
                Op::Blob => {
                    let bytes = self.run_of(Op::Fixed(8)).into_iter().map(|byte| byte as u8);
                    record.blob = Some(Bytes(bytes.collect()));
                }
                _ => record.operands.push(value(self.u, op, 64)),
            }
        }
        // BLOCKINFO's records with an id need an operand to hold it.
        (info_code.is_none() || super::in_force::first_value(&record).is_some())
            .then_some(Item::Record(record))
    }

    /// How many elements of `size` values to make: a few, or a count next to a power of two.
    fn length(&mut self, size: usize) -> usize {
        if let Some(huge) = self.huge.take_if(|_| size == 1 && self.u.one_in(2)) {
            return huge;
        }
        let length = match self.u.range(0, 31) {
            31 if self.mix.long => self.u.range(1023, 1025),
            29..=31 => self.u.range(30, 33),
            choice => choice % 9,
        };
        let length = (length as usize).min(self.fuel / size.max(1));
        self.fuel -= length * size;
        length
    }

    fn run_of(&mut self, op: Op) -> Vec<u64> {
        let count = self.length(1);
        self.values(&[op], count)
    }

    fn values(&mut self, tuple: &[Op], count: usize) -> Vec<u64> {
        let draw = |u: &mut Unstructured<'_>| {
            let mut values = Vec::with_capacity(count * tuple.len());
            (0..count).for_each(|_| values.extend(tuple.iter().map(|&op| value(u, op, 64))));
            values
        };
        match count * tuple.len() {
            ..16 => draw(self.u),
            many => draw(&mut Unstructured::new(&stretch(self.u, 4 * many))),
        }
    }
}

fn record(code: u32, operands: Vec<u64>) -> Item {
    Item::Record(Record { code, operands, ..Record::default() })
}

/// A value of at most `bits` bits that `op` can hold, often at one of its boundaries.
fn value(u: &mut Unstructured<'_>, op: Op, bits: u32) -> u64 {
    match op {
        Op::Literal(value) => value,
        Op::Fixed(width @ 1..) => u.boundary(width.min(bits), 1),
        // LLVM's writer takes another path for values above 32 bits.
        Op::Vbr(2..) if u.one_in(16) => u.boundary(bits, 32),
        Op::Vbr(width @ 2..) => u.boundary(bits, width - 1),
        Op::Char6 => u.pick(CHAR6).into(),
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::stream::fields::{Field, Form, Spelling};

    #[test]
    fn streams_are_valid_and_reach_every_width_boundary() {
        let (mut fixed, mut vbr) = (BTreeSet::new(), BTreeSet::new());
        let (mut rng, mut entropy) = (fastrand::Rng::with_seed(1), [0; 1024]);
        for _ in 0..10_000 {
            rng.fill(&mut entropy);
            let mut u = Unstructured::new(&entropy[..rng.usize(..1024)]);
            let stream = stream(&mut u, rng.u8(..4) == 0, false);
            let spelling = Spelling::of(&stream);
            assert_eq!(spelling.invalid, None, "{stream:?}");
            for spelled in spelling.fields.iter().filter(|f| matches!(f.field, Field::Operand(_))) {
                match spelled.form {
                    Form::Fixed { width, value } => fixed.insert((width, value)),
                    Form::Vbr { width, value } => vbr.insert((width, value)),
                    _ => false,
                };
            }
        }
        for width in 1..=32 {
            for value in [0, 1 << (width - 1), ones(width)] {
                assert!(fixed.contains(&(width, value)), "fixed({width}) never holds {value}");
            }
        }
        for width in 2..=32 {
            let chunk_ends =
                (0..64).step_by(width as usize - 1).flat_map(|bits| [ones(bits), 1 << bits]);
            for value in chunk_ends.chain([ones(32), 1 << 32, u64::MAX]) {
                assert!(vbr.contains(&(width, value)), "vbr({width}) never holds {value}");
            }
        }
    }
}
