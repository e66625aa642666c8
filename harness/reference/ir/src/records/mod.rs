//! What each record holds, and since which release. The reader, the writer, the parser and the printer
//! all follow these tables, so a field that LLVM adds is one more entry. [`crate::codes`] has the
//! numbers and the names of the records.

pub(crate) mod attributes;
pub(crate) mod context;
pub(crate) mod fields;
pub(crate) mod forms;
pub(crate) mod instructions;
pub(crate) mod nodes;
pub(crate) mod numbers;
pub(crate) mod shapes;
pub(crate) mod symbols;
