//! The writer refuses what would not read back, and a refusal leaves no trace.

use bitparity_bitstream::Op::*;
use bitparity_bitstream::limits::{DEPTH, Limit};
use bitparity_bitstream::{
    Abbreviation, BLOCKINFO, Dialect, Flaw, Op, WriteError, WriteRule, Writer,
};

/// Block `block` with three-bit ids and, unless `ops` is empty, abbreviation 4.
fn writer(block: u32, ops: &[Op]) -> Writer {
    let mut writer = Writer::new(*b"TEST", Dialect::ExtArray).unwrap();
    writer.enter_block(block, 3).unwrap();
    if !ops.is_empty() {
        assert_eq!(writer.define(&Abbreviation(ops.into())), Ok(4));
    }
    writer
}

fn refusal(
    block: u32,
    ops: &[Op],
    attempt: impl Fn(&mut Writer) -> Result<(), WriteError>,
) -> WriteRule {
    let (mut refused, untouched) = (writer(block, ops), writer(block, ops));
    let error = attempt(&mut refused).unwrap_err();
    assert_eq!(error.place().bit, untouched.bit());
    let [refused, untouched] = [refused, untouched].map(|mut writer| {
        writer.record(None, 9, &[0], None).and_then(|()| writer.end_block()).unwrap();
        writer.finish().unwrap()
    });
    assert_eq!(refused, untouched);
    error.rule().clone()
}

fn record(fields: &[Op], operands: &[u64], blob: Option<&[u8]>) -> WriteRule {
    refusal(8, &[&[Literal(7)], fields].concat(), |writer| {
        writer.record(Some(4), 7, operands, blob)
    })
}

#[test]
fn values_must_fit_their_fields() {
    // LLVM's writer silently cuts the second of these to 32 bits.
    let misfits = [
        (Fixed(3), 8),
        (Fixed(32), 1 << 32),
        (Vbr(1), 1),
        (Char6, 45),
        (Char6, 97 + 256),
        (Literal(5), 4),
    ];
    for (field, value) in misfits {
        let expected = WriteRule::Operand { index: 1, value, field };
        assert_eq!(record(&[Vbr(6), field], &[u64::MAX, value], None), expected);
        if !matches!(field, Literal(_)) {
            assert_eq!(record(&[Vbr(6), Array, field], &[u64::MAX, value], None), expected);
            assert_eq!(record(&[ExtArray(0), field], &[1, value], None), expected);
        }
    }
    let wrong_code = refusal(8, &[Fixed(2)], |writer| writer.record(Some(4), 4, &[], None));
    assert_eq!(wrong_code, WriteRule::Code { code: 4, field: Fixed(2) });
}

#[test]
fn records_must_match_their_abbreviations() {
    assert_eq!(record(&[Vbr(6)], &[], None), WriteRule::TooFewOperands { given: 0 });
    assert_eq!(record(&[Vbr(6)], &[1, 2], None), WriteRule::TooManyOperands { given: 2, taken: 1 });
    assert_eq!(
        record(&[ExtArray(0), Vbr(6)], &[2, 1], None),
        WriteRule::TooFewOperands { given: 2 }
    );
    assert_eq!(
        record(&[ExtArray(0), Vbr(6)], &[1 << 32], None),
        WriteRule::TooLong { length: 1 << 32 }
    );
    assert_eq!(record(&[Blob], &[], None), WriteRule::MissingBlob);
    assert_eq!(record(&[], &[], Some(b"x")), WriteRule::UnexpectedBlob);
    assert_eq!(record(&[Blob, Vbr(6)], &[1], Some(b"x")), WriteRule::BlobNotLast);
    assert_eq!(
        record(&[Array, Fixed(0)], &[], None),
        WriteRule::IllegalAbbreviation(Flaw::ArrayOfLiteral)
    );
    for id in [0, 3, 5] {
        let undefined = refusal(8, &[Literal(7)], |writer| writer.record(Some(id), 7, &[], None));
        assert_eq!(undefined, WriteRule::UndefinedAbbreviation { id });
    }
    let wide = refusal(8, &[], |writer| writer.record(Some(8), 7, &[], None));
    assert_eq!(wide, WriteRule::IdTooWide { id: 8, width: 3 });
}

#[test]
fn definitions_and_blocks_must_be_readable() {
    let define = |ops: &'static [Op]| {
        move |writer: &mut Writer| writer.define(&Abbreviation(ops.into())).map(drop)
    };
    assert_eq!(refusal(8, &[], define(&[])), WriteRule::EmptyAbbreviation);
    // D150371's schema abbreviations emit this one.
    assert_eq!(
        refusal(8, &[], define(&[Literal(1), Fixed(64)])),
        WriteRule::FieldTooWide(Fixed(64))
    );
    assert_eq!(refusal(BLOCKINFO, &[], define(&[Literal(1)])), WriteRule::NoSetBid);
    assert_eq!(
        refusal(BLOCKINFO, &[], |writer| writer.enter_block(8, 3)),
        WriteRule::BlockInBlockInfo
    );
    for code in [1, 3] {
        assert_eq!(
            refusal(BLOCKINFO, &[], |writer| writer.record(None, code, &[], None)),
            WriteRule::MissingId
        );
    }
    for width in [0, 33] {
        assert_eq!(
            refusal(8, &[], |writer| writer.enter_block(8, width)),
            WriteRule::IdWidth { width }
        );
    }
}

#[test]
fn the_whole_stream_must_be_readable() {
    let rule = |result: Result<(), WriteError>| result.unwrap_err().rule().clone();
    assert_eq!(
        rule(Writer::new([0xde, 0xc0, 0x17, 0x0b], Dialect::Standard).map(drop)),
        WriteRule::WrapperMagic
    );
    assert_eq!(rule(writer(8, &[]).finish().map(drop)), WriteRule::UnclosedBlock);
    let mut stock = Writer::new(*b"TEST", Dialect::Standard).unwrap();
    assert_eq!(rule(stock.end_block()), WriteRule::OutsideBlock);
    assert_eq!(rule(stock.record(None, 1, &[], None)), WriteRule::OutsideBlock);
    (0..DEPTH).try_for_each(|_| stock.enter_block(8, 3)).unwrap();
    assert_eq!(rule(stock.enter_block(8, 3)), WriteRule::Limit(Limit::Depth));
    assert_eq!(
        rule(stock.define(&Abbreviation(vec![ExtArray(0), Char6])).map(drop)),
        WriteRule::ExtArray
    );
}
