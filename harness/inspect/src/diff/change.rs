//! What differs between two files.

use serde::Serialize;

/// What a change is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A reader is handed something else.
    Meaning,
    /// A reader is handed the same.
    Encoding,
}

/// One entry that differs, or that only one file has.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// What it is a change of.
    pub kind: Kind,
    /// In a container, the member or section that it is in.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub part: String,
    /// The blocks around it, outermost first, by name or else by id.
    pub blocks: Vec<String>,
    /// Where programs are compared: the symbol or the node.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub subject: String,
    /// The entry in the first file.
    pub old: Option<Shown>,
    /// The entry in the second.
    pub new: Option<Shown>,
    /// For two records, the first operand that differs.
    pub operand: Option<usize>,
}

/// An entry of a file.
#[derive(Clone, Debug, Serialize)]
pub struct Shown {
    /// Its first bit.
    pub bit: u64,
    /// Its line in a dump or in the program's text, cut short.
    pub entry: String,
}

impl Change {
    /// One that lies in no block.
    pub(super) fn new(kind: Kind, part: &str, [old, new]: [Option<Shown>; 2]) -> Self {
        let (blocks, subject, operand) = Default::default();
        Self { kind, part: part.into(), blocks, subject, old, new, operand }
    }
}
