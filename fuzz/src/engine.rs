//! The two fuzzers.

/// Which fuzzer drives the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// libFuzzer.
    LibFuzzer,
    /// honggfuzz.
    Honggfuzz,
}
