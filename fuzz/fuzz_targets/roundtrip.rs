//! `cargo fuzz run roundtrip`

#![cfg_attr(not(test), no_main)]

bitparity_fuzz::libfuzzer!(ROUNDTRIP);
