//! Shows the fuzzer the features and the verdict of a case, which come about where it cannot see.
//!
//! Each feature and each kind of verdict calls a function of its own. That is a new edge to any
//! coverage-guided engine, and needs no engine's interface.

use std::hint::black_box;

use bitparity_cases::Features;
use bitparity_engine::{Outcome, Verdict};

#[inline(never)]
fn edge<const ROW: usize, const COLUMN: usize>() {
    // Distinct bodies keep the linker from folding these into one.
    black_box(ROW << 8 | COLUMN);
}

macro_rules! edges {
    ($($row:literal)*; $columns:tt) => { [$(edges!(@row $row $columns)),*] };
    (@row $row:literal [$($column:literal)*]) => { [$(edge::<$row, $column>),*] };
}

/// First one edge for each feature, then as many for hashed verdicts.
static EDGES: [[fn(); 16]; 32] = edges!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31;
    [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15]
);
const _: () = assert!(2 * Features::CAPACITY == 16 * 32);

pub(crate) fn show(outcome: &Outcome) {
    let verdict = match &outcome.verdict {
        Verdict::Agreed(_) => "agreed",
        Verdict::BothRejected => "both rejected",
        Verdict::Skipped(why) => why,
        Verdict::Finding(finding) => &finding.signature,
    };
    let hash =
        verdict.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31) ^ usize::from(byte));
    let indexes = outcome.reached.indexes().chain([Features::CAPACITY + hash % Features::CAPACITY]);
    indexes.for_each(|index| EDGES.as_flattened()[index]());
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn every_edge_is_a_function_of_its_own() {
        let addresses: BTreeSet<_> =
            super::EDGES.as_flattened().iter().map(|&f| f as usize).collect();
        assert_eq!(addresses.len(), 512);
    }
}
