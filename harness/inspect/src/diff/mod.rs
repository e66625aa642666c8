//! Aligns two files by structure, and tells a change of meaning from a change of encoding.
//!
//! The meaning of a stream is its blocks and records. Abbreviations, BLOCKINFO, widths, lengths,
//! oddities, the wrapper and a module's offsets are encoding.

mod parts;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;
use std::time::{Duration, Instant};

use bitparity_bitstream::{BLOCKINFO, Dialect};
use bitparity_ir::codes::value_symtab::FNENTRY;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::container::{Opened, Part};
use crate::listing::walk::Walker;
use crate::listing::{Entry, Frame, Line, Listing};
use crate::names::Names;

/// After this long, what is left is aligned coarsely. Every difference is still found.
const ALIGNING: Duration = Duration::from_secs(10);

/// What a change is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A reader is handed something else.
    Meaning,
    /// A reader is handed the same.
    Encoding,
}

/// One entry that differs, or that only one file has.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// What it is a change of.
    pub kind: Kind,
    /// In a container, the member or section that it is in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub part: String,
    /// The blocks around it, outermost first, by name or else by id.
    pub blocks: Vec<String>,
    /// The entry in the first file.
    pub old: Option<Shown>,
    /// The entry in the second.
    pub new: Option<Shown>,
    /// For two records, the first operand that differs.
    pub operand: Option<usize>,
}

/// An entry of a file.
#[derive(Clone, Debug, Serialize)]
pub struct Shown {
    /// Its first bit.
    pub bit: u64,
    /// Its line in a dump, cut short.
    pub entry: String,
}

struct Side {
    listing: Listing,
    bits: Vec<u64>,
    ends: Vec<usize>,
    /// Of each entry's meaning, and for a block of all in it.
    hashes: Vec<u64>,
    names: Names,
}

impl Side {
    fn new(Part { start, bytes: part, .. }: &Part<'_>) -> Result<Self, String> {
        let (listing, mut bits) =
            Listing::read(part, Dialect::ExtArray).map_err(|error| error.to_string())?;
        bits.iter_mut().for_each(|bit| *bit += start * 8);
        let mut names = Names::new(listing.frame.magic);
        let mut walker = Walker::new(part, Dialect::ExtArray).map_err(|error| error.to_string())?;
        while let Some(step) = walker.next() {
            if step.block == Some(BLOCKINFO) && step.line.entry.closes_block() {
                names.learn(walker.block_info());
                break;
            }
        }
        let (ends, hashes) = (listing.ends(), vec![0; bits.len()]);
        let mut side = Self { listing, bits, ends, hashes, names };
        for index in (0..side.bits.len()).rev() {
            let (line, mut hasher) = (&side.listing.lines[index], DefaultHasher::new());
            class(line).hash(&mut hasher);
            match &line.entry {
                Entry::Record(_) => contents(line).hash(&mut hasher),
                Entry::Define(abbreviation) => abbreviation.to_string().hash(&mut hasher),
                Entry::Unreadable { bytes, .. } => bytes.hash(&mut hasher),
                Entry::Enter { .. } => {
                    let inner = side.children(index + 1..side.ends[index] + 1).into_iter();
                    inner
                        .filter(|&at| side.has_meaning(at))
                        .for_each(|at| side.hashes[at].hash(&mut hasher));
                }
                _ => {}
            }
            side.hashes[index] = hasher.finish();
        }
        Ok(side)
    }

    /// The entries of `lines` that are not inside a block which starts there.
    fn children(&self, lines: Range<usize>) -> Vec<usize> {
        let next = |&at: &usize| Some(self.ends[at] + 1).filter(|next| lines.contains(next));
        std::iter::successors(lines.clone().next(), next).collect()
    }

    fn has_meaning(&self, index: usize) -> bool {
        match self.listing.lines[index].entry {
            Entry::Enter { block, .. } => block != BLOCKINFO,
            Entry::Record(_) | Entry::Unreadable { .. } => true,
            _ => false,
        }
    }
}

/// A record's operands but for its right offsets, in two runs, and its blob.
fn contents<'l>(line: &'l Line<'_>) -> Option<impl Hash + Eq + use<'l>> {
    let record = line.record()?;
    let operands = match (line.auto, record.code) {
        (false, _) => [&record.operands[..], &[]],
        (true, FNENTRY) => [&record.operands[..1], &record.operands[2..]],
        (true, _) => [&[][..]; 2],
    };
    Some((operands, record.blob.as_deref()))
}

/// Entries of one class may be two states of one entry.
fn class(line: &Line<'_>) -> (u8, u32) {
    match &line.entry {
        Entry::Enter { block, .. } => (0, *block),
        Entry::Record(record) => (1, record.code),
        Entry::Define(_) => (2, 0),
        Entry::Skipped { block, .. } => (3, *block),
        Entry::End { .. } | Entry::Unreadable { .. } => (4, 0),
    }
}

struct Differ<'a> {
    sides: [Side; 2],
    part: &'a str,
    blocks: Vec<u32>,
    deadline: Instant,
    report: &'a mut dyn FnMut(Change),
}

/// Hands each change to `report`, in order. Containers are compared part by part.
pub fn diff(files: [&Opened<'_>; 2], report: &mut dyn FnMut(Change)) -> Result<(), String> {
    let deadline = Instant::now() + ALIGNING;
    for pair in parts::pairs(files) {
        let names = pair.iter().flatten().map(|part| &*part.name);
        let part = names.max_by_key(|name| !name.is_empty()).unwrap_or_default();
        let whole = |kind, entries: [Option<String>; 2]| {
            let [old, new] = entries.map(|entry| entry.map(|entry| Shown { bit: 0, entry }));
            Change { kind, part: part.into(), blocks: Vec::new(), old, new, operand: None }
        };
        let [Some(old), Some(new)] = pair else {
            report(whole(Kind::Meaning, pair.map(|one| one.map(|_| format!("part ; {part}")))));
            continue;
        };
        let side = |which, one| {
            Side::new(one).map_err(|why| {
                format!("the {which} file{}{part}: {why}", if part.is_empty() { "" } else { ", " })
            })
        };
        let sides = [side("first", old)?, side("second", new)?];
        type Aspect = fn(&Frame) -> Option<String>;
        let aspects: [(Kind, Aspect); 3] = [
            (Kind::Meaning, |frame| Some(format!("magic {}", const_hex::encode(frame.magic)))),
            (Kind::Encoding, Frame::head),
            (Kind::Encoding, |frame| frame.tail().reduce(|all, line| format!("{all}, {line}"))),
        ];
        for (kind, aspect) in aspects {
            let both = [0, 1].map(|side| aspect(&sides[side].listing.frame));
            if both[0] != both[1] {
                report(whole(kind, both));
            }
        }
        let lines = [0, 1].map(|side| 0..sides[side].bits.len());
        Differ { sides, part, blocks: Vec::new(), deadline, report }.lines(lines);
    }
    Ok(())
}

impl Differ<'_> {
    /// Aligns entries that mean the same, and between those, entries of one class.
    fn lines(&mut self, [old, new]: [Range<usize>; 2]) {
        let children = [self.sides[0].children(old), self.sides[1].children(new)];
        for (is_same, run) in self.align([&children[0], &children[1]], |side, at| side.hashes[at]) {
            let by_class = |side: &Side, at: usize| class(&side.listing.lines[at]);
            let runs = if is_same { vec![(true, run)] } else { self.align(run, by_class) };
            for (is_paired, [old, new]) in runs {
                if is_paired {
                    old.iter().zip(new).for_each(|(&old, &new)| self.pair(old, new));
                } else {
                    old.iter().for_each(|&at| {
                        self.change([Some(at), None], self.sides[0].has_meaning(at))
                    });
                    new.iter().for_each(|&at| {
                        self.change([None, Some(at)], self.sides[1].has_meaning(at))
                    });
                }
            }
        }
    }

    /// Runs of both lists, and whether their keys are equal.
    fn align<'l, K: Ord + Hash>(
        &self,
        lists: [&'l [usize]; 2],
        key: impl Fn(&Side, usize) -> K,
    ) -> Vec<(bool, [&'l [usize]; 2])> {
        let [old, new] = [0, 1].map(|side| {
            lists[side].iter().map(|&at| key(&self.sides[side], at)).collect::<Vec<_>>()
        });
        let runs = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, Some(self.deadline));
        runs.iter()
            .map(|run| {
                (
                    run.tag() == DiffTag::Equal,
                    [&lists[0][run.old_range()], &lists[1][run.new_range()]],
                )
            })
            .collect()
    }

    fn pair(&mut self, old: usize, new: usize) {
        let (a, b) = (&self.sides[0].listing.lines[old], &self.sides[1].listing.lines[new]);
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
        let block = if let Entry::Enter { block, .. } = a.entry { Some(block) } else { None };
        if differs {
            self.change([Some(old), Some(new)], of_meaning);
        }
        if let Some(block) = block {
            self.blocks.push(block);
            self.lines([
                old + 1..self.sides[0].ends[old] + 1,
                new + 1..self.sides[1].ends[new] + 1,
            ]);
            self.blocks.pop();
        }
    }

    fn change(&mut self, at: [Option<usize>; 2], of_meaning: bool) {
        let block = self.blocks.last().copied();
        let lines = [0, 1].map(|side| at[side].map(|at| &self.sides[side].listing.lines[at]));
        let [old, new] = [0, 1].map(|index| {
            let side = &self.sides[index];
            Some(Shown {
                bit: side.bits[at[index]?],
                entry: lines[index]?.brief(block, &side.names),
            })
        });
        let [a, b] = lines.map(|line| Some(&line?.record()?.operands));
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
        (self.report)(Change { kind, part: self.part.into(), blocks, old, new, operand });
    }
}
