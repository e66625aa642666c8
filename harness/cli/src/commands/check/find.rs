//! The files that the arguments stand for.

use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use bitparity_engine::Error;
use bitparity_inspect::container::is_named_as_related;
use walkdir::{DirEntry, WalkDir};

pub(super) enum Found {
    Named(PathBuf),
    InFolder(PathBuf),
    /// It cannot be read, and nothing says that it has to do with bitcode.
    Hidden(Error),
    /// It cannot be read, and may hold bitcode.
    Lost(Error),
}

/// In order. Links are followed, and a folder that several lead to is taken once.
pub(super) fn files(arguments: &[PathBuf]) -> Vec<Found> {
    let (mut found, mut folders) = (Vec::new(), HashSet::new());
    for path in arguments {
        if !path.is_dir() {
            found.push(Found::Named(path.clone()));
            continue;
        }
        let is_new = |entry: &DirEntry| {
            let folder = entry.file_type().is_dir().then(|| entry.metadata().ok()).flatten();
            folder.is_none_or(|folder| folders.insert((folder.dev(), folder.ino())))
        };
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        found.extend(walk.filter_entry(is_new).filter_map(|entry| match entry {
            Ok(entry) if entry.file_type().is_dir() => None,
            Ok(entry) if entry.file_type().is_file() => Some(Found::InFolder(entry.into_path())),
            Ok(entry) => Some(unreadable(entry.path(), "it is no regular file")),
            Err(error) if error.loop_ancestor().is_some() => None,
            Err(error) => {
                let (path, cause) = (error.path().unwrap_or(path), error.io_error()?);
                Some(match path.is_symlink() && matches!(path.try_exists(), Ok(false)) {
                    true => unreadable(path, "it is a link to nothing"),
                    false => Found::Lost(Error::at(path)(format_args!("not examined: {cause}"))),
                })
            }
        }));
    }
    found
}

fn unreadable(path: &Path, why: &str) -> Found {
    match is_named_as_related(path) || path.read_link().is_ok_and(|to| is_named_as_related(&to)) {
        true => Found::Lost(Error::at(path)(format_args!("not examined: {why}"))),
        false => Found::Hidden(Error::at(path)(why)),
    }
}
