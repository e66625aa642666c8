//! The `llvm-bitcode` crate, through its streaming interface.

use bitparity_serve::{Entries, Server};
use llvm_bitcode::BitStreamReader;
use llvm_bitcode::bitcode::{Payload, Signature};
use llvm_bitcode::read::{BlockItem, BlockIter, Error};

fn read(file: &[u8], seen: &mut Entries) -> Result<(), Error> {
    let (_, stream) = Signature::parse(file).ok_or(Error::InvalidSignature(0))?;
    walk(BitStreamReader::new().iter_bitcode(stream), seen)
}

fn walk(mut block: BlockIter<'_, '_>, seen: &mut Entries) -> Result<(), Error> {
    while let Some(item) = block.try_next()? {
        match item {
            BlockItem::Block(inner) => {
                seen.enter(inner.id);
                walk(inner, seen)?;
                seen.end();
            }
            BlockItem::Record(mut record) => {
                let scalars = std::iter::from_fn(|| record.try_next().transpose());
                let (mut operands, mut blob) = (scalars.collect::<Result<Vec<_>, _>>()?, None);
                match record.payload()? {
                    Some(Payload::Array(elements)) => operands.extend(elements),
                    Some(Payload::Char6String(text)) => {
                        operands.extend(text.bytes().map(u64::from))
                    }
                    Some(Payload::Blob(bytes)) => blob = Some(bytes),
                    None => {}
                }
                // LLVM too keeps 32 bits of a code.
                seen.record(record.id as u32, &operands, blob.as_deref());
            }
        }
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    Server::new("llvm-bitcode", "0.4.1").reader(read).serve()
}
