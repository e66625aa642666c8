//! A case.

use bitparity_model::types::TypeId;
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use super::spell;
use super::table::Table;

/// The name that an oracle gives itself if its answers hold [`Answer::mlir`].
pub const MLIR: &str = "mlir";

/// The name of the struct that [`Layout::text`] asks about.
pub const SUBJECT: &str = "t";

/// A case.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize,
)]
#[serde(deny_unknown_fields)]
pub struct Layout {
    /// The data layout string, valid or not.
    pub datalayout: String,
    /// Types to build, valid or not. Each is measured.
    #[serde(default, skip_serializing_if = "Table::is_empty")]
    pub types: Table,
    /// Type definitions to parse, valid or not. The answer is how `%t` is printed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// In place of all else: a triple, to which two builds must give the same default data layout.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub triple: Option<String>,
}

impl Layout {
    /// The line of LLVM's text that sets the data layout.
    pub fn header(&self) -> String {
        format!("target datalayout = {}\n", spell::quoted(&self.datalayout))
    }
}

/// A type of the case, for a summary.
pub(super) fn describe(case: &Layout, id: TypeId) -> String {
    let ty = spell::tidy(&spell::used(&case.types, id));
    match case.datalayout.as_str() {
        "" => format!("`{ty}`"),
        layout => format!("`{ty}` under {layout:?}"),
    }
}
