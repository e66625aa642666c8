//! Any bytes, as an object, an archive or another container.

#![cfg_attr(not(test), no_main)]

use bitparity_inspect::container::{self, Input};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::from(bytes.to_vec());
    let _ = container::open(&input);
    let _ = container::open_if_related(&input);
});
