//! Who is asked about a file, and what is accepted.

use bitparity_ir::Release;
use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_protocol::Implementation;

/// Starts LLVM 14, if it is installed.
pub type EraOracle<'a> = dyn FnMut() -> Option<Box<dyn Implementation>> + 'a;

/// Who is asked, and what is accepted.
#[derive(Default)]
pub struct Judges<'a> {
    /// The releases to ask, oldest first. With two or more, a change between them is an error.
    pub oracles: Vec<&'a mut dyn Implementation>,
    /// With no oracle, the release by whose rules a module is read.
    pub release: Release,
    /// Whether the one release must take each file for what its producer has meant.
    pub is_destination: bool,
    /// What is asked about DXIL and Metal in place of `oracles`.
    pub era_oracle: Option<&'a mut EraOracle<'a>>,
    /// Those of [`ALLOWABLE`](super::ALLOWABLE) that are only warnings.
    pub allowed: &'a [String],
}

/// Whether the LLVM with this version is from before the first that the reference models.
pub(super) fn is_early(oracle: &dyn Implementation) -> bool {
    Some(oracle.description().major()) < Release::OLDEST.major()
}

/// The release by whose rules a module is read beside this oracle.
pub(super) fn release_of(oracle: &dyn Implementation) -> Result<Release, String> {
    match is_early(oracle) {
        true => Ok(Release::OLDEST),
        false => Release::of_version(&oracle.description().version).map_err(|why| why.to_string()),
    }
}

/// Whether it is DXIL or Metal with typed pointers, which is for drivers and not for today's LLVM.
pub(super) fn is_for_drivers(file: &[u8]) -> bool {
    let modules = bitcode::read(file, ReadOptions::symbols(Release::OLDEST)).unwrap_or_default();
    modules.first().is_some_and(|bitcode::Contents { module, type_bits, .. }| {
        [&b"dxil"[..], b"air"].iter().any(|start| module.triple.starts_with(start))
            && type_bits.iter().any(|&(id, _)| module.types.pointee(id).is_some())
    })
}

/// One `--llvm 22` may stand for several builds of that release.
pub(super) fn are_several_releases(oracles: &[&mut dyn Implementation]) -> bool {
    oracles.windows(2).any(|pair| pair[0].description().major() != pair[1].description().major())
}
