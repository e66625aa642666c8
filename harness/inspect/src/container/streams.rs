//! Bitstreams one after another, perhaps with zeros between them. A linker joins sections so.

use std::ops::Range;

use bitparity_bitstream::{Dialect, Entry, Reader, Wrapper};

use super::signs::is_bitcode;

/// The bytes of each. Whatever does not end as a stream does is the last.
pub(super) fn split(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut found, mut end) = (Vec::new(), 0);
    // A marker that bitcode could have been embedded is a zero byte, or nothing.
    while let Some(start) = (end..bytes.len()).find(|&at| bytes[at] != 0) {
        end = length(&bytes[start..]).map_or(bytes.len(), |length| start + length);
        found.push(start..end);
    }
    found
}

/// Whether there is nothing else.
pub(super) fn fill(bytes: &[u8]) -> bool {
    split(bytes).last().is_some_and(|last| length(&bytes[last.start..]).is_some())
}

/// The length of the first file, if only zeros or another file follow it.
fn length(bytes: &[u8]) -> Option<usize> {
    let ends_at = |at: usize| {
        let rest = &bytes[at..];
        let next = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];
        next.is_empty() || is_bitcode(next)
    };
    if let Some(Wrapper { offset, size, .. }) = Wrapper::strip(bytes).ok()?.0 {
        return Some((offset as usize + size as usize).max(1)).filter(|&end| ends_at(end));
    }
    let mut reader = Reader::new(bytes, Dialect::Standard).ok()?;
    reader.skip_blocks(|_| true);
    loop {
        let Entry::Skipped(_) = reader.read().ok()?? else { return None };
        let end = (reader.bit() / 8) as usize;
        if ends_at(end) {
            return Some(end);
        }
    }
}
