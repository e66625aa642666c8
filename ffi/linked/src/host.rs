//! The two kinds of process that hold the linked oracle.

/// Where the oracle runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Host {
    /// In a process of its own, whose death is an observation.
    Worker,
    /// Inside a fuzzer. It declines the inputs that it knows would end the process.
    Fuzzer,
}
