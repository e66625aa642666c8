//! From entries to bytes. Any entries will do that have a spelling, whether or not they read.

use std::borrow::{Borrow, Cow};
use std::collections::{HashMap, VecDeque};

use super::fields;
use super::fields::{Pen, chunks, value_of};
use super::line::{Entry, Frame, Line, Oddity, Record};
use super::offsets::{Found, Offsets};
use super::scopes::Scopes;

/// An offset may change its own length, and so those of others. Real modules settle in three.
const ROUNDS: usize = 12;

/// Why an entry cannot be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Misfit {
    /// The entry's index.
    pub(crate) entry: usize,
    pub(crate) why: String,
}

#[derive(Default)]
struct Out {
    bytes: Vec<u8>,
    bits: u64,
    /// Those of the current entry that are still to come, and the index of its next field.
    oddities: VecDeque<Oddity>,
    field: u32,
}

impl Out {
    fn oddity(&mut self) -> Option<Vec<u32>> {
        let field = self.field;
        self.field += 1;
        self.oddities.front().filter(|next| next.field == field)?;
        self.oddities.pop_front().map(|oddity| oddity.chunks)
    }

    fn chunks(&mut self, chunks: impl Iterator<Item = u32>, width: u32) {
        chunks.for_each(|chunk| self.fixed(chunk.into(), width));
    }
}

impl Pen for Out {
    fn fixed(&mut self, value: u64, width: u32) {
        let used = (self.bits % 8) as u32;
        let open = if used > 0 { self.bytes.pop().unwrap_or(0) } else { 0 };
        let window = u64::from(open) | (value & ((1 << width) - 1)) << used;
        self.bytes.extend_from_slice(&window.to_le_bytes()[..(used + width).div_ceil(8) as usize]);
        self.bits += u64::from(width);
    }

    /// An oddity holds only as long as the value is the one that it was noted for.
    fn vbr(&mut self, value: u64, width: u32, kept: u32) {
        match self.oddity().filter(|odd| value_of(odd, width, kept) == Some(value)) {
            Some(odd) => self.chunks(odd.iter().copied(), width),
            None => self.chunks(chunks(value, width), width),
        }
    }

    fn inline_length(&mut self) -> u64 {
        let found = self.oddity().and_then(|odd| Some((value_of(&odd, 6, 32)?, odd)));
        let (length, odd) = found.unwrap_or((0, vec![0]));
        self.chunks(odd.iter().copied(), 6);
        length
    }

    fn align(&mut self) {
        let padding = self.oddity().and_then(|odd| odd.first().copied()).unwrap_or(0);
        self.fixed(padding.into(), self.bits.wrapping_neg() as u32 % 32);
    }

    fn bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend(bytes);
        self.bits += bytes.len() as u64 * 8;
    }
}

impl Frame {
    /// The file that has `lines` in this frame, and the first bit of each entry in it.
    pub(crate) fn assemble<I: Iterator<Item: Borrow<Line<'static>>>>(
        &self,
        lines: impl Fn() -> I,
    ) -> Result<(Vec<u8>, Vec<u64>), Misfit> {
        let mut amended = HashMap::new();
        for _ in 0..ROUNDS {
            let (stream, starts, stale) = self.stream(lines(), &amended)?;
            if stale.is_empty() {
                return Ok((self.framed(stream)?, starts));
            }
            amended.extend(stale.into_iter().map(|found| (found.line, found.operands)));
        }
        let entry = amended.into_keys().min().unwrap_or(0);
        Err(Misfit { entry, why: "the offsets of the module do not settle".into() })
    }

    fn stream(
        &self,
        lines: impl Iterator<Item: Borrow<Line<'static>>>,
        amended: &HashMap<usize, Vec<u64>>,
    ) -> Result<Draft, Misfit> {
        let (mut out, mut scopes, mut offsets) =
            (Out::default(), Scopes::default(), Offsets::default());
        let (mut starts, mut open, mut automatic) = (Vec::new(), Vec::new(), Vec::new());
        out.bytes(&self.magic);
        for (index, line) in lines.enumerate() {
            let line: &Line<'_> = line.borrow();
            automatic.extend(line.auto.then_some(index));
            let misfit = |why: &str| Misfit { entry: index, why: why.into() };
            let with_offsets = line.record().filter(|_| line.auto).zip(amended.get(&index)).map(
                |(record, operands)| {
                    Entry::Record(Record {
                        operands: Cow::Borrowed(&operands[..]),
                        ..record.clone()
                    })
                },
            );
            let (entry, start) = (with_offsets.as_ref().unwrap_or(&line.entry), out.bits);
            (out.oddities, out.field) = (line.oddities.clone().into(), 0);
            fields::spell(entry, &scopes, &mut out).map_err(|why| misfit(&why))?;
            match entry {
                Entry::Enter { width: 1..=32, .. } => {
                    out.bytes(&[0; 4]);
                    open.push((index, out.bytes.len()));
                }
                Entry::Enter { .. } => {
                    return Err(misfit("a block's abbreviation ids must be 1 to 32 bits wide"));
                }
                Entry::Skipped { body, .. } if body.len() % 4 != 0 => {
                    return Err(misfit("a block is whole words"));
                }
                Entry::Skipped { body, .. } => {
                    out.bytes(&(body.len() as u32 / 4).to_le_bytes());
                    out.bytes(body);
                }
                Entry::Unreadable { bits, bytes, .. } => {
                    let widths = (0..*bits).step_by(8).map(|at| (bits - at).min(8) as u32);
                    bytes
                        .iter()
                        .zip(widths)
                        .for_each(|(&byte, width)| out.fixed(byte.into(), width));
                    if !open.is_empty() {
                        out.align();
                    }
                }
                _ => {}
            }
            if let Entry::End { excess } | Entry::Unreadable { excess, .. } = entry
                && let Some((_, body)) = open.pop()
            {
                let words = (((out.bytes.len() - body) / 4) as i64).wrapping_add(*excess);
                out.bytes[body - 4..body].copy_from_slice(&(words as u32).to_le_bytes());
            }
            starts.push(self.wrapper.len() as u64 * 8 + start);
            offsets.see(start..out.bits, entry);
            scopes.pass(entry);
        }
        let mut stale = offsets.finish(self.magic);
        stale.retain(|found| !found.is_right && automatic.binary_search(&found.line).is_ok());
        match open.pop() {
            Some((entry, _)) => Err(Misfit { entry, why: "the block has no end".into() }),
            None => Ok((out.bytes, starts, stale)),
        }
    }

    fn framed(&self, mut stream: Vec<u8>) -> Result<Vec<u8>, Misfit> {
        stream.truncate(stream.len().saturating_sub(self.cut));
        stream.extend(&self.trailing);
        let mut file = [&self.wrapper, &stream, &self.after].map(Vec::as_slice).concat();
        // A stream that starts inside the header has its size within it.
        if self.wrapper.len() >= 16 {
            let too_long =
                |_| Misfit { entry: 0, why: "the stream is too long for a wrapper".into() };
            file[12..16]
                .copy_from_slice(&u32::try_from(stream.len()).map_err(too_long)?.to_le_bytes());
        }
        Ok(file)
    }
}

/// A stream, the first bit of each entry, and the `auto` records that are not yet right.
type Draft = (Vec<u8>, Vec<u64>, Vec<Found>);
