//! Keeps what was read from an installation's definitions. A cache that cannot be read or written
//! only costs time.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use crate::installed::{DEFINITIONS, TableGen};

/// The name changes with this program, with TableGen, and with any file of definitions.
fn path(tablegen: &TableGen, what: &str) -> Option<PathBuf> {
    let in_home = || Some(Path::new(&env::var_os("HOME")?).join(".cache"));
    let folder = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|f| f.is_absolute());
    let folder = folder.or_else(in_home)?.join("bitparity");

    let beside = fs::read_dir(tablegen.include.join(DEFINITIONS).parent()?).ok()?;
    let mut files: Vec<_> = beside.flatten().map(|entry| entry.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "td"));
    files.sort();
    files.extend([tablegen.include.join("llvm/CodeGen/ValueTypes.td"), tablegen.program.clone()]);
    let mut hash = sha1_smol::Sha1::from(env!("CARGO_PKG_VERSION"));
    for file in files {
        let facts = fs::metadata(&file).ok()?;
        hash.update(format!("{:?}", (file, facts.len(), facts.modified().ok()?)).as_bytes());
    }
    Some(folder.join(format!("{what}-{}-{}.json", tablegen.major, hash.digest())))
}

pub(crate) fn load<T: DeserializeOwned>(tablegen: &TableGen, what: &str) -> Option<T> {
    serde_json::from_str(&fs::read_to_string(path(tablegen, what)?).ok()?).ok()
}

pub(crate) fn save(tablegen: &TableGen, what: &str, value: &impl Serialize) {
    let save = || {
        let path = path(tablegen, what)?;
        fs::create_dir_all(path.parent()?).ok()?;
        let mut file = NamedTempFile::new_in(path.parent()?).ok()?;
        file.write_all(&serde_json::to_vec(value).ok()?).ok()?;
        file.persist(path).ok()
    };
    save();
}
