//! `cargo fuzz run program`

#![cfg_attr(not(test), no_main)]

bitparity_fuzz::libfuzzer!(PROGRAM);
