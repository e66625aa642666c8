//! The bitstream crate's answers to `roundtrip` and `decode`.
//!
//! They are never inlined, or the reference's inline code would be compiled where no fuzzer sees it: see `fuzz/rustc`.

use bitparity_bitstream::{
    self as bitstream, Abbreviation, BLOCKINFO, Dialect, Op, ReadError, ReadRule, Reader, Record,
    Stream, WriteRule,
};
use bitparity_cases::roundtrip::Output;
use bitparity_cases::stream::{BlockInfo, Details, Entry, Reading, ToRead};
use bitparity_model::Bytes;
use bitparity_protocol::Rejection;

const PAST_LIMITS: &str = "past the stated limits";

fn dialect(ext_array: bool) -> Dialect {
    if ext_array { Dialect::ExtArray } else { Dialect::Standard }
}

#[inline(never)]
pub(super) fn write(stream: &Stream) -> Result<Output, String> {
    match bitstream::write_stream(stream, dialect(stream.has_ext_array())) {
        Ok(bytes) => Ok(Output::Bytes(Bytes(bytes))),
        Err(error) if matches!(error.rule(), WriteRule::Limit(_)) => Err(PAST_LIMITS.into()),
        Err(error) => Ok(Output::Rejected(Rejection::new(None, error))),
    }
}

pub(super) fn read(file: &ToRead) -> Result<Reading, String> {
    walk(file, false)
}

/// `check` skims where it can, which must see all that reading does but the operands. So LLVM judges
/// both, and a difference between them is a finding.
pub(super) fn read_and_skim(file: &ToRead) -> Result<Reading, String> {
    let (read, skimmed) = (walk(file, false)?, walk(file, true)?);
    let is_same = (&read.details, &read.error) == (&skimmed.details, &skimmed.error);
    assert!(is_same, "skimming differs from reading");
    Ok(read)
}

#[inline(never)]
fn walk(file: &ToRead, skims: bool) -> Result<Reading, String> {
    let mut walk = Walk { skims, open: vec![Open::default()], ..Walk::default() };
    let error = match walk.run(file) {
        Ok(()) => None,
        Err(error) if matches!(error.rule(), ReadRule::Limit(_)) => return Err(PAST_LIMITS.into()),
        Err(error) => Some(walk.rejection(&error)),
    };
    Ok(Reading { entries: walk.entries, error, details: Some(walk.details) })
}

#[derive(Default)]
struct Walk {
    skims: bool,
    entries: Vec<Entry>,
    details: Details,
    /// The first bit of the open BLOCKINFO. LLVM reads that block in one call, so only its result
    /// can be compared.
    block_info: Option<u64>,
    /// The top level, and each block that is open.
    open: Vec<Open>,
}

/// A block as its entries show it. Users are given places in its terms, which LLVM's reader does not
/// have; but LLVM judges the entries.
#[derive(Default)]
struct Open {
    id: u32,
    records: u64,
}

impl Walk {
    fn run(&mut self, file: &ToRead) -> Result<(), ReadError> {
        let mut reader = Reader::new(&file.bytes, dialect(file.ext_array))?;
        reader.skip_blocks(|id| file.skip_blocks.contains(&id));
        loop {
            let bit = reader.bit();
            let entry = if self.skims { reader.skim() } else { reader.read() };
            let Some(entry) = entry.inspect_err(|error| self.check_place(error))? else {
                return Ok(());
            };
            self.follow(&entry);
            let entry = match entry {
                bitstream::Entry::End { block: BLOCKINFO, .. } => {
                    self.block_info = None;
                    self.details.block_infos.push(block_info(&reader));
                    continue;
                }
                _ if self.block_info.is_some() => continue,
                bitstream::Entry::Enter(header) if header.id == BLOCKINFO => {
                    self.block_info = Some(bit);
                    continue;
                }
                bitstream::Entry::Define { abbreviation, .. } => {
                    self.details.definitions.push(as_read(abbreviation));
                    continue;
                }
                bitstream::Entry::Enter(header) => {
                    self.details.headers.push((header.id_width, header.words));
                    Entry::Enter(header.id)
                }
                bitstream::Entry::Skipped(header) => Entry::Skipped(header.id),
                bitstream::Entry::End { .. } => Entry::End,
                bitstream::Entry::Record(record) => Entry::Record(Record::from(record)),
            };
            self.entries.push(entry);
            self.details.bits.push(bit);
        }
    }

    fn follow(&mut self, entry: &bitstream::Entry<'_, '_>) {
        match entry {
            bitstream::Entry::Enter(header) => self.open.push(Open { id: header.id, records: 0 }),
            bitstream::Entry::End { .. } => drop(self.open.pop()),
            bitstream::Entry::Record(_) => {
                self.open.last_mut().into_iter().for_each(|block| block.records += 1)
            }
            _ => {}
        }
    }

    fn check_place(&self, error: &ReadError) {
        let (place, records) = (error.place(), self.open.last().map(|block| block.records));
        let is_right = self.open.iter().skip(1).map(|block| &block.id).eq(&place.blocks)
            && records == Some(place.record)
            && error.field_bit() >= place.bit;
        assert!(is_right, "an error's place does not follow from the entries before it");
    }

    fn rejection(&self, error: &ReadError) -> Rejection {
        let (kind, bit) = match (error.rule(), self.block_info) {
            // LLVM has one answer for this and for a missing SETBID.
            (ReadRule::UnclosedBlock, Some(start)) => (ReadRule::NoSetBid.name(), start),
            (rule @ ReadRule::WrapperPastEnd { .. }, _) => (rule.name(), 0),
            (rule, start) => (rule.name(), start.unwrap_or(error.place().bit)),
        };
        Rejection { bit: Some(bit), ..Rejection::new(Some(kind), error) }
    }
}

fn block_info(reader: &Reader<'_>) -> Vec<BlockInfo> {
    let observed = |(&block, info): (&u32, &bitstream::BlockInfo)| BlockInfo {
        block,
        name: info.name().into(),
        record_names: info.record_names().map(|(code, name)| (code, name.into())).collect(),
        definitions: info.abbreviations().map(as_read).collect(),
    };
    reader.block_info().iter().map(observed).collect()
}

/// LLVM keeps no trace of how a literal 0 was spelled.
fn as_read(abbreviation: &Abbreviation) -> Abbreviation {
    let op = |&op| if let Op::Fixed(0) | Op::Vbr(0) = op { Op::Literal(0) } else { op };
    Abbreviation(abbreviation.0.iter().map(op).collect())
}
