//! `cargo fuzz run spirv`

#![cfg_attr(not(test), no_main)]

bitparity_fuzz::libfuzzer!(SPIRV);
