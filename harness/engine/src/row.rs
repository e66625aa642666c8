//! How the cases of one target and oracle ended.

use std::collections::BTreeMap;

use bitparity_protocol::Strength;
use serde::{Deserialize, Serialize};

/// An implementation's reasons for skipping may hold values, and must not fill the memory.
const MAX_SKIP_REASONS: usize = 64;

/// A target and an oracle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    /// The target's name.
    pub target: String,
    /// The oracle's kind and version.
    pub oracle: String,
}

/// How the cases of one target and oracle ended. The five verdicts add up to `cases`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the verdicts are documented on `Verdict`")]
pub struct Row {
    #[serde(flatten)]
    pub pair: Pair,
    /// Where the cases came from: `run`, `replay`, `triage`, `libfuzzer` or `honggfuzz`.
    pub source: String,
    /// The seed, where the source takes one.
    pub seed: Option<u64>,
    /// For `run`: the place of the first case among those of the seed.
    #[serde(default)]
    pub first_case: u64,
    /// For parts of a run with gaps between them: the first case of each, and the one after its last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ranges: Vec<[u64; 2]>,
    pub seconds: f64,
    /// For `run`: how much of `seconds` a job spent waiting for the oracle, on average.
    #[serde(default)]
    pub oracle_seconds: f64,
    pub cases: u64,
    pub agreed: u64,
    pub both_rejected: u64,
    pub skipped: u64,
    pub known: u64,
    pub new: u64,
    /// Cases on which the oracle failed at first, but not when it was fresh.
    pub unconfirmed: u64,
    /// The agreed cases, by strength.
    pub strength: BTreeMap<Strength, u64>,
    /// The skipped cases, by reason.
    pub skip_reasons: BTreeMap<String, u64>,
    /// For each of the target's features, the agreed cases that reached it.
    pub features: BTreeMap<String, u64>,
    /// For each finding, by its id: how many generated cases it took to find.
    #[serde(default)]
    pub found_after: BTreeMap<String, u64>,
}

impl Row {
    /// Counts cases that were skipped for one reason.
    pub(crate) fn skip(&mut self, why: String, count: u64) {
        self.skipped = self.skipped.saturating_add(count);
        let has_room =
            self.skip_reasons.len() < MAX_SKIP_REASONS || self.skip_reasons.contains_key(&why);
        add_count(&mut self.skip_reasons, if has_room { why } else { "other".into() }, count);
    }

    /// Adds the counts of cases that came after these.
    pub(crate) fn add(&mut self, more: Self) {
        for (id, after) in more.found_after {
            self.found_after.entry(id).or_insert(after.saturating_add(self.cases));
        }
        self.seconds += more.seconds;
        self.oracle_seconds += more.oracle_seconds;
        for (count, more) in [
            (&mut self.cases, more.cases),
            (&mut self.agreed, more.agreed),
            (&mut self.both_rejected, more.both_rejected),
            (&mut self.known, more.known),
            (&mut self.new, more.new),
            (&mut self.unconfirmed, more.unconfirmed),
        ] {
            *count = count.saturating_add(more);
        }
        more.strength.into_iter().for_each(|(key, n)| add_count(&mut self.strength, key, n));
        more.features.into_iter().for_each(|(key, n)| add_count(&mut self.features, key, n));
        more.skip_reasons.into_iter().for_each(|(why, count)| self.skip(why, count));
    }

    /// Whether `later` has further cases of the same run, as the shards of a campaign do.
    pub(crate) fn goes_on_in(&self, later: &Self) -> bool {
        self.is_of_one_run_with(later) && later.first_case >= self.end()
    }

    /// Adds a row in which this one goes on.
    pub(crate) fn append(&mut self, later: Self) {
        let mut ranges: Vec<_> = self.covered().collect();
        for [first, end] in later.covered() {
            match ranges.last_mut() {
                Some([_, last_end]) if *last_end == first => *last_end = end,
                _ => ranges.push([first, end]),
            }
        }
        self.ranges = if ranges.len() > 1 { ranges } else { Vec::new() };
        self.add(later);
    }

    /// Whether both have some of the same cases.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.is_of_one_run_with(other)
            && self.covered().any(|[first, end]| {
                other
                    .covered()
                    .any(|[other_first, other_end]| first < other_end && other_first < end)
            })
    }

    fn is_of_one_run_with(&self, other: &Self) -> bool {
        (&self.pair, self.seed, &*self.source, &*other.source)
            == (&other.pair, other.seed, "run", "run")
    }

    /// The ranges of the seed's cases that were run, be it only one.
    fn covered(&self) -> impl Iterator<Item = [u64; 2]> {
        let whole = self.ranges.is_empty().then(|| [self.first_case, self.end()]);
        self.ranges.iter().copied().chain(whole)
    }

    fn end(&self) -> u64 {
        self.ranges.last().map_or(self.first_case.saturating_add(self.cases), |&[_, end]| end)
    }
}

fn add_count<K: Ord>(counts: &mut BTreeMap<K, u64>, key: K, more: u64) {
    let count = counts.entry(key).or_default();
    *count = count.saturating_add(more);
}
