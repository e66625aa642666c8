//! The questions that bitparity asks.
//!
//! Each target is one folder with its case, generator, shrinker and check, and one line in
//! [`TARGETS`]. Nothing here may call the reference: a generator that did could not produce what
//! the reference gets wrong.

#![forbid(unsafe_code)]

mod contrast;
pub mod decode;
mod draw;
pub mod facts;
mod features;
pub mod intrinsic;
pub mod layout;
pub mod module;
mod plain;
pub mod program;
mod recipes;
pub mod roundtrip;
pub mod schema;
mod shrink;
mod sides;
pub mod spirv;
pub mod stream;
pub mod suite;
mod target;

pub use bitparity_protocol as protocol;
pub use facts::Facts;
pub use features::Features;
pub use sides::{NOT_INSTALLED, NOT_LINKED, Releases, Sides};
pub use target::{Case, Target};

/// Every target, in the order in which they run. These are no statics, which would put all of them into every fuzzer.
pub const TARGETS: &[&Target] = &[
    &roundtrip::TARGET,
    &decode::TARGET,
    &layout::TARGET,
    &module::TARGET,
    &program::TARGET,
    &schema::TARGET,
    &intrinsic::TARGET,
    &spirv::TARGET,
];

/// The case that a user's own file stands for, if its name says that there is one.
pub fn of_file(name: &str, bytes: &[u8]) -> Option<(&'static Target, Box<dyn Case>)> {
    Some((&program::TARGET, program::of_file(name, bytes)?))
}

impl Target {
    /// The target with this name.
    pub fn named(name: &str) -> Option<&'static Target> {
        TARGETS.iter().copied().find(|target| target.name == name)
    }

    /// Whether a program can be given a user's own files as cases of this target.
    pub fn has_files_read_by(&self, program: &protocol::Description) -> bool {
        program.targets.contains_key(self.name)
            || (self.name == decode::TARGET.name && program.answers(roundtrip::READ.key))
    }
}
