//! The types of a module that lie otherwise in one release than in another.

use bitparity_ir::bitcode::Contents;
use bitparity_ir::{DataLayout, Layout, Layouts, Name, Release};

/// How many types are named.
pub(super) const LISTED: usize = 5;

/// A module as one release reads it.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) contents: &'a Contents,
    pub(super) release: Release,
    pub(super) datalayout: &'a str,
}

pub(super) struct Moved {
    /// The first bit of the type's record.
    pub(super) bit: u64,
    /// Its text in the first release; none if it has only a number, which a writer may change.
    pub(super) text: Option<String>,
    pub(super) how: String,
}

/// Those whose fields move come first. The error is for a data layout that the reference refuses.
pub(super) fn moved(views: [View<'_>; 2]) -> Result<Vec<Moved>, String> {
    let [old_layout, new_layout] = views.map(|View { release, datalayout, .. }| {
        DataLayout::parse(datalayout, release)
            .map_err(|why| format!("bitparity refuses the data layout of LLVM {release}: {why}"))
    });
    let (old_layout, new_layout) = (old_layout?, new_layout?);
    let [(old_types, old_ids), (new_types, new_ids)] =
        views.map(|view| view.contents.module.types.in_release(view.release));
    let (mut old, mut new) =
        (Layouts::new(&old_types, &old_layout), Layouts::new(&new_types, &new_layout));
    let records = views[0].contents.type_bits.iter().zip(&views[1].contents.type_bits);
    let moved = records.filter_map(|(&(old_id, bit), &(new_id, _))| {
        let (old_id, new_id) = (old_ids[old_id.index()]?, new_ids[new_id.index()]?);
        let (old, new) = (old.of(old_id).ok()?, new.of(new_id).ok()?);
        let how = difference(&old, &new)?;
        let text = old_types.brief(old_id).to_string();
        let how = format!("in `{text}`, {how}");
        let is_numbered = matches!(old_types[old_id].name(), Some(Name::Number(_)));
        Some((old.offsets == new.offsets, Moved { bit, text: (!is_numbered).then_some(text), how }))
    });
    let mut moved: Vec<_> = moved.collect();
    moved.sort_by_key(|&(keeps_fields, _)| keeps_fields);
    Ok(moved.into_iter().map(|(_, moved)| moved).collect())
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
