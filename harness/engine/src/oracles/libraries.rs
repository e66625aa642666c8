//! Where this machine keeps its libLLVMs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

/// Older releases have no target extension types, and cannot tell their own version.
pub(super) const OLDEST: u32 = 16;

/// The one older release that is used. It has typed pointers, and only reads files for `check`.
pub const EARLY: u32 = 14;

/// The library that `scripts/install-llvm assertions` installs. It holds a whole LLVM.
const OPTIONAL: &str = "libllvmlite.so";

/// Whether a library is used only by those who ask for it.
pub(super) fn is_optional(path: &Path) -> bool {
    path.ends_with(OPTIONAL)
}

/// A file that seems to be a libLLVM.
pub(super) struct Library {
    pub(super) path: PathBuf,
    /// The major version, if its name has one.
    pub(super) major: Option<u32>,
}

/// Every libLLVM that is found, once each, the most deliberately installed first.
pub(super) fn search() -> Vec<Library> {
    let list =
        |name| env::var_os(name).map_or(Vec::new(), |list| env::split_paths(&list).collect());
    let places = match env::var_os("BITPARITY_LLVM_PATH") {
        Some(_) => list("BITPARITY_LLVM_PATH"),
        None => {
            let system = ["/usr/local", "/usr/lib64", "/usr/lib", "/opt/homebrew/opt/llvm"];
            let multiarch = format!("/usr/lib/{}-linux-gnu", env::consts::ARCH);
            let mut places = tools().map_or(Vec::new(), |tools| entries(&tools, "llvm-"));
            places.extend(tools().map(|tools| tools.join("assertions")));
            places.extend(list("CONDA_PREFIX").into_iter().chain(list("LD_LIBRARY_PATH")));
            places.extend(
                ["/usr/lib", "/usr/lib64"].iter().flat_map(|d| entries(d.as_ref(), "llvm")),
            );
            places.extend(system.map(PathBuf::from).into_iter().chain([multiarch.into()]));
            places.extend(list("PATH").iter().flat_map(|dir| configured(dir)));
            places
        }
    };
    let mut seen = BTreeSet::new();
    let found = places.iter().filter(|place| place.is_absolute()).flat_map(|place| at(place));
    found
        .filter(|library| library.major.is_none_or(|major| major >= OLDEST || major == EARLY))
        .filter(|library| seen.insert(library.path.clone()))
        .collect()
}

/// The libraries that a path stands for: a file itself, or those of a folder or install prefix.
pub(super) fn at(path: &Path) -> Vec<Library> {
    let mut files = BTreeSet::new();
    if path.is_dir() {
        let folders = [path.into(), path.join("lib"), path.join("lib64")];
        let candidates = folders.iter().flat_map(|folder| entries(folder, "libLLVM"));
        let libraries = candidates.filter(|file| is_whole_library(&name(file)));
        let libraries = libraries.chain(folders.iter().map(|folder| folder.join(OPTIONAL)));
        files.extend(libraries.filter_map(|file| file.canonicalize().ok()));
    } else {
        files.extend(path.canonicalize());
    }
    let files: BTreeSet<_> =
        files.into_iter().map(|file| named_by_script(&file).unwrap_or(file)).collect();
    files.into_iter().map(|path| Library { major: major(&name(&path)), path }).collect()
}

/// The library that a linker script stands for. Rust's toolchain has one beside its libLLVM.
fn named_by_script(file: &Path) -> Option<PathBuf> {
    let text = fs::metadata(file)
        .ok()
        .filter(|facts| facts.len() < 4096)
        .and_then(|_| fs::read_to_string(file).ok())?;
    file.with_file_name(text.trim().strip_prefix("INPUT(")?.strip_suffix(')')?.trim())
        .canonicalize()
        .ok()
}

/// Where `scripts/install-llvm` puts what it installs without root.
fn tools() -> Option<PathBuf> {
    let in_home = || Some(Path::new(&env::var_os("HOME")?).join(".local/share/bitparity"));
    env::var_os("BITPARITY_TOOLS").map(PathBuf::from).or_else(in_home)
}

/// The library folder of each `llvm-config` in a folder of programs.
fn configured(folder: &Path) -> Vec<PathBuf> {
    let ask = |config: PathBuf| {
        let output = Command::new(config).arg("--libdir").stdin(Stdio::null()).output().ok()?;
        Some(String::from_utf8(output.stdout).ok()?.trim().into())
    };
    // An empty or relative entry of PATH would run a program of the current folder.
    let configs = if folder.is_absolute() { entries(folder, "llvm-config") } else { Vec::new() };
    // Those under /usr belong to libraries that are found without starting them.
    let is_elsewhere =
        |config: &PathBuf| config.canonicalize().is_ok_and(|c| !c.starts_with("/usr"));
    configs.into_iter().filter(is_elsewhere).filter_map(ask).collect()
}

fn entries(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut entries: Vec<_> = all.filter(|path| name(path).starts_with(prefix)).collect();
    entries.sort();
    entries
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// Not one component, such as `libLLVMCore.so`, nor `libLLVM-C.so`.
fn is_whole_library(name: &str) -> bool {
    let rest = name.trim_start_matches("libLLVM");
    let versioned =
        rest.strip_prefix('-').is_some_and(|r| r.starts_with(|c: char| c.is_ascii_digit()));
    (versioned || rest.starts_with('.')) && (rest.contains(".so") || rest.ends_with(".dylib"))
}

/// From `libLLVM-17.so.1` or `libLLVM.so.22.1`.
fn major(name: &str) -> Option<u32> {
    let digits = name.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?;
    digits.parse().ok().filter(|_| digits.len() > 1 || name.starts_with("libLLVM-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_gives_each_whole_library_once() {
        let prefix = tempfile::tempdir().unwrap();
        let lib = prefix.path().join("lib");
        fs::create_dir(&lib).unwrap();
        for name in ["libLLVM.so.22.1", "libLLVM-16.so.1", "libLLVMCore.so", "libLLVM-C.so"] {
            fs::write(lib.join(name), "").unwrap();
        }
        fs::write(lib.join("libLLVM-22-rust.so"), "INPUT(libLLVM.so.22.1)\n").unwrap();
        std::os::unix::fs::symlink("libLLVM.so.22.1", lib.join("libLLVM-22.so")).unwrap();
        let found: Vec<_> = at(prefix.path()).iter().map(|l| (name(&l.path), l.major)).collect();
        let expected = [("libLLVM-16.so.1".into(), Some(16)), ("libLLVM.so.22.1".into(), Some(22))];
        assert_eq!(found, expected);
    }
}
