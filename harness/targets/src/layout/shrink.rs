//! Shrinks a case: first whole parts of it, then the numbers in what is left.

use bitparity_model::types::{Type, TypeId};

use super::Table;
use super::case::Layout;
use crate::shrink::{cuts, edited, shorter, smaller, smaller_u32};

pub(super) fn smaller_cases(case: &Layout) -> impl Iterator<Item = Layout> {
    let layouts = smaller_layouts(&case.datalayout);
    let tables = smaller_tables(&case.types).filter_map(|types| Table::try_from(types).ok());
    let texts = case.text.iter().flat_map(|text| smaller_texts(text).map(Some).chain([None]));
    (tables.map(|types| Layout { types, ..case.clone() }))
        .chain(texts.map(|text| Layout { text, ..case.clone() }))
        .chain(layouts.map(|datalayout| Layout { datalayout, ..case.clone() }))
}

/// `text` without some of the pieces that `separator` divides it into.
fn fewer(text: &str, separator: &str) -> Vec<String> {
    let pieces: Vec<&str> = text.split(separator).collect();
    let texts = shorter(&pieces).map(|pieces| pieces.join(separator));
    texts.filter(|shorter| shorter.len() < text.len()).collect()
}

/// `text` with one of its numbers made smaller.
fn smaller_numbers(text: &str) -> impl Iterator<Item = String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let starts =
        text.match_indices(is_digit).filter(move |(at, _)| !text[..*at].ends_with(is_digit));
    starts.flat_map(move |(start, _)| {
        let rest = text[start..].trim_start_matches(is_digit);
        let value = text[start..text.len() - rest.len()].parse().unwrap_or(u64::MAX);
        smaller(value).map(move |value| format!("{}{value}{rest}", &text[..start]))
    })
}

pub(crate) fn smaller_layouts(text: &str) -> impl Iterator<Item = String> {
    let specifiers: Vec<&str> = text.split('-').collect();
    let mut layouts = fewer(text, "-");
    for (index, specifier) in specifiers.iter().enumerate() {
        if let Some((shorter, _)) = specifier.rsplit_once(':') {
            layouts.push(edited(&specifiers, |list| list[index] = shorter).join("-"));
        }
    }
    layouts.into_iter().chain(smaller_numbers(text))
}

pub(crate) fn smaller_texts(text: &str) -> impl Iterator<Item = String> {
    let words: Vec<&str> = text.split(' ').collect();
    // Runs that start anywhere, so that a whole bracketed type can go, or become the simplest.
    let runs = (1..=words.len().min(12)).rev().flat_map(move |len| {
        let words = words.clone();
        (0..=words.len() - len).flat_map(move |start| {
            [&[][..], &["i8"]]
                .map(|new| [&words[..start], new, &words[start + len..]].concat().join(" "))
        })
    });
    let runs = runs.filter(|shorter| shorter.len() < text.len());
    fewer(text, "\n").into_iter().chain(fewer(text, " ")).chain(runs).chain(smaller_numbers(text))
}

fn smaller_tables(types: &[Type]) -> impl Iterator<Item = Vec<Type>> {
    let fewer = cuts(types.len()).map(|cut| without(types, |index| cut.contains(&index)));
    let simpler = types.iter().enumerate().flat_map(move |(index, ty)| {
        let simpler = simpler(types, ty).into_iter();
        simpler.map(move |ty| edited(&types.to_vec(), |types| types[index] = ty))
    });
    fewer.chain(simpler)
}

/// The table without some types, and without whatever is made of them.
fn without(types: &[Type], removed: impl Fn(usize) -> bool) -> Vec<Type> {
    let (mut kept, mut places) = (Vec::new(), Vec::<Option<TypeId>>::new());
    for (index, ty) in types.iter().enumerate() {
        let stays = !removed(index) && ty.parts().all(|part| places[part.index()].is_some());
        let place = stays.then(|| {
            kept.push(ty.map_parts(|part| places[part.index()].expect("its parts stay")));
            TypeId(kept.len() as u32 - 1)
        });
        places.push(place);
    }
    kept
}

/// Types that are a step nearer to `i1`.
pub(crate) fn simpler(types: &[Type], ty: &Type) -> Vec<Type> {
    let mut simpler = Vec::new();
    simpler.extend((!matches!(ty, Type::Integer(_))).then_some(Type::Integer(8)));
    simpler.extend(ty.parts().map(|part| types[part.index()].clone()));
    match ty.clone() {
        Type::Integer(bits) => simpler.extend(smaller_u32(bits).map(Type::Integer)),
        Type::Byte(bits) => simpler.extend(smaller_u32(bits).map(Type::Byte)),
        Type::Pointer(space) => simpler.extend(smaller_u32(space).map(Type::Pointer)),
        Type::Vector { count, element, scalable } => {
            simpler.extend(scalable.then_some(Type::Vector { count, element, scalable: false }));
            simpler.extend(smaller_u32(count).map(|count| Type::Vector {
                count,
                element,
                scalable,
            }));
        }
        Type::Array { count, element } => {
            simpler.extend(smaller(count).map(|count| Type::Array { count, element }));
        }
        Type::Struct { name, fields, packed } => {
            let record = |name, fields, packed| Type::Struct { name, fields, packed };
            simpler.extend(shorter(&fields).map(|fields| record(name.clone(), fields, packed)));
            simpler.extend(name.is_some().then(|| record(None, fields.clone(), packed)));
            simpler.extend(packed.then(|| record(name, fields, false)));
        }
        Type::Function { result, parameters, variadic } => {
            let function = |parameters, variadic| Type::Function { result, parameters, variadic };
            simpler.extend(shorter(&parameters).map(|parameters| function(parameters, variadic)));
            simpler.extend(variadic.then(|| function(parameters, false)));
        }
        Type::Target { name, types, integers } => {
            let target = |types, integers| Type::Target { name: name.clone(), types, integers };
            simpler.extend(shorter(&types).map(|types| target(types, integers.clone())));
            simpler.extend(shorter(&integers).map(|integers| target(types.clone(), integers)));
            for (at, &integer) in integers.iter().enumerate() {
                let lists =
                    smaller_u32(integer).map(|new| edited(&integers, |list| list[at] = new));
                simpler.extend(lists.map(|integers| target(types.clone(), integers)));
            }
        }
        _ => {}
    }
    simpler
}
