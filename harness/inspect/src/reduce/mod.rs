//! Shrinks a bitstream, whether or not it reads, while a test holds.
//!
//! It works on the file's entries, so every candidate has right lengths and offsets.

mod llvm;
mod moves;
mod reducer;

use std::time::Instant;

use bitparity_bitstream::Dialect;
pub use llvm::SameError;
use reducer::{Candidate, Reducer};
pub use reducer::{Fault, Test};

use crate::listing::Listing;

/// The smallest file that was found by `deadline`. `save` gets the best so far after each pass.
pub fn reduce(
    file: &[u8],
    test: &mut dyn Test,
    deadline: Option<Instant>,
    save: &mut dyn FnMut(&[u8]) -> Result<(), String>,
) -> Result<Vec<u8>, String> {
    let (listing, bits) = Listing::read(file, Dialect::Standard)
        .map_err(|error| format!("it has no stream to shrink: {error}"))?;
    let marked = test.entry().and_then(|bit| bits.iter().position(|&start| start == bit));
    let mut reducer = Reducer {
        best: Candidate { listing, marked },
        file: file.to_vec(),
        test,
        deadline,
        gains: 0,
    };
    // How many pieces a list is cut into at most: the bold moves come first, while files are large.
    let mut fineness = 4;
    loop {
        let before = reducer.gains;
        for pass in moves::PASSES {
            let size = reducer.file.len();
            // What a pass has gained is kept even if it is cut short.
            let outcome = pass(&mut reducer, fineness);
            if reducer.file.len() < size {
                save(&reducer.file)?;
            }
            outcome?;
        }
        match reducer.gains == before {
            _ if reducer.is_late() => return Ok(reducer.file),
            true if fineness >= reducer.best.listing.lines.len() => return Ok(reducer.file),
            true => fineness *= 4,
            false => {}
        }
    }
}
