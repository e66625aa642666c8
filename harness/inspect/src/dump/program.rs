//! The line of LLVM's text that each instruction's or node's record stands for.

use std::collections::HashMap;

use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_ir::text;

/// A longer line is cut short.
const LONGEST: usize = 200;

/// By the first bit of each record. It is empty for a file whose modules do not read.
pub(super) fn lines(file: &[u8]) -> HashMap<u64, String> {
    let mut lines = HashMap::new();
    for contents in bitcode::read(file, ReadOptions::default()).unwrap_or_default() {
        let Ok((text, origins)) = text::print_with_origins(&contents.module) else { continue };
        for (bit, start) in
            origins.into_iter().filter_map(|(origin, start)| Some((origin.bit()?, start)))
        {
            let line = text[start..].chars().take_while(|&c| c != '\n').skip_while(|&c| c == ' ');
            let mut line: Vec<_> =
                line.map(|c| if c.is_control() { '?' } else { c }).take(LONGEST + 1).collect();
            if line.len() > LONGEST {
                line.splice(LONGEST.., ['.'; 3]);
            }
            lines.insert(bit, line.into_iter().collect());
        }
    }
    lines
}
