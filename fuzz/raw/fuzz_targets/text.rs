//! Any bytes, as a module's text: whatever parses is verified, printed and written.

#![cfg_attr(not(test), no_main)]

use bitparity_ir::bitcode::{self, Form, Producer};
use bitparity_ir::{Release, problems, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let release = Release::default();
    if let Ok(module) = text::parse(&String::from_utf8_lossy(bytes), "", release) {
        let _ = text::print(&module);
        if problems(&module).is_empty() {
            let _ = bitcode::write(&module, &Producer::from(release), Form::Stock);
        }
    }
});
