//! The writer: blocks and definitions.

mod bits;
mod error;
mod record;

use bits::{Output, Pen};
pub use error::{WriteError, WriteRule};

use crate::format::{MAX_WIDTH, encoding, id, info};
use crate::limits::Surplus;
use crate::scopes::Scopes;
use crate::{Abbreviation, Dialect, Op, wrapper};

/// Writes a stream one entry at a time. A refused entry leaves no trace, and writing may go on.
///
/// BLOCKINFO is written like any block, as [`BLOCKINFO`](crate::BLOCKINFO): its SETBID and name
/// records, and definitions. They take effect when it ends.
pub struct Writer {
    output: Output,
    dialect: Dialect,
    scopes: Scopes,
    surplus: Surplus,
}

impl Writer {
    /// Starts a stream with this magic number.
    pub fn new(magic: [u8; 4], dialect: Dialect) -> Result<Self, WriteError> {
        let (output, scopes) = (Output::default(), Scopes::new());
        let mut writer = Self { output, dialect, scopes, surplus: Surplus::default() };
        if magic == wrapper::MAGIC {
            return Err(writer.error(WriteRule::WrapperMagic));
        }
        let mut pen = writer.output.pen();
        pen.aligned_bytes(&magic);
        writer.output.mark = pen.mark;
        Ok(writer)
    }

    /// The bit at which the next entry will start.
    pub fn bit(&self) -> u64 {
        self.output.mark.bit
    }

    /// Opens a block whose abbreviation ids are `id_width` bits wide.
    pub fn enter_block(&mut self, block: u32, id_width: u32) -> Result<(), WriteError> {
        self.try_enter_block(block, id_width).map_err(|rule| self.error(rule))
    }

    /// Closes the innermost block, and fills in its length.
    pub fn end_block(&mut self) -> Result<(), WriteError> {
        self.try_end_block().map_err(|rule| self.error(rule))
    }

    /// Defines an abbreviation and returns its id. One with a [`Flaw`](crate::Flaw) may be
    /// defined, as clang and Zig do, but not used.
    pub fn define(&mut self, abbreviation: &Abbreviation) -> Result<u32, WriteError> {
        self.try_define(abbreviation).map_err(|rule| self.error(rule))
    }

    /// Writes a record, unabbreviated if `abbreviation` is none. The operands include those that
    /// the abbreviation gives as literals, and the element count of each ExtArray.
    #[inline]
    pub fn record(
        &mut self,
        abbreviation: Option<u32>,
        code: u32,
        operands: &[u64],
        blob: Option<&[u8]>,
    ) -> Result<(), WriteError> {
        self.try_record(abbreviation, code, operands, blob).map_err(|rule| self.error(rule))
    }

    /// The stream's bytes. Every block must be closed.
    pub fn finish(self) -> Result<Vec<u8>, WriteError> {
        match self.scopes.current.block {
            Some(_) => Err(self.error(WriteRule::UnclosedBlock)),
            None => Ok(self.output.into_bytes()),
        }
    }

    fn try_enter_block(&mut self, block: u32, id_width: u32) -> Result<(), WriteRule> {
        if !(1..=MAX_WIDTH).contains(&id_width) {
            return Err(WriteRule::IdWidth { width: id_width });
        }
        if self.scopes.in_block_info() {
            return Err(WriteRule::BlockInBlockInfo);
        }
        let mut pen = begin(&mut self.output, &self.scopes, id::ENTER_SUBBLOCK)?;
        pen.vbr::<8>(block.into());
        pen.vbr::<4>(id_width.into());
        pen.align();
        pen.put(0, 32);
        let mark = pen.mark;
        self.scopes.enter(block, id_width, mark.bit).map_err(WriteRule::Limit)?;
        self.output.mark = mark;
        Ok(())
    }

    fn try_end_block(&mut self) -> Result<(), WriteRule> {
        let mut pen = begin(&mut self.output, &self.scopes, id::END_BLOCK)?;
        pen.align();
        let (mark, start) = (pen.mark, self.scopes.current.start);
        let length = (mark.bit - start) / 32;
        let words = u32::try_from(length).map_err(|_| WriteRule::TooLong { length })?;
        self.output.patch_word((start / 8) as usize - 4, words);
        self.output.mark = mark;
        self.scopes.leave();
        Ok(())
    }

    fn try_define(&mut self, abbreviation: &Abbreviation) -> Result<u32, WriteRule> {
        if abbreviation.0.is_empty() {
            return Err(WriteRule::EmptyAbbreviation);
        }
        let mut pen = begin(&mut self.output, &self.scopes, id::DEFINE_ABBREV)?;
        pen.vbr::<5>(abbreviation.0.len() as u64);
        for &op in &abbreviation.0 {
            let (encoding, data) = match op {
                Op::Literal(value) => {
                    pen.put(1, 1);
                    pen.vbr::<8>(value);
                    continue;
                }
                Op::Fixed(width) | Op::Vbr(width) if width > MAX_WIDTH => {
                    return Err(WriteRule::FieldTooWide(op));
                }
                Op::ExtArray(_) if self.dialect != Dialect::ExtArray => {
                    return Err(WriteRule::ExtArray);
                }
                Op::Fixed(width) => (encoding::FIXED, Some(width.into())),
                Op::Vbr(width) => (encoding::VBR, Some(width.into())),
                Op::Array => (encoding::ARRAY, None),
                Op::Char6 => (encoding::CHAR6, None),
                Op::Blob => (encoding::BLOB, None),
                Op::ExtArray(last) => (encoding::EXT_ARRAY, Some(last)),
            };
            pen.put(encoding << 1, 4);
            if let Some(data) = data {
                pen.vbr::<5>(data);
            }
        }
        let mark = pen.mark;
        let id = self.scopes.define(abbreviation.clone())?;
        self.output.mark = mark;
        Ok(id)
    }

    fn try_record(
        &mut self,
        abbreviation: Option<u32>,
        code: u32,
        operands: &[u64],
        blob: Option<&[u8]>,
    ) -> Result<(), WriteRule> {
        let id = abbreviation.unwrap_or(id::UNABBREV_RECORD);
        let mut pen = begin(&mut self.output, &self.scopes, id)?;
        let mut surplus = self.surplus;
        if abbreviation.is_none() {
            record::unabbreviated(&mut pen, code, operands, blob)?;
        } else {
            let plan = self.scopes.plan(id).ok_or(WriteRule::UndefinedAbbreviation { id })?;
            surplus = surplus.plus(plan.surplus).map_err(WriteRule::Limit)?;
            record::abbreviated(&mut pen, plan, code, operands, blob)?;
        }
        let mark = pen.mark;
        if self.scopes.in_block_info() {
            let blob = blob.unwrap_or_default();
            // LLVM crashes on this when it reads names.
            if code == info::SETRECORDNAME && operands.is_empty() && blob.is_empty() {
                return Err(WriteRule::MissingId);
            }
            self.scopes.inform(code, operands, blob)?;
        }
        self.scopes.current.records += 1;
        self.surplus = surplus;
        self.output.mark = mark;
        Ok(())
    }

    #[cold]
    fn error(&self, rule: WriteRule) -> WriteError {
        WriteError(Box::new((rule, self.scopes.place(self.bit()))))
    }
}

/// Starts an entry with its abbreviation id.
#[inline(always)]
fn begin<'a>(output: &'a mut Output, scopes: &Scopes, id: u32) -> Result<Pen<'a>, WriteRule> {
    let width = scopes.current.id_width;
    // The padding after anything else at the top level would read as an END_BLOCK.
    if scopes.current.block.is_none() && id != id::ENTER_SUBBLOCK {
        return Err(WriteRule::OutsideBlock);
    }
    if u64::from(id) >> width != 0 {
        return Err(WriteRule::IdTooWide { id, width });
    }
    let mut pen = output.pen();
    pen.put(id.into(), width);
    Ok(pen)
}
