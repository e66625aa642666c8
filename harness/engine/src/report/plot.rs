//! Distinct findings against cases run, as the coordinates of a picture.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::summary::Row;

/// The size of the area within the axes.
const WIDTH: f64 = 880.0;
const HEIGHT: f64 = 260.0;

#[derive(Serialize)]
pub(super) struct Plot<'a> {
    width: f64,
    height: f64,
    /// Each tick's label and place.
    x_ticks: Vec<(String, f64)>,
    y_ticks: Vec<(usize, f64)>,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    target: &'a str,
    findings: usize,
    cases: u64,
    /// The cases that it took to find the last.
    last: Option<u64>,
    /// An SVG path.
    path: String,
}

impl<'a> Plot<'a> {
    /// A line for each target, from its rows of generated cases. None if there are no such rows.
    pub(super) fn of(targets: &[(&'a str, Vec<&Row>)]) -> Option<Self> {
        let curves: Vec<_> = targets.iter().map(|(name, rows)| (*name, curve(rows))).collect();
        let most_cases = curves.iter().map(|(_, (cases, _))| *cases).max().filter(|&n| n > 0)?;
        let most_findings = curves.iter().map(|(_, (_, steps))| steps.len()).max()?.max(1);
        let decades = (most_cases as f64).log10().ceil().max(1.0);
        let step = (0..).flat_map(|n| [1, 2, 5].map(|m| m * 10_usize.pow(n)));
        let step = step.into_iter().find(|step| most_findings <= step * 6)?;
        let top = most_findings.next_multiple_of(step);
        let x = |cases: u64| (WIDTH * (cases.max(1) as f64).log10() / decades).round();
        let y = |findings: usize| (HEIGHT * (1.0 - findings as f64 / top as f64)).round();

        let line = |(target, (cases, steps)): (&'a str, (u64, Vec<u64>))| {
            let rises = steps.iter().zip(1..).map(|(&at, n)| format!("H{}V{}", x(at), y(n)));
            let path = format!("M0 {HEIGHT}{}H{}", rises.collect::<String>(), x(cases));
            Line { target, findings: steps.len(), cases, last: steps.last().copied(), path }
        };
        let x_tick = |decade: usize| {
            let unit = ["", "k", "M", "G", "T", "P", "E"][decade / 3];
            (format!("1{}{unit}", "0".repeat(decade % 3)), WIDTH * decade as f64 / decades)
        };
        Some(Self {
            width: WIDTH,
            height: HEIGHT,
            x_ticks: (0..=decades as usize).map(x_tick).collect(),
            y_ticks: (0..=top).step_by(step).map(|findings| (findings, y(findings))).collect(),
            lines: curves.into_iter().filter(|(_, (cases, _))| *cases > 0).map(line).collect(),
        })
    }
}

/// How many cases were generated, and after how many each finding first showed, ascending. Rows
/// count as having run side by side, so the order in which they were merged does not matter.
fn curve(rows: &[&Row]) -> (u64, Vec<u64>) {
    let is_generated = |row: &&&Row| !matches!(&*row.source, "replay" | "triage");
    let rows: Vec<_> = rows.iter().filter(is_generated).collect();
    let in_all =
        |each: u64| rows.iter().map(|row| row.cases.min(each)).fold(0, u64::saturating_add);
    let mut earliest = BTreeMap::new();
    for (id, &after) in rows.iter().flat_map(|row| &row.found_after) {
        earliest.entry(id).and_modify(|least| *least = after.min(*least)).or_insert(after);
    }
    let mut steps: Vec<_> = earliest.into_values().map(in_all).collect();
    steps.sort_unstable();
    (in_all(u64::MAX), steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(source: &str, cases: u64, found: &[(&str, u64)]) -> Row {
        let found_after = found.iter().map(|&(id, after)| (id.into(), after)).collect();
        Row { source: source.into(), cases, found_after, ..Row::default() }
    }

    #[test]
    fn a_finding_counts_once_and_where_it_first_showed() {
        let long = row("run", 1000, &[("a", 30), ("b", 500)]);
        let (short, stored) = (row("libfuzzer", 100, &[("a", 5)]), row("replay", 7, &[]));
        assert_eq!(curve(&[&long, &short, &stored]), (1100, vec![10, 600]));
        assert!(Plot::of(&[("decode", vec![&stored])]).is_none());

        let plot = Plot::of(&[("decode", vec![&row("run", 100, &[("a", 10)])])]).unwrap();
        assert_eq!(plot.lines[0].path, "M0 260H440V0H880");
    }
}
