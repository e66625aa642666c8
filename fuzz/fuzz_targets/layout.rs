//! `cargo fuzz run layout`

#![cfg_attr(not(test), no_main)]

bitparity_fuzz::libfuzzer!(LAYOUT);
