//! Seeded properties of what no LLVM can judge: damaged ExtArray, skimming, and refusals.

use bitparity_bitstream::{
    Abbreviation, Dialect, Entry, Item, Op, ReadError, Reader, Record, Stream, Writer, read_stream,
};
use fastrand::Rng;

fn value(rng: &mut Rng) -> u64 {
    match rng.u8(..4) {
        0 => rng.u64(..) >> rng.u32(..64),
        1 => rng.u64(97..100),
        _ => rng.u64(..3),
    }
}

fn item(rng: &mut Rng) -> Item {
    let op = |rng: &mut Rng| match rng.u8(..9) {
        0 => Op::Literal(rng.u64(..2)),
        1 | 2 => Op::Fixed(rng.u32(..34)),
        3 | 4 => Op::Vbr(rng.u32(..34)),
        5 => Op::Array,
        6 => [Op::Char6, Op::Blob][rng.usize(..2)],
        _ => Op::ExtArray(rng.u64(..2)),
    };
    match rng.u8(..40) {
        0 => Item::Enter { block: rng.u32(..3), width: rng.u32(..6) },
        1 => Item::End,
        2..6 => Item::Define(Abbreviation((0..rng.u8(..5)).map(|_| op(rng)).collect())),
        _ => Item::Record(Record {
            abbreviation: (rng.u8(..16) > 0).then(|| rng.u32(3..9)),
            code: rng.u32(..4),
            operands: (0..rng.u8(..5)).map(|_| value(rng)).collect(),
            blob: (rng.u8(..6) == 0).then(|| b"bytes"[..rng.usize(..6)].into()),
        }),
    }
}

/// Offers the writer anything, and returns what it accepted and what it wrote.
fn accepted(seed: u64) -> (Stream, Vec<u8>) {
    let mut rng = Rng::with_seed(seed);
    let (mut writer, mut items) = (Writer::new(*b"TEST", Dialect::ExtArray).unwrap(), Vec::new());
    let offers: Vec<_> = (0..400).map(|_| item(&mut rng)).collect();
    for item in offers.into_iter().chain(vec![Item::End; 40]) {
        let written = match &item {
            &Item::Enter { block, width } => writer.enter_block(block, width),
            Item::End => writer.end_block(),
            Item::Define(abbreviation) => writer.define(abbreviation).map(drop),
            Item::Record(r) => {
                writer.record(r.abbreviation, r.code, &r.operands, r.blob.as_deref())
            }
        };
        items.extend(written.is_ok().then_some(item));
    }
    (Stream { magic: *b"TEST", items }, writer.finish().unwrap())
}

#[test]
fn whatever_the_writer_accepts_reads_back() {
    let mut abbreviated = 0;
    for seed in 0..3000 {
        let (stream, file) = accepted(seed);
        assert_eq!(read_stream(&file, Dialect::ExtArray).unwrap(), stream, "seed {seed}");
        let is_abbreviated =
            |item: &&Item| matches!(item, Item::Record(r) if r.abbreviation.is_some());
        abbreviated += stream.items.iter().filter(is_abbreviated).count();
    }
    assert!(abbreviated > 2000, "{abbreviated}");
}

/// The position after an entry, and its code if it is a record.
type Step = (u64, Option<u32>);

/// Each step, and how the walk ended.
fn walk(file: &[u8], skim: bool) -> (Vec<Step>, Result<(), ReadError>) {
    let mut steps = Vec::new();
    let end = Reader::new(file, Dialect::ExtArray).and_then(|mut reader| {
        while let Some(entry) = if skim { reader.skim()? } else { reader.read()? } {
            let code = if let Entry::Record(record) = entry { Some(record.code) } else { None };
            steps.push((reader.bit(), code));
        }
        Ok(())
    });
    (steps, end)
}

#[test]
fn skimming_and_reading_agree_on_damaged_streams() {
    let mut rules = std::collections::BTreeSet::new();
    for seed in 0..3000 {
        let (mut rng, (_, mut file)) = (Rng::with_seed(seed), accepted(seed));
        for _ in 0..4 {
            let bit = rng.usize(..file.len() * 8);
            file[bit / 8] ^= 1 << (bit % 8);
            let cut = &file
                [..file.len() - rng.usize(..4).min(1) * rng.usize(..2) * rng.usize(..file.len())];
            let read = walk(cut, false);
            assert_eq!(walk(cut, true), read, "seed {seed}");
            rules.extend(read.1.err().map(|error| error.rule().name()));
        }
    }
    assert!(
        ["tuple-field", "tuple-cut-short", "truncated"].iter().all(|rule| rules.contains(rule)),
        "{rules:?}"
    );
}
