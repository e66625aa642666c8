//! A fuzz target as its own worker.

#![cfg(feature = "libfuzzer")]

use bitparity_cases::program::{THIN, ToThin, ToWrite, WRITE};
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_protocol::NoAnswer;

/// Without its frames, one crash would be excused as another with the same signal.
#[test]
fn a_crash_comes_with_its_frames() {
    let arguments = vec!["--bitparity-worker".into()];
    let program = Program { path: env!("CARGO_BIN_EXE_program").into(), arguments };
    let llvm = &mut Worker::start(&program, Limits::default()).unwrap();
    // The known fault `summary-of-unnamed-source`.
    let text = ToWrite { text: "source_filename = \"\"".into(), revision: String::new() };
    let file = WRITE.ask(llvm, &text).unwrap().accepted().unwrap().file.clone();
    let input = ToThin { file, is_imported: false };
    let Err(NoAnswer::Crashed { crash, .. }) = THIN.ask(llvm, &input) else {
        panic!("LLVM no longer crashes on it");
    };
    assert!(crash.frames.iter().any(|frame| frame.contains("getSummary")), "{crash:?}");
}
