//! The types of a case.

use std::collections::BTreeSet;
use std::ops::Deref;

use bitparity_model::types::{Name, Type};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// The most types that a table may have. LLVM recurses once for each level.
const MAX_TYPES: usize = 4096;
/// The most that one type may have when its shared parts are written out, as LLVM prints them.
const MAX_WEIGHT: usize = 1 << 14;

/// Types that LLVM's API can be asked to build. Each one's parts come before it.
///
/// A type may be invalid in any way that the API has a check for. What only LLVM's parser checks,
/// such as an integer of no bits, belongs in a case's text.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
#[serde(try_from = "Vec<Type>")]
pub struct Table(Vec<Type>);

impl Table {
    /// Whether it has no types.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Deref for Table {
    type Target = [Type];

    fn deref(&self) -> &[Type] {
        &self.0
    }
}

impl TryFrom<Vec<Type>> for Table {
    type Error = String;

    fn try_from(types: Vec<Type>) -> Result<Self, String> {
        Self::check(&types, false).map(|()| Self(types))
    }
}

impl Table {
    /// Whether `types` could be a table. With `numbered`, a struct may have a number for a name.
    pub(crate) fn check(types: &[Type], numbered: bool) -> Result<(), String> {
        let is_name = |name: &Name| match name {
            Name::Text(text) => !text.is_empty() && !text.contains(&0),
            Name::Number(_) => numbered,
        };
        if types.len() > MAX_TYPES {
            return Err(format!("a table may have at most {MAX_TYPES} types"));
        }
        let (mut weights, mut names) = (Vec::with_capacity(types.len()), BTreeSet::new());
        for (index, ty) in types.iter().enumerate() {
            let parts: Option<usize> = ty.parts().map(|part| weights.get(part.index())).sum();
            let why = match (parts, ty) {
                (None, _) => "its parts must come before it",
                (Some(MAX_WEIGHT..), _) => "it is too large when written out",
                (_, Type::Integer(bits) | Type::Byte(bits)) if !(1..=1 << 23).contains(bits) => {
                    "its width must be from 1 to 2^23"
                }
                (_, Type::Pointer(0x100_0000..)) => "its address space must be below 2^24",
                (_, Type::Vector { count: 0, .. }) => "it must have an element",
                (_, Type::Target { name, .. }) if name.contains(&0) => "its name has a zero byte",
                (Some(parts), _) if ty.name().is_none_or(|n| is_name(n) && names.insert(n)) => {
                    weights.push(parts + 1);
                    continue;
                }
                _ => "its name must be a text of its own, with no zero byte",
            };
            return Err(format!("type {index}: {why}"));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_would_harm_an_oracle_does_not_load() {
        let error = |json| serde_json::from_str::<Table>(json).unwrap_err().to_string();
        assert!(error(r#"[{"array":{"count":1,"element":0}}]"#).contains("type 0: its parts"));
        assert!(error(r#"["void",{"integer":0}]"#).contains("type 1: its width"));
        assert!(error(r#"[{"opaque":"a"},{"opaque":"a"}]"#).contains("type 1: its name"));
        let doubling = (0..40).map(|at| format!(r#",{{"struct":{{"fields":[{at},{at}]}}}}"#));
        let doubling = format!(r#"["half"{}]"#, doubling.collect::<String>());
        assert!(error(&doubling).contains("type 14: it is too large"));
    }
}
