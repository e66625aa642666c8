//! The functions of a library that holds LLVM without exporting it, as llvmlite's does.

use std::ffi::c_void;
use std::path::Path;
use std::sync::OnceLock;

use bitparity_image::{Function, Image};
use foldhash::HashMap;

/// A process has one LLVM.
static HIDDEN: OnceLock<Hidden> = OnceLock::new();

pub(crate) struct Hidden {
    base: usize,
    functions: Vec<Function<'static>>,
}

impl Hidden {
    /// Reads the full table of symbols of a loaded library. `exported` finds those that it exports.
    pub(crate) fn read(
        path: &Path,
        exported: impl Fn(&str) -> Option<*const c_void>,
    ) -> Option<&'static Self> {
        let image = Box::leak(Box::new(Image::open(path).ok()?));
        let base_by =
            |one: &Function<'_>| (exported(one.name)? as usize).checked_sub(one.address as usize);
        let base = image.exports().iter().find_map(base_by)?;
        HIDDEN.set(Self { base, functions: image.functions() }).ok()?;
        HIDDEN.get()
    }

    /// The address of each function of LLVM's C API, and of its namespace.
    pub(crate) fn addresses(&self) -> HashMap<&'static str, *const c_void> {
        let is_llvms = |one: &&Function<'_>| {
            ["LLVM", "_ZN4llvm", "_ZNK4llvm"].iter().any(|start| one.name.starts_with(start))
        };
        let address = |one: &Function<'_>| (self.base + one.address as usize) as *const c_void;
        self.functions.iter().filter(is_llvms).map(|one| (one.name, address(one))).collect()
    }
}

/// The hidden function that a frame returns to. It allocates nothing, so a signal handler may ask.
pub(crate) fn caller(return_address: usize) -> Option<&'static str> {
    let hidden = HIDDEN.get()?;
    // A call that never returns may be its function's last instruction.
    let call = return_address.checked_sub(hidden.base + 1)? as u64;
    let function = hidden.functions.iter().find(|one| call.wrapping_sub(one.address) < one.size)?;
    // A compiler names the pieces that it splits off with a dot and a suffix.
    function.name.split('.').next()
}
