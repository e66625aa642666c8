//! The reader: blocks, and the dispatch on abbreviation ids.

mod bits;
mod definition;
mod error;
mod record;

use std::collections::BTreeMap;

use bits::Bits;
use error::Fault;
pub use error::{ReadError, ReadRule};
use record::{Body, Operands};

use crate::format::{MAX_WIDTH, id};
use crate::limits::Surplus;
use crate::scopes::Scopes;
use crate::{Abbreviation, BlockInfo, Dialect, Place, Wrapper};

/// One entry of a stream. It borrows from the reader for `'r`, and from the file for `'a`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entry<'r, 'a> {
    /// The start of a block.
    Enter(BlockHeader),
    /// A block that was passed over by its length; no [`Entry::End`] follows.
    Skipped(BlockHeader),
    /// The end of a block.
    End {
        /// The block's id.
        block: u32,
        /// The words that it really took. LLVM does not compare them with the header's.
        words: u64,
    },
    /// The definition of an abbreviation.
    Define {
        /// Its id in this block or, in BLOCKINFO, in the blocks that it is for.
        id: u32,
        /// The definition as it is written: `Fixed(0)` is not yet the literal 0.
        abbreviation: &'r Abbreviation,
    },
    /// A data record.
    Record(RecordRef<'r, 'a>),
}

/// The fields of an ENTER_SUBBLOCK.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockHeader {
    /// The block's id.
    pub id: u32,
    /// The width of abbreviation ids inside it.
    pub id_width: u32,
    /// The length that it claims, in 32-bit words.
    pub words: u32,
}

/// A data record, valid until the reader moves on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordRef<'r, 'a> {
    /// The id of its abbreviation; none if it is unabbreviated.
    pub abbreviation: Option<u32>,
    /// The record code.
    pub code: u32,
    /// The operands. An ExtArray's element count is among them; an Array's is not.
    pub operands: &'r [u64],
    /// The blob that ends the record. LLVM also tolerates a blob elsewhere; in such a record the
    /// bytes of every blob are among the operands instead.
    pub blob: Option<&'a [u8]>,
}

/// Reads a file one entry at a time, holding only the current record and the abbreviations.
pub struct Reader<'a> {
    bits: Bits<'a>,
    /// The bit of the file at which the stream starts.
    origin: u64,
    wrapper: Option<Wrapper>,
    dialect: Dialect,
    scopes: Scopes,
    operands: Operands,
    surplus: Surplus,
    skip: Box<dyn Fn(u32) -> bool + Send + 'a>,
    forked: Option<Forked>,
}

/// How things stood when a reader was forked.
#[derive(Clone, Copy)]
struct Forked {
    /// The bit; then the start of the block, how many records and abbreviations it has had, and how many BLOCKINFOs there were.
    stand: (u64, [u64; 4]),
    surplus: Surplus,
}

impl<'a> Reader<'a> {
    /// Opens a raw or wrapped stream with any magic number.
    pub fn new(file: &'a [u8], dialect: Dialect) -> Result<Self, ReadError> {
        let (wrapper, data) = Wrapper::strip(file)?;
        let origin = wrapper.map_or(0, |wrapper| u64::from(wrapper.offset) * 8);
        if data.len() < 4 {
            return Err(ReadError::before_stream(origin, ReadRule::NoMagic { bytes: data.len() }));
        }
        Ok(Self {
            bits: Bits { data, at: 32 },
            origin,
            wrapper,
            dialect,
            scopes: Scopes::new(),
            operands: Operands::default(),
            surplus: Surplus::default(),
            skip: Box::new(|_| false),
            forked: None,
        })
    }

    /// The stream's magic number.
    pub fn magic(&self) -> [u8; 4] {
        std::array::from_fn(|index| self.bits.data[index])
    }

    /// The file's wrapper header.
    pub fn wrapper(&self) -> Option<Wrapper> {
        self.wrapper
    }

    /// The first bit of the next entry, counted from the start of the file.
    #[inline]
    pub fn bit(&self) -> u64 {
        self.origin + self.bits.at
    }

    /// How many bits of the stream are still to be read.
    pub fn bits_left(&self) -> u64 {
        self.bits.left()
    }

    /// Where the next entry lies.
    pub fn place(&self) -> Place {
        self.scopes.place(self.bit())
    }

    /// The id of the innermost open block.
    #[inline]
    pub fn block(&self) -> Option<u32> {
        self.scopes.current.block
    }

    /// How many blocks are open.
    pub fn depth(&self) -> usize {
        self.scopes.depth()
    }

    /// The last complete BLOCKINFO, by block id. Each one replaces the one before it.
    pub fn block_info(&self) -> &BTreeMap<u32, BlockInfo> {
        self.scopes.block_info()
    }

    /// From now on, passes over each block whose id satisfies `skip`, trusting its length.
    /// Blocks inside BLOCKINFO are always passed over, as LLVM does.
    pub fn skip_blocks(&mut self, skip: impl Fn(u32) -> bool + Send + 'a) {
        self.skip = Box::new(skip);
    }

    /// Gives up the innermost block, whose header this is, and goes on where that says it ends: the
    /// way past an error. Does nothing, and says so, unless that lies ahead and within the stream.
    pub fn abandon_block(&mut self, header: BlockHeader) -> bool {
        let end = self.scopes.current.start + u64::from(header.words) * 32;
        let is_ahead =
            end > self.bits.at && end <= self.bits.end() && self.scopes.leave().is_some();
        if is_ahead {
            self.bits.at = end;
        }
        is_ahead
    }

    /// A second reader that goes on from here and skips nothing. Blocks have their lengths, so with these
    /// several threads can read a stream.
    #[must_use]
    pub fn fork(&self) -> Self {
        Self {
            scopes: self.scopes.clone(),
            operands: Operands::default(),
            skip: Box::new(|_| false),
            forked: Some(Forked { stand: self.stand(), surplus: self.surplus }),
            ..*self
        }
    }

    /// Passes over the whole blocks that a [fork](Self::fork) has read. Does nothing, and says so, unless this
    /// reader has come to where that began, and would have read the same.
    pub fn join(&mut self, fork: &Self) -> bool {
        let (here, (end, counts)) = (self.stand(), fork.stand());
        let forked = fork.forked.filter(|forked| forked.stand == here && counts == here.1);
        let surplus =
            forked.and_then(|forked| self.surplus.plus(fork.surplus.0 - forked.surplus.0).ok());
        surplus.map(|surplus| (self.bits.at, self.surplus) = (end, surplus)).is_some()
    }

    fn stand(&self) -> (u64, [u64; 4]) {
        let scopes = &self.scopes;
        (
            self.bits.at,
            [
                scopes.current.start,
                scopes.current.records,
                scopes.plan_count().into(),
                scopes.tables,
            ],
        )
    }

    /// The next entry, or none at the end of the stream. After an error the reader stays at the
    /// faulty entry.
    #[inline(always)]
    pub fn read(&mut self) -> Result<Option<Entry<'_, 'a>>, ReadError> {
        self.entry::<true>()
    }

    /// Like [`read`](Self::read), with the same checks, but a record comes without its operands,
    /// except in BLOCKINFO.
    #[inline(always)]
    pub fn skim(&mut self) -> Result<Option<Entry<'_, 'a>>, ReadError> {
        if self.scopes.in_block_info() { self.entry::<true>() } else { self.entry::<false>() }
    }

    #[inline(always)]
    fn entry<const KEEP: bool>(&mut self) -> Result<Option<Entry<'_, 'a>>, ReadError> {
        let mut bits = self.bits;
        let id = bits.fixed(self.scopes.current.id_width) as u32;
        if id < id::UNABBREV_RECORD {
            return self.structure(id, bits.at);
        }
        match self.record::<KEEP>(id, bits.at) {
            Ok((code, blob)) => Ok(Some(Entry::Record(RecordRef {
                abbreviation: (id != id::UNABBREV_RECORD).then_some(id),
                code,
                operands: self.operands.as_slice(),
                blob,
            }))),
            Err(fault) => Err(self.error(*fault)),
        }
    }

    #[inline]
    fn record<const KEEP: bool>(&mut self, id: u32, at: u64) -> Result<Body<'a>, Fault> {
        let (start, mut bits) = (self.bits.at, Bits { at, ..self.bits });
        let (code, blob) = if id == id::UNABBREV_RECORD {
            record::unabbreviated::<KEEP>(&mut bits, &mut self.operands)?
        } else {
            let Some(plan) = self.scopes.plan(id) else {
                let highest = id::UNABBREV_RECORD + self.scopes.plan_count();
                return Err(bits.fault(start, ReadRule::UndefinedAbbreviation { id, highest }));
            };
            self.surplus = (self.surplus.plus(plan.surplus))
                .map_err(|limit| bits.fault(start, ReadRule::Limit(limit)))?;
            record::abbreviated::<KEEP>(&mut bits, plan, &mut self.operands)?
        };
        bits.check_end()?;
        if self.scopes.in_block_info() {
            self.scopes
                .inform(code, self.operands.as_slice(), blob.unwrap_or_default())
                .map_err(|misfit| bits.fault(start, misfit.into()))?;
        }
        self.scopes.current.records += 1;
        self.bits.at = bits.at;
        Ok((code, blob))
    }

    /// Any entry but a record. Its body starts at `at`.
    fn structure(&mut self, id: u32, at: u64) -> Result<Option<Entry<'_, 'a>>, ReadError> {
        let (start, mut bits) = (self.bits.at, Bits { at, ..self.bits });
        let entry = match id {
            _ if self.bits.left() == 0 => match self.block() {
                None => return Ok(None),
                Some(_) => Err(self.bits.fault(start, ReadRule::UnclosedBlock)),
            },
            id::END_BLOCK => self.end_block(&mut bits),
            id::ENTER_SUBBLOCK => self.enter_block(&mut bits),
            _ => return self.define(bits).map(Some),
        };
        let entry = entry.map_err(|fault| self.error(*fault))?;
        self.bits = bits;
        Ok(Some(entry))
    }

    fn end_block(&mut self, bits: &mut Bits<'a>) -> Result<Entry<'static, 'a>, Fault> {
        bits.check_end()?;
        let Some((Some(block), start)) = self.scopes.leave().map(|s| (s.block, s.start)) else {
            return Err(bits.fault(self.bits.at, ReadRule::EndOutsideBlock));
        };
        bits.align();
        Ok(Entry::End { block, words: (bits.at - start) / 32 })
    }

    fn enter_block(&mut self, bits: &mut Bits<'a>) -> Result<Entry<'static, 'a>, Fault> {
        let id = bits.vbr32(8)?;
        let width_field = bits.at;
        let id_width = bits.vbr32(4)?;
        let skip = self.scopes.in_block_info() || (self.skip)(id);
        // LLVM's order: too wide, the length, zero width, no contents. A skipped block's width
        // is not looked at.
        if !skip && id_width > MAX_WIDTH {
            return Err(bits.fault(width_field, ReadRule::IdWidth { width: id_width }));
        }
        bits.align();
        let length_field = bits.at;
        let header = BlockHeader { id, id_width, words: bits.fixed(32) as u32 };
        if !skip && id_width == 0 {
            return Err(bits.fault(width_field, ReadRule::IdWidth { width: 0 }));
        }
        if bits.left() == 0 {
            return Err(bits.fault(bits.at, ReadRule::Truncated));
        }
        if skip {
            let (words, left) = (header.words, bits.left() / 32);
            if u64::from(words) > left {
                return Err(bits.fault(length_field, ReadRule::BlockPastEnd { words, left }));
            }
            bits.at += u64::from(words) * 32;
            return Ok(Entry::Skipped(header));
        }
        self.scopes
            .enter(id, id_width, bits.at)
            .map_err(|limit| bits.fault(self.bits.at, ReadRule::Limit(limit)))?;
        Ok(Entry::Enter(header))
    }

    fn define(&mut self, mut bits: Bits<'a>) -> Result<Entry<'_, 'a>, ReadError> {
        let start = self.bits.at;
        let id = if self.scopes.can_define() {
            definition::read(&mut bits, self.dialect).and_then(|abbreviation| {
                self.scopes.define(abbreviation).map_err(|misfit| bits.fault(start, misfit.into()))
            })
        } else {
            Err(bits.fault(start, ReadRule::NoSetBid))
        };
        let id = id.map_err(|fault| self.error(*fault))?;
        self.bits = bits;
        Ok(Entry::Define { id, abbreviation: self.scopes.last_defined() })
    }

    #[cold]
    fn error(&self, (rule, field): (ReadRule, u64)) -> ReadError {
        ReadError::new(rule, self.place(), self.origin + field)
    }
}
