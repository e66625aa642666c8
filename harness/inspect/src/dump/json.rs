//! The lines of `dump --json`.

use bitparity_bitstream::{Abbreviation, Wrapper};
use bitparity_ir::structured::Field;
use bitparity_model::Bytes;
use serde::Serialize;

use crate::listing::Entry;
use crate::listing::walk::{Detail, Step};

#[derive(Serialize)]
pub(super) struct Placed<'a> {
    #[serde(flatten)]
    pub(super) line: &'a Line<'a>,
    pub(super) bit: u64,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Line<'a> {
    Part {
        name: &'a str,
        bytes: usize,
    },
    Wrapper {
        version: u32,
        offset: u32,
        size: u32,
        cpu_type: Option<u32>,
    },
    Magic {
        bytes: Bytes,
    },
    Enter {
        block: u32,
        name: Option<&'a str>,
        id_width: u32,
        words: u32,
    },
    Skipped {
        block: u32,
        words: u32,
    },
    End {
        block: Option<u32>,
    },
    Define {
        block: Option<u32>,
        id: u32,
        definition: &'a Abbreviation,
    },
    Record {
        block: Option<u32>,
        name: Option<&'a str>,
        abbreviation: Option<u32>,
        code: u32,
        operands: &'a [u64],
        #[serde(skip_serializing_if = "Option::is_none")]
        blob: Option<Bytes>,
        #[serde(skip_serializing_if = "Option::is_none")]
        fields: Option<Vec<Field>>,
    },
    Unreadable {
        block: Option<u32>,
        bits: u64,
    },
    Trailing {
        bytes: usize,
    },
    Error {
        rule: &'static str,
        message: String,
    },
}

impl<'a> Line<'a> {
    pub(super) fn wrapper(file: &[u8]) -> Option<Self> {
        let Wrapper { version, offset, size, cpu_type, .. } = Wrapper::strip(file).ok()?.0?;
        Some(Self::Wrapper { version, offset, size, cpu_type })
    }

    pub(super) fn of(
        step: &'a Step<'_>,
        name: Option<&'a str>,
        fields: Option<Result<Vec<Field>, String>>,
    ) -> Self {
        let (block, number) =
            (step.block, if let Detail::Words(n) | Detail::Id(n) = step.detail { n } else { 0 });
        match &step.line.entry {
            &Entry::Enter { block, width } => {
                Self::Enter { block, name, id_width: width, words: number }
            }
            &Entry::Skipped { block, .. } => Self::Skipped { block, words: number },
            Entry::End { .. } => Self::End { block },
            Entry::Define(definition) => Self::Define { block, id: number, definition },
            &Entry::Unreadable { bits, .. } => Self::Unreadable { block, bits },
            Entry::Record(record) => Self::Record {
                block,
                name,
                abbreviation: record.abbreviation,
                code: record.code,
                operands: &record.operands,
                blob: record.blob.as_deref().map(Into::into),
                fields: fields.and_then(Result::ok),
            },
        }
    }
}
