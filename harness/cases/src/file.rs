//! What `bitparity check` asks LLVM about a user's file. These are not targets: nothing
//! generates their inputs.

use bitparity_model::Bytes;
use bitparity_model::module::Module;
use serde::{Deserialize, Serialize};

use crate::layout::Outcome;
use crate::protocol::{Call, Rejection, Verb};

/// Reads every record with `BitstreamCursor`.
pub const DIGEST: Call<Bytes, Digested> = Call::new(Verb::Consume, "file-stream");
/// Reads a module with the IR reader, then verifies it.
pub const LOAD: Call<Bytes, Loaded> = Call::new(Verb::Consume, "file-module");

/// Reads a file of one module, and says what LLVM then holds and what it warned of.
pub const DESCRIBE: Call<Bytes, Outcome<(Module, Vec<String>)>> =
    Call::new(Verb::Consume, "file-symbols");

/// A summary of the records outside BLOCKINFO, which shows that two readers saw the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digest {
    /// How many there are.
    pub records: u64,
    /// The sum, modulo 2^64, of each one's code, operands and blob length.
    pub checksum: u64,
}

impl Digest {
    /// Adds one record.
    #[inline]
    pub fn add(&mut self, code: u32, operands: &[u64], blob: Option<&[u8]>) {
        let start = u64::from(code) + blob.map_or(0, |blob| blob.len() as u64);
        let sum = operands.iter().fold(start, |sum, &operand| sum.wrapping_add(operand));
        self.records += 1;
        self.checksum = self.checksum.wrapping_add(sum);
    }
}

/// The answer to [`DIGEST`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Digested {
    /// The records up to the end, or up to the error.
    pub digest: Digest,
    /// What stopped the cursor.
    pub error: Option<Rejection>,
}

/// The answer to [`LOAD`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Loaded {
    /// It reads and verifies.
    Verified,
    /// It reads, and the verifier says this.
    Unverified(String),
    /// The reader says this.
    Unreadable(String),
}
