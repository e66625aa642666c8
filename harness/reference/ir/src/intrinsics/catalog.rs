//! The intrinsics of one LLVM, by name.

use super::{Descriptor, Intrinsic};

/// Intrinsics, sorted by name.
#[derive(Clone, Debug, Default)]
pub struct Catalog(Vec<Intrinsic>);

impl FromIterator<Intrinsic> for Catalog {
    fn from_iter<I: IntoIterator<Item = Intrinsic>>(intrinsics: I) -> Self {
        let mut sorted = Vec::from_iter(intrinsics);
        sorted.sort_by(|a, b| a.name.cmp(&b.name));
        Self(sorted)
    }
}

impl Catalog {
    /// All of them.
    pub fn intrinsics(&self) -> &[Intrinsic] {
        &self.0
    }

    /// The intrinsic that a function of this name is to LLVM, whatever its type: the one of that
    /// name, or an overloaded one whose name and a dot start it.
    ///
    /// LLVM narrows its table by one dotted part after another and never steps back. So
    /// `llvm.memcpy.i` is no intrinsic, since `llvm.memcpy.inline` starts that way too.
    pub fn lookup(&self, name: &str) -> Option<&Intrinsic> {
        let ends = name.match_indices('.').map(|(at, _)| at).skip(1).chain([name.len()]);
        let first_with = |start: &str| {
            let first = self.0.get(self.0.partition_point(|known| known.name.as_str() < start))?;
            first.name.starts_with(start).then_some(first)
        };
        let found = ends.map_while(|end| first_with(&name[..end])).last()?;
        let is_overloaded = found.descriptors.iter().any(|d| matches!(d, Descriptor::Any { .. }));
        let rest = name.strip_prefix(&found.name)?;
        (rest.is_empty() || is_overloaded && rest.starts_with('.')).then_some(found)
    }
}
