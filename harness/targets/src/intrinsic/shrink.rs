//! Shrinks a case.

use bitparity_model::intrinsics::{Declared, Definition, Usage};
use bitparity_model::types::{Type, TypeId};

use super::case::{Declaration, Instance, Placement, Subject};
use super::naive::only;
use crate::layout::Table;
use crate::layout::shrink::simpler;
use crate::shrink::{edited, shorter};

pub(super) fn smaller_cases(case: &Subject) -> impl Iterator<Item = Subject> {
    let cases: Vec<Subject> = match case {
        Subject::Definitions(definitions) => {
            return Box::new(smaller_definitions(definitions).map(Subject::Definitions))
                as Box<dyn Iterator<Item = Subject>>;
        }
        Subject::Instance(case) if case.is_whole() => {
            let fewer = shorter(&case.overloads).filter_map(|roots| table(&case.types, &roots));
            let instance = |(types, overloads)| Instance { types, overloads, ..case.clone() };
            let simpler = simpler_tables(&case.types, &case.overloads);
            fewer.chain(simpler).map(instance).map(Subject::Instance).collect()
        }
        Subject::Declaration(case) if case.is_whole() => {
            let plainer = [
                Declaration { usage: Usage::Declared, ..case.clone() },
                Declaration { parsed: true, ..case.clone() },
            ];
            let stem = case.name.rsplit_once('.').map(|(stem, _)| stem.into());
            (plainer.into_iter().filter(|plainer| plainer != case))
                .chain(stem.map(|name| Declaration { name, ..case.clone() }))
                .chain(simpler_last(&case.types).map(|types| Declaration { types, ..case.clone() }))
                .filter(Declaration::is_whole)
                .map(Subject::Declaration)
                .collect()
        }
        Subject::Placement(Placement { types, place }) if !types.is_empty() => {
            let placement = |types| Subject::Placement(Placement { types, place: *place });
            simpler_last(types).map(placement).collect()
        }
        _ => Vec::new(),
    };
    Box::new(cases.into_iter())
}

fn table(types: &[Type], roots: &[TypeId]) -> Option<(Table, Vec<TypeId>)> {
    let (types, roots) = only(types, roots);
    Some((types.try_into().ok()?, roots))
}

/// The table with one type made simpler, and without what `roots` then no longer need.
fn simpler_tables(types: &[Type], roots: &[TypeId]) -> Vec<(Table, Vec<TypeId>)> {
    let changes = types.iter().enumerate().rev().flat_map(|(index, ty)| {
        simpler(types, ty).into_iter().map(move |new| edited(&types.to_vec(), |t| t[index] = new))
    });
    changes.filter_map(|types| table(&types, roots)).collect()
}

fn simpler_last(types: &[Type]) -> impl Iterator<Item = Table> + use<> {
    simpler_tables(types, &[TypeId(types.len() as u32 - 1)]).into_iter().map(|(types, _)| types)
}

fn smaller_definitions(definitions: &[Definition]) -> impl Iterator<Item = Vec<Definition>> {
    let changed = definitions.iter().enumerate().flat_map(move |(index, definition)| {
        let results = smaller_lists(&definition.results)
            .map(|results| Definition { results, ..definition.clone() });
        let parameters = smaller_lists(&definition.parameters)
            .map(|parameters| Definition { parameters, ..definition.clone() });
        (results.chain(parameters))
            .map(move |new| edited(&definitions.to_vec(), |all| all[index] = new))
    });
    shorter(definitions).chain(changed)
}

fn smaller_lists(types: &[Declared]) -> impl Iterator<Item = Vec<Declared>> {
    let plain = || Declared::Value("i32".into());
    let others = (0..types.len()).filter(move |&at| types[at] != plain());
    shorter(types).chain(others.map(move |at| edited(&types.to_vec(), |all| all[at] = plain())))
}
