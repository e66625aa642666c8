//! A case.

use serde::{Deserialize, Serialize};

use super::buildable::Buildable;
use super::table::TypeTable;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Case {
    Module(Buildable),
    Text(String),
    /// A type table, valid or not, that both read.
    Types(TypeTable),
}
