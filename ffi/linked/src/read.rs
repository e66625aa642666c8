//! Reads a file with LLVM's `BitstreamCursor`.

use bitparity_cases::stream::{BlockInfo, Details, Entry, Reading, ToRead};
use bitparity_model::stream::{Abbreviation, Record};
use bitparity_protocol::file::{Digest, Digested};
use bitparity_protocol::{Rejection, announce};

use crate::host::Host;
use crate::shim::{self, RawOp, Visitor, slice};

/// Words of LLVM's, and of the shim's where LLVM has none, and the kind of each.
const KINDS: &[(&str, &str)] = &[
    ("Invalid bitcode wrapper header", "wrapper"),
    ("Unexpected end of file", "truncated"),
    ("already at end of stream", "truncated"),
    ("the stream ends inside a block", "unclosed-block"),
    ("END_BLOCK at the top level", "end-outside-block"),
    ("can't read more than", "id-width"),
    ("current code size is 0", "id-width"),
    ("can't skip to bit", "block-past-end"),
    ("Unterminated VBR", "unterminated-vbr"),
    ("Size is not plausible", "implausible-count"),
    ("Blob ends too soon", "blob-past-end"),
    ("Invalid abbrev number", "undefined-abbreviation"),
    ("Abbrev record with no operands", "empty-abbreviation"),
    ("Invalid encoding", "invalid-encoding"),
    ("size > MaxChunkData", "field-too-wide"),
    ("Abbreviation starts with an Array or a Blob", "code-not-scalar"),
    ("Array op not second to last", "array-position"),
    ("Array element type has to be an encoding of a type", "array-of-literal"),
    ("Array element type can't be an Array or a Blob", "array-of-aggregate"),
    ("malformed BLOCKINFO", "malformed-blockinfo"),
];

pub(crate) fn reading(file: &ToRead, host: Host) -> Result<Reading, String> {
    if file.ext_array {
        return Err("LLVM does not read ExtArray".into());
    }
    let seen = Seen::of(&file.bytes, &file.skip_blocks, host, true)?;
    let mut details = seen.details;
    for blocks in &mut details.block_infos {
        blocks.sort_by_key(|info| info.block);
        for info in blocks {
            info.record_names.sort_by_key(|&(code, _)| code);
            info.record_names.dedup_by_key(|&mut (code, _)| code);
        }
    }
    Ok(Reading { entries: seen.entries, error: seen.error, details: Some(details) })
}

pub(crate) fn digest(file: &[u8], host: Host) -> Result<Digested, String> {
    Seen::of(file, &[], host, false).map(|seen| Digested { digest: seen.digest, error: seen.error })
}

#[derive(Default)]
struct Seen {
    /// If not, a file of any size takes little memory.
    keeps_entries: bool,
    may_die: bool,
    entries: Vec<Entry>,
    details: Details,
    digest: Digest,
    error: Option<Rejection>,
    declined: Option<String>,
}

impl Seen {
    fn of(file: &[u8], skip: &[u32], host: Host, keeps_entries: bool) -> Result<Self, String> {
        let mut seen = Self { keeps_entries, may_die: host == Host::Worker, ..Self::default() };
        let mut visitor = Visitor {
            this: &mut seen,
            enter: Self::enter,
            skipped: Self::skipped,
            end: Self::end,
            record: Self::record,
            definition: Self::definition,
            info_begin: Self::info_begin,
            info_block: Self::info_block,
            info_record_name: Self::info_record_name,
            info_definition: Self::info_definition,
            error: Self::error,
            hazard: Self::hazard,
        };
        let visitor = (&raw mut visitor).cast();
        // SAFETY: the slices and the visitor outlive the call, and the shim keeps none of them.
        unsafe { shim::bp_read(file.as_ptr(), file.len(), skip.as_ptr(), skip.len(), visitor) };
        seen.declined.take().map_or(Ok(seen), Err)
    }

    fn entry(&mut self, bit: u64, entry: impl FnOnce() -> Entry) {
        if self.keeps_entries {
            self.entries.push(entry());
            self.details.bits.push(bit);
        }
    }

    fn info(&mut self) -> Option<&mut BlockInfo> {
        self.details.block_infos.last_mut()?.last_mut()
    }

    extern "C" fn enter(&mut self, bit: u64, block: u32, width: u32, words: u32) {
        self.entry(bit, || Entry::Enter(block));
        self.details.headers.push((width, words));
    }

    extern "C" fn skipped(&mut self, bit: u64, block: u32) {
        self.entry(bit, || Entry::Skipped(block));
    }

    extern "C" fn end(&mut self, bit: u64) {
        self.entry(bit, || Entry::End);
    }

    unsafe extern "C" fn record(
        &mut self,
        bit: u64,
        id: u32,
        code: u32,
        operands: *const u64,
        count: usize,
        blob: *const u8,
        size: usize,
    ) {
        // SAFETY: the shim passes valid ranges.
        let (operands, bytes) = unsafe { (slice(operands, count), slice(blob, size)) };
        let blob = (!blob.is_null()).then_some(bytes);
        self.digest.add(code, operands, blob);
        self.entry(bit, || {
            let (abbreviation, blob) = ((id != 3).then_some(id), blob.map(Into::into));
            Entry::Record(Record { abbreviation, code, operands: operands.to_vec(), blob })
        });
    }

    unsafe extern "C" fn definition(&mut self, ops: *const RawOp, count: usize) {
        // SAFETY: the shim passes a valid range.
        self.details.definitions.push(abbreviation(unsafe { slice(ops, count) }));
    }

    extern "C" fn info_begin(&mut self) {
        self.details.block_infos.push(Vec::new());
    }

    unsafe extern "C" fn info_block(&mut self, block: u32, name: *const u8, size: usize) {
        // SAFETY: the shim passes a valid range.
        let name = unsafe { slice(name, size) }.into();
        if let Some(blocks) = self.details.block_infos.last_mut() {
            blocks.push(BlockInfo { block, name, ..BlockInfo::default() });
        }
    }

    unsafe extern "C" fn info_record_name(&mut self, code: u32, name: *const u8, size: usize) {
        if let Some(info) = self.info() {
            // SAFETY: the shim passes a valid range.
            info.record_names.push((code, unsafe { slice(name, size) }.into()));
        }
    }

    unsafe extern "C" fn info_definition(&mut self, ops: *const RawOp, count: usize) {
        if let Some(info) = self.info() {
            // SAFETY: the shim passes a valid range.
            info.definitions.push(abbreviation(unsafe { slice(ops, count) }));
        }
    }

    unsafe extern "C" fn error(&mut self, bit: u64, message: *const u8, size: usize) {
        // SAFETY: the shim passes a valid range.
        let message = String::from_utf8_lossy(unsafe { slice(message, size) });
        let kind = KINDS.iter().find(|(words, _)| message.contains(words)).map(|&(_, kind)| kind);
        self.error = Some(Rejection { bit: Some(bit), ..Rejection::new(kind, message) });
    }

    unsafe extern "C" fn hazard(&mut self, what: *const u8, size: usize) -> bool {
        // SAFETY: the shim passes a valid range.
        let what = String::from_utf8_lossy(unsafe { slice(what, size) });
        if self.may_die {
            announce(&what);
        } else {
            self.declined = Some(format!("{what} would end the process"));
        }
        self.may_die
    }
}

fn abbreviation(ops: &[RawOp]) -> Abbreviation {
    Abbreviation(ops.iter().map(|&op| op.into()).collect())
}
