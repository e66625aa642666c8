//! Goes through a file one entry at a time, to its end, whatever it holds.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use bitparity_bitstream::{
    self as bitstream, BLOCKINFO, BlockHeader, BlockInfo, Dialect, Place, ReadError, Reader,
    Wrapper,
};
use bitparity_ir::codes::MAGIC;

use super::fields::{self, Measure};
use super::inspect::{Inspect, OperandField, bits_at};
use super::line::{Entry, Frame, Line, Record};
use super::scopes::Scopes;

/// One entry, and what is known of it.
pub(crate) struct Step<'a> {
    /// Its first bit in the file, and the one after its last.
    pub(crate) bit: u64,
    pub(crate) end: u64,
    /// The block that it stands in, or that it closes.
    pub(crate) block: Option<u32>,
    pub(crate) depth: usize,
    pub(crate) line: Line<'a>,
    pub(crate) detail: Detail,
    /// Whether it has padding that is not zero, and whether it has an over-long VBR.
    pub(crate) odd: [bool; 2],
}

pub(crate) enum Detail {
    None,
    /// The length that a block claims.
    Words(u32),
    /// The id that a definition gets.
    Id(u32),
    /// The first bit of the block that has ended, and the words that it claims.
    Closes(u64, u32),
    /// Why the entry is unreadable, unless that is only because an earlier one was.
    Error(Box<ReadError>),
}

struct Open {
    header: BlockHeader,
    /// The first bit of its ENTER_SUBBLOCK, and of its contents.
    start: u64,
    body: u64,
}

/// A record borrows the reader, so what else a step needs is kept apart.
struct State<'a> {
    stream: &'a [u8],
    /// The bit of the file at which the stream starts.
    origin: u64,
    scopes: Scopes,
    open: Vec<Open>,
}

pub(crate) struct Walker<'a> {
    reader: Reader<'a>,
    state: State<'a>,
    frame: Frame,
    /// Where a stream that is no whole number of words has its last 64 bits or fewer. LLVM aligns
    /// from the end there, so an entry that reaches into them is held as bits.
    ragged: u64,
    /// Whether the rest of the stream has been given up.
    is_lost: bool,
    /// The operands of the current record.
    operands: Vec<u64>,
    /// The fields of the operands of the record at this bit are kept.
    pub(crate) watched: Option<(u64, Vec<OperandField>)>,
}

/// How many operands of a watched record are kept.
const WATCHED_OPERANDS: usize = 24;

impl<'a> Walker<'a> {
    pub(crate) fn new(file: &'a [u8], dialect: Dialect) -> Result<Self, ReadError> {
        let (reader, (wrapper, stream)) = (Reader::new(file, dialect)?, Wrapper::strip(file)?);
        let offset = wrapper.map_or(0, |wrapper| wrapper.offset as usize);
        let frame = Frame {
            wrapper: file[..offset].to_vec(),
            magic: reader.magic(),
            after: file[offset + stream.len()..].to_vec(),
            ..Frame::default()
        };
        let ragged = if stream.len() % 4 == 0 {
            u64::MAX
        } else {
            (offset + stream.len() / 8 * 8) as u64 * 8
        };
        let state = State {
            stream,
            origin: offset as u64 * 8,
            scopes: Scopes::default(),
            open: Vec::new(),
        };
        Ok(Self {
            reader,
            state,
            frame,
            ragged,
            is_lost: false,
            operands: Vec::new(),
            watched: None,
        })
    }

    /// Gives every entry that reads as such, even if it could not be written again.
    pub(crate) fn inexact(self) -> Self {
        Self { ragged: u64::MAX, ..self }
    }

    /// The first bit of the next entry.
    pub(crate) fn bit(&self) -> u64 {
        self.reader.bit()
    }

    /// It is complete once the last step has been taken.
    pub(crate) fn frame(&self) -> Frame {
        self.frame.clone()
    }

    pub(crate) fn origin(&self) -> u64 {
        self.state.origin
    }

    pub(crate) fn block_info(&self) -> &BTreeMap<u32, BlockInfo> {
        self.reader.block_info()
    }

    /// The width of the abbreviation id of the next entry.
    pub(crate) fn id_width(&self) -> u32 {
        self.state.scopes.id_width()
    }

    /// Where the next entry lies.
    pub(crate) fn place(&self) -> Place {
        self.reader.place()
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Option<Step<'_>> {
        self.next_but(None::<fn(Range<u64>, u32, &Record<'_>)>)
    }

    /// The next step that is not a plain record. Those go to `plain` on the way, with their bits and
    /// their block: nearly every entry is one, and this is much quicker than a step for each.
    #[inline]
    pub(crate) fn next_but(
        &mut self,
        mut plain: Option<impl FnMut(Range<u64>, u32, &Record<'_>)>,
    ) -> Option<Step<'_>> {
        let (mut bit, stream) = (self.reader.bit(), self.state.stream);
        if self.is_lost {
            let (end, is_open) =
                (self.state.origin + stream.len() as u64 * 8, !self.state.open.is_empty());
            return is_open.then(|| self.state.lose(end, None, None, &mut self.frame))?;
        } else if is_at_ignored_tail(&self.reader) && bit > self.state.origin + 32 {
            self.frame.trailing = stream[((bit - self.state.origin) / 8) as usize..].to_vec();
            return None;
        }
        // Records do not change the block, and only those of BLOCKINFO change the scopes.
        let block = self.state.scopes.block().filter(|&block| block != BLOCKINFO);
        let mut opened = None;
        let (mut entry, mut detail) = loop {
            break match self.reader.read() {
                Ok(Some(bitstream::Entry::Record(record))) => {
                    self.operands.clear();
                    self.operands.extend_from_slice(record.operands);
                    let (abbreviation, code, blob) =
                        (record.abbreviation, record.code, record.blob);
                    let end = self.reader.bit();
                    if let (Some(plain), Some(block), true) =
                        (&mut plain, block, end <= self.ragged)
                    {
                        let record = lent(abbreviation, code, &self.operands, blob);
                        if fields::is_plain(&record, &self.state.scopes, end - bit) {
                            plain(bit..end, block, &record);
                            bit = end;
                            continue;
                        }
                    }
                    (Entry::Record(lent(abbreviation, code, &self.operands, blob)), Detail::None)
                }
                Ok(Some(bitstream::Entry::Define { id, abbreviation })) => {
                    (Entry::Define(Cow::Owned(abbreviation.clone())), Detail::Id(id))
                }
                Ok(Some(bitstream::Entry::Enter(header))) => {
                    opened = Some(header);
                    (
                        Entry::Enter { block: header.id, width: header.id_width },
                        Detail::Words(header.words),
                    )
                }
                Ok(Some(bitstream::Entry::Skipped(header))) => {
                    let end = ((self.reader.bit() - self.state.origin) / 8) as usize;
                    let body = Cow::Borrowed(&stream[end - header.words as usize * 4..end]);
                    (
                        Entry::Skipped { block: header.id, width: header.id_width, body },
                        Detail::Words(header.words),
                    )
                }
                Ok(Some(bitstream::Entry::End { .. })) => (Entry::End { excess: 0 }, Detail::None),
                Ok(None) => return None,
                Err(error) => {
                    let innermost = self.state.open.last();
                    self.is_lost =
                        !innermost.is_some_and(|open| self.reader.abandon_block(open.header));
                    let end = (!self.is_lost).then(|| self.reader.bit());
                    return self.state.lose(bit, end, Some(error), &mut self.frame);
                }
            };
        };
        let end = self.reader.bit();
        if end > self.ragged {
            self.is_lost = true;
            let error = later_error(&mut self.reader);
            return self.state.lose(bit, None, error, &mut self.frame);
        }
        self.state.open.extend(opened.map(|header| Open { header, start: bit, body: end }));
        if let Entry::End { excess } = &mut entry {
            (*excess, detail) = self.state.close(end);
        }
        Some(self.state.step(entry, detail, bit..end, &mut self.watched))
    }
}

#[inline(always)]
fn lent<'a>(
    abbreviation: Option<u32>,
    code: u32,
    operands: &'a [u64],
    blob: Option<&'a [u8]>,
) -> Record<'a> {
    Record { abbreviation, code, operands: Cow::Borrowed(operands), blob: blob.map(Cow::Borrowed) }
}

/// LLVM's IR reader does not look at up to eight bytes after a block: too few for another.
#[inline]
fn is_at_ignored_tail(reader: &Reader<'_>) -> bool {
    let left = reader.bits_left();
    (1..=64).contains(&left)
        && left.is_multiple_of(8)
        && reader.depth() == 0
        && reader.magic() == MAGIC
}

fn later_error(reader: &mut Reader<'_>) -> Option<ReadError> {
    while !is_at_ignored_tail(reader) {
        if let Err(error) = reader.skim().transpose()? {
            return Some(error);
        }
    }
    None
}

impl State<'_> {
    /// The step for what does not read: up to the `end` that its block claims, or else to the end of
    /// the stream, after which each block around it gets an empty one.
    #[cold]
    fn lose(
        &mut self,
        bit: u64,
        end: Option<u64>,
        error: Option<ReadError>,
        frame: &mut Frame,
    ) -> Option<Step<'static>> {
        let end = end.unwrap_or(self.origin + self.stream.len() as u64 * 8);
        let byte = |at: u64| bits_at(self.stream, at - self.origin, (end - at).min(8) as u32) as u8;
        let bytes = (bit..end).step_by(8).map(byte).collect();
        let mut excess = 0;
        if !self.open.is_empty() {
            (excess, frame.cut) =
                (self.close(end).0, ((end - self.origin) / 8).wrapping_neg() as usize % 4);
        }
        let detail = error.map_or(Detail::None, |error| Detail::Error(error.into()));
        Some(self.step(
            Entry::Unreadable { bits: end - bit, bytes, excess },
            detail,
            bit..end,
            &mut None,
        ))
    }

    fn close(&mut self, end: u64) -> (i64, Detail) {
        let Open { header, start, body, .. } = self.open.pop().expect("the reader has it open too");

        (
            i64::from(header.words) - (end - body).div_ceil(32) as i64,
            Detail::Closes(start, header.words),
        )
    }

    #[inline]
    fn step<'e>(
        &mut self,
        entry: Entry<'e>,
        detail: Detail,
        bits: Range<u64>,
        watched: &mut Option<(u64, Vec<OperandField>)>,
    ) -> Step<'e> {
        let (mut measure, mut line, mut odd) = (Measure::default(), Line::from(entry), [false; 2]);
        let is_spelled = fields::spell(&line.entry, &self.scopes, &mut measure).is_ok();
        let watched = watched.as_mut().filter(|(bit, _)| *bit == bits.start);
        if !is_spelled
            || measure.is_doubtful
            || measure.bits != bits.end - bits.start
            || watched.is_some()
        {
            let wanted = if watched.is_some() { WATCHED_OPERANDS } else { 0 };
            let mut inspect = Inspect::new(self.stream, bits.start - self.origin, wanted);
            // What has been read has a spelling, but for what lies at a ragged end.
            let _ = fields::spell(&line.entry, &self.scopes, &mut inspect);
            (line.oddities, odd) = (inspect.oddities, [inspect.padding, inspect.long_vbr]);
            if let Some((_, fields)) = watched {
                *fields = inspect.operands;
                fields.iter_mut().for_each(|field| field.bit += self.origin);
            }
        }
        let depth = self.open.len() - usize::from(matches!(line.entry, Entry::Enter { .. }));
        let block = self.scopes.block();
        self.scopes.pass(&line.entry);
        Step { bit: bits.start, end: bits.end, block, depth, line, detail, odd }
    }
}
