//! Makes cases. Nothing here knows which release the oracle is, so that a case can show what one
//! release has and another lacks.

mod strings;
mod text;
mod types;

use arbitrary::Unstructured;
use bitparity_model::types::Type;

use super::{Layout, MLIR, Table};
use crate::draw::Draw;
use crate::protocol::{Description, Facts};

/// The numbers that a data layout mentions. Types use them too, or few specifiers would matter.
#[derive(Default)]
struct Mentioned {
    integers: Vec<u32>,
    vectors: Vec<u32>,
    spaces: Vec<u32>,
}

impl Mentioned {
    fn in_layout(layout: &str) -> Self {
        let mut mentioned = Self::default();
        for specifier in layout.split('-') {
            let list = match specifier.chars().next() {
                Some('i') => &mut mentioned.integers,
                Some('v') => &mut mentioned.vectors,
                Some('p' | 'n') => &mut mentioned.spaces,
                _ => continue,
            };
            let first = specifier.split(':').nth(specifier.starts_with("ni").into());
            let digits = first.unwrap_or_default().trim_matches(|c: char| !c.is_ascii_digit());
            list.extend(digits.parse::<u32>().ok().filter(|number| (1..1 << 23).contains(number)));
        }
        mentioned
    }
}

pub(super) fn case(u: &mut Unstructured<'_>, oracle: &Description) -> Layout {
    // MLIR has no use for invalid input, and each type that it aborts on costs a new process.
    let for_mlir = oracle.name == MLIR;
    let as_text = !for_mlir && u.one_in(6);
    let exotic = !for_mlir || u.one_in(32);
    let datalayout = strings::data_layout(u, &oracle.facts, for_mlir || as_text, exotic);
    let types = types::table(u, &Mentioned::in_layout(&datalayout), exotic);
    if as_text {
        return Layout { datalayout, types: Table::default(), text: Some(text::text(u, types)) };
    }
    let types = types.try_into().expect("the generator keeps within a table's limits");
    Layout { datalayout, types, text: None }
}

/// Types of every kind, mostly valid, for targets that have their own use for them.
pub(crate) fn any_types(u: &mut Unstructured<'_>) -> Vec<Type> {
    types::table(u, &Mentioned::default(), true)
}

/// A data layout that nearly every release accepts.
pub(crate) fn valid_data_layout(u: &mut Unstructured<'_>, facts: &Facts) -> String {
    strings::data_layout(u, facts, true, true)
}
