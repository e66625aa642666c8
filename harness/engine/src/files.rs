//! Reading and writing files so that nothing is left half-written.

use std::fs::{File, Metadata, Permissions};
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use rustix::fs::{XattrFlags, fremovexattr, fsetxattr};

use crate::{Error, Result};

/// The prefix of files that are still being written. Readers of a folder pass over them.
pub(crate) const UNFINISHED: &str = ".bitparity-";

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    if path != Path::new("-") {
        return fs::read(path).map_err(Error::at(path));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map_err(Error::at(path))?;
    Ok(bytes)
}

/// The same for a file that is read a piece at a time.
pub fn open(path: &Path) -> Result<Box<dyn BufRead>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin().lock()));
    }
    let mut file = BufReader::new(File::open(path).map_err(Error::at(path))?);
    // A folder opens, and fails only when it is read.
    file.fill_buf().map_err(Error::at(path))?;
    Ok(Box::new(file))
}

/// Writes a file whole or not at all, and makes its folder. A file that is replaced hands on its
/// owner and permissions.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, contents, 0o666).map_err(Error::at(path))
}

/// The same, but a new file can be executed.
pub(crate) fn write_program(path: &Path, contents: &[u8]) -> Result<()> {
    replace(path, contents, 0o777).map_err(Error::at(path))
}

/// `mode` is for a new file, before the umask.
fn replace(path: &Path, contents: &[u8], mode: u32) -> io::Result<()> {
    let path = &without_detours(path);
    let old = path.metadata().ok();
    // A device or pipe, such as /dev/stdout, must not be replaced.
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    // Nor must a link.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .permissions(Permissions::from_mode(if old.is_some() { 0o600 } else { mode }))
        .tempfile_in(folder)?;
    file.write_all(contents)?;
    old.iter().try_for_each(|old| inherit(file.as_file(), path, old))?;
    file.persist(path).map(drop).map_err(|error| error.error)
}

/// The file that `path` will name once its folders are made: `new/../a` is `a`.
fn without_detours(path: &Path) -> PathBuf {
    let mut direct = PathBuf::from(".");
    for part in path.components() {
        if part != Component::ParentDir || direct.exists() || !direct.pop() {
            direct.push(part);
        }
    }
    direct
}

/// Lets nobody use `new` who could not use the file at `path`.
fn inherit(new: &File, path: &Path, old: &Metadata) -> io::Result<()> {
    const ACCESS_LIST: &str = "system.posix_acl_access";
    // Only root can give a file away, and others only to their own groups.
    let _ = fchown(new, Some(old.uid()), None);
    let has_group = fchown(new, None, Some(old.gid())).is_ok();
    let mut list = vec![0; 64 << 10];
    match rustix::fs::getxattr(path, ACCESS_LIST, &mut list[..]) {
        Ok(length) => fsetxattr(new, ACCESS_LIST, &list[..length], XattrFlags::empty())?,
        // The folder may have given it one.
        Err(_) => drop(fremovexattr(new, ACCESS_LIST)),
    }
    new.set_permissions(Permissions::from_mode(old.mode() & if has_group { 0o777 } else { 0o700 }))
}

/// An error if writing `output` would replace `input`, by whatever names they go. `-` is the file
/// behind standard input or output.
pub fn keep_apart(input: &Path, output: &Path) -> Result<()> {
    let identity = |path: &Path, standard: &str| {
        let path = if path == Path::new("-") { Path::new(standard) } else { path };
        without_detours(path)
            .metadata()
            .ok()
            .filter(Metadata::is_file)
            .map(|file| (file.dev(), file.ino()))
    };
    match (identity(input, "/dev/stdin"), identity(output, "/dev/stdout")) {
        (Some(read), Some(written)) if read == written => {
            Err(Error::at(output)("the output would replace the input"))
        }
        _ => Ok(()),
    }
}

/// What a folder holds, in order, without hidden files.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).map_err(Error::at(folder))? {
        let entry = entry.map_err(Error::at(folder))?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

/// Copies the files of a folder, each whole, and the one that marks it as finished last.
pub(crate) fn copy_folder(from: &Path, to: &Path, last: &str) -> Result<()> {
    let mut paths = list(from)?;
    paths.sort_by_key(|path| path.ends_with(last));
    for path in paths {
        let metadata = path.symlink_metadata().map_err(Error::at(&path))?;
        if metadata.is_file() {
            let copy = to.join(path.file_name().expect("it was listed"));
            replace(&copy, &read(&path)?, metadata.mode() & 0o777).map_err(Error::at(&copy))?;
        }
    }
    Ok(())
}

/// The SHA-1 of `bytes`, by which libFuzzer names its inputs.
pub fn content_name(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()
}

/// Removes a folder with all that is in it, if it is there.
pub(crate) fn remove(folder: &Path) -> Result<()> {
    if folder.exists() { fs::remove_dir_all(folder).map_err(Error::at(folder)) } else { Ok(()) }
}
