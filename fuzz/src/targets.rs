//! What each fuzzer holds. These are constants, so a fuzzer is compiled with only its own.

use bitparity_answers::parts::*;
use bitparity_answers::service_of;
use bitparity_cases::{self as cases, Target};
use bitparity_linked::{Host, oracle, stream_oracle};
use bitparity_protocol::Service;

/// A target, with as much of both sides as it asks.
#[derive(Clone, Copy)]
pub struct Fuzzed {
    /// The target.
    pub target: &'static Target,
    /// Gives the reference for a release.
    pub reference: fn(&str) -> Result<Service, String>,
    pub(crate) oracle: fn(Host) -> Service,
    /// Whether it calls the shim in this process, so that coverage reaches LLVM's header code. For most
    /// targets, LLVM ends its process too readily.
    pub(crate) is_in_process: bool,
}

macro_rules! fuzzed {
    ($($name:ident: $target:ident, $parts:expr, $oracle:ident, $is_in_process:literal;)*) => {
        $(
            #[doc = concat!("For `", stringify!($target), "`.")]
            pub const $name: Self = Self {
                target: &cases::$target::TARGET,
                reference: |release| service_of(release, &$parts),
                oracle: $oracle,
                is_in_process: $is_in_process,
            };
        )*

        /// All of them.
        pub const ALL: &[Self] = &[$(Self::$name),*];
    };
}

impl Fuzzed {
    fuzzed! {
        ROUNDTRIP: roundtrip, [], stream_oracle, true;
        DECODE: decode, [], stream_oracle, true;
        LAYOUT: layout, [LAYOUT], oracle, false;
        MODULE: module, [MODULE], oracle, false;
        PROGRAM: program, [PROGRAM], oracle, false;
        SCHEMA: schema, [MODULE, SCHEMA], oracle, false;
        INTRINSIC: intrinsic, [INTRINSIC], oracle, false;
        SPIRV: spirv, [SPIRV], oracle, false;
    }
}
