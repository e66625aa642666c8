//! The questions that bitparity asks, and the protocol in which it asks them.
//!
//! Each target is one module with its case, generator, shrinker and check, and one line in
//! [`TARGETS`]. Nothing here may call the reference: a generator that did could not produce what
//! the reference gets wrong.

#![forbid(unsafe_code)]

pub mod decode;
mod draw;
mod features;
pub mod file;
pub mod intrinsic;
pub mod layout;
pub mod module;
mod plain;
pub mod protocol;
pub mod roundtrip;
pub mod schema;
mod shrink;
pub mod spirv;
pub mod stream;
pub mod suite;
mod target;
mod verdict;

pub use features::Features;
pub use target::{Case, Sides, Target};
pub use verdict::{Finding, Kind, Reproducer, Role, Stop, Strength};

/// Every target, in the order in which they run.
pub static TARGETS: &[&Target] = &[
    &roundtrip::TARGET,
    &decode::TARGET,
    &layout::TARGET,
    &module::TARGET,
    &schema::TARGET,
    &intrinsic::TARGET,
    &spirv::TARGET,
];
