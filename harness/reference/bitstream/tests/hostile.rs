//! Streams that no writer makes, spelled out bit by bit.

use bitparity_bitstream::limits::{DEPTH, Limit};
use bitparity_bitstream::{Dialect, Entry, Flaw, ReadError, ReadRule, Reader};

/// A stream, built from the specification's fields.
#[derive(Clone)]
struct Bits(Vec<bool>);

impl Bits {
    /// A magic number, and the start of block 8 with three-bit ids. The next bit is 96.
    fn in_block() -> Self {
        Self(Vec::new()).fixed(32, 0x5453_4554).enter(2, 8)
    }

    fn fixed(mut self, width: u32, value: u64) -> Self {
        self.0.extend((0..width).map(|bit| value >> bit & 1 == 1));
        self
    }

    fn vbr(self, width: u32, value: u64) -> Self {
        let rest = value >> (width - 1);
        let bits = self.fixed(width - 1, value).fixed(1, (rest > 0).into());
        if rest > 0 { bits.vbr(width, rest) } else { bits }
    }

    fn align(mut self) -> Self {
        self.0.resize(self.0.len().next_multiple_of(32), false);
        self
    }

    fn enter(self, outer_width: u32, block: u64) -> Self {
        self.fixed(outer_width, 1).vbr(8, block).vbr(4, 3).align().fixed(32, 0)
    }

    /// DEFINE_ABBREV with `more` operands after the literal code 7.
    fn define(self, more: u64) -> Self {
        self.fixed(3, 2).vbr(5, 1 + more).literal(7)
    }

    fn literal(self, value: u64) -> Self {
        self.fixed(1, 1).vbr(8, value)
    }

    fn op(self, encoding: u64, data: Option<u64>) -> Self {
        data.into_iter().fold(self.fixed(1, 0).fixed(3, encoding), |bits, data| bits.vbr(5, data))
    }

    fn repeat(self, times: usize, more: impl Fn(Self) -> Self) -> Self {
        (0..times).fold(self, |bits, _| more(bits))
    }

    fn bytes(self) -> Vec<u8> {
        let byte =
            |bits: &[bool]| bits.iter().rev().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
        self.align().0.chunks(8).map(byte).collect()
    }
}

/// The error that both reading and skimming end in.
fn error(file: &[u8]) -> ReadError {
    let [read, skimmed] = [true, false].map(|keep| {
        let mut reader = Reader::new(file, Dialect::ExtArray)?;
        while if keep { reader.read()? } else { reader.skim()? }.is_some() {}
        Ok::<_, ReadError>(())
    });
    assert_eq!(read, skimmed);
    read.unwrap_err()
}

#[test]
fn an_error_gives_bit_blocks_record_and_rule() {
    let record = |bits: Bits| bits.fixed(3, 3).vbr(6, 1).vbr(6, 0);
    let bits = Bits::in_block().enter(3, 17).repeat(2, record);
    let file = bits.fixed(3, 3).vbr(6, 1).vbr(6, 1).repeat(13, |bits| bits.fixed(6, 32)).bytes();
    assert_eq!(
        error(&file).to_string(),
        "bit 190, block 8 > 17, record 2: a VBR value goes on past 64 bits (at bit 205)"
    );
}

#[test]
fn bits_count_from_the_start_of_a_wrapped_file() {
    let stream = Bits::in_block().fixed(3, 5).bytes();
    let error = error(&bitparity_bitstream::Wrapper::wrap(&stream, 7).unwrap());
    assert_eq!(*error.rule(), ReadRule::UndefinedAbbreviation { id: 5, highest: 3 });
    assert_eq!(error.place().bit, 20 * 8 + 96);
}

#[test]
fn an_empty_file_has_no_magic_number() {
    assert_eq!(*error(&[]).rule(), ReadRule::NoMagic { bytes: 0 });
}

#[test]
fn huge_counts_are_refused_before_any_allocation() {
    let huge = u32::MAX.into();
    let implausible = ReadRule::ImplausibleCount { count: huge };
    let start = Bits::in_block;
    let past_end = ReadRule::BlobPastEnd { bytes: u32::MAX, left: 0 };
    for (bits, rule) in [
        (start().fixed(3, 3).vbr(6, 1), &implausible),
        (start().define(2).op(3, None).op(1, Some(1)).fixed(3, 4), &implausible),
        (start().define(2).op(6, Some(0)).op(1, Some(1)).fixed(3, 4), &implausible),
        (start().define(1).op(5, None).fixed(3, 4), &past_end),
    ] {
        assert_eq!(error(&bits.vbr(6, huge).bytes()).rule(), rule);
    }
    assert_eq!(
        *error(&start().fixed(3, 2).vbr(5, huge).bytes()).rule(),
        ReadRule::InvalidEncoding { encoding: 0 }
    );
}

/// D150371 asserts on the first five, and divides by zero on the last.
#[test]
fn tuples_hold_only_fields_that_take_bits() {
    let tuple = |last| Bits::in_block().define(2).op(6, Some(last));
    for (bits, flaw) in [
        (tuple(0).literal(1), Flaw::TupleField),
        (tuple(0).op(1, Some(0)), Flaw::TupleField),
        (tuple(0).op(3, None), Flaw::TupleField),
        (tuple(0).op(5, None), Flaw::TupleField),
        (tuple(0).op(6, Some(0)), Flaw::TupleField),
        (tuple(1).op(4, None), Flaw::TupleCutShort),
        (tuple(0xffff_ffff).op(4, None), Flaw::TupleCutShort),
    ] {
        let used = bits.clone().fixed(3, 4).vbr(6, u32::MAX.into()).bytes();
        assert_eq!(*error(&used).rule(), ReadRule::IllegalAbbreviation(flaw));
        // As with any abbreviation, the definition alone is no fault.
        assert!(
            bitparity_bitstream::read_stream(&bits.fixed(3, 0).bytes(), Dialect::ExtArray).is_ok()
        );
    }
    let first = Bits::in_block().fixed(3, 2).vbr(5, 2).op(6, Some(0)).op(4, None).fixed(3, 4);
    assert_eq!(*error(&first.bytes()).rule(), ReadRule::IllegalAbbreviation(Flaw::CodeNotScalar));
}

#[test]
fn nesting_stops_at_its_limit() {
    let nested = |depth: usize| Bits::in_block().repeat(depth - 1, |bits| bits.enter(3, 8));
    let closed = nested(DEPTH).repeat(DEPTH, |bits| bits.fixed(3, 0).align());
    assert!(bitparity_bitstream::read_stream(&closed.bytes(), Dialect::Standard).is_ok());
    let error = error(&nested(DEPTH + 2).bytes());
    assert_eq!(*error.rule(), ReadRule::Limit(Limit::Depth));
    assert!(error.to_string().contains("block 8 > 8 > 8 > (1018 more) > 8 > 8 > 8"), "{error}");
}

#[test]
fn amplification_stops_at_its_limits() {
    let literals = Bits::in_block().define(20_000).repeat(20_000, |bits| bits.literal(0));
    let file = literals.repeat(100_000, |bits| bits.fixed(3, 4)).bytes();
    assert_eq!(*error(&file).rule(), ReadRule::Limit(Limit::Literals));
    // The fields of an empty ExtArray take no bits, and so pay for no literals.
    let tuple =
        Bits::in_block().define(22_001).op(6, Some(1999)).repeat(2000, |bits| bits.op(1, Some(32)));
    let empty = tuple
        .repeat(20_000, |bits| bits.literal(0))
        .repeat(1000, |bits| bits.fixed(3, 4).vbr(6, 0));
    assert_eq!(*error(&empty.bytes()).rule(), ReadRule::Limit(Limit::Literals));
    let definitions = Bits::in_block().repeat(50_000, |bits| bits.define(0));
    assert_eq!(*error(&definitions.bytes()).rule(), ReadRule::Limit(Limit::Tables));
}

/// A file of many modules defines far more than the limit in all.
#[test]
fn tables_that_have_gone_do_not_count() {
    let module = |bits: Bits| {
        let info = bits.enter(2, 8).enter(3, 0).fixed(3, 3).vbr(6, 1).vbr(6, 1).vbr(6, 9);
        let local = info.repeat(20, |bits| bits.define(0)).fixed(3, 0).align();
        local.repeat(20, |bits| bits.define(0)).fixed(3, 0).align()
    };
    let info =
        |bits: Bits| bits.enter(3, 0).fixed(3, 3).vbr(6, 1).vbr(6, 1).vbr(6, 9).fixed(3, 0).align();
    let replaced_in_one_block = Bits::in_block().repeat(60_000, info).fixed(3, 0).bytes();
    assert!(bitparity_bitstream::read_stream(&replaced_in_one_block, Dialect::Standard).is_ok());
    let file = Bits(Vec::new()).fixed(32, 0).repeat(5000, module).bytes();
    assert_eq!(
        bitparity_bitstream::read_stream(&file, Dialect::Standard).unwrap().items.len(),
        5000 * 45
    );
}

#[test]
fn a_blob_is_borrowed_from_the_file() {
    let bits = Bits::in_block().define(1).op(5, None).fixed(3, 4).vbr(6, 3).align();
    let file = bits.fixed(32, 0x0063_6261).fixed(3, 0).bytes();
    let mut reader = Reader::new(&file, Dialect::Standard).unwrap();
    let mut blobs = Vec::new();
    while let Some(entry) = reader.read().unwrap() {
        if let Entry::Record(record) = entry {
            blobs.extend(record.blob);
        }
    }
    assert_eq!(blobs, [b"abc"]);
    assert!(file.as_ptr_range().contains(&blobs[0].as_ptr()));
}
