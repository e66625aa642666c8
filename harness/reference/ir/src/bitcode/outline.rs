//! The blocks at the top of a file, and a walk over the records of one block.

use bitparity_bitstream::{Dialect, Entry, Reader, RecordRef};

use crate::codes::{MAGIC, block, identification, strtab, symtab};
use crate::structured::string_at;
use crate::{Error, Place, Text};

pub(crate) fn open(file: &[u8], dialect: Dialect) -> Result<Reader<'_>, Error> {
    let reader = Reader::new(file, dialect)?;
    if reader.magic() != MAGIC {
        return Err(Error::new(
            "magic",
            "the file is not LLVM IR bitcode: its magic is not BC C0 DE",
        ));
    }
    Ok(reader)
}

/// Enters the next block that is not skipped. LLVM does not look at the last eight bytes.
pub(crate) fn top_level_block(reader: &mut Reader<'_>) -> Result<Option<u32>, Error> {
    while reader.bits_left() > 64 {
        if let Some(Entry::Enter(header)) = reader.read()? {
            return Ok(Some(header.id));
        }
    }
    Ok(None)
}

/// Hands each record of the open block to `each`, with its first bit, up to the block's end. Gives
/// the place of that.
#[inline]
pub(crate) fn records<'a>(
    reader: &mut Reader<'a>,
    mut each: impl FnMut(RecordRef<'_, 'a>, u64) -> Result<(), Error>,
) -> Result<Place, Error> {
    let (mut place, mut inner) = (reader.place(), 0);
    loop {
        place.bit = reader.bit();
        match reader.read()? {
            Some(Entry::Record(record)) if inner == 0 => {
                each(record, place.bit)
                    .map_err(|error| error.near(|| Place::Record(place.clone())))?;
                place.record += 1;
            }
            Some(Entry::Enter(_)) => inner += 1,
            Some(Entry::End { .. }) if inner > 0 => inner -= 1,
            Some(Entry::End { .. }) | None => return Ok(Place::Record(place)),
            _ => {}
        }
    }
}

/// Reads on to the end of the open block.
pub(crate) fn pass(reader: &mut Reader<'_>) -> Result<(), Error> {
    records(reader, |_, _| Ok(())).map(drop)
}

/// LLVM keeps the low byte of each operand.
pub(crate) fn text(operands: &[u64]) -> Text {
    Text(operands.iter().map(|&operand| operand as u8).collect())
}

/// What the blocks around a module say of it. The strings come after it, so they are found first.
#[derive(Default)]
pub(crate) struct Outline<'a> {
    pub(crate) producer: String,
    /// The first bit of the record of the epoch, and that.
    pub(crate) epoch: Option<(u64, u64)>,
    pub(crate) strings: &'a [u8],
    /// The first bit of the symbol table's record, and its bytes.
    pub(crate) symtab: Option<(u64, &'a [u8])>,
}

pub(crate) fn outline(file: &[u8], dialect: Dialect) -> Result<Vec<Outline<'_>>, Error> {
    let mut reader = open(file, dialect)?;
    reader.skip_blocks(|id| ![block::IDENTIFICATION, block::STRTAB, block::SYMTAB].contains(&id));
    let (mut outlines, mut next, mut with_strings) = (Vec::new(), Outline::default(), 0);
    while reader.bits_left() > 64 {
        let entry = reader.read().map(|entry| match entry {
            Some(Entry::Skipped(header) | Entry::Enter(header)) => Some(header.id),
            _ => None,
        });
        let (id, mut blob) = (entry?, None);
        if reader.depth() > 0 {
            records(&mut reader, |record, bit| {
                match (id, record.code) {
                    (Some(block::IDENTIFICATION), identification::STRING) => {
                        next.producer = text(record.operands).lossy().into()
                    }
                    (Some(block::IDENTIFICATION), identification::EPOCH) => {
                        next.epoch = record.operands.first().map(|&epoch| (bit, epoch))
                    }
                    (Some(block::STRTAB), strtab::BLOB) | (Some(block::SYMTAB), symtab::BLOB) => {
                        blob = Some((bit, record.blob.unwrap_or_default()))
                    }
                    _ => {}
                }
                Ok(())
            })?;
        }
        match id {
            Some(block::MODULE) => outlines.push(std::mem::take(&mut next)),
            Some(block::SYMTAB) => {
                outlines.last_mut().into_iter().for_each(|last| last.symtab = last.symtab.or(blob))
            }
            Some(block::STRTAB) => {
                let (_, strings) = blob.unwrap_or_default();
                outlines[with_strings..].iter_mut().for_each(|outline| outline.strings = strings);
                with_strings = outlines.len();
            }
            _ => {}
        }
    }
    Ok(outlines)
}

impl Outline<'_> {
    /// What the symbol table has after the version of its producer. Where LLVM has given up on the table,
    /// the strings that it had made for that are still there.
    pub(crate) fn revision(&self) -> Option<String> {
        let word =
            |at: usize| Some(u32::from_le_bytes(*self.symtab?.1.as_chunks().0.get(at)?).into());
        if self.symtab.is_some() {
            let producer =
                string_at(self.strings, word(1)?, word(2).filter(|&length| length < 256)?)?;
            return Some(str::from_utf8(producer).ok()?.split_once(' ')?.1.into());
        }
        let version = format!("{} ", self.producer.strip_prefix("LLVM")?);
        let start =
            self.strings.windows(version.len()).rposition(|bytes| bytes == version.as_bytes())?;
        let hash = self.strings[start + version.len()..].get(..40)?;
        hash.iter().all(u8::is_ascii_hexdigit).then(|| String::from_utf8_lossy(hash).into())
    }
}
