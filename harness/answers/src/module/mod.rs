//! The reference's answers to the `module` target.

mod export;
mod import;

use bitparity_cases::module::{READ, SOURCE_FILENAME, Source, ToWrite, WRITE};
use bitparity_ir::bitcode::{self, Depth, Form, Producer, ReadOptions};
use bitparity_ir::{Error, Release, text};
use bitparity_model::Bytes;
use bitparity_model::module::Module;
use bitparity_protocol::{Outcome, Rejection, Service};
pub use export::export;
pub(crate) use import::import;

pub(super) fn register(service: Service, release: Release) -> Service {
    service.on(READ, move |file| read(file, release)).on(WRITE, move |input| write(input, release))
}

pub(super) fn producer(release: Release, revision: &str) -> Producer {
    let mut producer = Producer::from(release);
    let (suffix, revision) = revision.split_once(' ').unwrap_or(("", revision));
    (producer.suffix, producer.revision) = (suffix.into(), revision.into());
    producer
}

/// An answer, or the part of LLVM that the case needs and the reference does not model.
pub(super) fn outcome<T>(result: Result<T, Error>) -> Result<Outcome<T>, String> {
    let error = match result {
        Ok(value) => return Ok(Outcome::Accepted(value)),
        // Reasons are counted, so the name of the symbol is left out.
        Err(error) if error.is_beyond_scope() => {
            return Err(error.message().rsplit(": ").next().unwrap_or_default().into());
        }
        Err(error) => error,
    };
    let bit = error.bit();
    Ok(Outcome::Rejected(Rejection { bit, ..Rejection::new(Some(error.rule()), &error) }))
}

fn write(input: &ToWrite, release: Release) -> Result<Outcome<Bytes>, String> {
    let module = match &input.source {
        Source::Module(module) => import(module, release),
        Source::Text(text) => text::parse(text, SOURCE_FILENAME, release),
        Source::File(_) => return Err("a file is not written again".into()),
    };
    if module.as_ref().is_ok_and(|module| !module.assembly.is_empty() && !module.triple.is_empty())
    {
        return Err("the symbols of `module asm` need an assembler".into());
    }
    outcome(
        module
            .and_then(|module| {
                bitcode::write(&module, &producer(release, &input.revision), Form::Stock)
            })
            .map(Bytes),
    )
}

fn read(file: &[u8], release: Release) -> Result<Outcome<Module>, String> {
    let options = ReadOptions { depth: Depth::Whole, ..ReadOptions::symbols(release) };
    let first = bitcode::read(file, options).map(|all| export(&all[0].module));
    let mut outcome = outcome(first)?;
    // LLVM's reader does not say which of these is wrong with a record.
    if let Outcome::Rejected(Rejection { kind: Some(kind), .. }) = &mut outcome
        && ["type-id", "pointee", "array-element", "vector-element"].contains(&kind.as_str())
    {
        *kind = "type-record".into();
    }
    Ok(outcome)
}
