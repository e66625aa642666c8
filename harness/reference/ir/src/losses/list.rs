//! The constructs that have been found, each with all its places.

use foldhash::fast::RandomState;
use indexmap::IndexMap;

use crate::Release;

/// What a release does with a construct that it does not have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    /// It does not read the module.
    Refused,
    /// It reads something else.
    Misread,
    /// It reads the rest.
    Dropped,
}

/// A construct that a release does not have.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loss {
    /// What becomes of it.
    pub fate: Fate,
    /// Words for it.
    pub what: String,
    /// The major version of the first release that has it.
    pub since: u32,
    /// The first bit of each record that has it, ascending. There may be none.
    pub bits: Vec<u64>,
}

pub(super) struct List {
    pub(super) release: Release,
    found: IndexMap<(Fate, String, u32), Vec<u64>, RandomState>,
}

impl List {
    pub(super) fn new(release: Release) -> Self {
        Self { release, found: IndexMap::default() }
    }

    /// Notes a construct that came with `since`, unless the release has it.
    pub(super) fn add(
        &mut self,
        since: u32,
        fate: Fate,
        bit: Option<u64>,
        what: impl FnOnce() -> String,
    ) {
        if !self.release.reaches(since) {
            self.found.entry((fate, what(), since)).or_default().extend(bit);
        }
    }

    pub(super) fn finish(self) -> Vec<Loss> {
        let loss = |((fate, what, since), mut bits): (_, Vec<u64>)| {
            bits.sort_unstable();
            bits.dedup();
            Loss { fate, what, since, bits }
        };
        let mut all: Vec<_> = self.found.into_iter().map(loss).collect();
        all.sort_by_key(|loss| loss.bits.first().copied());
        all
    }
}

/// The major version of the first release that passes a test.
pub(super) fn first(has_it: impl Fn(Release) -> bool) -> u32 {
    Release::all()
        .find(|&release| has_it(release))
        .and_then(Release::major)
        .unwrap_or(crate::release::MAIN)
}
