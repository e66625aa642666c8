//! Lists a file's entries with their bits, as it reads them.

mod comment;
mod json;
mod program;
mod summary;

use std::io::{self, Write};

use bitparity_bitstream::{BLOCKINFO, Dialect};
use bitparity_ir::codes::MAGIC;
use bitparity_model::Bytes;
pub use summary::{Size, sizes};

use crate::container::{Opened, Part};
use crate::listing::offsets::Offsets;
use crate::listing::walk::{Detail, Step, Walker};
use crate::listing::{Entry, Frame, derived};
use crate::names::Names;

/// Deeper blocks are indented no further, so that output stays linear in the input.
const MAX_INDENT: usize = 16;

/// How to write each entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A line for a person, and for `asm`.
    Text,
    /// A line of JSON.
    Json,
}

/// Writes the entries of each part, which may have any magic number and ExtArray. What does not read
/// is written as it is; the first such fault is returned.
pub fn dump(opened: &Opened<'_>, style: Style, mut out: impl Write) -> io::Result<Option<String>> {
    let mut first = None;
    for part in &opened.parts {
        let mut printer = Printer { out: &mut out, style, origin: part.start * 8, fault: None };
        if opened.container.is_some() {
            printer.part(part)?;
        }
        printer.entries(&part.bytes)?;
        first = first.or(printer.fault);
    }
    out.flush().map(|()| first)
}

struct Printer<W> {
    out: W,
    style: Style,
    /// The bit of the file at which the part starts.
    origin: u64,
    fault: Option<String>,
}

impl<W: Write> Printer<W> {
    fn part(&mut self, Part { name, bytes, .. }: &Part<'_>) -> io::Result<()> {
        match self.style {
            Style::Text => self.text(0, 0, format_args!("part ; {name}, {} bytes", bytes.len())),
            Style::Json => self.json(0, &json::Line::Part { name, bytes: bytes.len() }),
        }
    }

    fn entries(&mut self, file: &[u8]) -> io::Result<()> {
        let mut walker = match Walker::new(file, Dialect::ExtArray) {
            Ok(walker) => walker,
            Err(error) => {
                self.error(&error, &Names::default())?;
                let raw = (self.style == Style::Text).then(|| Bytes::from(file));
                return raw
                    .map_or(Ok(()), |bytes| self.text(0, 0, format_args!("raw bytes={bytes}")));
            }
        };
        // The offsets and the strings come after what they are needed for.
        let (mut offsets, mut strings) = (Offsets::default(), comment::Strings::default());
        let mut has_derived = false;
        while let Some(step) = walker.next() {
            offsets.see(step.bit..step.end, &step.line.entry);
            strings.see(&step);
            has_derived |= derived::name(step.block, &step.line.entry).is_some();
        }
        let frame = walker.frame();
        let right = offsets.finish(frame.magic).into_iter().filter(|found| found.is_right);
        let mut right = right.map(|found| found.bit).peekable();

        let mut walker = Walker::new(file, Dialect::ExtArray).expect("it has been opened before");
        let mut names = Names::new(frame.magic);
        let is_explained = self.style == Style::Text && frame.magic == MAGIC;
        let lines = if is_explained { program::lines(file) } else { Default::default() };
        let mut comments = comment::Comments::new(frame.magic, strings, lines);
        let mut end = walker.origin() + 32;
        self.head(file, &frame)?;
        while let Some(mut step) = walker.next() {
            step.line.auto = right.next_if_eq(&step.bit).is_some();
            if let Detail::Error(error) = &step.detail {
                self.error(error, &names)?;
            }
            self.step(&step, &names, &mut comments)?;
            end = step.end;
            if step.block == Some(BLOCKINFO) && step.line.entry.closes_block() {
                names.learn(walker.block_info());
            }
        }
        match self.style {
            Style::Text => {
                let original = (has_derived && frame.magic == MAGIC).then(|| {
                    let sha1 = const_hex::encode(derived::fingerprint(file));
                    format!("original sha1={sha1}  ; by which `asm` sees that the dump is edited")
                });
                frame.tail().chain(original).try_for_each(|line| self.text(end, 0, line))
            }
            Style::Json if frame.trailing.is_empty() => Ok(()),
            Style::Json => self.json(end, &json::Line::Trailing { bytes: frame.trailing.len() }),
        }
    }

    fn head(&mut self, file: &[u8], frame: &Frame) -> io::Result<()> {
        let (bit, bytes) = (frame.wrapper.len() as u64 * 8, Bytes(frame.magic.into()));
        if self.style == Style::Text {
            frame.head().into_iter().try_for_each(|line| self.text(0, 0, line))?;
            return self.text(bit, 0, format_args!("magic {bytes}"));
        }
        json::Line::wrapper(file).iter().try_for_each(|line| self.json(0, line))?;
        self.json(bit, &json::Line::Magic { bytes })
    }

    fn step(
        &mut self,
        step: &Step<'_>,
        names: &Names,
        comments: &mut comment::Comments,
    ) -> io::Result<()> {
        let (name, fields) = (step.line.name(step.block, names), comments.fields(step));
        if self.style == Style::Json {
            return self.json(step.bit, &json::Line::of(step, name, fields));
        }
        let remark = match (&step.detail, &step.line.entry) {
            (Detail::Words(words), _) => Some(format!("{words} words")),
            (Detail::Id(id), _) => Some(format!("abbreviation {id}")),
            (_, Entry::Record(record)) => {
                comments.line(step.bit).or_else(|| comments.remark(step.block, record, fields))
            }
            _ => None,
        };
        match (name, remark) {
            (Some(name), Some(remark)) => {
                self.text(step.bit, step.depth, format_args!("{}  ; {name} {remark}", step.line))
            }
            (Some(name), None) => {
                self.text(step.bit, step.depth, format_args!("{}  ; {name}", step.line))
            }
            (None, Some(remark)) => {
                self.text(step.bit, step.depth, format_args!("{}  ; {remark}", step.line))
            }
            (None, None) => self.text(step.bit, step.depth, &step.line),
        }
    }

    fn error(&mut self, error: &bitparity_bitstream::ReadError, names: &Names) -> io::Result<()> {
        let mut place = error.place().clone();
        place.bit += self.origin;
        let message = format!("{}: {}", names.place(&place), error.rule());
        self.fault.get_or_insert_with(|| message.clone());
        match self.style {
            Style::Text => writeln!(self.out, "; error: {message}"),
            Style::Json => self
                .json(error.place().bit, &json::Line::Error { rule: error.rule().name(), message }),
        }
    }

    fn text(&mut self, bit: u64, depth: usize, line: impl std::fmt::Display) -> io::Result<()> {
        writeln!(self.out, "{:>9}  {:2$}{line}", self.origin + bit, "", 2 * depth.min(MAX_INDENT))
    }

    fn json(&mut self, bit: u64, line: &json::Line<'_>) -> io::Result<()> {
        serde_json::to_writer(&mut self.out, &json::Placed { line, bit: self.origin + bit })?;
        self.out.write_all(b"\n")
    }
}
