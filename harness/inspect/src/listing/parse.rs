//! Reads the text that `dump` prints. A number at the start of a line is the entry's bit in the file
//! that was dumped, and places nothing. All after a `;` is passed over.

use std::borrow::Cow;

use bitparity_bitstream::{Abbreviation, Op};
use serde::{Deserialize, Serialize};

use super::line::{Entry, Frame, Line, Oddity, Record};
use super::packed::Packed;
use crate::ir::WRAPPER_MAGIC;

/// Whether a text is a dump, as opposed to LLVM's own text.
/// None if no line of it starts with a word.
pub(crate) fn is_listing(text: &str) -> Option<bool> {
    let mut first_words = text.lines().filter_map(|line| Words::new(line).word());
    first_words.next().map(|word| ["magic", "wrapper", "part", "raw"].contains(&word))
}

/// What is left of a line.
#[derive(Clone, Copy)]
struct Words<'a>(&'a str);

/// What was expected, and the rest of the line from there.
type Parsed<'a, T> = Result<T, (&'static str, &'a str)>;

impl<'a> Words<'a> {
    fn new(line: &'a str) -> Self {
        Self(line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()))
    }

    fn rest(&mut self) -> &'a str {
        self.0 = self.0.trim_start();
        if self.0.starts_with(';') { &self.0[..0] } else { self.0 }
    }

    fn expected<T>(mut self, what: &'static str) -> Parsed<'a, T> {
        Err((what, self.rest()))
    }

    fn word(&mut self) -> Option<&'a str> {
        let rest = self.rest();
        let length =
            rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '-').unwrap_or(rest.len());
        self.0 = &self.0[length..];
        (length > 0).then(|| &rest[..length])
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest().strip_prefix(start).map(|after| self.0 = after).is_some()
    }

    fn sign(&mut self, quoted: &'static str) -> Parsed<'a, ()> {
        if self.eat(quoted.trim_matches('`')) { Ok(()) } else { self.expected(quoted) }
    }

    /// A word that `read` makes sense of.
    fn read<T>(
        &mut self,
        what: &'static str,
        read: impl FnOnce(&str) -> Option<T>,
    ) -> Parsed<'a, T> {
        let start = *self;
        read(self.word().unwrap_or_default()).map_or_else(|| start.expected(what), Ok)
    }

    fn number<N: TryFrom<i128>>(&mut self) -> Parsed<'a, N> {
        self.read("a number that fits here", |word| {
            let number =
                word.strip_prefix("0x").map_or(word.parse(), |hex| i128::from_str_radix(hex, 16));
            number.ok()?.try_into().ok()
        })
    }

    fn keyed<N: TryFrom<i128>>(&mut self, key: &'static str) -> Parsed<'a, N> {
        self.sign(key)?;
        self.number()
    }

    fn hex(&mut self) -> Parsed<'a, Vec<u8>> {
        self.read("pairs of hexadecimal digits", |word| const_hex::decode(word).ok())
    }

    /// `bytes=` may have nothing after it.
    fn bytes(&mut self) -> Parsed<'a, Vec<u8>> {
        self.sign("`bytes=`")?;
        if self.0.starts_with(char::is_whitespace) { Ok(Vec::new()) } else { self.hex() }
    }

    fn string(&mut self) -> Parsed<'a, Vec<u8>> {
        self.sign("`\"`")?;
        let mut bytes = Vec::new();
        loop {
            let (plain, rest) = self.0.split_at(self.0.find(['"', '\\']).unwrap_or(self.0.len()));
            bytes.extend(plain.bytes());
            let (byte, length) = match rest.as_bytes() {
                [b'"', ..] => {
                    self.0 = &rest[1..];
                    return Ok(bytes);
                }
                [_, b'n', ..] => (Some(b'\n'), 2),
                [_, b'r', ..] => (Some(b'\r'), 2),
                [_, b't', ..] => (Some(b'\t'), 2),
                [_, byte @ (b'\\' | b'"' | b'\''), ..] => (Some(*byte), 2),
                [_, b'x', ..] => {
                    (rest.get(2..4).and_then(|hex| const_hex::decode(hex).ok()?.pop()), 4)
                }
                _ => (None, 0),
            };
            bytes.push(byte.ok_or(("an escape such as \\x0a, or the closing quote", rest))?);
            self.0 = &rest[length..];
        }
    }

    /// With `grouped`, an array may have its elements in brackets.
    fn op(&mut self, ops: &mut Vec<Op>, grouped: bool) -> Parsed<'a, ()> {
        let start = *self;
        let (word, has_brackets) = (self.word(), self.eat("("));
        let op =
            match (word.unwrap_or_default(), has_brackets) {
                ("literal", true) => Op::Literal(self.number()?),
                ("fixed", true) => Op::Fixed(self.number()?),
                ("vbr", true) => Op::Vbr(self.number()?),
                ("char6", false) => Op::Char6,
                ("blob", false) => Op::Blob,
                ("array", false) => Op::Array,
                ("extarray", false) => {
                    let last = self.keyed("`[`")?;
                    self.sign("`]`")?;
                    Op::ExtArray(last)
                }
                (kind @ ("array" | "extarray"), true) if grouped => {
                    let mut fields = Vec::new();
                    while fields.is_empty() || (kind == "extarray" && self.eat(",")) {
                        self.op(&mut fields, false)?;
                    }
                    ops.push(if kind == "array" {
                        Op::Array
                    } else {
                        Op::ExtArray(fields.len() as u64 - 1)
                    });
                    ops.extend(fields);
                    return self.sign("`)`");
                }
                _ => return start.expected(
                    "an operand such as literal(1), fixed(3), vbr(6), char6, array(char6) or blob",
                ),
            };
        ops.push(op);
        if has_brackets { self.sign("`)`") } else { Ok(()) }
    }

    fn record(&mut self) -> Parsed<'a, Entry<'static>> {
        let code = self.number()?;
        let abbreviation = self.eat("abbreviation=").then(|| self.number()).transpose()?;
        self.sign("`[`")?;
        let mut operands = Vec::new();
        while !self.eat("]") {
            if !operands.is_empty() && !self.eat(",") {
                return self.expected("`,` or `]`");
            }
            operands.push(self.number()?);
        }
        let blob = self.eat("blob=").then(|| self.string()).transpose()?.map(Cow::Owned);
        Ok(Entry::Record(Record { abbreviation, code, operands: operands.into(), blob }))
    }

    fn excess(&mut self) -> Parsed<'a, i64> {
        if self.eat("excess=") { self.number() } else { Ok(0) }
    }

    fn oddity(&mut self) -> Parsed<'a, Oddity> {
        let (field, mut chunks) = (self.number()?, Vec::new());
        self.sign("`:`")?;
        while chunks.is_empty() || self.eat(".") {
            chunks.push(
                self.read("a chunk in hexadecimal", |word| u32::from_str_radix(word, 16).ok())?,
            );
        }
        Ok(Oddity { field, chunks })
    }

    fn line(&mut self, word: &str, start: Self) -> Parsed<'a, Line<'static>> {
        let mut line = Line::from(match word {
            "record" => self.record()?,
            "block" => Entry::Enter { block: self.number()?, width: self.keyed("`width=`")? },
            "end" => Entry::End { excess: self.excess()? },
            "skipped" => Entry::Skipped {
                block: self.number()?,
                width: self.keyed("`width=`")?,
                body: self.bytes()?.into(),
            },
            "unreadable" => {
                let (bits, at_bytes): (u64, _) = (self.keyed("`bits=`")?, *self);
                let bytes = self.bytes()?;
                if bytes.len() as u64 != bits.div_ceil(8) {
                    return at_bytes.expected("as many bytes as hold these bits");
                }
                Entry::Unreadable { bits, bytes, excess: self.excess()? }
            }
            "define" => {
                let mut ops = Vec::new();
                while !self.rest().is_empty() && !self.rest().starts_with("odd=") {
                    self.op(&mut ops, true)?;
                }
                Entry::Define(Cow::Owned(Abbreviation(ops)))
            }
            _ => return start.expected("`block`, `define`, `record` or `end`"),
        });
        while self.eat("odd=") {
            line.oddities.push(self.oddity()?);
        }
        line.auto = self.eat("auto");
        Ok(line)
    }
}

/// An entry, the number of its line, and the bit at the start of that.
#[derive(Serialize, Deserialize)]
pub(super) struct Spelled {
    pub(super) line: Line<'static>,
    pub(super) number: usize,
    pub(super) bit: Option<u64>,
}

/// What has been read of a dump.
#[derive(Default)]
pub(super) struct Dump {
    pub(super) frame: Frame,
    pub(super) lines: Packed<Spelled>,
    /// That of the file that it was made from.
    pub(super) fingerprint: Option<[u8; 20]>,
    pub(super) has_magic: bool,
}

impl Dump {
    /// Takes a line that is not blank, and gives its entry if it has one.
    fn words<'a>(&mut self, mut words: Words<'a>) -> Parsed<'a, Option<Line<'static>>> {
        let mut entry = None;
        let (start, frame) = (words, &mut self.frame);
        let word = words.word().unwrap_or_default();
        match (word, self.has_magic) {
            ("wrapper", false) if words.rest().starts_with("bytes=") => {
                frame.wrapper = words.bytes()?
            }
            ("wrapper", false) => {
                let header = [words.keyed("`version=`")?, 20, 0, words.keyed("`cpu=`")?];
                frame.wrapper = [WRAPPER_MAGIC]
                    .into_iter()
                    .chain(header.map(u32::to_le_bytes))
                    .flatten()
                    .collect();
            }
            ("magic", false) => {
                frame.magic = words.read("eight hexadecimal digits", |word| {
                    const_hex::decode_to_array(word).ok()
                })?;
            }
            ("part", _) => {
                return start
                    .expected("the dump of one raw or wrapped file, and not of a container");
            }
            (_, false) => return start.expected("`magic`"),
            ("original", _) => {
                words.sign("`sha1=`")?;
                let digits = |word: &str| const_hex::decode_to_array(word).ok();
                self.fingerprint = Some(words.read("40 hexadecimal digits", digits)?);
            }
            ("cut", _) => frame.cut = words.number()?,
            ("trailing", _) => frame.trailing = words.bytes()?,
            ("after-wrapper", _) => frame.after = words.bytes()?,
            _ => entry = Some(words.line(word, start)?),
        }
        self.has_magic |= word == "magic";
        if words.rest().is_empty() { Ok(entry) } else { words.expected("the end of the line") }
    }

    /// Takes the line with this number. For `raw` it gives the whole file.
    pub(super) fn take(&mut self, number: usize, line: &str) -> Result<Option<Vec<u8>>, String> {
        let mut words = Words::new(line);
        let outcome = if words.rest().is_empty() {
            Ok(None)
        } else if !self.has_magic && words.eat("raw ") {
            words.bytes().map(Some)
        } else {
            self.words(words).map(|entry| {
                let bit = line.split_whitespace().next().and_then(|word| word.parse().ok());
                entry.into_iter().for_each(|line| self.lines.push(&Spelled { line, number, bit }));
                None
            })
        };
        outcome.map_err(|(expected, rest)| {
            let column = line[..rest.as_ptr().addr() - line.as_ptr().addr()].chars().count() + 1;
            format!("line {number}, column {column}: expected {expected}")
        })
    }
}
