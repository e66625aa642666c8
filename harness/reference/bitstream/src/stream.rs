//! Whole streams in memory, for callers that edit them. Others should use a [`Reader`] directly.

use crate::{
    Dialect, Entry, Item, ReadError, Reader, Record, RecordRef, Stream, WriteError, Writer,
};

impl From<RecordRef<'_, '_>> for Record {
    fn from(RecordRef { abbreviation, code, operands, blob }: RecordRef<'_, '_>) -> Self {
        Self { abbreviation, code, operands: operands.to_vec(), blob: blob.map(Into::into) }
    }
}

/// Reads a raw or wrapped file. Blocks inside BLOCKINFO, which LLVM passes over, are left out.
pub fn read_stream(file: &[u8], dialect: Dialect) -> Result<Stream, ReadError> {
    let mut reader = Reader::new(file, dialect)?;
    let mut stream = Stream { magic: reader.magic(), items: Vec::new() };
    while let Some(entry) = reader.read()? {
        stream.items.push(match entry {
            Entry::Enter(header) => Item::Enter { block: header.id, width: header.id_width },
            Entry::Skipped(_) => continue,
            Entry::End { .. } => Item::End,
            Entry::Define { abbreviation, .. } => Item::Define(abbreviation.clone()),
            Entry::Record(record) => Item::Record(record.into()),
        });
    }
    Ok(stream)
}

/// Writes a stream, without a wrapper.
pub fn write_stream(stream: &Stream, dialect: Dialect) -> Result<Vec<u8>, WriteError> {
    let mut writer = Writer::new(stream.magic, dialect)?;
    for item in &stream.items {
        match item {
            &Item::Enter { block, width } => writer.enter_block(block, width)?,
            Item::End => writer.end_block()?,
            Item::Define(abbreviation) => drop(writer.define(abbreviation)?),
            Item::Record(Record { abbreviation, code, operands, blob }) => {
                writer.record(*abbreviation, *code, operands, blob.as_deref())?;
            }
        }
    }
    writer.finish()
}
