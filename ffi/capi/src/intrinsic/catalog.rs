//! The names of a libLLVM's intrinsics.

use std::ffi::{CStr, c_uint};

use bitparity_model::intrinsics::Intrinsic;

use super::descriptors;
use crate::api::Api;

/// No function gives the number of intrinsics, but this one has long had the highest id. The
/// check of the whole tables holds the count against TableGen's.
const LAST: &CStr = c"llvm.xcore.zext";

pub(super) struct Catalog {
    api: &'static Api,
    major: u32,
    /// Sorted by name.
    names: Vec<(&'static str, c_uint)>,
}

/// # Safety
///
/// `id` is that of an intrinsic.
pub(super) unsafe fn base_name(api: &Api, id: c_uint) -> &'static str {
    // SAFETY: the caller's promise; the name is static data of a library that is never unloaded.
    let bytes = unsafe {
        let name = (api.base_name)(id);
        std::slice::from_raw_parts(name.0, name.1)
    };
    str::from_utf8(bytes).unwrap_or_default()
}

impl Catalog {
    pub(super) fn new(api: &'static Api, major: u32) -> Self {
        // SAFETY: the name comes with its length.
        let last = unsafe { (api.lookup_intrinsic)(LAST.as_ptr(), LAST.count_bytes()) };
        // SAFETY: ids have no gaps.
        let named = |id| (unsafe { base_name(api, id) }, id);
        let mut names: Vec<_> = (1..=last).map(named).collect();
        names.sort();
        Self { api, major, names }
    }

    /// LLVM's own lookup does not find every intrinsic of every release.
    pub(super) fn id(&self, name: &str) -> Option<c_uint> {
        let at = self.names.binary_search_by_key(&name, |&(known, _)| known).ok()?;
        Some(self.names[at].1)
    }

    /// Those whose names start with the shortest one that `name` could be an instance of.
    pub(super) fn candidates(&self, name: &str) -> Result<Vec<Intrinsic>, String> {
        let from =
            |stem: &str| &self.names[self.names.partition_point(|&(known, _)| known < stem)..];
        let mut stems = name.match_indices('.').map(|(at, _)| &name[..at]).chain([name]);
        let is_name = |stem: &&str| from(stem).first().is_some_and(|(known, _)| known == stem);
        let Some(stem) = stems.find(is_name).or(name.is_empty().then_some("")) else {
            return Ok(Vec::new());
        };
        let mut found: Vec<_> =
            from(stem).iter().take_while(|(known, _)| known.starts_with(stem)).collect();
        found.sort_by_key(|&(_, id)| id);
        found.into_iter().map(|&(name, id)| self.intrinsic(name, id)).collect()
    }

    /// `id` must be one of this catalog's.
    pub(super) fn intrinsic(&self, name: &str, id: c_uint) -> Result<Intrinsic, String> {
        assert!((1..=self.names.len()).contains(&(id as usize)));
        // SAFETY: the id is an intrinsic's, and the version is the library's own.
        let descriptors = unsafe { descriptors::of(self.api, self.major, id) };
        let descriptors = descriptors.ok_or("its descriptors are of an unknown form")?;
        Ok(Intrinsic { name: name.into(), descriptors })
    }
}
