//! Shows the fuzzer the features and the verdict of a case, which come about where it cannot see.

use bitparity_cases::Features;
use bitparity_coverage::Edges;
use bitparity_engine::{Outcome, Verdict};

use crate::engine::Engine;

/// First one edge for each feature, then as many for hashed verdicts.
pub(crate) struct Feedback(Edges);

impl Feedback {
    pub(crate) fn new(engine: Engine) -> Self {
        Self(engine.edges(2 * Features::CAPACITY))
    }

    pub(crate) fn show(&self, outcome: &Outcome) {
        let verdict = match &outcome.verdict {
            Verdict::Agreed(_) => "agreed",
            Verdict::BothRejected => "both rejected",
            Verdict::Skipped(why) => why,
            Verdict::Finding(finding) => &finding.signature,
        };
        let hash =
            verdict.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31) ^ usize::from(byte));
        self.0.take(Features::CAPACITY + hash % Features::CAPACITY);
        outcome.reached.indexes().for_each(|feature| self.0.take(feature));
    }
}
