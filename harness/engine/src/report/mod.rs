//! A [`Summary`] for people and for CI systems.

mod changes;
mod html;
mod junit;
mod markdown;
mod plot;

pub use html::html;
pub use junit::junit;
pub use markdown::markdown;

use crate::summary::{Row, Summary, add_missing};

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
        format!("{reached}/{}", row.features.len()),
        strengths.join(", "),
    ]
}

/// What the table does not show, a sentence each: skips, unconfirmed findings, idle pairs.
pub fn remarks(summary: &Summary) -> Vec<String> {
    let mut remarks = Vec::new();
    for row in &summary.targets {
        let pair = format!("{} against {}", row.pair.target, row.pair.oracle);
        remarks.extend(
            row.skip_reasons.iter().map(|(why, count)| format!("{pair}: {count} skipped: {why}")),
        );
        if row.unconfirmed > 0 {
            remarks.push(format!(
                "{pair}: {} failures of the oracle did not come again on a fresh worker",
                row.unconfirmed
            ));
        }
    }
    remarks.extend(overlaps(summary));
    let idle = summary.not_applicable.iter();
    remarks.extend(
        idle.map(|pair| format!("{} against {}: not applicable", pair.target, pair.oracle)),
    );
    remarks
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

/// The result in a few words.
pub fn headline(summary: &Summary) -> String {
    let agreed = total(&summary.targets).agreed;
    let new = summary.findings.iter().filter(|found| !found.known).count();
    let result = result(summary);
    let (known, problems) = (summary.findings.len() - new, summary.problems.len());
    format!(
        "{result}: {agreed} cases agreed; findings: {new} new, {known} known; problems: {problems}"
    )
}
