//! The intrinsics of an installed LLVM.

use bitparity_cases::intrinsic::{All, CANDIDATES, DEFINITIONS};
use bitparity_engine::worker::{Limits, Worker};
use bitparity_engine::{Error, Result};
use bitparity_ir::Release;
use bitparity_ir::intrinsics::{Catalog, Descriptor, Numbering};
use serde::Serialize;

use crate::commands::layout::side;

pub(super) struct Source {
    /// The library's own version.
    pub(super) version: String,
    pub(super) release: Release,
    /// With the signatures that the library gives.
    pub(super) catalog: Catalog,
    worker: Worker,
}

/// What the reference makes of one of TableGen's definitions.
#[derive(Serialize)]
pub(super) struct Encoding {
    pub(super) codes: Vec<u8>,
    /// The entry of `IIT_Table`.
    pub(super) word: u32,
    /// Whether that holds the codes, or else their offset in the long table.
    pub(super) inline: bool,
    /// The value types that are left out for want of a code.
    pub(super) dropped: Vec<String>,
    #[serde(skip)]
    pub(super) descriptors: Vec<Descriptor>,
}

impl Source {
    pub(super) fn new(release: Option<Release>, llvm: Option<&str>) -> Result<Self> {
        let oracle = side::oracle(release, llvm)?;
        let version = oracle.description.version.clone();
        let own = Release::of_version(&version).map_err(|error| Error(error.to_string()))?;
        if let Some(other) = release.filter(|release| release.major() != own.major()) {
            return Err(Error(format!("the intrinsics of LLVM {other} are not in {oracle}")));
        }
        let mut worker = oracle.start(Limits::default())?;
        let all = CANDIDATES.ask(&mut worker, &String::new());
        let all = all.map_err(|why| Error(format!("{oracle} lists no intrinsics: {why}")))?;
        Ok(Self { version, release: own, catalog: all.into_iter().collect(), worker })
    }

    /// The error says why there is none.
    pub(super) fn encoding(&mut self, name: &str) -> std::result::Result<Encoding, String> {
        let numbering =
            Numbering::of(self.release).ok_or("codes are modelled for 16, 19 and 22 only")?;
        let installed =
            DEFINITIONS.ask(&mut self.worker, &All {}).map_err(|why| why.to_string())?;
        let index = installed.definitions.iter().position(|(known, _)| known == name);
        let index = index.ok_or("TableGen does not define it")?;
        let encoded = installed.definitions.iter().map(|(_, one)| numbering.encode_dropping(one));
        let encoded: std::result::Result<(Vec<_>, Vec<_>), _> = encoded.collect();
        let (mut signatures, mut dropped) = encoded.map_err(|error| error.to_string())?;
        let tables = numbering.tables(&signatures).map_err(|error| error.to_string())?;
        Ok(Encoding {
            descriptors: numbering
                .decode_entry(&tables, index)
                .map_err(|error| error.to_string())?,
            word: tables.words[index],
            inline: numbering.inline(&signatures[index]).is_some(),
            codes: signatures.swap_remove(index),
            dropped: dropped.swap_remove(index),
        })
    }
}
