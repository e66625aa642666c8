//! One pass over a stream: its digest, its oddities, and the first fault that needs no LLVM.

use std::ops::Range;

use bitparity_bitstream::{BLOCKINFO, Dialect, Flaw, ReadError, ReadRule};
use bitparity_ir::codes::MAGIC;
use bitparity_ir::codes::block::{FUNCTION, IDENTIFICATION, METADATA, MODULE, SUMMARY, TYPES};
use bitparity_protocol::file::Digest;

use super::fault::Fault;
use super::report::MAX_WARNINGS;
use super::rules::NOT_LINKABLE;
use crate::container::{guess, is_near_magic};
use crate::listing::offsets::Offsets;
use crate::listing::scopes::SETBID;
use crate::listing::walk::{Detail, Step, Walker};
use crate::listing::{Entry, Record};

#[derive(Default)]
pub(super) struct Survey {
    pub(super) digest: Digest,
    pub(super) is_module: bool,
    /// Whether a cursor reads the stream to its end; none if ours stopped for reasons of its own.
    pub(super) reads: Option<bool>,
    /// Why the stream does not read, or why LLVM's tools do not open it.
    pub(super) fault: Option<Fault>,
    /// The first block whose length is wrong, and the bit of its end.
    pub(super) length: Option<(Fault, u64)>,
    /// The first offset that is wrong and that LLVM follows.
    pub(super) offset: Option<Fault>,
    /// The first that is wrong in an index of metadata, which ThinLTO follows.
    pub(super) index: Option<Fault>,
    /// A BLOCKINFO that changes the meaning of metadata before it, for a reader that puts that off.
    pub(super) late_info: Option<Fault>,
    /// The first bit of the first function body.
    pub(super) first_body: Option<u64>,
    pub(super) warnings: Vec<Fault>,
    pub(super) unlisted: usize,
    /// Of the current module: whether it has had a BLOCKINFO, and metadata before any.
    has_info: bool,
    has_early_metadata: bool,
}

impl Survey {
    pub(super) fn of(file: &[u8]) -> Self {
        let mut survey = Self::default();
        match Walker::new(file, Dialect::Standard) {
            Ok(walker) => survey.walk(walker.inexact(), file),
            Err(error) => survey.stopped(&error, file, 0),
        }
        if file.starts_with(&[MAGIC[3], MAGIC[2], MAGIC[1], MAGIC[0]]) {
            let cause = "its magic number is DE C0 43 42, and not 42 43 C0 DE: each word was written big-endian";
            survey.fault = Some(Fault::new("magic", 0, cause.into()));
        } else if survey.fault.is_some()
            && !survey.is_module
            && let Some(kind) = guess(file)
        {
            let fault = Fault::unplaced("not-a-bitstream", format!("the file seems to be {kind}"));
            // Whatever else it has met is chance.
            survey = Self { fault: Some(fault), ..Self::default() };
        }
        survey
    }

    fn warn(&mut self, rule: &'static str, bit: u64, cause: impl FnOnce() -> String) {
        match self.warnings.len() {
            MAX_WARNINGS.. => self.unlisted += 1,
            _ => self.warnings.push(Fault::new(rule, bit, cause())),
        }
    }

    fn walk(&mut self, mut walker: Walker<'_>, file: &[u8]) {
        let (frame, mut offsets) = (walker.frame(), Offsets::default());
        let (mut blocks, mut end) = (Vec::new(), walker.origin() + 32);
        let mut has_module_blocks = false;
        self.is_module = frame.magic == MAGIC;
        loop {
            let plain = |bits: Range<u64>, block, record: &Record<'_>| {
                self.record(Some(block), record, bits.start);
                offsets.see_record(bits, record);
            };
            let Some(step) = walker.next_but(Some(plain)) else { break };
            if let Detail::Error(error) = &step.detail {
                return self.stopped(error, file, frame.after.len());
            }
            offsets.see(step.bit..step.end, &step.line.entry);
            if let (Entry::Enter { block, .. }, None) = (&step.line.entry, step.block) {
                blocks.extend((blocks.len() < 2).then_some(*block));
            }
            has_module_blocks |= step.depth == 1
                && matches!(step.line.entry, Entry::Enter { block: TYPES | SUMMARY, .. });
            end = step.end;
            self.entry(&step);
        }
        for found in offsets.finish(frame.magic).into_iter().filter(|found| !found.is_right) {
            let cause = format!(
                "its offsets are stale: they should be {:?}",
                &found.operands[..found.operands.len().min(4)]
            );
            let first = if found.is_followed { &mut self.offset } else { &mut self.index };
            first.get_or_insert_with(|| Fault::new("stale-offset", found.bit, cause.clone()));
            self.warn("stale-offset", found.bit, || cause);
        }
        let trailing = walker.frame().trailing.len();
        self.reads = (trailing == 0).then_some(true);
        if trailing > 0 {
            self.warn("trailing-bytes", end, || {
                format!("{trailing} bytes follow the last block; LLVM ignores up to 8")
            });
        }
        let bytes = file.len() - frame.wrapper.len() - frame.after.len();
        // Any format may start with block 8.
        let is_bare_module =
            blocks.first() == Some(&MODULE) && (has_module_blocks || is_near_magic(&frame.magic));
        if !self.is_module && (blocks == [IDENTIFICATION, MODULE] || is_bare_module) {
            let cause = format!(
                "it has the blocks of LLVM IR, but the magic number {}, not 4243c0de",
                const_hex::encode(frame.magic)
            );
            self.fault = Some(Fault::new("magic", walker.origin(), cause));
        } else if blocks.is_empty() {
            self.fault = Some(Fault::new("no-blocks", end, "the stream holds no block".into()));
        } else if !bytes.is_multiple_of(4) {
            let cause =
                format!("the stream has {bytes} bytes, and LLVM's tools need a multiple of 4");
            self.fault = Some(Fault::new("length", end, cause));
        }
    }

    #[inline]
    fn entry(&mut self, step: &Step<'_>) {
        let bit = step.bit;
        match (&step.line.entry, &step.detail) {
            (Entry::Record(record), _) => self.record(step.block, record, bit),
            (Entry::Enter { block: FUNCTION, .. }, _) => {
                self.first_body.get_or_insert(bit);
            }
            (Entry::Enter { block: MODULE, .. }, _) => {
                (self.has_info, self.has_early_metadata) = (false, false)
            }
            (Entry::Enter { block: BLOCKINFO, .. }, _) => self.has_info = true,
            (Entry::Enter { block: METADATA, .. }, _) if step.block == Some(MODULE) => {
                self.has_early_metadata |= !self.has_info
            }
            (Entry::Skipped { .. }, _) => {
                self.warn("block-in-blockinfo", bit, || "LLVM passes over a block here".into())
            }
            (&Entry::End { excess }, &Detail::Closes(start, claimed)) if excess != 0 => {
                let block = step.block.unwrap_or_default();
                let cause = format!(
                    "block {block} claims {claimed} words but has {}",
                    i64::from(claimed) - excess
                );
                self.length
                    .get_or_insert_with(|| (Fault::new("block-length", start, cause.clone()), bit));
                self.warn("block-length", start, || cause);
            }
            (Entry::Define(abbreviation), Detail::Id(id)) => {
                if let Some(flaw) = Flaw::of(abbreviation) {
                    self.warn("illegal-abbreviation", bit, || {
                        format!("no record could use abbreviation {id}: {flaw}")
                    });
                }
            }
            _ => {}
        }
        if step.odd[0] {
            self.warn("padding", bit, || "its padding is not zero".into());
        }
        if step.odd[1] {
            self.warn("over-long-vbr", bit, || {
                "a VBR in it has more bits than its value needs".into()
            });
        }
    }

    #[inline(always)]
    fn record(&mut self, block: Option<u32>, record: &Record<'_>, bit: u64) {
        if block != Some(BLOCKINFO) {
            self.digest.add(record.code, &record.operands, record.blob.as_deref());
        }
        match block {
            None => {
                self.warn("top-level-record", bit, || "a record stands outside any block".into())
            }
            Some(BLOCKINFO) if self.is_module && self.has_early_metadata => {
                self.setbid(record, bit)
            }
            _ => {}
        }
    }

    #[cold]
    fn setbid(&mut self, record: &Record<'_>, bit: u64) {
        if (record.code, &record.operands[..]) == (SETBID, &[METADATA.into()]) {
            let cause = "this BLOCKINFO comes after the module's metadata. Linkers read that later, \
                         with these abbreviations before its own; put BLOCKINFO first";
            self.late_info.get_or_insert_with(|| Fault::new(NOT_LINKABLE, bit, cause.into()));
        }
    }

    /// `after` is how many bytes of the file follow the stream.
    fn stopped(&mut self, error: &ReadError, file: &[u8], after: usize) {
        let (place, mut cause) = (error.place(), error.rule().to_string());
        let rest = &file[(place.bit / 8) as usize..file.len() - after];
        if place.blocks.is_empty() && !rest.is_empty() && rest.iter().all(|&byte| byte == 0) {
            cause += &format!(
                "; the last {} bytes are zero padding, and LLVM ignores only 8",
                rest.len()
            );
        } else if matches!(error.rule(), ReadRule::Truncated | ReadRule::UnclosedBlock) && after > 0
        {
            cause += &format!("; the wrapper's size leaves out the file's last {after} bytes");
        } else if error.field_bit() != place.bit {
            cause += &format!(" (at bit {})", error.field_bit());
        }
        self.reads = (!matches!(error.rule(), ReadRule::Limit(_))).then_some(false);
        self.fault = Some(Fault::new(error.rule().name(), place.bit, cause));
    }
}
