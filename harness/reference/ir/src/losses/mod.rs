//! What a release refuses, misreads or drops in the file of a later one.
//!
//! This follows from the tables of each release, so it needs no LLVM, and does not stop at the first.
//!
//! ```
//! use bitparity_ir::bitcode::{self, Form, Producer};
//! use bitparity_ir::{Release, losses, text};
//!
//! let text = "define i8 @f(i8 %a) { %b = or disjoint i8 %a, 1 ret i8 %b }";
//! let producer = Producer::from(Release::default());
//! let file = bitcode::write(&text::parse(text, "", producer.release)?, &producer, Form::Stock)?;
//! let found = losses::of(&file, "17".parse()?)?;
//! assert_eq!((found[0].fate, &*found[0].what), (losses::Fate::Dropped, "`disjoint` on `or`"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod list;
mod program;
mod records;

pub use list::{Fate, Loss};

use crate::bitcode::{self, ReadOptions};
use crate::{Error, Release};

/// Each construct once, in the order in which they first occur. The error is for a file that does not
/// read by the rules of its own producer.
pub fn of(file: &[u8], release: Release) -> Result<Vec<Loss>, Error> {
    let mut list = list::List::new(release);
    for contents in bitcode::read(file, ReadOptions::default())? {
        program::survey(&contents.module, &mut list);
    }
    records::survey(file, &mut list)?;
    Ok(list.finish())
}
