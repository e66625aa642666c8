//! What a question to a worker may cost.

use std::time::Duration;

/// What one question may cost.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The time to its answer.
    pub deadline: Duration,
    /// The worker's resident memory, in bytes. It is watched where there is a `/proc`.
    pub memory: u64,
}

impl Limits {
    /// Nothing is watched, so no code runs at times that vary from run to run.
    pub const NONE: Self = Self { deadline: Duration::MAX, memory: u64::MAX };
}

impl Default for Limits {
    fn default() -> Self {
        Self { deadline: Duration::from_secs(10), memory: 2 << 30 }
    }
}
