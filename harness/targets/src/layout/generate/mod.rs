//! Makes cases. Nothing here knows which release the oracle is, so that a case can show what one
//! release has and another lacks.

mod mentioned;
mod strings;
mod text;
mod types;

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use bitparity_model::types::Type;
use mentioned::Mentioned;

use super::case::{Layout, MLIR};
use crate::Facts;
use crate::draw::Draw;

pub(super) fn case(u: &mut Unstructured<'_>, facts: &Facts) -> Layout {
    if facts.is_for_two_builds && !facts.data_layouts.is_empty() && u.one_in(16) {
        let triple =
            facts.data_layouts.keys().nth(u.range(0, facts.data_layouts.len() as u32 - 1) as usize);
        return Layout { triple: triple.cloned(), ..Layout::default() };
    }
    // MLIR has no use for invalid input, and each type that it aborts on costs a new process.
    let for_mlir = facts.name == MLIR;
    let as_text = !for_mlir && u.one_in(6);
    let exotic = !for_mlir || u.one_in(64);
    let mut datalayout = strings::data_layout(u, facts, for_mlir || as_text, exotic);
    if for_mlir && !u.one_in(32) {
        datalayout = without_triggers(&datalayout);
    }
    let types = types::table(u, &Mentioned::in_layout(&datalayout), exotic);
    if as_text {
        return Layout { datalayout, text: Some(text::text(u, types)), ..Layout::default() };
    }
    let types = types.try_into().expect("the generator keeps within a table's limits");
    Layout { datalayout, types, ..Layout::default() }
}

/// MLIR keeps the first of two specifiers for one thing, and lacks two of LLVM's defaults.
fn without_triggers(datalayout: &str) -> String {
    let mut heads = BTreeSet::new();
    let all = datalayout.split('-').chain(["i1:8", "a:0:8"]).filter(|one| !one.is_empty());
    let is_first =
        |one: &&str| heads.insert(one.split(':').next().map(|head| head.replace("p0", "p")));
    all.filter(is_first).collect::<Vec<_>>().join("-")
}

/// Types of every kind, mostly valid, for targets that have their own use for them.
pub(crate) fn any_types(u: &mut Unstructured<'_>) -> Vec<Type> {
    types::table(u, &Mentioned::default(), true)
}

/// A data layout that nearly every release accepts.
pub(crate) fn valid_data_layout(u: &mut Unstructured<'_>, facts: &Facts) -> String {
    strings::data_layout(u, facts, true, true)
}
