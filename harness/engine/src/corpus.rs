//! Loads stored cases and fuzzer inputs. A file that is neither is kept as damaged, never dropped.

use std::path::{Path, PathBuf};

use bitparity_cases::{Case, Target};
use bitparity_protocol::Finding;

use crate::known::Known;
use crate::oracles::Oracle;
use crate::stored::{CASE_FILE, File, REPORT_FILE, Stored};
use crate::summary::SUMMARY_FILE;
use crate::{Error, Releases, Result, files};

/// How deep folders may nest. This also ends a loop of symbolic links.
const MAX_DEPTH: usize = 16;

/// One file of a corpus.
pub struct Entry {
    /// Where it is.
    pub path: PathBuf,
    /// What it holds.
    pub content: Content,
}

/// What a file of a corpus holds.
pub enum Content {
    /// A regression or a known fault.
    Case(Box<Stored>),
    /// A user's own file, as a case of this target.
    Given(&'static Target, Box<dyn Case>),
    /// A fuzzer's input for this target.
    Entropy(&'static Target, Vec<u8>),
    /// A user's file that holds bitstreams which cannot be had, for this reason.
    Unopened(String),
    /// None of these, for this reason.
    Damaged(String),
}

impl Entry {
    /// A file is a fuzzer's input if its folder is named after a target and it is no `.json`.
    pub fn new(path: PathBuf, bytes: &[u8]) -> Self {
        let folder = path.parent().and_then(Path::file_name).and_then(|name| name.to_str());
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let is_hash = name.len() == 40 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        if let Some((target, case)) = bitparity_cases::of_file(name, bytes) {
            return Self { path, content: Content::Given(target, case) };
        }
        let content = match folder.and_then(Target::named).filter(|_| !name.ends_with(".json")) {
            Some(_) if is_hash && files::content_name(bytes) != name => {
                Content::Damaged("its contents no longer have the SHA-1 that it is named by".into())
            }
            Some(target) => Content::Entropy(target, bytes.to_vec()),
            None => Stored::parse(bytes).map(Box::new).map_or_else(Content::Damaged, Content::Case),
        };
        Self { path, content }
    }
}

/// The entries of files that are built into the program.
pub fn built_in(files: Vec<(PathBuf, &[u8])>) -> Vec<Entry> {
    files.into_iter().map(|(path, bytes)| Entry::new(path, bytes)).collect()
}

/// The entries of a file, a finding's folder, a run's output, a corpus, or any folder of these.
pub fn load(path: &Path) -> Result<Vec<Entry>> {
    load_with(path, |entry, _| vec![entry])
}

/// As [`load`], but `unpack` gives the entries that each file stands for, from its own and its bytes.
pub fn load_with(path: &Path, unpack: fn(Entry, &[u8]) -> Vec<Entry>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    gather(path, 0, &mut |path, bytes| {
        entries.extend(unpack(Entry::new(path.into(), bytes), bytes))
    })?;
    // A folder of programs, such as LLVM's tests, holds much else that was never meant for a case.
    if entries.iter().any(|entry| matches!(entry.content, Content::Given(..))) {
        let is_json = |path: &Path| path.extension().is_some_and(|extension| extension == "json");
        entries
            .retain(|entry| !matches!(entry.content, Content::Damaged(_)) || is_json(&entry.path));
    }
    Ok(entries)
}

fn gather(path: &Path, depth: usize, each: &mut dyn FnMut(&Path, &[u8])) -> Result<()> {
    if !path.is_dir() {
        each(path, &files::read(path)?);
        return Ok(());
    }
    if depth == MAX_DEPTH {
        return Err(Error::at(path)(format!("folders nest deeper than {MAX_DEPTH}")));
    }
    let mut children = files::list(path)?;
    let has = |name| path.join(name).exists();
    let is_case = |child: &PathBuf| child.extension().is_some_and(|extension| extension == "json");
    if has("Cargo.toml") && has("cases") {
        // The committed corpus is also a crate.
        children.retain(|child| child.ends_with("cases") || child.ends_with("entropy"));
    } else if has(SUMMARY_FILE) || has(CASE_FILE) && has(REPORT_FILE) {
        // Jobs and findings have logs, reproducers and a fuzzer's artifacts beside their cases.
        children.retain(|child| child.is_dir() || is_case(child));
        children.retain(|child| !child.ends_with(SUMMARY_FILE) && !child.ends_with("artifacts"));
    }
    children.iter().try_for_each(|child| gather(child, depth + 1, each))
}

/// A fault of upstream's that does not fail a run.
#[derive(Clone, Debug)]
pub struct KnownFault {
    /// The name of its witness's file.
    pub id: String,
    /// Its witness.
    pub path: PathBuf,
    target: String,
    oracle: String,
    releases: Releases,
    /// A fault that shows without assertions may show with them too, in other cases than its witness.
    needs_assertions: bool,
    pub(crate) entry: Known,
}

impl KnownFault {
    pub(crate) fn of(entry: &Entry) -> Option<Self> {
        let Content::Case(stored) = &entry.content else { return None };
        Some(Self {
            id: entry.path.file_stem()?.to_string_lossy().into(),
            path: entry.path.clone(),
            target: stored.target.name.into(),
            oracle: stored.oracle.clone(),
            releases: stored.releases.clone()?,
            needs_assertions: stored.assertions == Some(true),
            entry: stored.known.clone()?,
        })
    }

    /// That of a case file, if it is a witness. The case is not read, so this needs no target's code.
    pub fn of_file(path: PathBuf, bytes: &[u8]) -> Result<Option<Self>> {
        let File { target, oracle, releases, assertions, known, .. } =
            File::heading(bytes).map_err(Error::at(&path))?;
        let id = path.file_stem().unwrap_or_default().to_string_lossy().into();
        let needs_assertions = assertions == Some(true);
        Ok(releases.zip(known).map(|(releases, entry)| Self {
            id,
            path,
            target,
            oracle,
            releases,
            needs_assertions,
            entry,
        }))
    }

    pub(crate) fn covers(&self, target: &Target, oracle: &Oracle, finding: &Finding) -> bool {
        self.target == target.name && self.is_of(oracle) && self.entry.shows_in(finding)
    }

    pub(crate) fn is_of(&self, oracle: &Oracle) -> bool {
        self.oracle == oracle.kind()
            && self.releases.contains(oracle.major())
            && (oracle.has_assertions() || !self.needs_assertions)
    }
}

/// The known faults among `entries`.
pub fn known_faults(entries: &[Entry]) -> Vec<KnownFault> {
    entries.iter().filter_map(KnownFault::of).collect()
}

/// Refuses a corpus with a damaged file, where that might have been a known fault.
pub fn require_intact(entries: &[Entry]) -> Result<()> {
    entries.iter().try_for_each(|entry| match &entry.content {
        Content::Damaged(why) => Err(Error::at(&entry.path)(why)),
        _ => Ok(()),
    })
}
