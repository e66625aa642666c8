//! Any bytes, as a dump. An edit of a dump keeps the stream sound, so its file takes the module reader
//! further than a changed bit does.

#![cfg_attr(not(test), no_main)]

use bitparity_inspect::listing::assemble;
use bitparity_inspect::text::lines;
use bitparity_ir::{Release, bitcode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(assembled) = lines(bytes).and_then(|(_, lines)| assemble(lines, false)) {
        bitcode::examine(&assembled.file, Release::default());
    }
});
