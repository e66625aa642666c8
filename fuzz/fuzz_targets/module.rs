//! `cargo fuzz run module`

#![cfg_attr(not(test), no_main)]

bitparity_fuzz::libfuzzer!(MODULE);
