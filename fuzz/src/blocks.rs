//! Shows the fuzzer the blocks of libLLVM that a worker reaches, each as an edge of its own.
//!
//! A block shows only for the first input that reaches it in this process. Both engines keep an input,
//! in fuzzing and in merging, for the edges that no earlier one took, so they choose the same inputs
//! as if every visit showed.

use bitparity_coverage::Edges;
use bitparity_engine::Result;
use bitparity_engine::coverage::Covered;
use bitparity_engine::oracles::Oracle;

use crate::engine::Engine;

pub(crate) struct Blocks {
    covered: Covered,
    edges: Edges,
}

impl Blocks {
    pub(crate) fn new(engine: Engine, oracle: &Oracle) -> Result<Self> {
        let covered = Covered::new(oracle)?;
        let edges = engine.edges(covered.meter.blocks());
        Ok(Self { covered, edges })
    }

    /// The oracle whose workers mark them.
    pub(crate) fn oracle(&self) -> &Oracle {
        &self.covered.oracle
    }

    /// Credits the current input with those that are new.
    pub(crate) fn show(&mut self) {
        self.covered.meter.news(|block| self.edges.take(block));
    }

    /// How many have been reached, for the log.
    pub(crate) fn progress(&self) -> String {
        let all = self.covered.meter.reached();
        all.map(|one| format!("{} {} of {}", one.component, one.reached, one.blocks)).join(", ")
    }
}
