//! The oracle over the one LLVM that this crate is linked with.
//!
//! LLVM may end the process on any question, so the oracle normally runs as a worker. Nothing
//! here may call the reference.

#![allow(unsafe_code)]

mod host;
#[cfg(feature = "mlir")]
pub mod mlir;
mod module;
mod read;
mod shim;
mod spirv;
mod table;
mod thin;
mod write;

use std::path::Path;

use bitparity_cases::facts::MODULES;
use bitparity_cases::roundtrip::Output;
use bitparity_cases::stream::SKIP_BLOCKS;
use bitparity_cases::{decode, program, roundtrip};
use bitparity_model::Bytes;
use bitparity_protocol::{Service, file};
pub use host::Host;

/// The oracle of a worker's process. From now on a crash prints its frames, and with a meter's `board`, the
/// blocks of LLVM that run are marked on that.
pub fn worker(oracle: fn(Host) -> Service, board: Option<&Path>) -> Result<Service, String> {
    bitparity_capi::trace_crashes();
    // What it runs to describe itself is no case's doing, so the breakpoints come after that.
    let service = oracle(Host::Worker);
    board.map_or(Ok(()), |board| table::llvm().cover(board)).map(|()| service)
}

/// The oracle.
pub fn oracle(host: Host) -> Service {
    let service = with_streams(table::llvm().oracle("llvm"), host)
        .on(program::THIN, |input| Ok(thin::rewrite(input)))
        .on(file::DIGEST, move |file| read::digest(file, host));
    spirv::with_back_end(service)
}

/// As much of it as `roundtrip` and `decode` ask.
pub fn stream_oracle(host: Host) -> Service {
    with_streams(table::llvm().described("llvm"), host)
}

fn with_streams(mut service: Service, host: Host) -> Service {
    service.description.extensions.push(SKIP_BLOCKS.into());
    service.description.facts.set(MODULES, &module::samples());
    service
        .on(roundtrip::WRITE, |stream| Ok(Output::Bytes(Bytes(write::stream(stream)))))
        .on(roundtrip::READ, move |file| read::reading(file, host))
        .on(decode::READ, move |file| read::reading(file, host))
}
