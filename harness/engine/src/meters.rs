//! Measures the coverage of a job's oracles.

use std::ptr;

use crate::coverage::{Component, Coverage, Covered};
use crate::oracles::{KINDS, Oracle};
use crate::summary::Summary;
use crate::worker::Limits;
use crate::{Error, Result};

/// The oracles of a job that are measured, each with its stand-in.
#[derive(Default)]
pub(crate) struct Meters<'s>(Vec<(&'s Oracle, Covered)>);

impl<'s> Meters<'s> {
    /// For those of `oracles` that are LLVM. The error says why that cannot be done.
    pub(crate) fn new(oracles: impl Iterator<Item = &'s Oracle>, limits: Limits) -> Result<Self> {
        let meter = |oracle: &'s Oracle| {
            let covered = Covered::new(oracle)?;
            // A system may forbid a process to change its code.
            covered.oracle.start(limits)?;
            Ok((oracle, covered))
        };
        let all: Vec<_> =
            oracles.filter(|oracle| oracle.kind() == KINDS[0]).map(meter).collect::<Result<_>>()?;
        match all.is_empty() {
            true => Err(Error("coverage is measured in LLVM, and this job asks only MLIR".into())),
            false => Ok(Self(all)),
        }
    }

    /// What to ask in place of `oracle`. Findings are reduced on the oracle itself, so that does not count.
    pub(crate) fn stand_in<'o>(&'o self, oracle: &'o Oracle) -> &'o Oracle {
        let own = self.0.iter().find(|&&(own, _)| ptr::eq(own, oracle));
        own.map_or(oracle, |(_, covered)| &covered.oracle)
    }

    /// Adds what the cases in `summary` have reached.
    pub(crate) fn report(&self, summary: &mut Summary) {
        for (oracle, covered) in &self.0 {
            let oracle = oracle.to_string();
            let own = summary.targets.iter().filter(|row| row.pair.oracle == oracle);
            let targets = own.map(|row| row.pair.target.clone()).collect();
            let components = covered.meter.reached().map(Component::of).into();
            summary.coverage.push(Coverage { oracle, targets, components });
        }
    }
}
