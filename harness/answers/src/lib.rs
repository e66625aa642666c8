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
    let modelled = Release::of_version(release).map_err(|error| error.to_string())?;
    let mut service = Service::new("reference", release)
        .on(roundtrip::WRITE, stream::write)
        .on(roundtrip::READ, stream::read)
        .on(decode::READ, stream::read_and_skim)
        .on(LOWER, spirv::lower)
        .on(MEASURE, move |case| layout::measure(case, modelled));
    service = schema::register(module::register(service, modelled), modelled);
    service = program::register(service, modelled);
    service.description.extensions =
        [EXT_ARRAY, SKIP_BLOCKS, COMPLETE, SAME_REASONS, CHECKED_WRITES, EXACT]
            .map(Into::into)
            .into();
    Ok(intrinsic::serve(service, modelled))
}

/// The manual's page on the library, whose examples are tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;
