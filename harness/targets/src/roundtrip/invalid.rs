//! A writer that checks its input must refuse an invalid stream, or else LLVM must read it back.
//!
//! LLVM's own writer may assert or loop on one, so it is not asked, and no such case is evidence.

use bitparity_model::stream::Stream;
use bitparity_protocol::{Finding, Kind, Role, Stop};

use super::calls::{Output, READ, WRITE};
use crate::Sides;
use crate::stream::{CHECKED_WRITES, Reading, ToRead};

/// A finding, or else a skip. `why` is what is wrong with the stream.
pub(super) fn check(stream: &Stream, why: &str, sides: &mut Sides<'_>) -> Stop {
    let skip = || Stop::Skipped(format!("not a valid stream: {why}"));
    misread(stream, why, sides).err().unwrap_or_else(skip)
}

fn misread(stream: &Stream, why: &str, sides: &mut Sides<'_>) -> Result<(), Stop> {
    if !sides.implementation.description().has(CHECKED_WRITES) || stream.has_ext_array() {
        return Ok(());
    }
    let Output::Bytes(bytes) = sides.ask(Role::Implementation, WRITE, stream)? else {
        return Ok(());
    };
    let file = ToRead { bytes, ..ToRead::default() };
    let words = match sides.ask(Role::Oracle, READ, &file)? {
        Reading { error: Some(error), .. } => error.message,
        theirs if theirs.entries != Reading::expected(stream).entries => {
            "it reads other entries".into()
        }
        _ => return Ok(()),
    };
    let signature = format!("implementation writes an invalid stream: {why}");
    let summary = format!("LLVM does not read back what the implementation wrote, where {why}");
    let finding = Finding::new(Kind::Invalid, signature, summary).message(words);
    Err(Stop::from(finding.blame(Role::Implementation))
        .reproduced_by(|| crate::decode::reproducer(&file.bytes)))
}
