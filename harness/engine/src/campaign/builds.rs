//! Which builds of bitparity and of LLVM a campaign's results come from. Those of others must not join them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use bitparity_image::Image;

use super::settings::{self, Settings};
use crate::oracles::Oracle;
use crate::{Build, Error, Result, files};

const FILE: &str = "plan/builds";

/// A hash of bitparity's sources, and one of each oracle's library.
pub(super) struct Builds {
    pub(super) own: String,
    pub(super) oracles: BTreeMap<String, String>,
}

/// How the lists of shards name an oracle.
pub(super) fn name(oracle: &Oracle) -> String {
    format!("{}-{}", oracle.kind(), oracle.description.version)
}

/// The id that the linker has given the oracle's libLLVM, or else the size of that. A static LLVM is part of
/// the worker, which each host builds for itself.
fn fingerprint(oracle: &Oracle) -> String {
    let library = oracle
        .description
        .library
        .as_ref()
        .map(Path::new)
        .filter(|&path| path != oracle.program.path);
    let id = library.and_then(|path| {
        Some(files::content_name(Image::open(path).ok()?.build_id()?)[..10].into())
    });
    id.or_else(|| Some(library?.metadata().ok()?.len().to_string()))
        .unwrap_or_else(|| "static".into())
}

impl Builds {
    pub(super) fn of<'o>(oracles: impl Iterator<Item = &'o Oracle>) -> Self {
        let oracles = oracles.map(|oracle| (name(oracle), fingerprint(oracle))).collect();
        Self { own: Build::own().sources.into(), oracles }
    }

    /// As one word, for a shard.
    pub(super) fn to_word(&self) -> String {
        self.oracles.iter().fold(self.own.clone(), |word, (name, id)| format!("{word},{name}={id}"))
    }

    pub(super) fn of_word(word: &str) -> Self {
        let mut parts = word.trim().split(',');
        let own = parts.next().unwrap_or_default().into();
        Self {
            own,
            oracles: parts
                .filter_map(|part| part.split_once('='))
                .map(|(name, id)| (name.into(), id.into()))
                .collect(),
        }
    }

    /// Makes them those of the campaign. The settings come last, and a folder without them holds none.
    pub(super) fn save(&self, folder: &Path, settings: &Settings) -> Result<()> {
        files::write(&folder.join(FILE), self.to_word().as_bytes())?;
        settings.save(folder, &self.own)
    }

    /// The first of these that `campaign` has another build of.
    pub(super) fn first_other_than(&self, campaign: &Self) -> Option<&str> {
        let mut oracles = self.oracles.iter();
        let other =
            oracles.find(|&(name, id)| campaign.oracles.get(name).is_some_and(|own| own != id));
        (self.own != campaign.own).then_some("bitparity").or(other.map(|(name, _)| &**name))
    }

    pub(super) fn require_stored(&self, folder: &Path) -> Result<()> {
        let stored = Self {
            own: settings::stored(folder)?.0,
            ..Self::of_word(&fs::read_to_string(folder.join(FILE)).unwrap_or_default())
        };
        self.first_other_than(&stored).map_or(Ok(()), |what| {
            Err(Error::at(folder)(format!(
                "its results are from another build of {what}, and those of two are not merged. Give another --out, \
                 or --recheck to go on after a fix"
            )))
        })
    }
}
