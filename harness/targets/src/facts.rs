//! What an oracle tells generators. A case embeds whatever of this it used.

use std::collections::BTreeMap;

use bitparity_model::Bytes;
use bitparity_protocol::{Description, Fact};

use crate::intrinsic::Known;

/// Small bitcode files with function bodies, as this LLVM writes them.
pub const MODULES: Fact<Vec<Bytes>> = Fact::new("modules");
/// The default data layouts of its registered targets, by triple. No two are the same.
pub const DATA_LAYOUTS: Fact<BTreeMap<String, String>> = Fact::new("data_layouts");
/// What this build of LLVM puts after its version in a file's symbol table. If the version has a suffix,
/// this is that suffix, a space and the revision.
pub const REVISION: Fact<String> = Fact::new("revision");
/// Its intrinsics.
pub const INTRINSICS: Fact<Known> = Fact::new("intrinsics");

/// Those facts, read once for all the cases of a job.
#[derive(Debug, Default)]
pub struct Facts {
    /// The oracle's name.
    pub(crate) name: String,
    pub(crate) major: u32,
    /// Whether it lacks the writer of streams, as an LLVM that is not linked does.
    pub(crate) lacks_streams: bool,
    /// Whether the cases are for two builds of LLVM, and not for an implementation.
    pub is_for_two_builds: bool,
    pub(crate) modules: Vec<Bytes>,
    pub(crate) data_layouts: BTreeMap<String, String>,
    pub(crate) intrinsics: Known,
}

impl Facts {
    /// Those that an oracle's description holds.
    pub fn of(oracle: &Description) -> Result<Self, String> {
        let Description { name, facts, .. } = oracle;
        Ok(Self {
            name: name.clone(),
            major: oracle.major(),
            lacks_streams: lacks_streams(oracle),
            is_for_two_builds: false,
            modules: facts.get(MODULES)?,
            data_layouts: facts.get(DATA_LAYOUTS)?,
            intrinsics: facts.get(INTRINSICS)?,
        })
    }
}

pub(crate) fn lacks_streams(oracle: &Description) -> bool {
    !oracle.targets.contains_key("roundtrip")
}
