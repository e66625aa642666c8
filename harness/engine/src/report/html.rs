//! One page that needs no other file, and runs no script.

use std::collections::BTreeMap;

use minijinja::value::ValueKind;
use minijinja::{AutoEscape, Environment, UndefinedBehavior, Value, context, escape_formatter};
use serde::Serialize;

use super::changes::Changes;
use super::plot::Plot;
use super::{overlaps, result, total};
use crate::lists::add_missing;
use crate::summary::{Found, Pair, Row, Summary};
use crate::text::printable;
use crate::{Error, Result, json};

/// One row of the matrix.
#[derive(Serialize)]
struct TargetView<'a> {
    name: &'a str,
    question: Option<&'static str>,
    total: Row,
    /// One for each oracle.
    cells: Vec<Cell>,
    /// The features by the first part of their names, each with the rest and its agreed cases.
    features: BTreeMap<String, Vec<(String, u64)>>,
    reached: usize,
}

#[derive(Serialize)]
struct Cell {
    oracle: String,
    /// None if the pair was not run.
    counts: Option<Row>,
    applies: bool,
    sources: Vec<String>,
}

#[derive(Serialize)]
struct FindingView<'a> {
    #[serde(flatten)]
    found: &'a Found,
    case_text: Option<String>,
    replay: String,
    /// Upstream's report, if that is an address that is safe to follow.
    link: Option<&'a str>,
    /// Whether the earlier result lacks it.
    is_fresh: bool,
}

/// The summary as a page of HTML, with what has changed since `before`.
pub fn html(summary: &Summary, before: Option<&Summary>) -> Result<String> {
    let pairs = || summary.targets.iter().map(|row| &row.pair).chain(&summary.not_applicable);
    let (mut names, mut oracles) = (Vec::new(), Vec::new());
    add_missing(&mut names, pairs().map(|pair| &*pair.target));
    add_missing(&mut oracles, pairs().map(|pair| &*pair.oracle));
    names.sort_by_key(|name| bitparity_cases::TARGETS.iter().position(|known| known.name == *name));
    oracles.sort_by_key(|oracle| by_release(oracle));
    let rows_of = |name| summary.targets.iter().filter(|row| row.pair.target == name).collect();
    let rows: Vec<(_, Vec<_>)> = names.into_iter().map(|name| (name, rows_of(name))).collect();
    let targets: Vec<_> =
        rows.iter().map(|(name, rows)| target(name, rows, &oracles, summary)).collect();

    let changes = before.map(|before| Changes::between(before, summary));
    let fresh = changes.as_ref().map_or(&[][..], |changes| &changes.findings.gained);
    let findings = summary.findings.iter().map(|found| FindingView {
        found,
        case_text: found.case.as_ref().map(json::readable),
        replay: shell_words::join(
            ["bitparity", "replay", &found.path]
                .into_iter()
                .chain(found.options.iter().map(|word| &**word)),
        ),
        link: found.upstream.as_deref().filter(|address| address.starts_with("https://")),
        is_fresh: fresh.iter().any(|fresh| std::ptr::eq(*fresh, found)),
    });
    let (known, new): (Vec<_>, Vec<_>) = findings.partition(|view| view.found.known);

    let page = context! {
        result => result(summary),
        implementation => summary.implementation,
        version => summary.bitparity,
        commits => summary.commits,
        started => summary.started.as_ref().map(|time| time.replace('T', " ").replace('Z', " UTC")),
        coverage => summary.coverage,
        problems => summary.problems,
        total => total(&summary.targets),
        overlaps => overlaps(summary),
        plot => Plot::of(&rows),
        style => Value::from_safe_string(include_str!("page.css").into()),
        oracles, targets, changes, known, new,
    };
    let rendered = engine().render_str(include_str!("page.html"), page);
    rendered.map_err(|error| Error(format!("cannot write HTML: {error}")))
}

/// `llvm 9.0.1` comes before `llvm 16.0.6`.
fn by_release(oracle: &str) -> (&str, Vec<u32>) {
    let (kind, version) = oracle.split_once(' ').unwrap_or((oracle, ""));
    (kind, version.split('.').map(|part| part.parse().unwrap_or(u32::MAX)).collect())
}

fn target<'a>(name: &'a str, rows: &[&Row], oracles: &[&str], summary: &Summary) -> TargetView<'a> {
    let cell = |&oracle: &&str| {
        let rows: Vec<_> = rows.iter().copied().filter(|row| row.pair.oracle == oracle).collect();
        let mut sources = Vec::new();
        add_missing(&mut sources, rows.iter().map(|row| row.source.clone()));
        let pair = Pair { target: name.into(), oracle: oracle.into() };
        Cell {
            counts: (!rows.is_empty()).then(|| total(rows)),
            applies: !summary.not_applicable.contains(&pair),
            oracle: pair.oracle,
            sources,
        }
    };
    let total = total(rows.iter().copied());
    let mut features = BTreeMap::<_, Vec<_>>::new();
    for (feature, &agreed) in &total.features {
        let (group, rest) = feature.split_once('.').unwrap_or(("", feature));
        features.entry(group.into()).or_default().push((rest.into(), agreed));
    }
    TargetView {
        name,
        question: bitparity_cases::Target::named(name).map(|target| target.question),
        cells: oracles.iter().map(cell).collect(),
        reached: total.features.values().filter(|&&agreed| agreed > 0).count(),
        features,
        total,
    }
}

/// Whatever the template prints is escaped, and has its control characters spelled out.
fn engine() -> Environment<'static> {
    let mut engine = Environment::new();
    engine.set_trim_blocks(true);
    engine.set_lstrip_blocks(true);
    engine.set_undefined_behavior(UndefinedBehavior::SemiStrict);
    engine.set_auto_escape_callback(|_| AutoEscape::Html);
    engine.set_formatter(|out, state, value| match value.as_str() {
        Some(text) if value.kind() == ValueKind::String && !value.is_safe() => {
            escape_formatter(out, state, &Value::from(printable(text)))
        }
        _ => escape_formatter(out, state, value),
    });
    engine.add_filter("grouped", grouped);
    engine
}

/// `1,234,567`.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
