//! What a release's reader warns of. Its tools print that, and go on without the debug information.

use bitparity_ir::bitcode::{Contents, DROPPED_DEBUG_INFO};
use bitparity_protocol::file::Reading;

use super::fault::{Fault, Faults};
use super::{Change, Opinion, spot};
use crate::locate::gist;

const WORDS: &str = "debug info";

pub(super) fn is_dropped(reading: &Reading) -> bool {
    reading.warnings.iter().any(|words| words.contains(WORDS))
}

/// Where no rule of the reference has given a place, the place is the symbol that the verifier names, or else `metadata`, the module's block of that.
pub(super) fn check(
    Reading { warnings, reasons, .. }: &Reading,
    contents: &Contents,
    metadata: Option<u64>,
    opinion: &mut Opinion,
    faults: &mut Faults<'_>,
) {
    for words in warnings {
        let is_dropped = words.contains(WORDS);
        opinion
            .changes
            .push(Change { words: format!("it only warns: {words}"), is_minor: is_dropped });
        if !is_dropped {
            continue;
        }
        let blamed = spot::names_in(reasons).find_map(|name| spot::symbol(contents, name));
        let why = if reasons.is_empty() { words.trim_end_matches(" in") } else { gist(reasons) };
        let cause = format!("LLVM {} drops all debug information: {why}", opinion.version);
        if !faults.has(DROPPED_DEBUG_INFO) {
            faults.error(Fault::at(DROPPED_DEBUG_INFO, blamed.or(metadata), cause));
        }
        if opinion.message.is_empty() && !reasons.is_empty() {
            (opinion.verifies, opinion.message) = (Some(false), reasons.clone());
        }
    }
}
