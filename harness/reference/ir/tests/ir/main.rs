//! The library as its users meet it. No LLVM is needed: each expected value was given by a real
//! one, or by the upstream test that is named.

mod documentation;
mod errors;
mod intrinsics;
mod limits;
mod modules;
mod structured;
mod text;
mod upstream_pr_236540;

use bitparity_ir::{DataLayout, Layout, LayoutError, Layouts, Release, Types};

fn release(name: &str) -> Release {
    name.parse().unwrap()
}

/// The layout of a valid type under a valid data layout.
#[track_caller]
fn layout(release: Release, data_layout: &str, ty: &str) -> Result<Layout, LayoutError> {
    let (data_layout, mut types) =
        (DataLayout::parse(data_layout, release).unwrap(), Types::new(release));
    let id = types.parse(ty, &data_layout).unwrap();
    Layouts::new(&types, &data_layout).of(id)
}

/// The definition that a text is read as, or the error.
fn read(release: Release, text: &str) -> Result<String, String> {
    let mut types = Types::new(release);
    let id = types.parse(text, &DataLayout::new(release)).map_err(|error| error.to_string())?;
    Ok(types.definition(id).to_string())
}
