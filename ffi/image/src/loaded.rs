//! The libraries of this process.

use std::ffi::{CStr, OsStr, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, mem};

/// A library of this process, or its program.
#[derive(Clone, Debug)]
pub struct Loaded {
    path: PathBuf,
    base: usize,
}

impl Loaded {
    /// The one that holds `address`.
    pub fn containing(address: usize) -> Option<Self> {
        let loaded = Self::look_up(address)?;
        // The loader knows the program only by the name that it was started under.
        let path = if loaded.is_program() { env::current_exe().ok()? } else { loaded.path };
        Some(Self { path, ..loaded })
    }

    fn look_up(address: usize) -> Option<Self> {
        // SAFETY: all zeros are a valid `Dl_info`. `dladdr` only looks the address up, and its name
        // of a library lives as long as that is loaded.
        unsafe {
            let mut info: libc::Dl_info = mem::zeroed();
            let found = libc::dladdr(address as *const c_void, &mut info) != 0;
            (found && !info.dli_fname.is_null()).then(|| Self {
                path: OsStr::from_bytes(CStr::from_ptr(info.dli_fname).to_bytes()).into(),
                base: info.dli_fbase as usize,
            })
        }
    }

    /// The file that it was loaded from.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What to add to an address in its file.
    pub fn base(&self) -> usize {
        self.base
    }

    /// Whether it is the program itself, as for an LLVM that is linked statically.
    pub fn is_program(&self) -> bool {
        Self::look_up(Self::look_up as *const () as usize).is_some_and(|own| own.base == self.base)
    }
}
