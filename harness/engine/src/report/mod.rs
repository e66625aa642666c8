//! A [`Summary`] for people and for CI systems.

mod changes;
mod html;
mod junit;
mod markdown;
mod merge;
mod plot;

use bitparity_protocol::Strength;
pub use html::html;
pub use junit::junit;
pub use markdown::markdown;
pub use merge::merge;

use crate::lists::add_missing;
use crate::summary::{Row, Summary};

/// The headings of the table of counts.
pub const COLUMNS: [&str; 11] = [
    "target",
    "oracle",
    "source",
    "cases",
    "agreed",
    "both rejected",
    "skipped",
    "known",
    "new",
    "features",
    "strength",
];

/// One line of the table of counts.
pub fn cells(row: &Row) -> [String; 11] {
    let reached = row.features.values().filter(|&&count| count > 0).count();
    let strengths: Vec<_> =
        row.strength.iter().map(|(strength, count)| format!("{count} {strength}")).collect();
    [
        row.pair.target.clone(),
        row.pair.oracle.clone(),
        match (row.seed, row.first_case) {
            (None, _) => row.source.clone(),
            (Some(seed), _) if !row.ranges.is_empty() => {
                format!("{}, seed {seed} in {} ranges", row.source, row.ranges.len())
            }
            (Some(seed), 0) => format!("{}, seed {seed}", row.source),
            (Some(seed), first) => format!("{}, seed {seed} from {first}", row.source),
        },
        row.cases.to_string(),
        row.agreed.to_string(),
        row.both_rejected.to_string(),
        row.skipped.to_string(),
        row.known.to_string(),
        row.new.to_string(),
        if row.features.is_empty() {
            "-".into()
        } else {
            format!("{reached}/{}", row.features.len())
        },
        strengths.join(", "),
    ]
}

/// What was not compared, a sentence each: skips, and idle pairs.
pub fn gaps(summary: &Summary) -> Vec<String> {
    let mut gaps = Vec::new();
    for Row { pair, skip_reasons, .. } in &summary.targets {
        let pair = format!("{} against {}", pair.target, pair.oracle);
        gaps.extend(
            skip_reasons.iter().map(|(why, count)| format!("{pair}: {count} skipped: {why}")),
        );
    }
    let idle = summary.not_applicable.iter();
    gaps.extend(
        idle.map(|pair| format!("{} against {}: not applicable", pair.target, pair.oracle)),
    );
    gaps
}

/// What a reader of the table must know, a sentence each: unconfirmed failures, and repeated cases.
pub fn remarks(summary: &Summary) -> Vec<String> {
    let rows = summary.targets.iter().filter(|row| row.unconfirmed > 0);
    let counts = rows.map(|Row { pair, unconfirmed, .. }| {
        format!(
            "{} against {}: {unconfirmed} failures of the oracle did not come again on a fresh worker",
            pair.target, pair.oracle
        )
    });
    let kept = summary.unconfirmed.iter().map(|found| {
        format!(
            "unconfirmed, and perhaps an error of memory: {}. See {}",
            found.signature, found.path
        )
    });
    let alone = summary.targets.iter().filter_map(|Row { pair, strength, .. }| {
        Some(format!(
            "{} against {}: {} cases hold something that the implementation does not know, so LLVM was compared only with itself",
            pair.target, pair.oracle, strength.get(&Strength::Itself)?
        ))
    });
    alone.chain(counts).chain(kept).chain(overlaps(summary)).collect()
}

/// A sentence for each target and oracle of which some cases were run, and counted, more than once.
fn overlaps(summary: &Summary) -> Vec<String> {
    let (rows, mut sentences) = (&summary.targets, Vec::new());
    let repeats = rows
        .iter()
        .enumerate()
        .filter(|&(at, row)| rows[..at].iter().any(|earlier| earlier.overlaps(row)));
    add_missing(
        &mut sentences,
        repeats.map(|(_, Row { pair, .. })| {
            format!(
                "{} against {}: runs of one seed share cases, which count twice",
                pair.target, pair.oracle
            )
        }),
    );
    sentences
}

/// The counts of several rows together.
fn total<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Row {
    let mut total = Row::default();
    rows.into_iter().for_each(|row| total.add(row.clone()));
    total
}

fn result(summary: &Summary) -> &'static str {
    ["passed", "failed", "inconclusive"][usize::from(summary.exit_code())]
}

/// The agreed cases and the findings, in a few words.
pub(crate) fn counts(summary: &Summary) -> String {
    let (agreed, new) = (
        total(&summary.targets).agreed,
        summary.findings.iter().filter(|found| !found.known).count(),
    );
    format!("{agreed} cases agreed; findings: {new} new, {} known", summary.findings.len() - new)
}

/// The result in a few words.
pub fn headline(summary: &Summary) -> String {
    format!("{}: {}; problems: {}", result(summary), counts(summary), summary.problems.len())
}
