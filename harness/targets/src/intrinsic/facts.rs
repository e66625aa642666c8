//! What an oracle tells the generator.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use bitparity_model::intrinsics::{Descriptor, Intrinsic};
use serde::{Deserialize, Serialize};

use super::reached;

/// The intrinsics of an oracle.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Known {
    pub(super) intrinsics: Vec<Intrinsic>,
    pub(super) has_mmx: bool,
    pub(super) language: Option<Language>,
    #[serde(skip)]
    by_kind: OnceLock<Vec<Vec<usize>>>,
}

impl Known {
    /// `has_mmx` says whether there is a type `x86_mmx`. Without TableGen there is no `language`.
    pub fn new(intrinsics: Vec<Intrinsic>, has_mmx: bool, language: Option<Language>) -> Self {
        Self { intrinsics, has_mmx, language, by_kind: OnceLock::new() }
    }

    /// For each kind of descriptor, the intrinsics that have one. Some kinds are in two of 16,000.
    pub(super) fn by_kind(&self) -> &[Vec<usize>] {
        self.by_kind.get_or_init(|| {
            let mut groups = BTreeMap::<_, Vec<_>>::new();
            for (index, intrinsic) in self.intrinsics.iter().enumerate() {
                for &descriptor in &intrinsic.descriptors {
                    let any = if let Descriptor::Any { kind, .. } = descriptor {
                        Some(kind as u8)
                    } else {
                        None
                    };
                    groups
                        .entry((reached::descriptor_kind(descriptor), any))
                        .or_default()
                        .push(index);
                }
            }
            groups.values_mut().for_each(Vec::dedup);
            groups.into_values().collect()
        })
    }
}

/// What one TableGen's definitions may be made of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Language {
    /// The value types.
    pub value_types: Vec<ValueType>,
    /// The subclasses of `LLVMType`.
    pub classes: Vec<String>,
}

/// A record of `ValueTypes.td`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ValueType {
    /// Its name.
    pub name: String,
    /// Its `Size`.
    pub bits: u64,
    /// Whether the `IIT_` records cover it. Before LLVM 17 there are none.
    pub coded: Option<bool>,
    /// Whether a real intrinsic has it.
    pub used: bool,
}
