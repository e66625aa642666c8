//! The reference as an implementation: one adapter for each call.

#![forbid(unsafe_code)]

mod intrinsic;
mod layout;
pub mod module;
mod program;
mod schema;
mod spirv;
mod stream;

use bitparity_cases::layout::MEASURE;
use bitparity_cases::program::EXACT;
use bitparity_cases::spirv::LOWER;
use bitparity_cases::stream::{CHECKED_WRITES, EXT_ARRAY, SAME_REASONS, SKIP_BLOCKS};
use bitparity_cases::{decode, roundtrip};
use bitparity_ir::Release;
use bitparity_protocol::{COMPLETE, Service};

/// The release that the reference models when there is no oracle to follow.
pub const DEFAULT_RELEASE: &str = "22";

/// The reference, modelling `release`: `19`, `19.1.7` or `main`.
pub fn service(release: &str) -> Result<Service, String> {
    use parts::*;
    service_of(release, &[SPIRV, LAYOUT, MODULE, SCHEMA, PROGRAM, INTRINSIC])
}

/// The same with only the bitstream and these parts, so that a fuzzer need not hold the others.
pub fn service_of(release: &str, parts: &[Part]) -> Result<Service, String> {
    let modelled = Release::of_version(release).map_err(|error| error.to_string())?;
    let mut service = Service::new("reference", release)
        .on(roundtrip::WRITE, stream::write)
        .on(roundtrip::READ, stream::read)
        .on(decode::READ, stream::read_and_skim);
    service.description.extensions =
        [EXT_ARRAY, SKIP_BLOCKS, COMPLETE, SAME_REASONS, CHECKED_WRITES, EXACT]
            .map(Into::into)
            .into();
    Ok(parts.iter().fold(service, |service, Part(add)| add(service, modelled)))
}

/// The answers to one target's own questions.
pub struct Part(fn(Service, Release) -> Service);

/// The parts, by their targets.
#[allow(missing_docs, reason = "the names say it")]
pub mod parts {
    use super::*;

    pub const LAYOUT: Part =
        Part(|service, release| service.on(MEASURE, move |case| layout::measure(case, release)));
    pub const MODULE: Part = Part(module::register);
    pub const PROGRAM: Part = Part(program::register);
    pub const SCHEMA: Part = Part(schema::register);
    pub const INTRINSIC: Part = Part(intrinsic::serve);
    pub const SPIRV: Part = Part(|service, _| service.on(LOWER, spirv::lower));
}

/// The manual's page on the library, whose examples are tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
