//! Checks a folder of other projects' bitstreams, which cannot be in this repository: each must
//! have its recorded digest, and be rewritten byte for byte by us and by LLVM, and a module must have
//! the symbols that LLVM reads in it. The folder's
//! `MANIFEST.tsv` gives each `file` with the `records` and `checksum` that LLVM reads in it.

#[path = "../tests/common/mod.rs"]
mod common;

use std::path::PathBuf;
use std::{env, fs};

use bitparity_bitstream::{Dialect, Reader};
use bitparity_cases::file::Digest;
use bitparity_model::Bytes;
use common::upgrades::{Tally, compare_globals};

fn main() {
    let folder = PathBuf::from(env::args_os().nth(1).expect("usage: public_files DIR"));
    let manifest = fs::read_to_string(folder.join("MANIFEST.tsv")).unwrap();
    let mut rows = manifest.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let heading = rows.next().unwrap();
    let [file, records, checksum, refusal] = ["file", "records", "checksum", "dis22_rc"]
        .map(|name| heading.iter().position(|&column| column == name).unwrap());
    // Containers have no digest; the streams carved from them have rows of their own.
    let streams: Vec<_> = rows.filter(|row| row[records] != "-").collect();
    let mut tally = Tally::new();
    for row in &streams {
        let expected = Digest {
            records: row[records].parse().unwrap(),
            checksum: row[checksum].parse().unwrap(),
        };
        assert_eq!(common::read_and_rewrite(&folder.join(row[file])), expected, "{}", row[file]);
        let bytes = Bytes(fs::read(folder.join(row[file])).unwrap());
        if Reader::new(&bytes, Dialect::Standard).unwrap().magic() == *b"BC\xc0\xde" {
            compare_globals(row[file], &bytes, row[refusal] == "0", &mut tally);
        }
    }
    tally.iter().for_each(|(what, count)| println!("{count:>6} {what}"));
    assert!(!streams.is_empty());
    println!("bitstreams: {} passed, 0 failed", streams.len());
}
