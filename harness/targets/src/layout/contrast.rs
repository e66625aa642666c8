//! Holds two builds against each other.

use bitparity_model::types::TypeId;
use bitparity_protocol::{Finding, Outcome, Stop};

use super::calls::{DEFAULT_LAYOUT, MEASURE};
use super::case::{Layout, describe};
use super::{reached, reproducer};
use crate::Sides;
use crate::contrast::{same, verdicts};

/// What one release, or only a linked LLVM, can tell.
const OPTIONAL: &[&str] = &[
    "stack_align",
    "function_align",
    "follows_function",
    "mangling",
    "bits",
    "store_bytes",
    "alloc_bytes",
    "offsets",
    "index_bits",
    "unstable",
    "external_state",
];

pub(super) fn layouts(case: &Layout, sides: &mut Sides<'_>) -> Result<(), Stop> {
    match &case.triple {
        Some(triple) => defaults(triple, sides),
        None => {
            measures(case, sides).map_err(|stop| stop.reproduced_by(|| reproducer::of_case(case)))
        }
    }
}

fn defaults(triple: &String, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let answers = sides.both(DEFAULT_LAYOUT, triple)?;
    let Some([base, other]) = verdicts("a triple", answers)?.filter(|[base, other]| base != other)
    else {
        return Ok(());
    };
    let only = |own: &str, other: &str| {
        let alone: Vec<_> =
            own.split('-').filter(|one| other.split('-').all(|its| its != *one)).collect();
        if alone.is_empty() { "nothing".into() } else { alone.join("-") }
    };
    let change = format!("gains {} and loses {}", only(&other, &base), only(&base, &other));
    let summary = format!("the default data layout of {triple} {change}");
    let finding = Finding::divergence(format!("a default data layout {change}"), summary);
    Err(Finding { reproducer: reproducer::of_triple(triple, &other), ..finding.sides(base, other) }
        .into())
}

fn measures(case: &Layout, sides: &mut Sides<'_>) -> Result<(), Stop> {
    let answers = sides.both(MEASURE, case)?;
    let of = |what: String| {
        move |mut stop: Stop| {
            if let Stop::Finding(finding) = &mut stop {
                finding.summary = format!("for {what}: {}", finding.summary);
            }
            stop
        }
    };
    same("data layout", &answers.each_ref().map(|one| &one.datalayout), OPTIONAL)
        .map_err(of(format!("{:?}", case.datalayout)))?;
    for (id, ty) in (0..).map(TypeId).zip(case.types.iter()) {
        let pair = answers.each_ref().map(|one| one.types.get(id.index()));
        same(reached::subject(ty), &pair, OPTIONAL).map_err(|stop| {
            let stop = of(describe(case, id))(stop);
            match pair.map(|one| one.and_then(Outcome::accepted)) {
                [Some(base), Some(other)] => {
                    stop.reproduced_by(|| reproducer::of_type(case, id, base, other))
                }
                _ => stop,
            }
        })?;
    }
    same("text", &answers.each_ref().map(|one| &one.text), &[])?;
    same("MLIR", &answers.each_ref().map(|one| &one.mlir), &[])
}
