//! What the program and its workers are built from.

use bitparity_engine::Build;

pub(crate) const BUILD: Build =
    Build { commit: env!("BITPARITY_COMMIT"), sources: env!("BITPARITY_SOURCES") };
