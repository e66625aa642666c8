//! The committed corpus, built in so that an installed program carries it.
//!
//! `cases/` holds regressions and known faults, which last. `entropy/` holds minimized fuzzer
//! inputs, a cache that a campaign can rebuild.

#![forbid(unsafe_code)]

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static CASES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/cases");
static ENTROPY: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/entropy");

/// The path, from the root of a checkout, and the contents of every stored case.
pub fn cases() -> Vec<(PathBuf, &'static [u8])> {
    files(Path::new("corpus/cases"), &CASES)
}

/// The same for every fuzzer input. Each lies in a folder named after its target.
pub fn entropy() -> Vec<(PathBuf, &'static [u8])> {
    files(Path::new("corpus/entropy"), &ENTROPY)
}

fn files(root: &Path, dir: &'static Dir<'_>) -> Vec<(PathBuf, &'static [u8])> {
    let own = dir.files().map(|file| (root.join(file.path()), file.contents()));
    own.chain(dir.dirs().flat_map(|dir| files(root, dir))).collect()
}
