//! The manual's tables that the library works out.

use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

use bitparity_bitstream::{Entry, Reader};
use bitparity_ir::bitcode::{self, Dialect, Form};
use bitparity_ir::{Release, text};

#[track_caller]
fn is_current(page: &str, name: &str, current: &str) {
    let (start, end) = (format!("<!-- {name}: generated -->\n"), format!("<!-- end of {name} -->"));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/reference").join(page);
    let manual = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (before, rest) = manual.split_once(&start).unwrap();
    let (table, after) = rest.split_once(&end).unwrap();
    if env::var_os("BITPARITY_BLESS").is_some() {
        return fs::write(path, [before, &start, current, &end, after].concat()).unwrap();
    }
    assert_eq!(table, current, "run `BITPARITY_BLESS=1 cargo test -p bitparity-ir`");
}

#[test]
fn the_manual_has_the_current_table_of_target_types() {
    is_current("layout.md", "target types", &bitparity_ir::target_types::markdown());
}

/// The bits of the target types' records and of their abbreviation, and those of their keys.
fn bits(ty: &str, count: u32, form: Form) -> u64 {
    let types: Vec<_> = (0..count).map(|number| ty.replace('N', &number.to_string())).collect();
    let text = format!("declare void @f({})", types.join(", "));
    let module = text::parse(&text, "", Release::default()).unwrap();
    let [file, stock] = [form, Form::Stock]
        .map(|form| bitcode::write(&module, &Release::default().into(), form).unwrap());
    let measure = |file: &[u8]| {
        let (mut reader, mut records, mut strings) =
            (Reader::new(file, Dialect::ExtArray).unwrap(), 0, 0);
        loop {
            let (start, block) = (reader.bit(), reader.block());
            let counts = match (reader.read().unwrap(), block) {
                (None, _) => return (records, strings),
                (Some(Entry::Record(record)), Some(23)) => {
                    strings = record.blob.unwrap().len() as u64 * 8;
                    false
                }
                (Some(Entry::Record(record)), Some(17)) => matches!(record.code, 26 | 27),
                (Some(Entry::Define { abbreviation, .. }), _) => abbreviation.has_ext_array(),
                _ => false,
            };
            records += if counts { reader.bit() - start } else { 0 };
        }
    };
    let ((records, strings), (_, stock_strings)) = (measure(&file), measure(&stock));
    records + strings - stock_strings
}

#[test]
fn the_manual_has_the_current_sizes_of_target_types() {
    let mut table = String::from(
        "| Type | Types | Stock | Schema-less | With the schema |\n|---|--:|--:|--:|--:|\n",
    );
    let mut remarks =
        String::from("| The schema is smaller | Than schema-less | Than stock |\n|---|---|---|\n");
    for ty in [r#"target("spirv.Event", float, N)"#, r#"target("unknown", float, N)"#] {
        for count in [1, 2, 3, 10, 100, 1000] {
            let [stock, bare, schema] = [Form::Stock, Form::Schemaless, Form::Schema]
                .map(|form| bits(ty, count, form) as f64 / f64::from(count));
            let name = if count == 1 { format!("`{ty}`") } else { String::new() };
            writeln!(table, "| {name} | {count} | {stock:.1} | {bare:.1} | {schema:.1} |").unwrap();
        }
        let [bare, stock] = [Form::Schemaless, Form::Stock].map(|other| {
            let mut counts = (1..=128).chain([1000]);
            let first =
                counts.find(|&count| bits(ty, count, Form::Schema) < bits(ty, count, other));
            first.map_or("never".into(), |count| format!("from {count} types on"))
        });
        writeln!(remarks, "| `{ty}` | {bare} | {stock} |").unwrap();
    }
    is_current("modules.md", "sizes", &format!("{table}\n{remarks}"));
}
