//! D150371: the holes in the patch, and its text. The operands are spelled out from the format.

use bitparity_bitstream::{Item, Op, Record, read_stream, write_stream};
use bitparity_ir::bitcode::{self, Dialect, Form, ReadOptions};
use bitparity_ir::structured::{self, Error, Kind, SchemaField, StringTable};
use bitparity_ir::{text, verify};

use crate::release;

#[test]
fn no_field_of_a_schema_is_wider_than_llvm_reads() {
    let payload = |bits| {
        let schema = [SchemaField { key: "k".into(), kind: Kind::Integer(bits) }];
        structured::abbreviation(&schema, 3, &mut StringTable::default())
            .map(|ops| ops[4..].to_vec())
    };
    assert_eq!(payload(32), Ok(vec![Op::Fixed(32)]));
    assert_eq!(payload(33), Ok(vec![Op::Vbr(6)]));
    assert_eq!(payload(129), Ok(vec![Op::Vbr(6), Op::Vbr(6), Op::Fixed(1)]));
    assert_eq!(payload(0), Err(Error::Width { field: 0, bits: 0 }));
}

#[test]
fn a_damaged_field_is_an_error_that_names_it() {
    let error = |operands: &[u64]| structured::decode(operands, b"key\xff").unwrap_err();
    assert_eq!(
        error(&[1, 2, 3, 1, 0]),
        Error::KeyPastEnd { field: 0, offset: 2, length: 3, table: 4 }
    );
    assert!(matches!(error(&[1, u64::MAX, 2, 1, 0]), Error::KeyPastEnd { .. }));
    assert_eq!(error(&[1, 2, 2, 1, 0]), Error::Key { field: 0 });
    assert_eq!(error(&[1, 0, 3, 2, 0]), Error::Tag { field: 0, tag: 2 });
    assert_eq!(error(&[1, 0, 3, 15]), Error::Width { field: 0, bits: 0 });
    assert_eq!(error(&[1, 0, 3, 16, 2]), Error::Overflow { field: 0, bits: 1 });
    assert_eq!(error(&[1, 0, 3, 15 + 65, 0]), Error::CutShort { field: 0 });
    assert_eq!(error(&[u64::MAX, 0, 3, 1, 0]), Error::CutShort { field: 1 });
    assert_eq!(error(&[0, 7]), Error::Surplus(1));
}

const OWN: &str =
    r#"type target("b", 1) { layout: type i32, canBeGlobal: i1 true, hasZeroInit: i1 true, }"#;

fn assemble(text: &str, form: Form) -> Result<Vec<u8>, String> {
    let module =
        text::parse(text, "", release("22")).and_then(|module| verify(&module).map(|()| module));
    module
        .and_then(|module| bitcode::write(&module, &release("22").into(), form))
        .map_err(|error| error.to_string())
}

#[test]
fn the_text_gives_a_type_its_fields() {
    let text = format!("{OWN}\n@g = global target(\"b\", 1) zeroinitializer");
    let file = assemble(&text, Form::Schema).unwrap();
    let items = read_stream(&file, Dialect::ExtArray).unwrap().items;
    let operands = items.iter().find_map(|item| match item {
        Item::Record(Record { code: 27, operands, .. }) => Some(&operands[..]),
        _ => None,
    });
    // `ptr` is type 0, and the layout type 1.
    assert_eq!(operands.unwrap(), [0, 1, 1, 3, 0, 6, 1, 1, 6, 11, 16, 1, 17, 11, 16, 1]);
    assert_eq!(assemble(&format!("{OWN}\n{}", text.replace(", }", " }")), Form::Schema), Ok(file));
    assert_eq!(
        assemble(&text, Form::Stock).unwrap_err(),
        "LLVM 22 cannot store it: `target(\"b\", 1)` has the wrong layout type: `i32` is stored, but it has `void`"
    );
}

#[test]
fn fields_that_conflict_are_refused_with_their_place() {
    for (text, expected) in [
        (
            format!("{OWN}\n{}", OWN.replace("i32", "i8")),
            "line 2, column 6: `target(\"b\", 1)` has the wrong layout",
        ),
        (
            format!("{OWN}\n{}", OWN.replace("true", "false")),
            "line 2, column 6: `target(\"b\", 1)` has the wrong properties",
        ),
        (format!("declare void @f(target(\"b\", 1))\n{OWN}"), "`i32` is stored, but it has `void`"),
        (OWN.replace("\"b\"", "\"spirv.Image\"").replace("i32", "ptr"), "wrong properties"),
        (OWN.replace("canBeGlobal", "global"), "field \"global\" is none of"),
        (OWN.replace("i1 true", "i8 1"), "field \"canBeGlobal\" must be an i1"),
        (OWN.replace("type i32", "i1 0"), "field \"layout\" must be a type"),
        (OWN.replace("hasZeroInit: i1 true", "canBeGlobal: i1 0"), "is given twice"),
        (OWN.replace("type i32", "type target(\"b\", 1)"), "wrong layout type"),
    ] {
        let error = assemble(&text, Form::Schema).unwrap_err();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_file_that_stores_two_layouts_for_a_type_or_a_bad_key_is_refused_at_the_record() {
    let text = format!("{OWN} declare void @f(target(\"b\", 1), target(\"b\", 2))");
    let stream =
        read_stream(&assemble(&text, Form::Schemaless).unwrap(), Dialect::Standard).unwrap();
    let error = |edit: fn(&mut Vec<u64>)| {
        let mut stream = stream.clone();
        let mut targets = stream.items.iter_mut().filter_map(|item| match item {
            Item::Record(Record { code: 27, operands, .. }) => Some(operands),
            _ => None,
        });
        edit(targets.next_back().unwrap());
        let file = write_stream(&stream, Dialect::Standard).unwrap();
        bitcode::read(&file, ReadOptions::default()).unwrap_err().to_string()
    };
    let twice = error(|operands| operands[2] = 1);
    assert!(
        twice.ends_with(
            "record 7: `target(\"b\", 1)` has the wrong layout type: `void` is stored, but it has `i32`"
        ),
        "{twice}"
    );
    assert!(
        error(|operands| *operands = vec![0, 0, 1, 900, 6, 1, 0])
            .contains("its key is 6 bytes at 900")
    );
}
