//! Reading and writing files so that nothing is left half-written.

use std::fs::{self, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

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

/// Writes a file whole or not at all, and makes its folder.
pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    let attempt = || {
        // A device or pipe, such as /dev/stdout, must not be replaced.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, contents);
        }
        // Nor must a link.
        let path = &fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let folder = path.parent().filter(|p| !p.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        file.write_all(contents)?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    attempt().map_err(Error::at(path))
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
            write(&copy, &read(&path)?)?;
            fs::set_permissions(&copy, metadata.permissions()).map_err(Error::at(&copy))?;
        }
    }
    Ok(())
}

/// The SHA-1 of `bytes`, by which libFuzzer names its inputs.
pub fn content_name(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()
}
