//! Aligns two streams by structure, and tells a change of meaning from a change of encoding.

use std::ops::Range;

use bitparity_bitstream::BLOCKINFO;
use bitparity_ir::compare::Aligner;

use super::change::{Change, Kind, Shown};
use super::side::{Side, class, contents, has_meaning};
use crate::listing::{Entry, Frame, Line};

struct Differ<'a> {
    sides: [Side; 2],
    part: &'a str,
    blocks: Vec<u32>,
    aligner: &'a Aligner,
    report: &'a mut dyn FnMut(Change),
}

pub(super) fn compare(
    sides: [Side; 2],
    part: &str,
    aligner: &Aligner,
    report: &mut dyn FnMut(Change),
) {
    type Aspect = fn(&Frame) -> Option<String>;
    let aspects: [(Kind, Aspect); 3] = [
        (Kind::Meaning, |frame| Some(format!("magic {}", const_hex::encode(frame.magic)))),
        (Kind::Encoding, Frame::head),
        (Kind::Encoding, |frame| frame.tail().reduce(|all, line| format!("{all}, {line}"))),
    ];
    for (kind, aspect) in aspects {
        let both = sides.each_ref().map(|side| aspect(&side.frame));
        if both[0] != both[1] {
            report(Change::new(
                kind,
                part,
                both.map(|entry| Some(Shown { bit: 0, entry: entry? })),
            ));
        }
    }
    let lines = sides.each_ref().map(|side| 0..side.lines.end());
    Differ { sides, part, blocks: Vec::new(), aligner, report }.lines(lines);
}

impl Differ<'_> {
    /// Aligns entries that mean the same, and between those, entries of one class.
    fn lines(&mut self, [old, new]: [Range<usize>; 2]) {
        let (old, new) = (self.sides[0].children(old), self.sides[1].children(new));
        let children = [old.0, new.0];
        let by_class =
            |side: usize, at: usize| class(&self.sides[side].lines.at(children[side][at]).0.1);
        for (is_paired, run) in self.aligner.runs([&old.1, &new.1], by_class) {
            let [old, new] = [0, 1].map(|side| &children[side][run[side].clone()]);
            if is_paired {
                old.iter().zip(new).for_each(|(&old, &new)| self.pair([old, new]));
                continue;
            }
            for (side, all) in [old, new].into_iter().enumerate() {
                for &at in all {
                    let (own, _) = self.sides[side].lines.at(at);
                    self.change(
                        [0, 1].map(|index| (index == side).then_some(&own)),
                        has_meaning(&own.1),
                    );
                }
            }
        }
    }

    fn pair(&mut self, at: [usize; 2]) {
        let [(old, after_old), (new, after_new)] =
            [0, 1].map(|side| self.sides[side].lines.at(at[side]));
        let (a, b) = (&old.1, &new.1);
        let (differs, of_meaning) = match (a.record(), b.record()) {
            (Some(x), Some(y)) if a.auto && b.auto => {
                let of_meaning = contents(a) != contents(b);
                (
                    of_meaning || (x.abbreviation, &a.oddities) != (y.abbreviation, &b.oddities),
                    of_meaning,
                )
            }
            (Some(x), Some(y)) => (a != b, (&x.operands, &x.blob) != (&y.operands, &y.blob)),
            _ => (a != b, [a, b].iter().any(|line| matches!(line.entry, Entry::Unreadable { .. }))),
        };
        if differs {
            self.change([Some(&old), Some(&new)], of_meaning);
        }
        if let Entry::Enter { block, .. } = a.entry {
            self.blocks.push(block);
            self.lines([self.sides[0].inner(after_old), self.sides[1].inner(after_new)]);
            self.blocks.pop();
        }
    }

    fn change(&mut self, lines: [Option<&(u64, Line<'_>)>; 2], of_meaning: bool) {
        let block = self.blocks.last().copied();
        let shown = [0, 1].map(|side| {
            let (bit, line) = lines[side]?;
            Some(Shown { bit: *bit, entry: line.brief(block, &self.sides[side].names) })
        });
        let [a, b] = lines.map(|line| Some(&line?.1.record()?.operands));
        let operand = a
            .zip(b)
            .filter(|(a, b)| a != b)
            .map(|(a, b)| a.iter().zip(b.iter()).take_while(|(a, b)| a == b).count());
        let names = &self.sides[0].names;
        let innermost = &self.blocks[self.blocks.len().saturating_sub(8)..];
        let blocks = innermost
            .iter()
            .map(|&id| names.block(id).map_or(format!("block {id}"), Into::into))
            .collect();
        let kind =
            if of_meaning && block != Some(BLOCKINFO) { Kind::Meaning } else { Kind::Encoding };
        (self.report)(Change { blocks, operand, ..Change::new(kind, self.part, shown) });
    }
}
