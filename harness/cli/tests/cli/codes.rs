//! The table of blocks and records, held against the header of each LLVM that has one here.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use bitparity_ir::codes::BLOCKS;
use bitparity_ir::module::AttributeKind;

use crate::sandbox::Sandbox;

/// Each enum of `LLVMBitCodes.h`, as its enumerators and their values.
fn enums(header: &Path) -> Vec<BTreeMap<String, u32>> {
    let text = fs::read_to_string(header).unwrap();
    let code: String = text.lines().filter_map(|line| line.split("//").next()).collect();
    let bodies = code.split("enum ").skip(1).filter_map(|rest| rest.split(['{', '}']).nth(1));
    let numbered = |body: &str| {
        let mut next = 0;
        let items = body.split(',').map(str::trim).filter(|item| !item.is_empty());
        let items = items.filter_map(|item| {
            let (name, value) =
                match item.split_once('=').map(|(name, to)| (name.trim(), to.trim())) {
                    Some((name, "FIRST_APPLICATION_BLOCKID")) => (name, 8),
                    Some((name, value)) => (name, value.parse().ok()?),
                    None => (item, next),
                };
            next = value + 1;
            Some((name.to_owned(), value))
        });
        items.collect()
    };
    bodies.map(numbered).collect()
}

#[test]
fn every_code_and_name_is_that_of_the_headers() {
    let records = BLOCKS.iter().flat_map(|block| block.records);
    let ours: BTreeMap<_, _> = (records.map(|record| (record.enumerator, record.code)))
        .chain(BLOCKS.iter().map(|block| (block.enumerator, block.id)))
        .collect();
    let list = "ls /usr/lib/llvm-*/include/llvm/Bitcode/LLVMBitCodes.h \
                ${BITPARITY_TOOLS:-~/.local/share/bitparity}/llvm-*/include/llvm/Bitcode/LLVMBitCodes.h";
    let mut confirmed = BTreeSet::new();
    for header in Sandbox::new().shell(list).stdout.lines() {
        let attributes = enums(header.as_ref())
            .into_iter()
            .flatten()
            .filter(|(name, _)| name.starts_with("ATTR_KIND_"));
        for (name, code) in attributes {
            assert!(
                AttributeKind::all().any(|kind| kind.code() == code),
                "{name} is {code} in {header}"
            );
        }
        let is_of_codes =
            |one: &BTreeMap<String, u32>| one.keys().any(|name| ours.contains_key(&**name));
        for theirs in enums(header.as_ref()).into_iter().filter(is_of_codes) {
            for (name, &code) in &theirs {
                // LLVM puts `_OLD` after the name of a record that it no longer writes.
                let names = [name.clone(), format!("{name}_OLD")];
                let own = names.into_iter().find(|name| ours.get(&**name) == Some(&code));
                confirmed.insert(own.unwrap_or_else(|| panic!("{name} is {code} in {header}")));
            }
        }
    }
    // LLVM 23 comes without headers here. `whole_programs` holds its bytes against it.
    let rest: Vec<_> = ours.keys().filter(|name| !confirmed.contains(**name)).collect();
    assert!(
        rest.iter().all(|name| name.ends_with("_BYTE") || name.ends_with("_GUIDLIST")),
        "{rest:?}"
    );

    for block in BLOCKS {
        assert!(block.records.is_sorted_by_key(|record| record.code), "{}", block.name);
        assert!(
            block.enumerator.starts_with(block.name.trim_end_matches("_BLOCK")),
            "{}",
            block.name
        );
        for record in block.records {
            assert!(record.enumerator.contains(record.name), "{}", record.name);
        }
    }
}
