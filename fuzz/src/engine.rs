//! The two fuzzers.

use bitparity_coverage::Edges;

/// Which fuzzer drives the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// libFuzzer.
    LibFuzzer,
    /// honggfuzz.
    Honggfuzz,
}

impl Engine {
    /// So many edges more.
    pub(crate) fn edges(self, count: usize) -> Edges {
        match self {
            Self::LibFuzzer => Edges::counters(count),
            Self::Honggfuzz => Edges::guards(count),
        }
    }
}
