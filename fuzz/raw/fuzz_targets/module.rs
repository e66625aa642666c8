//! Any bytes, as a module: it is checked, and whatever reads is printed and compared with itself.

#![cfg_attr(not(test), no_main)]

use bitparity_inspect::check::{Judges, check};
use bitparity_inspect::container::{self, Input};
use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_ir::{Release, compare, losses, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = Input::from(bytes.to_vec());
    let report = check(String::new(), &input, container::open(&input), &mut Judges::default());
    report.expect("no oracle is asked");
    for contents in bitcode::read(bytes, ReadOptions::default()).unwrap_or_default() {
        let _ = text::print(&contents.module);
        let _ = losses::of(bytes, Release::OLDEST);
        let twins = [contents.module.clone(), contents.module];
        let _ =
            compare::programs(twins, &mut |change| panic!("it differs from itself: {change:?}"));
    }
});
