//! How a result differs from an earlier one.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::summary::{Found, Row, Summary};

#[derive(Serialize)]
pub(super) struct Changes<'a> {
    pub(super) findings: Difference<&'a Found>,
    /// Seen before, with a target and oracles that were not run now. They may well be there still.
    untried: Vec<&'a Found>,
    /// New before, and now a known fault.
    triaged: Vec<&'a Found>,
    /// Targets and oracles with an agreed case.
    pairs: Difference<String>,
    /// Features with an agreed case.
    features: Difference<String>,
}

#[derive(Serialize)]
pub(super) struct Difference<T> {
    pub(super) gained: Vec<T>,
    lost: Vec<T>,
}

impl<'a> Changes<'a> {
    pub(super) fn between(before: &'a Summary, now: &'a Summary) -> Self {
        let present: BTreeSet<_> = now.findings.iter().map(identity).collect();
        let absent = before.findings.iter().filter(|found| !present.contains(&identity(found)));
        let was_new: BTreeSet<_> =
            before.findings.iter().filter(|found| !found.known).map(identity).collect();
        let is_triaged = |found: &&Found| found.known && was_new.contains(&identity(found));
        let of = |names: fn(&Summary) -> BTreeSet<String>| {
            let (before, now) = (names(before), names(now));
            Difference {
                gained: now.difference(&before).cloned().collect(),
                lost: before.difference(&now).cloned().collect(),
            }
        };
        let (lost, untried) = absent.partition(|found| could_show(now, found));
        // One that was a known fault, and is excused no longer, is new too.
        let all: BTreeSet<_> = before.findings.iter().map(identity).collect();
        let is_gained =
            |found: &&Found| !if found.known { &all } else { &was_new }.contains(&identity(found));
        Self {
            findings: Difference { gained: now.findings.iter().filter(is_gained).collect(), lost },
            untried,
            triaged: now.findings.iter().filter(is_triaged).collect(),
            pairs: of(compared_pairs),
            features: of(reached_features),
        }
    }
}

/// A finding changes its id when it becomes a known fault, but none of this.
fn identity(found: &Found) -> (&str, &str, &str) {
    let kind = found.pair.oracle.split(' ').next().unwrap_or_default();
    (&found.pair.target, kind, &found.signature)
}

/// Whether cases of the finding's target were judged by an oracle that is known to show it.
fn could_show(summary: &Summary, found: &Found) -> bool {
    summary.targets.iter().any(|Row { pair, cases, skipped, .. }| {
        cases > skipped
            && pair.target == found.pair.target
            && (pair.oracle == found.pair.oracle || found.affects.contains(&pair.oracle))
    })
}

fn compared_pairs(summary: &Summary) -> BTreeSet<String> {
    let rows = summary.targets.iter().filter(|row| row.agreed > 0);
    rows.map(|row| format!("{} against {}", row.pair.target, row.pair.oracle)).collect()
}

fn reached_features(summary: &Summary) -> BTreeSet<String> {
    let of_rows = summary.targets.iter().flat_map(|row| {
        let reached = row.features.iter().filter(|&(_, &agreed)| agreed > 0);
        reached.map(|(name, _)| format!("{}: {name}", row.pair.target))
    });
    of_rows.collect()
}
