//! `cargo fuzz run intrinsic`

#![cfg_attr(not(test), no_main)]

bitparity_fuzz::libfuzzer!(INTRINSIC);
