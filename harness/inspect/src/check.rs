//! Says whether a file is a valid bitstream, and if not, at which bit and by which rule.

use bitparity_bitstream::{BLOCKINFO, Dialect, Entry, Flaw, ReadError, ReadRule, Reader};
use bitparity_cases::file::{DIGEST, Digest, LOAD, Loaded};
use bitparity_cases::protocol::{Description, Implementation, NoAnswer};
use bitparity_model::Bytes;
use serde::Serialize;

use crate::module;

/// Warnings past this many are only counted.
const MAX_WARNINGS: usize = 100;

/// What was found out about one file.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Its name.
    pub file: String,
    /// Whether no problem is an error.
    pub valid: bool,
    /// The records outside BLOCKINFO that were read.
    #[serde(flatten)]
    pub digest: Digest,
    /// What is wrong, or odd.
    pub problems: Vec<Problem>,
    /// What each LLVM made of it.
    pub llvm: Vec<Opinion>,
    #[serde(skip)]
    is_module: bool,
    /// Whether our reader read the stream to its end; none if it stopped for reasons of its own.
    #[serde(skip)]
    stream_reads: Option<bool>,
}

/// Something wrong with a file, or something odd that LLVM tolerates.
#[derive(Debug, Serialize)]
pub struct Problem {
    /// Which of the two.
    pub severity: Severity,
    /// The name of the rule.
    pub rule: &'static str,
    /// The first bit of the entry that breaks it, where that is known.
    pub bit: Option<u64>,
    /// The place and the cause.
    pub message: String,
}

/// How bad a [`Problem`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The file is invalid.
    Error,
    /// LLVM tolerates it.
    Warning,
}

/// What one LLVM made of a file.
#[derive(Debug, Serialize)]
pub struct Opinion {
    /// Its version.
    pub version: String,
    /// For a module, whether the IR reader reads it; otherwise, whether the cursor does.
    pub reads: bool,
    /// Whether the verifier accepts it; none unless it is a module that reads.
    pub verifies: Option<bool>,
    /// LLVM's words, if it objects.
    pub message: String,
}

impl Report {
    /// Checks a file at the level of the stream, with no LLVM.
    pub fn new(name: String, file: &[u8]) -> Self {
        let (digest, problems, llvm) = Default::default();
        let mut report = Self {
            file: name,
            valid: true,
            digest,
            problems,
            llvm,
            is_module: false,
            stream_reads: None,
        };
        match Reader::new(file, Dialect::Standard) {
            Ok(mut reader) => report.walk(&mut reader, file),
            Err(error) => report.unreadable(&error, error.to_string()),
        }
        report
    }

    fn walk(&mut self, reader: &mut Reader<'_>, file: &[u8]) {
        self.is_module = module::is_module(reader);
        let stream_bytes = 4 + reader.bits_left() / 8;
        let stream_end = ((reader.bit() + reader.bits_left()) / 8) as usize;
        // For each open block: its first bit, and the length that it claims.
        let (mut open, mut blocks, mut warnings) = (Vec::new(), 0_u64, 0);
        loop {
            let (bit, block) = (reader.bit(), reader.block());
            if let Some(bytes) = module::ignored_tail(reader).filter(|_| blocks > 0) {
                let message =
                    format!("bit {bit}: {bytes} bytes follow the last block; LLVM ignores up to 8");
                self.add(Severity::Warning, "trailing-bytes", Some(bit), message);
                break;
            }
            let (rule, bit, oddity) = match reader.read() {
                Ok(Some(Entry::Record(record))) if block.is_some() => {
                    if block != Some(BLOCKINFO) {
                        self.digest.add(record.code, record.operands, record.blob);
                    }
                    continue;
                }
                Ok(Some(Entry::Record(record))) => {
                    self.digest.add(record.code, record.operands, record.blob);
                    ("top-level-record", bit, "a record stands outside any block".into())
                }
                Ok(Some(Entry::Enter(header))) => {
                    open.push((bit, header.words));
                    blocks += 1;
                    continue;
                }
                Ok(Some(Entry::Skipped(_))) => {
                    ("block-in-blockinfo", bit, "LLVM passes over a block here".into())
                }
                Ok(Some(Entry::End { block, words })) => match open.pop() {
                    Some((start, claimed)) if u64::from(claimed) != words => (
                        "block-length",
                        start,
                        format!("block {block} claims {claimed} words but has {words}"),
                    ),
                    _ => continue,
                },
                Ok(Some(Entry::Define { id, abbreviation })) => match Flaw::of(abbreviation) {
                    Some(flaw) => (
                        "illegal-abbreviation",
                        bit,
                        format!("no record could use abbreviation {id}: {flaw}"),
                    ),
                    None => continue,
                },
                Ok(None) => {
                    self.stream_reads = Some(true);
                    break;
                }
                Err(error) => return self.stopped(reader, &error, &file[..stream_end]),
            };
            warnings += 1;
            if warnings <= MAX_WARNINGS {
                let mut place = reader.place();
                place.bit = bit;
                let message = format!("{}: {oddity}", module::describe(reader, &place));
                self.add(Severity::Warning, rule, Some(bit), message);
            }
        }
        if warnings > MAX_WARNINGS {
            let message = format!("{} more warnings are not listed", warnings - MAX_WARNINGS);
            self.add(Severity::Warning, "more-warnings", None, message);
        }
        if blocks == 0 {
            self.add(
                Severity::Error,
                "no-blocks",
                Some(reader.bit()),
                "the stream holds no block".into(),
            );
        } else if !stream_bytes.is_multiple_of(4) {
            let message = format!(
                "the stream has {stream_bytes} bytes, and LLVM's tools need a multiple of 4"
            );
            self.add(Severity::Error, "length", Some(reader.bit()), message);
        }
    }

    fn stopped(&mut self, reader: &Reader<'_>, error: &ReadError, up_to_end: &[u8]) {
        let mut message = format!("{}: {}", module::describe(reader, error.place()), error.rule());
        let rest = &up_to_end[(error.place().bit / 8) as usize..];
        let at_top_level = error.place().blocks.is_empty();
        let is_text = |byte: &u8| byte.is_ascii_whitespace() || !byte.is_ascii_control();
        if at_top_level && !rest.is_empty() && rest.iter().all(|&byte| byte == 0) {
            message += &format!("; the last {} bytes are zero padding", rest.len());
        } else if at_top_level && rest.starts_with(&reader.magic()) {
            message += "; a second file starts here (`llvm-cat -b` joins modules)";
        } else if up_to_end.iter().all(is_text) {
            message += "; the file seems to be text (`llvm-as` turns IR into bitcode)";
        } else if error.field_bit() != error.place().bit {
            message += &format!(" (at bit {})", error.field_bit());
        }
        self.unreadable(error, message);
    }

    fn unreadable(&mut self, error: &ReadError, message: String) {
        self.stream_reads = (!matches!(error.rule(), ReadRule::Limit(_))).then_some(false);
        self.add(Severity::Error, error.rule().name(), Some(error.place().bit), message);
    }

    fn add(&mut self, severity: Severity, rule: &'static str, bit: Option<u64>, message: String) {
        self.valid &= severity != Severity::Error;
        self.problems.push(Problem { severity, rule, bit, message });
    }

    /// Whether `oracle` can give an opinion on files.
    pub fn can_consult(oracle: &Description) -> bool {
        [DIGEST.key, LOAD.key].iter().all(|&key| oracle.answers(key))
    }

    /// Whether the file is past our limits, where LLVM, which has none, is not asked.
    pub fn is_past_limits(&self) -> bool {
        self.problems.iter().any(|problem| problem.rule == "limit")
    }

    /// Adds what an LLVM makes of the file. The error is for an oracle that cannot be asked.
    pub fn consult(&mut self, oracle: &mut dyn Implementation, file: &Bytes) -> Result<(), String> {
        let version = oracle.description().version.clone();
        let cursor = or_last_words(DIGEST.ask(oracle, file))?;
        if let (Ok(theirs), Some(reads)) = (&cursor, self.stream_reads)
            && (theirs.digest != self.digest || theirs.error.is_none() != reads)
        {
            let message = format!(
                "bitparity read {:?}, and LLVM {version} {:?}: please report this file",
                self.digest, theirs
            );
            self.add(Severity::Error, "readers-disagree", None, message);
        }
        let (reads, verifies, message) = if self.is_module {
            match or_last_words(LOAD.ask(oracle, file))? {
                Ok(Loaded::Verified) => (true, Some(true), String::new()),
                Ok(Loaded::Unverified(words)) => (true, Some(false), words),
                Ok(Loaded::Unreadable(words)) | Err(words) => (false, None, words),
            }
        } else {
            match cursor.map(|cursor| cursor.error) {
                Ok(None) => (true, None, String::new()),
                Ok(Some(rejection)) => (false, None, rejection.message),
                Err(words) => (false, None, words),
            }
        };
        // Where the stream is at fault, the problem that says where is already there.
        if self.valid && (!reads || verifies == Some(false)) {
            let (rule, verb) =
                if reads { ("llvm-verifier", "verify") } else { ("llvm-reader", "read") };
            let first_line = message.lines().next().unwrap_or_default();
            let message =
                format!("the stream is sound, but LLVM {version} does not {verb} it: {first_line}");
            self.add(Severity::Error, rule, None, message);
        }
        self.llvm.push(Opinion { version, reads, verifies, message });
        Ok(())
    }
}

/// An answer, or how LLVM died instead of giving one.
fn or_last_words<A>(answer: Result<A, NoAnswer>) -> Result<Result<A, String>, String> {
    match answer {
        Ok(answer) => Ok(Ok(answer)),
        Err(NoAnswer::Crashed { cause, words } | NoAnswer::Hung { cause, words }) => {
            Ok(Err(format!("LLVM gave no answer ({cause})\n{words}").trim_end().into()))
        }
        Err(NoAnswer::Unsupported(why) | NoAnswer::Broken(why)) => Err(why),
    }
}
