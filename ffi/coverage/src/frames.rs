//! The bounds of functions. The tables for unwinding have them even in a stripped file.

use std::ops::Range;

use bitparity_image::Image;
use gimli::{BaseAddresses, CieOrFde, EhFrame, LittleEndian, UnwindSection};

/// The addresses of every function, in order.
pub(crate) fn bounds(image: &Image) -> Result<Vec<Range<u64>>, String> {
    let (address, bytes) = image.section(".eh_frame").ok_or("it has no section .eh_frame")?;
    let mut bounds = read(address, bytes).map_err(|why| format!("in its .eh_frame: {why}"))?;
    bounds.sort_unstable_by_key(|function| function.start);
    bounds.dedup_by(|next, last| next.start < last.end);
    Ok(bounds)
}

fn read(address: u64, bytes: &[u8]) -> gimli::Result<Vec<Range<u64>>> {
    let section = EhFrame::new(bytes, LittleEndian);
    let bases = BaseAddresses::default().set_eh_frame(address);
    let (mut entries, mut bounds) = (section.entries(&bases), Vec::new());
    while let Some(entry) = entries.next()? {
        if let CieOrFde::Fde(partial) = entry {
            let entry = partial.parse(EhFrame::cie_from_offset)?;
            bounds.extend((entry.len() > 0).then(|| entry.initial_address()..entry.end_address()));
        }
    }
    Ok(bounds)
}
