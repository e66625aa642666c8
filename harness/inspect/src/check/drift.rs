//! What an LLVM changes in a module as it reads it, without a word.

use std::collections::BTreeSet;

use bitparity_cases::file::DESCRIBE;
use bitparity_cases::layout::Outcome;

use bitparity_cases::protocol::{Implementation, NoAnswer};
use bitparity_ir::module::{Contents, Module};
use bitparity_ir::{DataLayout, Layout, Layouts, Release, Type, Types};
use bitparity_model::Bytes;

use crate::names::shown;

/// How many types, and how many intrinsics, are named.
const LISTED: usize = 5;

/// `contents` is what the file itself says.
pub(super) fn changes(
    oracle: &mut dyn Implementation,
    file: &Bytes,
    contents: &Contents,
    release: Release,
) -> Result<Vec<String>, String> {
    let (read, warnings) = match DESCRIBE.ask(oracle, file) {
        Ok(Outcome::Accepted(read)) => read,
        Err(NoAnswer::Broken(why)) => return Err(why),
        _ => return Ok(vec!["it could not be asked what it changes".into()]),
    };
    // Its tools print these, and go on. It drops debug information that is invalid or too old.
    let mut changes: Vec<_> =
        warnings.iter().map(|words| format!("it only warns: {words}")).collect();
    let written = &contents.module;
    if written.datalayout != read.datalayout {
        let [old, new] = [written, &read].map(|module| module.datalayout.escape_debug());
        changes.push(format!("the data layout \"{old}\" becomes \"{new}\""));
    }
    let producer = contents
        .producer
        .strip_prefix("LLVM")
        .and_then(|version| version.split('.').next()?.parse().ok());
    changes.extend(
        layouts(written, [producer.unwrap_or(release), release], &read.datalayout)
            .unwrap_or_default(),
    );

    let [old, new] = [written, &read].map(|module| {
        let names = module.functions.iter().map(|function| function.symbol.name.as_str());
        names.filter(|name| name.starts_with("llvm.")).collect::<BTreeSet<_>>()
    });
    for (verb, names) in [("drops or replaces", &old - &new), ("brings in", &new - &old)] {
        let listed: Vec<String> =
            names.iter().take(LISTED).map(|name| shown(name.as_bytes())).collect();
        let more =
            names.len().checked_sub(LISTED + 1).map(|more| format!(" and {} more", more + 1));
        changes.extend(
            (!names.is_empty())
                .then(|| format!("it {verb} {}{}", listed.join(", "), more.unwrap_or_default())),
        );
    }
    Ok(changes)
}

/// The structs, and the types of variables, that lie otherwise than for the release that wrote them.
fn layouts(module: &Module, releases: [Release; 2], upgraded: &str) -> Option<Vec<String>> {
    let [old_layout, new_layout] =
        [(module.datalayout.as_str(), releases[0]), (upgraded, releases[1])]
            .map(|(text, release)| DataLayout::parse(text, release).ok());
    let (old_layout, new_layout) = (old_layout?, new_layout?);
    let [(old_types, old_ids), (new_types, new_ids)] =
        releases.map(|release| Types::of_module(module, release));
    let (mut old, mut new) =
        (Layouts::new(&old_types, &old_layout), Layouts::new(&new_types, &new_layout));
    let of_variables: BTreeSet<usize> =
        module.variables.iter().map(|variable| variable.symbol.ty.index()).collect();
    let moved = module.types.iter().enumerate().filter_map(|(index, ty)| {
        let id = new_ids[index]
            .filter(|_| matches!(ty, Type::Struct { .. }) || of_variables.contains(&index))?;
        let how = difference(&old.of(old_ids[index]?).ok()?, &new.of(id).ok()?)?;
        Some((id, how))
    });
    let moved: Vec<_> = moved.collect();
    let listed =
        moved.iter().take(LISTED).map(|(id, how)| format!("in `{}`, {how}", new_types.brief(*id)));
    Some(
        listed
            .chain(
                (moved.len() > LISTED).then(|| format!("{} more types move", moved.len() - LISTED)),
            )
            .collect(),
    )
}

fn difference(old: &Layout, new: &Layout) -> Option<String> {
    let field =
        old.offsets.iter().zip(new.offsets.iter()).enumerate().find(|(_, (old, new))| old != new);
    let words = [
        field.map(|(index, (old, new))| format!("field {index} moves from byte {old} to {new}")),
        (old.alloc_bytes != new.alloc_bytes).then(|| {
            format!("the size goes from {} to {} bytes", old.alloc_bytes, new.alloc_bytes)
        }),
        (old.abi.bytes != new.abi.bytes)
            .then(|| format!("the alignment goes from {} to {}", old.abi.bytes, new.abi.bytes)),
    ];
    words.into_iter().flatten().reduce(|all, more| format!("{all}; {more}"))
}
