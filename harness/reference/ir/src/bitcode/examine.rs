//! All that is wrong with the modules of a file.

use super::read::{Depth, ReadOptions, each_module};
use crate::verify::{DEBUG_INFO, problems_in};
use crate::{Error, Release};

/// The rules for what LLVM takes, and then drops, replaces or ignores without a word.
pub const SILENT: [&str; 5] =
    ["address-space", "attribute-group", "attribute-type", "ignored-bits", "tbaa"];

/// The rule for debug information that LLVM drops with a warning.
pub const DROPPED_DEBUG_INFO: &str = DEBUG_INFO;

/// The rules that a file's modules break, for the reader and the verifier of a release.
///
/// After an error in a function's body it goes on with the next function. After any other error in a
/// record it stops. A module from before LLVM 16 is held to the types of its pointers, and its attributes
/// and metadata are not verified.
pub fn examine(file: &[u8], release: Release) -> Vec<Error> {
    let options = ReadOptions { depth: Depth::Whole, ..ReadOptions::symbols(release) };
    let (mut of_records, mut of_programs) = (Vec::new(), Vec::new());
    let outcome = each_module(file, options, Some(&mut of_records), |contents, era| {
        of_programs.extend(problems_in(&contents.module, era))
    });
    of_records.into_iter().chain(of_programs).chain(outcome.err()).collect()
}
