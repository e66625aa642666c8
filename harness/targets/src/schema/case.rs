//! A case.

use serde::{Deserialize, Serialize};

use super::lifted::Lifted;
use super::records::Data;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Case {
    Data(Data),
    Lifted(Lifted),
}
