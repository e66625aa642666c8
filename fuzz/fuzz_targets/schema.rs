//! `cargo fuzz run schema`

#![cfg_attr(not(test), no_main)]

bitparity_fuzz::libfuzzer!(SCHEMA);
