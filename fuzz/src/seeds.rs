//! Gives `cargo fuzz run` the committed inputs to start from.

use std::env;
use std::path::{Path, PathBuf};

use bitparity_cases::Target;
use bitparity_engine::{Result, files};

/// cargo-fuzz passes `fuzz/corpus/TARGET` unless the user names a corpus, and that one is theirs.
pub(crate) fn plant(target: &Target) -> Result<()> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(Into::into).collect();
    let default = Path::new("fuzz/corpus").join(target.name);
    let Some(folder) = arguments.iter().find(|argument| argument.ends_with(&default)) else {
        return Ok(());
    };
    // `cargo fuzz cmin` is there to remove inputs.
    if arguments.iter().any(|argument| argument.to_string_lossy().starts_with("-merge")) {
        return Ok(());
    }
    for (path, input) in bitparity_corpus::entropy() {
        let seed = folder.join(files::content_name(input));
        if path.parent().is_some_and(|own| own.ends_with(target.name)) && !seed.exists() {
            files::write(&seed, input)?;
        }
    }
    Ok(())
}
