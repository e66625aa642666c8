//! Chooses, from many cases, a few for each feature.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::record::Recording;

/// How many of the earliest cases to keep for each feature, beside the smallest. Small cases are
/// easy to debug, and those of ordinary size catch faults that need several features at once.
const EARLIEST: usize = 4;

/// A case, with its place in the campaign.
type Candidate = (u64, Rc<Recording>);

#[derive(Clone, Default)]
struct Kept {
    cases: u64,
    smallest: Option<Candidate>,
    earliest: Vec<Candidate>,
}

pub(super) struct Selection {
    names: &'static [&'static str],
    features: Vec<Kept>,
}

fn size(recording: &Recording) -> usize {
    recording.exchanges.iter().map(|exchange| exchange.input.len()).sum()
}

impl Selection {
    pub(super) fn new(names: &'static [&'static str]) -> Self {
        Self { names, features: vec![Kept::default(); names.len()] }
    }

    pub(super) fn offer(&mut self, index: u64, recording: Recording) {
        let recording = Rc::new(recording);
        for feature in recording.reached.indexes() {
            let kept = &mut self.features[feature];
            kept.cases += 1;
            if kept.smallest.as_ref().is_none_or(|(_, old)| size(&recording) < size(old)) {
                kept.smallest = Some((index, Rc::clone(&recording)));
            }
            if kept.earliest.len() < EARLIEST {
                kept.earliest.push((index, Rc::clone(&recording)));
            }
        }
    }

    /// Each case once, with its name: the rarest feature that it is the smallest case of, or else
    /// its place.
    pub(super) fn named(self) -> Vec<(String, Rc<Recording>)> {
        let mut features: Vec<_> = self.names.iter().zip(self.features).collect();
        features.sort_by_key(|(_, kept)| kept.cases);
        let mut chosen = BTreeMap::new();
        for (name, kept) in &mut features {
            if let Some((index, recording)) = kept.smallest.take() {
                chosen.entry(index).or_insert((name.to_string(), recording));
            }
        }
        for (index, recording) in features.into_iter().flat_map(|(_, kept)| kept.earliest) {
            chosen.entry(index).or_insert((format!("case-{index}"), recording));
        }
        let mut chosen: Vec<_> = chosen.into_values().collect();
        chosen.sort_by_cached_key(|(_, recording)| size(recording));
        chosen
    }
}
