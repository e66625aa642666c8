//! Lets the linked worker find its libLLVM where the system's loader would not look, and tells the program
//! what it is built from.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use walkdir::WalkDir;

/// From this crate to the folders that decide what a run does.
const SOURCES: [&str; 3] = ["../../harness", "../../ffi", "../../corpus/cases"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Ok(dir) = env::var("DEP_BITPARITY_SHIM_LIBDIR") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{dir}");
    }
    let is_checkout = SOURCES.iter().all(|folder| Path::new(folder).is_dir());
    let commit = if is_checkout { head() } else { packaged() }.unwrap_or_default();
    let mut hash = sha1_smol::Sha1::from(env!("CARGO_PKG_VERSION"));
    if is_checkout {
        SOURCES.iter().for_each(|folder| add(folder, &mut hash));
    } else {
        hash.update(commit.as_bytes());
    }
    println!("cargo::rustc-env=BITPARITY_COMMIT={commit}");
    println!("cargo::rustc-env=BITPARITY_SOURCES={:.10}", hash.digest().to_string());
}

/// Tests, and whatever tools leave behind, are no part of the program.
fn add(folder: &str, hash: &mut sha1_smol::Sha1) {
    let is_source = |name: &str| {
        !name.starts_with(['.', '_']) && !["tests", "examples", "target"].contains(&name)
    };
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    for entry in
        entries.filter_entry(|entry| is_source(&entry.file_name().to_string_lossy())).flatten()
    {
        if let Ok(contents) = fs::read(entry.path()) {
            println!("cargo::rerun-if-changed={}", entry.path().display());
            hash.update(&contents);
        }
    }
    // A known fault may be added with no other change.
    println!("cargo::rerun-if-changed={}", SOURCES[2]);
}

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git")
        .args(arguments)
        .output()
        .ok()
        .filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().into())
}

fn head() -> Option<String> {
    let log = git(&["rev-parse", "--git-path", "logs/HEAD"]).filter(|log| Path::new(log).exists());
    log.inspect(|log| println!("cargo::rerun-if-changed={log}"));
    let changes =
        git(&[&["--no-optional-locks", "status", "--porcelain", "--"][..], &SOURCES].concat())?;
    Some(
        git(&["rev-parse", "--short=10", "HEAD"])?
            + if changes.is_empty() { "" } else { "-modified" },
    )
}

/// `cargo package` leaves the commit in a file.
fn packaged() -> Option<String> {
    let text = fs::read_to_string(".cargo_vcs_info.json").ok()?;
    Some(text.split_once("\"sha1\": \"")?.1.get(..10)?.into())
}
