//! The Rust readers, and our writer. Each reader puts every operand through the same checksum.

use bitparity_bitstream::{BLOCKINFO, Dialect, Entry, Reader, Writer};
use bitparity_protocol::file::Digest;
use llvm_bitcode::bitcode::Payload;
use llvm_bitcode::read::{BlockItem, BlockIter};
use llvm_bitstream::parser::StreamEntry;

use crate::outcome::Outcome;
use crate::script::{Kind, Script};

pub(crate) fn decode(file: &[u8]) -> Outcome<Digest> {
    let (mut reader, mut digest) = (Reader::new(file, Dialect::Standard)?, Digest::default());
    loop {
        let block = reader.block();
        match reader.read()? {
            Some(Entry::Record(record)) if block != Some(BLOCKINFO) => {
                digest.add(record.code, record.operands, record.blob);
            }
            Some(_) => {}
            None => return Ok(digest),
        }
    }
}

pub(crate) fn encode(script: &Script<'_>, done: &mut dyn FnMut(&[u8])) -> Outcome<()> {
    let mut writer = Writer::new(script.magic, Dialect::Standard)?;
    for step in &script.steps {
        let own = &script.values[step.start..][..step.count];
        match step.kind {
            Kind::Record => {
                writer.record(
                    (step.id != 0).then_some(step.id),
                    own[0] as u32,
                    &own[1..],
                    step.blob(),
                )?;
            }
            Kind::Enter => writer.enter_block(step.id, own[0] as u32)?,
            Kind::End => writer.end_block()?,
            Kind::Define => drop(writer.define(&script.definitions[step.id as usize])?),
        }
    }
    done(&writer.finish()?);
    Ok(())
}

/// Through the crate's streaming interface, its fastest.
pub(crate) fn decode_with_llvm_bitcode(file: &[u8]) -> Outcome<Digest> {
    fn walk(
        mut block: BlockIter<'_, '_>,
        operands: &mut Vec<u64>,
        digest: &mut Digest,
    ) -> Outcome<()> {
        while let Some(item) = block.try_next()? {
            let mut record = match item {
                BlockItem::Block(inner) => {
                    walk(inner, operands, digest)?;
                    continue;
                }
                BlockItem::Record(record) => record,
            };
            operands.clear();
            while let Some(operand) = record.try_next()? {
                operands.push(operand);
            }
            match record.payload()? {
                Some(Payload::Array(values)) => operands.extend(values),
                Some(Payload::Char6String(text)) => operands.extend(text.bytes().map(u64::from)),
                Some(Payload::Blob(blob)) => operands.push(blob.len() as u64),
                None => {}
            }
            digest.add(record.id as u32, operands, None);
        }
        Ok(())
    }
    let mut digest = Digest::default();
    walk(
        llvm_bitcode::BitStreamReader::new().iter_bitcode(&file[4..]),
        &mut Vec::new(),
        &mut digest,
    )?;
    Ok(digest)
}

/// This crate gives a blob's bytes as operands; compare with [`with_blobs_as_operands`].
pub(crate) fn decode_with_llvm_bitstream(file: &[u8]) -> Outcome<Digest> {
    let mut digest = Digest::default();
    for entry in llvm_bitstream::Bitstream::from_raw(file)? {
        if let StreamEntry::Record(record) = entry? {
            digest.add(record.code as u32, &record.fields, None);
        }
    }
    Ok(digest)
}

/// `digest`, with each blob's bytes in the checksum in place of its length.
pub(crate) fn with_blobs_as_operands(digest: Digest, script: &Script<'_>) -> Digest {
    let bytes = script.steps.iter().filter_map(|step| step.blob()).flatten();
    let checksum =
        bytes.fold(digest.checksum, |sum, &byte| sum.wrapping_add(byte.into()).wrapping_sub(1));
    Digest { checksum, ..digest }
}
