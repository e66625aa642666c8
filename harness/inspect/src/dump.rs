//! Lists a file's entries with their bits, as it reads them.

use std::io::{self, Write};

use bitparity_bitstream::{Abbreviation, Dialect, Entry, ReadError, Reader};
use bitparity_model::Bytes;
use serde::Serialize;

use crate::module;

/// Deeper blocks are indented no further, so that output stays linear in the input.
const MAX_INDENT: usize = 16;

/// How to write each entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A line for a person.
    Text,
    /// A line of JSON.
    Json,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Line<'a> {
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
        id_width: u32,
        words: u32,
    },
    Skipped {
        block: u32,
        words: u32,
    },
    End {
        block: u32,
    },
    Define {
        block: Option<u32>,
        id: u32,
        definition: &'a Abbreviation,
    },
    Record {
        block: Option<u32>,
        abbreviation: Option<u32>,
        code: u32,
        operands: &'a [u64],
        #[serde(skip_serializing_if = "Option::is_none")]
        blob: Option<Bytes>,
    },
    Trailing {
        bytes: u64,
    },
    Error {
        rule: &'static str,
        message: String,
    },
}

struct Printer<W> {
    out: W,
    style: Style,
}

/// Writes the entries of `file`, which may have any magic number and ExtArray. If it does not
/// read to its end, the entries before the fault are written and the fault is returned.
pub fn dump(file: &[u8], style: Style, out: impl Write) -> io::Result<Result<(), ReadError>> {
    let mut printer = Printer { out, style };
    let read = match Reader::new(file, Dialect::ExtArray) {
        Ok(reader) => printer.entries(reader)?,
        Err(error) => Err(error),
    };
    if let (Err(error), Style::Json) = (&read, style) {
        let line = Line::Error { rule: error.rule().name(), message: error.to_string() };
        printer.line(error.place().bit, 0, &line)?;
        printer.end(None)?;
    }
    printer.out.flush()?;
    Ok(read)
}

impl<W: Write> Printer<W> {
    fn entries(&mut self, mut reader: Reader<'_>) -> io::Result<Result<(), ReadError>> {
        if let Some(wrapper) = reader.wrapper() {
            let bitparity_bitstream::Wrapper { version, offset, size, cpu_type, .. } = wrapper;
            self.line(0, 0, &Line::Wrapper { version, offset, size, cpu_type })?;
            self.end(None)?;
        }
        let first = reader.bit();
        self.line(first - 32, 0, &Line::Magic { bytes: Bytes(reader.magic().into()) })?;
        self.end(None)?;
        loop {
            let (bit, block, mut depth) = (reader.bit(), reader.block(), reader.depth());
            if let Some(bytes) = module::ignored_tail(&reader).filter(|_| bit > first) {
                self.line(bit, 0, &Line::Trailing { bytes })?;
                return self.end(None).map(Ok);
            }
            let line = match reader.read() {
                Ok(Some(entry)) => line(entry, block),
                end => return Ok(end.map(drop)),
            };
            depth -= usize::from(matches!(line, Line::End { .. }));
            self.line(bit, depth, &line)?;
            let name = match line {
                _ if self.style == Style::Json => None,
                Line::Enter { block, .. } => module::block_name(&reader, block),
                Line::Record { block: Some(block), code, .. } => reader
                    .block_info()
                    .get(&block)
                    .and_then(|info| info.record_name(code))
                    .map(module::shown),
                _ => None,
            };
            self.end(name)?;
        }
    }

    fn line(&mut self, bit: u64, depth: usize, line: &Line<'_>) -> io::Result<()> {
        #[derive(Serialize)]
        struct Placed<'a> {
            #[serde(flatten)]
            line: &'a Line<'a>,
            bit: u64,
        }
        let out = &mut self.out;
        if self.style == Style::Json {
            return Ok(serde_json::to_writer(out, &Placed { line, bit })?);
        }
        write!(out, "{bit:>9}  {:1$}", "", 2 * depth.min(MAX_INDENT))?;
        match line {
            Line::Wrapper { version, offset, size, cpu_type } => {
                write!(out, "wrapper version={version} offset={offset} size={size}")?;
                cpu_type.iter().try_for_each(|cpu| write!(out, " cpu={cpu:#x}"))
            }
            Line::Magic { bytes } => write!(out, "magic {bytes}"),
            Line::Enter { block, id_width, words } => {
                write!(out, "block {block} width={id_width} words={words}")
            }
            Line::Skipped { block, words } => write!(out, "skipped block {block} words={words}"),
            Line::End { .. } => write!(out, "end"),
            Line::Define { id, definition, .. } => write!(out, "define {id} = {definition}"),
            Line::Record { abbreviation, code, operands, blob, .. } => {
                write!(out, "record {code}")?;
                abbreviation.iter().try_for_each(|id| write!(out, " abbreviation={id}"))?;
                write!(out, " {operands:?}")?;
                blob.iter().try_for_each(|blob| write!(out, " blob=\"{}\"", blob.escape_ascii()))
            }
            Line::Trailing { bytes } => write!(out, "trailing bytes={bytes}"),
            Line::Error { message, .. } => write!(out, "error: {message}"),
        }
    }

    fn end(&mut self, comment: Option<String>) -> io::Result<()> {
        comment.iter().try_for_each(|comment| write!(self.out, "  ; {comment}"))?;
        self.out.write_all(b"\n")
    }
}

fn line<'r>(entry: Entry<'r, '_>, block: Option<u32>) -> Line<'r> {
    match entry {
        Entry::Enter(header) => {
            Line::Enter { block: header.id, id_width: header.id_width, words: header.words }
        }
        Entry::Skipped(header) => Line::Skipped { block: header.id, words: header.words },
        Entry::End { block, .. } => Line::End { block },
        Entry::Define { id, abbreviation } => Line::Define { block, id, definition: abbreviation },
        Entry::Record(record) => Line::Record {
            block,
            abbreviation: record.abbreviation,
            code: record.code,
            operands: record.operands,
            blob: record.blob.map(Into::into),
        },
    }
}
