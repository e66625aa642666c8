//! Pairs the items of two lists, in order.

use std::hash::Hash;
use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// After this long, what is left is aligned coarsely. Every difference is still found.
const PATIENCE: Duration = Duration::from_secs(10);

/// Aligns any number of lists, within one limit of time.
pub struct Aligner(Instant);

impl Default for Aligner {
    fn default() -> Self {
        Self(Instant::now() + PATIENCE)
    }
}

impl Aligner {
    /// Runs of both lists, and whether their items are paired. It pairs those whose `keys` are equal, and
    /// between them those of one `class`, which is given a side and an index.
    pub fn runs<C: Ord + Hash>(
        &self,
        keys: [&[u64]; 2],
        class: impl Fn(usize, usize) -> C,
    ) -> Vec<(bool, [Range<usize>; 2])> {
        let mut all = Vec::new();
        for (is_same, run) in self.equal_runs(keys, [0; 2]) {
            if is_same {
                all.push((true, run));
                continue;
            }
            let [old, new] =
                [0, 1].map(|side| run[side].clone().map(|at| class(side, at)).collect::<Vec<_>>());
            all.extend(self.equal_runs([&old, &new], run.map(|range| range.start)));
        }
        all
    }

    /// The same as pairs of indexes.
    pub(super) fn pairs<C: Ord + Hash>(
        &self,
        keys: [&[u64]; 2],
        class: impl Fn(usize, usize) -> C,
    ) -> Vec<[Option<usize>; 2]> {
        let mut pairs = Vec::new();
        for (is_paired, [old, new]) in self.runs(keys, class) {
            match is_paired {
                true => pairs.extend(old.zip(new).map(|(old, new)| [Some(old), Some(new)])),
                false => pairs
                    .extend(old.map(|at| [Some(at), None]).chain(new.map(|at| [None, Some(at)]))),
            }
        }
        pairs
    }

    fn equal_runs<K: Ord + Hash>(
        &self,
        [old, new]: [&[K]; 2],
        starts: [usize; 2],
    ) -> Vec<(bool, [Range<usize>; 2])> {
        let moved = |range: Range<usize>, by: usize| range.start + by..range.end + by;
        let runs = capture_diff_slices_deadline(Algorithm::Myers, old, new, Some(self.0));
        let runs = runs.iter().map(|run| {
            let ranges = [moved(run.old_range(), starts[0]), moved(run.new_range(), starts[1])];
            (run.tag() == DiffTag::Equal, ranges)
        });
        runs.collect()
    }
}
