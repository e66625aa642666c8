//! What a record means: its line of the program, its text, its symbol's name, the number of its type,
//! or its structured fields.

use std::collections::{HashMap, VecDeque};

use bitparity_ir::codes::block::{METADATA_KINDS, MODULE, STRTAB, TYPES, VALUE_SYMTAB};
use bitparity_ir::codes::ty::{NUMENTRY, STRUCT_NAME};
use bitparity_ir::codes::{MAGIC, SYMBOLS, metadata, module, value_symtab};
use bitparity_ir::structured::{self, Field, Value};

use crate::ir;
use crate::listing::walk::Step;
use crate::listing::{Entry, Record};
use crate::names::shown;

/// Each string table of a file, and its first bit.
#[derive(Default)]
pub(super) struct Strings(VecDeque<(u64, Vec<u8>)>);

impl Strings {
    pub(super) fn see(&mut self, step: &Step<'_>) {
        if let (Some(STRTAB), Some(Record { blob: Some(blob), .. })) =
            (step.block, step.line.record())
        {
            self.0.push_back((step.bit, blob.to_vec()));
        }
    }
}

pub(super) struct Comments {
    is_ir: bool,
    strings: Strings,
    /// By the first bit of their records.
    lines: HashMap<u64, String>,
    version: u64,
    next_type: u64,
}

impl Comments {
    pub(super) fn new(magic: [u8; 4], strings: Strings, lines: HashMap<u64, String>) -> Self {
        Self { is_ir: magic == MAGIC, strings, lines, version: 0, next_type: 0 }
    }

    pub(super) fn line(&mut self, bit: u64) -> Option<String> {
        self.lines.remove(&bit)
    }

    /// A module's strings are the next table after it.
    fn strings(&self) -> &[u8] {
        self.strings.0.front().map_or(&[], |(_, strings)| strings)
    }

    /// Takes each entry in turn, and gives the fields of a target type under D150371.
    pub(super) fn fields(&mut self, step: &Step<'_>) -> Option<Result<Vec<Field>, String>> {
        if self.strings.0.front().is_some_and(|(bit, _)| *bit < step.bit) {
            self.strings.0.pop_front();
        }
        if let Entry::Enter { block: TYPES, .. } = step.line.entry {
            self.next_type = 0;
        }
        let record = step.line.record().filter(|record| {
            self.is_ir && step.block == Some(TYPES) && ir::has_fields(record.code, &record.operands)
        })?;
        let after_list = |operands: &'_ [u64]| {
            Some(1 + usize::try_from(*operands.first()?).ok()?.min(operands.len()))
        };
        let rest = (0..2).try_fold(&record.operands[..], |rest, _| rest.get(after_list(rest)?..));
        Some(
            structured::decode(rest.unwrap_or_default(), self.strings())
                .map_err(|error| error.to_string()),
        )
    }

    pub(super) fn remark(
        &mut self,
        block: Option<u32>,
        record: &Record<'_>,
        fields: Option<Result<Vec<Field>, String>>,
    ) -> Option<String> {
        match (block.filter(|_| self.is_ir), record.code, &record.operands[..]) {
            (Some(TYPES), code, _) if code != NUMENTRY && code != STRUCT_NAME => {
                self.next_type += 1;
                let fields = fields.map(|fields| {
                    fields.map_or_else(|why| format!(": {why}"), |fields| listed(&fields))
                });
                Some(format!("#{}{}", self.next_type - 1, fields.unwrap_or_default()))
            }
            (Some(MODULE), module::VERSION, &[version]) => {
                self.version = version;
                None
            }
            (Some(MODULE), code, &[offset, length, ..])
                if self.version >= 2 && SYMBOLS.contains(&code) =>
            {
                let name = self.strings().get(offset as usize..)?.get(..length as usize)?;
                Some(format!("@{}", shown(name)))
            }
            (Some(TYPES), STRUCT_NAME, operands) => text(operands, 1),
            // These have a number before their text.
            (Some(METADATA_KINDS), metadata::KIND, [_, name @ ..])
            | (Some(VALUE_SYMTAB), value_symtab::ENTRY | value_symtab::BBENTRY, [_, name @ ..]) => {
                text(name, 1)
            }
            (.., operands) => text(operands, 4),
        }
    }
}

/// The printable characters that the operands end in, if there are enough, and at most two others.
fn text(operands: &[u64], least: usize) -> Option<String> {
    let printable =
        operands.iter().rev().take_while(|operand| (32..127).contains(*operand)).count();
    let text = &operands[operands.len() - printable..];
    (printable >= least && operands.len() - printable <= 2)
        .then(|| format!("\"{}\"", shown(&text.iter().map(|&byte| byte as u8).collect::<Vec<_>>())))
}

/// As the text of D150371 has them, with a type as its number.
fn listed(fields: &[Field]) -> String {
    let field = |Field { key, value }: &Field| {
        let value = match value {
            Value::Type(id) => format!("type #{}", id.0),
            Value::Integer { bits: 1, words } => format!("i1 {}", words[0] == 1),
            Value::Integer { bits: bits @ ..=64, words } => format!("i{bits} {}", words[0]),
            Value::Integer { bits, words } => {
                format!(
                    "i{bits} u0x{}",
                    words.iter().rev().map(|word| format!("{word:016X}")).collect::<String>()
                )
            }
        };
        format!(" {}: {value}", shown(key.as_bytes()))
    };
    format!(" {{{} }}", fields.iter().map(field).collect::<Vec<_>>().join(","))
}
