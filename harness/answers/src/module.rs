//! The reference's answers to the `module` target.

use bitparity_cases::module::{READ, SOURCE_FILENAME, Source, ToWrite, WRITE};
use bitparity_ir::module::{Dialect, Error, Form, Place, Producer};
use bitparity_ir::{Release, module};
use bitparity_model::Bytes;
use bitparity_protocol::{Outcome, Rejection, Service};

/// A release whose files are not written takes part as a reader alone.
pub(super) fn register(service: Service, release: Release) -> Service {
    let service = service.on(READ, move |file| read(file, release));
    if module::can_write(release) {
        service.on(WRITE, move |input| write(input, release))
    } else {
        service
    }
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
    let bit = if let Place::Record(place) = error.place() { Some(place.bit) } else { None };
    Ok(Outcome::Rejected(Rejection { bit, ..Rejection::new(Some(error.rule()), &error) }))
}

fn write(input: &ToWrite, release: Release) -> Result<Outcome<Bytes>, String> {
    let producer = Producer { release, revision: input.revision.clone() };
    let written = match &input.source {
        Source::Module(module) => module::write(module, producer, Form::Stock),
        Source::Text(text) => module::parse(text, SOURCE_FILENAME, release)
            .and_then(|module| module::write(&module, producer, Form::Stock)),
        Source::File(_) => return Err("a file is not written again".into()),
    };
    outcome(written.map(Bytes))
}

fn read(file: &[u8], release: Release) -> Result<Outcome<module::Module>, String> {
    let first = module::read(file, release, Dialect::Standard).map(|mut all| all.remove(0).module);
    let mut outcome = outcome(first)?;
    // LLVM's reader does not say which of these is wrong with a record.
    if let Outcome::Rejected(Rejection { kind: Some(kind), .. }) = &mut outcome
        && ["type-id", "pointee", "array-element", "vector-element"].contains(&kind.as_str())
    {
        *kind = "type-record".into();
    }
    Ok(outcome)
}
