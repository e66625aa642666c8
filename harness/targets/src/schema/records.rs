//! Records of any schema, and the file that they are written to.

use bitparity_model::structured::{Field, SchemaField, Value};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

/// The file that [`Data`] is written to: a block with the abbreviation, if any, and the records,
/// then a block with the abbreviation `[CODE, blob]` and the string table.
pub mod file {
    /// Its magic number.
    pub const MAGIC: [u8; 4] = *b"SDAT";
    /// The id of the first block.
    pub const DATA_BLOCK: u32 = 8;
    /// The id of the second.
    pub const STRTAB_BLOCK: u32 = 23;
    /// The width of abbreviation ids in both.
    pub const ID_WIDTH: u32 = 3;
    /// The code of every record.
    pub const CODE: u32 = 1;
}

/// Records that follow one schema.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(deny_unknown_fields)]
pub struct Data {
    /// The schema.
    pub schema: Vec<SchemaField>,
    /// For each record, the value of each field.
    pub rows: Vec<Vec<Value>>,
    /// Whether the records are written under the schema's abbreviation.
    pub abbreviated: bool,
    /// The width of a type id in it.
    pub type_bits: u32,
    /// What the string table has before the first key is added.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier_strings: Vec<String>,
}

impl Data {
    /// The fields of each record.
    pub fn records(&self) -> impl Iterator<Item = Vec<Field>> {
        let field = |(field, value): (&SchemaField, &Value)| Field {
            key: field.key.clone(),
            value: value.clone(),
        };
        self.rows.iter().map(move |row| self.schema.iter().zip(row).map(field).collect())
    }
}
