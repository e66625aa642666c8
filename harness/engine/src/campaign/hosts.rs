//! The machines of a campaign.

use std::path::PathBuf;

/// Where shards are run, and how.
pub struct Hosts {
    /// As GNU parallel names them. With none, only this machine is used.
    pub logins: Vec<String>,
    /// The path of `bitparity` on each.
    pub program: PathBuf,
    /// The checkout on each, which only fuzzers need.
    pub checkout: Option<PathBuf>,
    /// The checkout on this machine.
    pub own_checkout: Option<PathBuf>,
    /// How many shards each runs at a time, if not one for each core.
    pub jobs: Option<u64>,
    /// How often a shard is tried.
    pub retries: u64,
}
