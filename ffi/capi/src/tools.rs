//! Where the programs of a libLLVM are.

use std::env;
use std::path::{Path, PathBuf};

/// The folder beside the library's. A system keeps its libraries apart, and may leave their programs to
/// `scripts/install-llvm`. No other build gets those of the system, which would not have its changes.
pub(crate) fn folder(library: &Path, major: &str) -> Option<PathBuf> {
    let library = library.canonicalize().ok()?;
    let in_home = || Some(Path::new(&env::var_os("HOME")?).join(".local/share/bitparity"));
    let installed = env::var_os("BITPARITY_TOOLS").map(PathBuf::from).or_else(in_home);
    let of_system = [Some("/usr/lib".into()), installed]
        .into_iter()
        .flatten()
        .map(|all| all.join(format!("llvm-{major}")));
    let is_of_system = library.starts_with("/usr/lib") || library.starts_with("/usr/lib64");
    let prefixes =
        of_system.filter(|_| is_of_system).chain(library.ancestors().nth(2).map(Into::into));
    prefixes
        .map(|prefix| prefix.join("bin"))
        .find(|bin| ["llvm-as", "llvm-tblgen"].iter().any(|name| bin.join(name).exists()))
}
