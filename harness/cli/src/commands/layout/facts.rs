//! What is said of one type. This is the command's JSON.

use bitparity_ir::limits::BRIEF_BYTES;
use bitparity_ir::{DataLayout, LayoutError, Layouts, Type, TypeId, Types};
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub(super) struct Facts {
    #[serde(rename = "type")]
    pub(super) text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sized: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) unsized_because: Option<String>,
    #[serde(flatten)]
    pub(super) sizes: Option<Sizes>,
    #[serde(flatten)]
    pub(super) target: Option<Target>,
    /// If these are a library's, and the model's are others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) model: Option<Box<Facts>>,
}

#[derive(Clone, Serialize)]
pub(super) struct Sizes {
    pub(super) scalable: bool,
    pub(super) bits: u64,
    pub(super) store_bytes: u64,
    pub(super) alloc_bytes: u64,
    pub(super) abi_align: u64,
    pub(super) pref_align: u64,
    pub(super) abi_align_by: String,
    pub(super) pref_align_by: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) offsets: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) index_bits: Option<u32>,
}

#[derive(Clone, Serialize)]
pub(super) struct Target {
    pub(super) layout_type: String,
    pub(super) properties: Vec<String>,
}

pub(super) fn failed(text: &str, error: &str) -> Facts {
    let mut shown: String = text.chars().take(BRIEF_BYTES).collect();
    shown += if shown.len() < text.len() { "..." } else { "" };
    Facts { text: shown, error: Some(error.into()), ..Facts::default() }
}

pub(super) fn of_type(
    id: TypeId,
    types: &Types,
    data_layout: &DataLayout,
    layouts: &mut Layouts<'_>,
) -> Facts {
    let target = types.properties(id).zip(types.layout_type(id).ok());
    let target = target.map(|(properties, layout_type)| Target {
        layout_type: types.brief(layout_type),
        properties: properties.iter().map(|property| property.name().into()).collect(),
    });
    let facts = Facts { text: types.brief(id), target, ..Facts::default() };
    match layouts.of(id) {
        Ok(layout) => {
            let sizes = Sizes {
                scalable: layout.scalable,
                bits: layout.bits,
                store_bytes: layout.store_bytes,
                alloc_bytes: layout.alloc_bytes,
                abi_align: layout.abi.bytes,
                pref_align: layout.preferred.bytes,
                abi_align_by: layout.abi.reason.to_string(),
                pref_align_by: layout.preferred.reason.to_string(),
                offsets: matches!(types[id], Type::Struct { .. }).then(|| layout.offsets.to_vec()),
                index_bits: match types[id] {
                    Type::Pointer(space) => Some(data_layout.pointer(space).index_bits),
                    _ => None,
                },
            };
            Facts { sized: Some(true), sizes: Some(sizes), ..facts }
        }
        Err(why @ LayoutError::Unsized { .. }) => {
            Facts { sized: Some(false), unsized_because: Some(why.to_string()), ..facts }
        }
        Err(error) => Facts { error: Some(error.to_string()), ..facts },
    }
}

impl Facts {
    /// What these have that `other` has not, in words.
    pub(super) fn beside(&self, other: &Self) -> String {
        let (mut phrases, others) = (self.phrases(), other.phrases());
        let is_same = phrases == others;
        phrases.retain(|phrase| !others.contains(phrase));
        match &self.error {
            Some(error) => error.clone(),
            None if is_same => "the same".into(),
            None if phrases.is_empty() => "-".into(),
            None => phrases.join(", "),
        }
    }

    /// Each fact that two sides can differ in, in words. Reasons are not among them.
    pub(super) fn phrases(&self) -> Vec<String> {
        let mut phrases = Vec::new();
        phrases.extend(self.error.as_ref().map(|_| "invalid".into()));
        phrases.extend((self.sized == Some(false)).then(|| "unsized".into()));
        if let Some(sizes) = &self.sizes {
            let vscale = if sizes.scalable { "vscale x " } else { "" };
            phrases.push(format!("{vscale}{} bits", sizes.bits));
            phrases.push(format!("alloc {vscale}{}", sizes.alloc_bytes));
            phrases.push(format!("align {}", sizes.abi_align));
            phrases.push(format!("preferred {}", sizes.pref_align));
            phrases.extend(sizes.offsets.as_ref().map(|offsets| format!("offsets {offsets:?}")));
            phrases.extend(sizes.index_bits.map(|bits| format!("{bits}-bit index")));
        }
        if let Some(target) = &self.target {
            phrases.extend(self.sizes.as_ref().map(|_| format!("as {}", target.layout_type)));
            phrases.extend(target.properties.iter().cloned());
        }
        phrases
    }
}
