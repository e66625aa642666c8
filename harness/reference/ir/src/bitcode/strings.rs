//! The record that holds all strings of a block of metadata. Its operands are their count and an offset.
//! Its blob has each string's length as a VBR of six bits, and from that offset on their bytes.

use std::ops::Range;

/// The bytes of all strings, and the range of each in those. None if the record does not fit its blob.
pub fn split<'b>(operands: &[u64], blob: &'b [u8]) -> Option<(&'b [u8], Vec<Range<usize>>)> {
    let &[count, offset] = operands else { return None };
    let (lengths, bytes) = blob.split_at_checked(offset as usize)?;
    let mut chunks = (0..lengths.len() * 8 / 6).map(|index| {
        let byte = |at: usize| usize::from(lengths.get(at).copied().unwrap_or(0));
        (byte(index * 6 / 8) | byte(index * 6 / 8 + 1) << 8) >> (index * 6 % 8) & 63
    });
    let mut end = 0;
    let ranges = (0..count).map(|_| {
        let (start, mut length) = (end, 0);
        for shift in (0..35).step_by(5) {
            let chunk = chunks.next()?;
            length |= (chunk & 31) << shift;
            if chunk < 32 {
                break;
            }
        }
        end += length;
        (end <= bytes.len()).then_some(start..end)
    });
    Some((bytes, ranges.collect::<Option<_>>()?))
}

/// The operands and the blob.
pub fn join<'s>(strings: impl Iterator<Item = &'s [u8]> + Clone) -> ([u64; 2], Vec<u8>) {
    let (mut blob, mut bits, mut used, mut count) = (Vec::new(), 0_u64, 0, 0);
    for mut length in strings.clone().map(<[u8]>::len) {
        count += 1;
        loop {
            bits |= (length as u64 & 31 | u64::from(length > 31) << 5) << used;
            (used, length) = (used + 6, length >> 5);
            if used >= 32 {
                blob.extend((bits as u32).to_le_bytes());
                (bits, used) = (bits >> 32, used - 32);
            }
            if length == 0 {
                break;
            }
        }
    }
    blob.extend((used > 0).then_some((bits as u32).to_le_bytes()).into_iter().flatten());
    let offset = blob.len() as u64;
    strings.for_each(|string| blob.extend_from_slice(string));
    ([count, offset], blob)
}
