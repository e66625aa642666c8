//! `cargo fuzz run decode`

#![cfg_attr(not(test), no_main)]

bitparity_fuzz::libfuzzer!(DECODE);
