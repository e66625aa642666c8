//! The `llvm-bitstream` crate.

use bitparity_serve::{Entries, Server};
use llvm_bitstream::Bitstream;
use llvm_bitstream::error::Error;
use llvm_bitstream::parser::StreamEntry;

fn read(file: &[u8], seen: &mut Entries) -> Result<(), Error> {
    let (_wrapper, stream) = Bitstream::from(file)?;
    for entry in stream {
        // LLVM too keeps 32 bits of an id or a code.
        match entry? {
            StreamEntry::SubBlock(block) => seen.enter(block.block_id as u32),
            StreamEntry::Record(record) => seen.record(record.code as u32, &record.fields, None),
            StreamEntry::EndBlock => seen.end(),
        }
    }
    Ok(())
}

fn main() -> std::io::Result<()> {
    Server::new("llvm-bitstream", "0.0.3").reader(read).blobs_as_operands().serve()
}
