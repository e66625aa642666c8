//! Whole modules of types, global variables and function declarations: to and from bitcode, and
//! from text.
//!
//! ```
//! use bitparity_ir::module::{self, Dialect, Form};
//!
//! let release: bitparity_ir::Release = "22.1.8".parse()?;
//! let module = module::parse("@answer = constant i32 42", "answer.ll", release)?;
//! let file = module::write(&module, release, Form::Stock)?;
//!
//! let read = module::read(&file, release, Dialect::Standard)?;
//! assert_eq!(read[0].producer, "LLVM22.1.8");
//! assert_eq!(read[0].module.variables[0].symbol.name, "answer");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod constants;
mod error;
mod interned;
mod numbers;
mod read;
mod reserved;
pub(crate) mod target_info;
mod triple;
mod verify;
mod write;

pub use bitparity_bitstream::Dialect;
pub use bitparity_model::module::*;
pub use bitparity_model::structured::Form;
pub use error::{Error, Place};
pub(crate) use interned::{Interned, is_local};
pub(crate) use numbers::VISIBILITY;
pub use read::{Contents, read};
pub(crate) use read::{Outline, open, outline, records, top_level_block};
pub(crate) use verify::check_alignment;
pub(crate) use write::check_names;
pub use write::{Producer, can_write, write};

use crate::Release;

/// Reads LLVM's text, and checks the module as LLVM's verifier would. `name` is its
/// `source_filename` unless it gives one.
pub fn parse(text: &str, name: &str, release: Release) -> Result<Module, Error> {
    crate::text::module(text, name, release)
}

/// Writes a file again with its target extension types in another form: it lifts a stock file, or
/// lowers one with fields. `release` is by default the one that wrote the file.
///
/// Nothing is lost: a file that holds more than [`write`] can give back is refused.
pub fn convert(file: &[u8], release: Option<Release>, form: Form) -> Result<Vec<u8>, Error> {
    let producer = read::producer(file)?;
    let own = producer.strip_prefix("LLVM").and_then(|version| version.parse().ok());
    let own = own.filter(|&own| can_write(own)).ok_or_else(|| {
        let producer = crate::spelling::Quoted(&producer);
        Error::not_modelled(format!("a file whose producer is {producer}, not LLVM 16, 19 or 22,"))
    })?;
    let [contents] = &read(file, own, Dialect::ExtArray)?[..] else {
        return Err(Error::not_modelled("a file of several modules"));
    };
    if let Some((what, place)) = &contents.passed_over {
        return Err(Error::not_modelled(what).at(Place::Record(place.clone())));
    }
    let producer = Producer { release: own, revision: contents.revision.clone() };
    if write(&contents.module, producer.clone(), contents.form)? != file {
        return Err(Error::not_modelled(format!("a file that is not as LLVM {own} writes it")));
    }
    write(&contents.module, release.map_or(producer, Producer::from), form)
}
