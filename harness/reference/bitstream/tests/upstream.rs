//! Answers recorded from real LLVM.

use std::fs;
use std::path::{Path, PathBuf};

use bitparity_bitstream::{
    Abbreviation, Dialect, Entry, Item, Op, ReadRule, Reader, Record, Stream, read_stream,
    write_stream,
};

fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// What the table has for a file: each record as `code[hex,]`, then `ok` or the rule's name.
fn transcript(file: &[u8]) -> String {
    let (mut reader, mut out) = (Reader::new(file, Dialect::Standard).unwrap(), String::new());
    loop {
        match reader.read() {
            Ok(Some(Entry::Record(record))) => {
                let operands: String =
                    record.operands.iter().map(|value| format!("{value:x},")).collect();
                out += &format!("{}[{operands}] ", record.code);
            }
            Ok(Some(_)) => {}
            Ok(None) => return out + "ok",
            Err(error) => return out + error.rule().name(),
        }
    }
}

/// The second column is what LLVM 22's `readRecord` gives.
#[test]
fn quirks_read_as_in_llvm() {
    let table = fs::read_to_string(data("quirks/EXPECTED.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|row| row.split('\t').collect()).collect();
    for row in &rows {
        let expected = match row[1] {
            "ERR Array element type has to be an encoding of a type" => "array-of-literal",
            "ERR Array op not second to last" => "array-position",
            "ERR Invalid encoding" => "invalid-encoding",
            "ERR Fixed or VBR abbrev record with size > MaxChunkData" => "field-too-wide",
            records => records,
        };
        let file = fs::read(data("quirks").join(row[0])).unwrap();
        assert_eq!(transcript(&file), expected, "{}", row[0]);
    }
    assert_eq!(rows.len(), 14);
}

/// Parses `literal(42) extarray(char6, fixed(1)) array(vbr(2))`.
fn abbreviation(text: &str) -> Abbreviation {
    let (mut ops, mut tuple) = (Vec::new(), None);
    for word in text.split_inclusive([' ', '(']).map(str::trim).collect::<Vec<_>>().windows(2) {
        let number = || word[1].trim_end_matches([')', ',']).parse::<u64>().unwrap();
        let (op, last_word) = match word[0] {
            "literal(" => (Op::Literal(number()), word[1].strip_suffix(')')),
            "fixed(" => (Op::Fixed(number() as u32), word[1].strip_suffix(')')),
            "vbr(" => (Op::Vbr(number() as u32), word[1].strip_suffix(')')),
            "array(" => (Op::Array, None),
            "extarray(" => (Op::ExtArray(0), None),
            "blob" => (Op::Blob, None),
            char6 if char6.starts_with("char6") => (Op::Char6, Some(char6)),
            _ => continue,
        };
        if let Op::ExtArray(_) = op {
            tuple = Some(ops.len());
        }
        ops.push(op);
        if let Some(start) = tuple.take_if(|_| last_word.is_some_and(|word| word.ends_with(')'))) {
            ops[start] = Op::ExtArray((ops.len() - start - 2) as u64);
        }
    }
    Abbreviation(ops)
}

/// Each line was written by LLVM 22's `BitstreamWriter` with D150371 applied.
#[test]
fn ext_array_matches_the_patched_writer_in_both_directions() {
    let lines = fs::read_to_string(data("ext-array.jsonl")).unwrap();
    for line in lines.lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (text, hex) = (case["abbreviation"].as_str().unwrap(), case["hex"].as_str().unwrap());
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let file: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
        let definition = abbreviation(&format!("{text} end"));
        assert_eq!(definition.to_string(), text);
        let Op::Literal(code) = definition.0[0] else { panic!("{text}") };

        // The lines do not give the block's header, so take it from its bits: after the two-bit
        // ENTER_SUBBLOCK come one VBR8 chunk and one VBR4 chunk.
        let header = u32::from(u16::from_le_bytes([file[4], file[5]]));
        let mut items = vec![Item::Enter { block: header >> 2 & 0x7f, width: header >> 10 & 0x7 }];
        items.push(Item::Define(definition));
        for operands in serde_json::from_value::<Vec<Vec<u64>>>(case["operands"].clone()).unwrap() {
            items.push(Item::Record(Record {
                abbreviation: Some(4),
                code: code as u32,
                operands,
                blob: None,
            }));
        }
        items.push(Item::End);
        let stream = Stream { magic: *b"EXTA", items };

        assert_eq!(read_stream(&file, Dialect::ExtArray).unwrap(), stream, "{text}");
        assert_eq!(write_stream(&stream, Dialect::ExtArray).unwrap(), file, "{text}");
        let stock = read_stream(&file, Dialect::Standard).unwrap_err();
        assert_eq!(*stock.rule(), ReadRule::InvalidEncoding { encoding: 6 });
    }
    assert_eq!(lines.lines().count(), 60);
}
