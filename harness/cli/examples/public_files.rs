//! Checks a folder of other projects' bitstreams, which cannot be in this repository. Its
//! `MANIFEST.tsv` gives each `file`, the `records` and `checksum` that LLVM reads in it, and the exit
//! code of `llvm-dis` 22. A `NAME.carved.bc` is a stream of the container `NAME`. Beside
//! the folder lie `cases/writer-bugs` and `cases/explain`.
//!
//! usage: public_files DIR MODULE WORKER LLVM_BIN [FILE_FROM_BEFORE_3.7]...

#[path = "../tests/common/mod.rs"]
mod common;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use bitparity_bitstream::{Dialect, Reader};
use bitparity_engine::worker::{Limits, Program, Worker};
use bitparity_ir::bitcode::{self, ReadOptions};
use bitparity_ir::text;
use bitparity_model::Bytes;
use bitparity_protocol::file::Digest;
use common::flips::flip_bits;
use common::mistakes::{Sort, Subject, make_mistakes};
use common::upgrades::{Tally, compare_globals};

fn main() {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(Into::into).collect();
    let [folder, module, worker, tools, older @ ..] = &arguments[..] else {
        panic!("usage: public_files DIR MODULE WORKER LLVM_BIN [FILE_FROM_BEFORE_3.7]...")
    };
    let manifest = fs::read_to_string(folder.join("MANIFEST.tsv")).unwrap();
    let mut rows = manifest.lines().map(|row| row.split('\t').collect::<Vec<_>>());
    let heading = rows.next().unwrap();
    let [file, records, checksum, refusal] = ["file", "records", "checksum", "dis22_rc"]
        .map(|name| heading.iter().position(|&column| column == name).unwrap());
    let (containers, streams): (Vec<_>, Vec<_>) = rows.partition(|row| row[records] == "-");
    assert!(!containers.is_empty() && !streams.is_empty());

    let mut tally = Tally::new();
    for row in &streams {
        let (name, path) = (row[file], folder.join(row[file]));
        let expected = Digest {
            records: row[records].parse().unwrap(),
            checksum: row[checksum].parse().unwrap(),
        };
        assert_eq!(common::read_and_rewrite(&path), expected, "{name}");
        let bytes = Bytes(fs::read(&path).unwrap());
        assert!(common::dump_then_asm(&bytes).1 == *bytes, "{name}");
        if Reader::new(&bytes, Dialect::Standard).unwrap().magic() == *b"BC\xc0\xde" {
            if !older.iter().any(|old| path.ends_with(old)) {
                let read = bitcode::read(&bytes, ReadOptions::default());
                for contents in read.unwrap_or_else(|error| panic!("{name}: {error}")) {
                    text::print(&contents.module).unwrap_or_else(|error| panic!("{name}: {error}"));
                    *tally.entry("modules read whole and printed").or_default() += 1;
                }
            }
            compare_globals(name, &bytes, row[refusal] == "0", &mut tally);
        }
    }
    containers.iter().for_each(|row| opens(&folder.join(row[file])));
    tally.iter().for_each(|(what, count)| println!("{count:>6} {what}"));

    let program = Program { path: worker.into(), arguments: Vec::new() };
    let mut llvm = Worker::start(&program, Limits::default()).unwrap();
    let taken = streams.iter().filter(|row| stays_valid(&folder.join(row[file]), tools, &mut llvm));
    let taken = taken.count();
    assert!(taken > 0);
    println!("{taken:>6} files that LLVM's tools read without a word are valid");
    println!("{:?}", flip_bits(&fs::read(folder.join(module)).unwrap(), 500, &mut llvm));
    let subjects = [Subject::new(fs::read(folder.join(module)).unwrap())];
    for sort in [Sort::Edit, Sort::Flip] {
        let tally = make_mistakes(&subjects, (sort, 500, 1), &mut llvm, |_, _, _, _| {});
        println!("{sort:?}: {tally:?}");
        assert!(tally.ruled >= 475 && (sort == Sort::Flip || tally.named >= 450));
    }
    println!(
        "{:>6} mistakes of writers get their cause",
        writer_bugs(&folder.join("../cases/writer-bugs"))
    );
    println!(
        "{:>6} reported faults are explained",
        explained(&folder.join("../cases/explain"), worker)
    );
    println!("bitstreams and containers: {} passed, 0 failed", streams.len() + containers.len());
}

/// Each row of `EXPECTED.tsv` has a file, the bit of the cause, and the function that it hurts.
fn writer_bugs(folder: &Path) -> usize {
    let expected = fs::read_to_string(folder.join("EXPECTED.tsv")).unwrap();
    for row in expected.lines().skip(1).map(|row| row.split('\t').collect::<Vec<_>>()) {
        let report = common::checked(&fs::read(folder.join(row[0])).unwrap(), None);
        let ([problem], bit) = (&report.problems[..], row[1].parse().unwrap()) else {
            panic!("{row:?}: {report:?}")
        };
        let is_named =
            problem.bit == Some(bit) || problem.related.first().is_some_and(|one| one.bit == bit);
        let is_within = problem.function.as_ref().is_none_or(|name| name == row[2]);
        assert!(!report.valid && is_named && is_within, "{row:?}: {report:?}");
    }
    expected.lines().count() - 1
}

/// Each row of `EXPECTED.tsv` has its answer in words, which these commands must give.
fn explained(folder: &Path, worker: &Path) -> usize {
    let answers: [(&str, &str, i32, &[&str]); 9] = [
        ("dxil-lifetime.dxil", "check", 1, &["in @main", "[2 x i32]*", "i8*", "LLVM 14."]),
        ("dxil-lifetime.good.dxil", "check", 0, &["LLVM 14.", "reads and verifies it"]),
        ("or-initializer.bc", "check --no-llvm", 1, &["bit 2363", "@tagged", "`or`", "up to 17"]),
        ("words-swapped.bc", "check --no-llvm", 1, &["bit 0", "big-endian"]),
        ("new-attribute.bc", "check --llvm 19", 1, &["bit 1952", "operand 3", "`captures`"]),
        ("guid-list.23.bc", "check --llvm 23", 0, &["reads and verifies it"]),
        ("guid-list.23.bc", "dump", 0, &["GUIDLIST"]),
        ("zero-array-kernel.ll", "check", 0, &["reads and verifies it"]),
        ("zero-array-kernel.json", "replay", 0, &["passed: 1 cases agreed"]),
    ];
    for (file, command, code, words) in answers {
        let mut program = Command::new(worker.with_file_name("bitparity"));
        let output = program.args(command.split(' ')).arg(folder.join(file)).output().unwrap();
        let said = String::from_utf8_lossy(&output.stdout);
        let is_right =
            output.status.code() == Some(code) && words.iter().all(|word| said.contains(word));
        assert!(is_right, "{command} {file}: {said}");
    }
    let expected = fs::read_to_string(folder.join("EXPECTED.tsv")).unwrap();
    let files = expected.lines().skip(1).filter_map(|row| row.split('\t').next());
    files.inspect(|file| assert!(answers.iter().any(|answer| answer.0 == *file), "{file}")).count()
}

/// Whether LLVM's tools read and verify the file without a word. It must then be valid. With no LLVM it
/// must be valid, or too old to be examined, unless LLVM's verifier refuses it.
fn stays_valid(path: &Path, tools: &Path, llvm: &mut Worker) -> bool {
    let commands = ["llvm-dis -o -", "llvm-lto2 dump-symtab", "opt -disable-output"];
    let is_taken = commands.iter().all(|command| {
        let mut words = command.split(' ');
        let mut tool = Command::new(tools.join(words.next().unwrap()));
        let output = tool.args(words).arg(path).output().unwrap();
        output.status.success() && output.stderr.is_empty()
    });
    let alone = common::checked(&fs::read(path).unwrap(), None);
    let is_broken = || {
        let output = Command::new(tools.join("opt")).arg("-disable-output").arg(path).output();
        String::from_utf8_lossy(&output.unwrap().stderr).contains("input module is broken")
    };
    let is_too_old = alone.problems.iter().any(|one| one.message.contains("from before LLVM 3."));
    assert!(!is_too_old || !alone.is_complete(), "{alone:?}");
    assert!(
        alone.valid || (is_too_old && !alone.is_invalid()) || is_broken(),
        "{}: {alone:?}",
        path.display()
    );
    let report = common::checked(&fs::read(path).unwrap(), Some(llvm));
    assert!(report.valid || !is_taken, "{}: {report:?}", path.display());
    assert!(report.problems.iter().all(|one| one.rule != "readers-disagree"), "{report:?}");
    is_taken
}

/// One of the container's parts must hold what the stream that was carved from it does.
fn opens(path: &Path) {
    let report = common::checked(&fs::read(path).unwrap(), None);
    let carved = common::read_and_rewrite(Path::new(&format!("{}.carved.bc", path.display())));
    assert!(report.valid && report.parts.iter().any(|part| part.digest == carved), "{report:?}");
}
