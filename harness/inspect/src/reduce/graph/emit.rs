//! The listing that an edit leaves, with its new numbers.

use std::borrow::Cow;

use bitparity_bitstream::{Abbreviation, BLOCKINFO, Op};
use bitparity_ir::bitcode::references::{Need, Space, Spelling, declare};
use bitparity_ir::bitcode::strings;
use bitparity_ir::codes::{block, constant, function, metadata, ty};

use super::item::{Edit, Graph, Id, Sort};
use crate::listing::scopes::FIRST_DEFINED;
use crate::listing::{Entry, Line, Listing, Record};

/// A name of up to so many bytes helps a reader more than it costs.
const SHORT_NAME: u64 = 64;

/// An item's number in its own space, or else that of the next value; as an instruction; and as a block.
type Numbers = [u32; 3];

struct Emitter<'a> {
    graph: &'a Graph,
    listing: &'a Listing,
    edit: &'a Edit,
    is_live: Vec<bool>,
    numbers: Vec<Numbers>,
    /// The string table of the module at hand, and what stays of it.
    strings: (&'a [u8], Vec<u8>),
    /// Whether anything has become simpler.
    is_changed: bool,
}

fn bare(code: u32, operands: Vec<u64>) -> Line<'static> {
    Entry::Record(Record { abbreviation: None, code, operands: operands.into(), blob: None }).into()
}

impl Graph {
    /// The listing after an edit, and where each of the `pins` lies in it. None if nothing becomes
    /// simpler, or if something that stays would name a value that is gone.
    pub(crate) fn apply(
        &self,
        listing: &Listing,
        pins: &[usize],
        edit: &Edit,
    ) -> Option<(Listing, Vec<usize>)> {
        let is_live = self.live(edit);
        let (is_changed, numbers, strings) =
            (is_live.contains(&false), Vec::new(), Default::default());
        let mut emitter =
            Emitter { graph: self, listing, edit, is_live, numbers, strings, is_changed };
        emitter.number();
        let (lines, places) = emitter.lines(pins)?;
        emitter.is_changed.then(|| (Listing { frame: listing.frame.clone(), lines }, places))
    }
}

impl<'a> Emitter<'a> {
    /// Whether it is an instruction that becomes one of its function's constants.
    fn is_hoisted(&self, id: Id) -> bool {
        let item = &self.graph.items[id];
        self.is_live[id]
            && self.edit.stubbed[id]
            && item.sort == Sort::Instruction
            && !item.ends_block
    }

    fn opens(&self, line: usize) -> Option<u32> {
        if let Entry::Enter { block, .. } = self.listing.lines[line].entry {
            Some(block)
        } else {
            None
        }
    }

    /// The items of a body, from its first.
    fn within(&self, body: Id) -> impl Iterator<Item = Id> + use<'a> {
        let (items, lines) = (&self.graph.items, &self.graph.of_line);
        let end = (items[body].line + 1..lines.len())
            .find(|&line| lines[line] == body && self.listing.lines[line].entry.closes_block());
        (body + 1..items.len()).take_while(move |&id| end.is_none_or(|end| items[id].line < end))
    }

    /// The item of a body before which its new constants stand: its first instruction, or its metadata.
    fn start_of(&self, body: Id) -> Option<Id> {
        self.within(body).find(|&id| {
            let item = &self.graph.items[id];
            item.sort == Sort::Instruction
                || item.ends_block
                || self.opens(item.line) == Some(block::METADATA)
                || self.listing.lines[item.line].record().is_some_and(|own| {
                    own.code == function::OPERAND_BUNDLE && item.sort == Sort::Extra
                })
        })
    }

    fn number(&mut self) {
        let items = &self.graph.items;
        let (mut numbers, mut counts, mut id) = (vec![[0; 3]; items.len()], [0; Space::COUNT], 0);
        while let Some(item) = items.get(id) {
            match (item.sort, self.opens(item.line)) {
                (Sort::Body, Some(block::MODULE)) => counts = [0; Space::COUNT],
                (Sort::Body, _) => {
                    let (body, mut own) = (id, counts);
                    let start = self.is_live[body].then(|| self.start_of(body)).flatten();
                    for inner in self.within(body) {
                        let hoisted =
                            (Some(inner) == start).then(|| self.within(body)).into_iter().flatten();
                        for constant in hoisted.filter(|&id| self.is_hoisted(id)) {
                            numbers[constant][0] = take(&mut own, Space::Value);
                        }
                        if !self.is_hoisted(inner) {
                            numbers[inner] = self.count(inner, &mut own);
                        }
                        id = inner;
                    }
                }
                _ => numbers[id] = self.count(id, &mut counts),
            }
            id += 1;
        }
        self.numbers = numbers;
    }

    fn count(&self, id: Id, counts: &mut [u32; Space::COUNT]) -> Numbers {
        let item = &self.graph.items[id];
        let is_instruction = item.sort == Sort::Instruction || item.ends_block;
        let spaces = [
            (item.space.unwrap_or(Space::Value), item.space.is_some() && !self.loses_value(id)),
            (Space::Instruction, is_instruction),
            (Space::Block, item.ends_block),
        ];
        spaces.map(|(space, has)| {
            if has && self.is_live[id] { take(counts, space) } else { counts[space as usize] }
        })
    }

    fn loses_value(&self, id: Id) -> bool {
        self.edit.stubbed[id] && self.graph.items[id].ends_block
    }

    fn lines(&mut self, pins: &[usize]) -> Option<(Vec<Line<'static>>, Vec<usize>)> {
        let (mut out, mut places) = (Vec::new(), vec![0; pins.len()]);
        // Each open block, and the id of its next abbreviation.
        let (mut blocks, mut body) = (Vec::new(), None);
        for (at, line) in self.listing.lines.iter().enumerate() {
            let id = self.graph.of_line[at];
            if let Some((own, _)) = body.take_if(|&mut (_, start)| start == id) {
                self.constants(own, &mut out);
            }
            if !self.is_live[id] || self.is_hoisted(id) {
                continue;
            }
            let is_encoding = matches!(line.entry, Entry::Define(_))
                || self.opens(self.graph.items[id].line) == Some(BLOCKINFO);
            if is_encoding && self.edit.is_plain && !pins.contains(&at) {
                self.is_changed = true;
                continue;
            }
            let mut new = line.clone();
            match &mut new.entry {
                &mut Entry::Enter { block, .. } => {
                    blocks.push((block, FIRST_DEFINED));
                    match (block, self.graph.items[id].sort) {
                        (block::MODULE, Sort::Body) => self.strings.0 = self.table_after(at),
                        (_, Sort::Body) => body = self.start_of(id).map(|start| (id, start)),
                        _ => {}
                    }
                }
                Entry::Record(record) => {
                    let mut top_level = (u32::MAX, FIRST_DEFINED);
                    let (block, next) = blocks.last_mut().unwrap_or(&mut top_level);
                    self.record(id, *block, record)?;
                    if record.blob.is_none()
                        && (self.edit.is_plain || Some(&*record) != line.record())
                    {
                        (record.abbreviation, new.oddities) = (None, Vec::new());
                    } else if self.edit.is_plain {
                        out.push(blob_definition(record));
                        record.abbreviation = Some(std::mem::replace(next, *next + 1));
                    }
                }
                entry if entry.closes_block() => drop(blocks.pop()),
                _ => {}
            }
            places
                .iter_mut()
                .zip(pins)
                .filter(|(_, pin)| **pin == at)
                .for_each(|(place, _)| *place = out.len());
            out.push(new);
        }
        Some((out, places))
    }

    /// Writes those that stand for a body's instructions, into its block of constants if one has just ended.
    fn constants(&mut self, body: Id, out: &mut Vec<Line<'static>>) {
        let types = self
            .within(body)
            .filter(|&id| self.is_hoisted(id))
            .filter_map(|id| self.graph.items[id].result);
        let pair = |ty: Id| {
            [
                bare(constant::SETTYPE, vec![self.numbers[ty][0].into()]),
                bare(constant::UNDEF, vec![]),
            ]
        };
        let records: Vec<_> = types.flat_map(pair).collect();
        if records.is_empty() {
            return;
        }
        let last_block = out.iter().rev().find_map(|line| {
            if let Entry::Enter { block, .. } = line.entry { Some(block) } else { None }
        });
        if out
            .pop_if(|last| {
                last.entry == Entry::End { excess: 0 } && last_block == Some(block::CONSTANTS)
            })
            .is_none()
        {
            out.push(Entry::Enter { block: block::CONSTANTS, width: 4 }.into());
        }
        out.extend(records.into_iter().chain([Entry::End { excess: 0 }.into()]));
        self.is_changed = true;
    }

    fn table_after(&self, line: usize) -> &'a [u8] {
        let rest = self.listing.lines[line..].iter();
        let mut table = rest
            .skip_while(|line| !matches!(line.entry, Entry::Enter { block: block::STRTAB, .. }));
        table.find_map(|line| line.record()?.blob.as_deref()).unwrap_or_default()
    }

    fn record(&mut self, id: Id, block: u32, record: &mut Record<'static>) -> Option<()> {
        let (graph, item) = (self.graph, &self.graph.items[id]);
        // A count keeps what it was wrong by.
        let mut recount = |gone: usize| {
            record
                .operands
                .to_mut()
                .iter_mut()
                .take(1)
                .for_each(|count| *count = count.saturating_sub(gone as u64))
        };
        match (block, record.code) {
            _ if self.edit.stubbed[id] => {
                let code =
                    if item.ends_block { function::INST_UNREACHABLE } else { constant::UNDEF };
                (record.code, record.operands, record.blob) = (code, Cow::default(), None);
                self.is_changed = true;
            }
            (block::STRTAB, _) => {
                let kept = std::mem::take(&mut self.strings.1);
                record.blob = record.blob.as_ref().map(|_| kept.into());
            }
            (block::TYPES, ty::NUMENTRY) if item.sort == Sort::Frame => {
                let types = self
                    .within(item.owner?)
                    .filter(|&id| graph.items[id].space == Some(Space::Type));
                recount(types.filter(|&id| !self.is_live[id]).count());
            }
            (block::FUNCTION, function::DECLAREBLOCKS) if item.sort == Sort::Frame => {
                recount(
                    self.within(item.owner?)
                        .filter(|&id| graph.items[id].ends_block && !self.is_live[id])
                        .count(),
                );
            }
            (block::METADATA, metadata::STRINGS) => {
                if let Some((bytes, ranges)) =
                    record.blob.as_ref().and_then(|blob| strings::split(&record.operands, blob))
                    && item.sort == Sort::Definition
                {
                    let kept = ranges
                        .into_iter()
                        .zip(id + 1..)
                        .filter(|&(_, string)| self.is_live[string]);
                    let (operands, blob) = strings::join(kept.map(|(range, _)| &bytes[range]));
                    (record.operands, record.blob) = (operands.to_vec().into(), Some(blob.into()));
                }
            }
            _ => {
                self.names(id, record.operands.to_mut());
                self.renumber(id, record)?;
            }
        }
        Some(())
    }

    /// One that lies past the table's end stays as it is.
    fn names(&mut self, id: Id, operands: &mut [u64]) {
        for &at in self.graph.names.get(&id).into_iter().flatten() {
            let Some([offset, length]) = operands.get_mut(at..at + 2) else { continue };
            let (table, kept) = &mut self.strings;
            let Some(name) =
                table.get(*offset as usize..).and_then(|rest| rest.get(..*length as usize))
            else {
                continue;
            };
            if self.edit.drops_names && *length > SHORT_NAME && !name.starts_with(b"llvm.") {
                (*length, self.is_changed) = (0, true);
            }
            *offset = kept.len() as u64;
            kept.extend(&name[..*length as usize]);
        }
    }

    fn renumber(&mut self, id: Id, record: &mut Record<'static>) -> Option<()> {
        let (graph, next, mut gone) = (self.graph, self.numbers[id][0], Vec::new());
        let (mut is_declared, operands) = (
            graph.bodies.get(&id).is_some_and(|&body| !self.is_live[body]),
            record.operands.to_mut(),
        );
        for (index, link) in graph.links_of(id) {
            let (Some((at, space, spelling)), Some(target)) = (link.operand, link.target) else {
                continue;
            };
            let at = at as usize;
            if self.edit.cut[index] {
                operands[at] = 0;
                gone.extend((link.need == Need::Element).then_some(at));
                is_declared |= link.need == Need::Initializer;
                self.is_changed = true;
            } else if space == Space::Value && self.loses_value(target) {
                return None;
            } else if space.is_counted() {
                let number = self.numbers[target][match space {
                    Space::Instruction => 1,
                    Space::Block => 2,
                    _ => 0,
                }];
                operands[at] = spelling.operand(number, next);
                gone.extend(
                    (spelling == Spelling::Ahead && space == Space::Value && number < next)
                        .then_some(at + 1),
                );
            }
        }
        if is_declared {
            declare(record.code, operands, graph.names.contains_key(&id));
        }
        let (mut indexes, mut gone) = (0.., gone.into_iter().peekable());
        operands.retain(|_| indexes.next().is_none_or(|at| gone.next_if_eq(&at).is_none()));
        Some(())
    }
}

fn take(counts: &mut [u32; Space::COUNT], space: Space) -> u32 {
    counts[space as usize] += 1;
    counts[space as usize] - 1
}

/// Only an abbreviation can give a record a blob.
fn blob_definition(record: &Record<'_>) -> Line<'static> {
    let operands = record.operands.iter().map(|_| Op::Vbr(6));
    let ops = [Op::Literal(record.code.into())].into_iter().chain(operands).chain([Op::Blob]);
    Entry::Define(Cow::Owned(Abbreviation(ops.collect()))).into()
}
