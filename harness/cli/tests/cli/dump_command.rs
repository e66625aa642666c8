//! `dump`, `asm` of a dump, and `diff`.

use bitparity_cases::Facts;
use bitparity_cases::decode::{self, Decode};
use bitparity_engine::run;
use bitparity_linked::{Host, oracle};
use serde_json::json;

use crate::common::dump_then_asm;
use crate::real_streams::{LIBSTD, STREAMS};
use crate::sandbox::{Sandbox, count, list, text};

#[test]
fn dump_gives_each_entry_its_bit_and_its_name() {
    let sandbox = Sandbox::new();
    let lines = sandbox.run("dump --json $DATA/damaged/zero-width-integer.bc").expect(0).lines();
    let faulty = lines.iter().find(|line| line["bit"] == 1803).unwrap();
    assert_eq!(
        ["kind", "block", "code", "name", "operands"].map(|key| &faulty[key]),
        [&json!("record"), &json!(17), &json!(7), &json!("INTEGER"), &json!([0])]
    );
    assert!(lines.windows(2).all(|pair| count(&pair[0], "bit") < count(&pair[1], "bit")));
    assert!(lines.iter().any(|line| line["blob"].is_string()));

    let text = sandbox.run("dump $DATA/damaged/wrapper-offset-32.bc").expect(0);
    text.says("      256  magic 4243c0de")
        .says("define literal(1) array(char6)")
        .says("; TYPE_BLOCK_ID");
    // It goes on after the block that does not read.
    sandbox
        .run("dump $DATA/damaged/undefined-abbreviation.bc")
        .expect(1)
        .says("bit 1803")
        .says("; STRTAB_BLOCK");
    sandbox
        .shell(r"printf '\3\0\0\0' | cat $DATA/damaged/intact.bc - | $B dump -")
        .expect(0)
        .says("trailing bytes=03000000");
    sandbox.shell("$B dump $DATA/zig/zig_small_x86_64.bc | true").expect(0);
    sandbox.shell("$B dump $DATA/zig/zig_small_x86_64.bc >/dev/full").expect(2);
}

/// Each line of the summary that `llvm-bcanalyzer` has too: the count of a record, by its name.
#[test]
fn the_summary_names_and_counts_records_as_llvm_bcanalyzer_does_and_adds_up_to_the_file() {
    let (sandbox, file) = (Sandbox::new(), STREAMS.join("thin-lto.bc"));
    let sizes =
        sandbox.run(&format!("dump --summary --json '{}'", file.display())).expect(0).lines();
    let of_kind = |kind: &'static str| sizes.iter().filter(move |size| size["kind"] == kind);
    let bits = |kind| of_kind(kind).map(|size| count(size, "bits")).sum::<u64>();
    assert_eq!(bits("block") + 32, std::fs::metadata(&file).unwrap().len() * 8);
    assert_eq!(bits("record"), bits("abbreviation"));

    let theirs =
        sandbox.llvm_tool("llvm-bcanalyzer", &format!("'{}'", file.display())).expect(0).stdout;
    let rows = theirs
        .lines()
        .filter(|line| line.starts_with("\t\t"))
        .map(|line| line.split_whitespace().collect::<Vec<_>>());
    let named: Vec<_> = rows
        .filter(|row| row[0] != "Count" && !row[row.len() - 1].starts_with("Unknown"))
        .collect();
    assert!(named.len() > 50, "{theirs}");
    for row in named {
        let is_row = |size: &&serde_json::Value| {
            size["name"] == row[row.len() - 1] && count(size, "count").to_string() == row[0]
        };
        assert!(of_kind("record").any(|size| is_row(&size)), "{row:?}");
    }
}

/// The generator of `decode` makes every oddity that LLVM tolerates, and streams that do not read.
#[test]
fn any_stream_comes_back_from_its_dump_byte_for_byte() {
    let llvm = Facts::of(&oracle(Host::Fuzzer).description).unwrap();
    let mut seen = [
        "odd=",
        "excess=",
        "unreadable",
        "skipped",
        "wrapper version",
        "wrapper bytes",
        "cut ",
        "trailing",
        "after-wrapper",
        " auto",
        "extarray",
    ]
    .to_vec();
    for index in 0..20_000 {
        let case =
            decode::TARGET.case_from(&run::entropy(1, &decode::TARGET, index), &llvm).to_json();
        let file = serde_json::from_value::<Decode>(case).unwrap().bytes();
        if bitparity_bitstream::Reader::new(&file, Default::default()).is_ok() {
            let (text, again) = dump_then_asm(&file);
            assert!(again == file, "case {index}:\n{text}\n{again:x?}\n{file:x?}");
            seen.retain(|word| !text.contains(word));
        }
    }
    assert_eq!(seen, [""; 0]);
    for name in [
        LIBSTD.to_str().unwrap(),
        "two-modules.bc",
        "wrapped.bc",
        "shapes.pcm",
        "remarks.bitstream",
    ] {
        let file = std::fs::read(STREAMS.join(name)).unwrap();
        assert!(dump_then_asm(&file).1 == file, "{name}");
    }
}

#[test]
fn after_an_edit_the_lengths_and_offsets_are_right_and_diff_shows_the_edit_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .shell(&format!(
            "cp '{}' in.bc; $B dump in.bc > in.txt",
            STREAMS.join("medium.bc").display()
        ))
        .expect(0);
    let dumped = sandbox.read("in.txt");
    for name in ["VSTOFFSET", "FNENTRY", "INDEX_OFFSET", "INDEX\n"] {
        assert!(dumped.contains(&format!(" auto  ; {name}")), "{name}");
    }
    // A longer file name moves all that follows, and an over-long code moves the nodes.
    let edit = |line: &str| match line.split_once(';') {
        Some((_, name)) if name.contains("SOURCE_FILENAME") => format!("record 16 {:?}", [97; 40]),
        Some((record, name)) if name.starts_with(" FILE ") => format!("{record} odd=0:30.0"),
        _ => line.into(),
    };
    let edited: Vec<String> = dumped.lines().map(edit).collect();
    sandbox.write("edited.txt", format!("\u{feff}\r\n{}", edited.join("\r\n\r\n")));
    let report =
        sandbox.shell("$B asm edited.txt -o out.bc && $B check --json out.bc").expect(0).json();
    assert!(list(&report["problems"]).iter().all(|one| one["rule"] == "over-long-vbr"), "{report}");
    // It checks the offset of the index of the metadata.
    sandbox
        .llvm_tool("llvm-bcanalyzer", "--dump out.bc | grep '<INDEX '")
        .expect(0)
        .says("(offset match)");

    sandbox.run("asm --verbatim edited.txt -o out.bc").expect(0);
    let changes = sandbox.run("diff --json in.bc out.bc").expect(1).lines();
    let (meaning, encoding): (Vec<_>, Vec<_>) =
        changes.iter().partition(|change| change["kind"] == "meaning");
    assert!(
        meaning.len() == 1 && text(&meaning[0]["new"]["entry"]).ends_with("SOURCE_FILENAME"),
        "{meaning:?}"
    );
    assert!(
        !encoding.is_empty()
            && encoding.iter().all(|change| text(&change["old"]["entry"]).ends_with("; FILE"))
    );
}

#[test]
fn a_file_with_no_stream_comes_back_too_and_a_link_is_written_through() {
    let script = "cp $DATA/damaged/wrapper-size-long.bc in; touch real; ln -s real link; $B dump in | $B asm - -o link";
    Sandbox::new().shell(&format!("{script} && test -L link && cmp real in")).expect(0);
}

#[test]
fn diff_sees_whose_body_an_offset_is_for() {
    let sandbox = Sandbox::new();
    sandbox.write("in.ll", "define void @a() { ret void } define void @b() { ret void }");
    sandbox.llvm_tool("llvm-as", "in.ll").expect(0);
    let edit = r"$B dump in.bc | sed '/FNENTRY/s/\[1,/[0,/' | $B asm - -o out.bc";
    sandbox
        .shell(&format!("{edit} && $B diff in.bc out.bc"))
        .expect(1)
        .says("FNENTRY")
        .says("changes of meaning: 1");
    // LLVM searches for a body that has no entry, so the program is the same.
    sandbox.llvm_tool("llvm-dis", "out.bc -o -").expect(0).says("define void @b()");
    sandbox.run("diff --meaning in.bc out.bc").expect(0);
}

const STREAM: &str = "magic 54455354\nblock 8 width=3\ndefine literal(1) fixed(4)\nrecord 1 abbreviation=4 [9]\nblock 9 width=3\nrecord 2 [1, 2, 3]\nend\nend\n";

#[test]
fn diff_tells_meaning_from_encoding() {
    let sandbox = Sandbox::new();
    let diff = |old: &str, new: &str, options: &str| {
        sandbox.write("old.txt", STREAM);
        sandbox.write("new.txt", STREAM.replace(old, new));
        sandbox.shell(&format!(
            "$B asm old.txt -o old && $B asm new.txt -o new && $B diff {options} old new"
        ))
    };
    diff("", "", "").expect(0).says("the files are the same");
    for (old, new) in [
        (" abbreviation=4", ""),
        ("fixed(4)", "vbr(3)"),
        ("9 width=3", "9 width=5"),
        ("3]", "3] odd=2:21.0"),
        ("magic", "wrapper version=0 cpu=7\nmagic"),
    ] {
        diff(old, new, "").expect(1).says("changes of meaning: 0; of encoding: 1");
        diff(old, new, "--meaning").expect(0);
    }
    diff("2, 3", "7, 3", "--meaning").expect(1).says("meaning: block 8 > block 9, from operand 1");
    diff("record 2", "record 5 []\nrecord 2", "")
        .expect(1)
        .says("+       192  record 5 []")
        .says("meaning: 1; of encoding: 0");
    diff("block 9", "block 10", "").expect(1).says("meaning: 2;");
}

#[test]
fn a_dump_that_cannot_be_assembled_is_an_error_with_its_line() {
    let sandbox = Sandbox::new();
    for (old, new, words) in [
        ("[9]", "[16]", "line 4: operand 0, 16, does not fit fixed(4)"),
        ("[9]", "[9, 9]", "line 4: the abbreviation has no place for the last 1 operands"),
        ("abbreviation=4", "abbreviation=5", "line 4: abbreviation 5 is not defined here"),
        ("end\nend", "end", "line 2: the block has no end"),
        ("2, 3", "2 3", "line 6, column 16: expected `,` or `]`"),
        ("fixed(4)", "fxed(4)", "line 3, column 19: expected an operand"),
        ("[9]", "[9] blob=\"\\q\"", "line 4, column 35: expected an escape"),
        ("[9]", "[18446744073709551616]", "line 4, column 26: expected a number"),
    ] {
        sandbox.write("in.txt", STREAM.replace(old, new));
        sandbox.run("asm in.txt -o out").expect(1).says(words);
        assert!(!sandbox.path("out").exists());
    }
}

#[test]
fn each_instruction_and_node_has_llvms_line_as_its_comment() {
    let sandbox = Sandbox::linked_only();
    let source = "int sum(int *p, int n) { int s = 0; while (n--) s += *p++; return s; }";
    sandbox.compile(source, "-emit-llvm -O1 -g", "sum.bc");
    let dump = sandbox.run("dump sum.bc").expect(0).stdout;
    let text = sandbox.llvm_tool("llvm-dis", "sum.bc -o -").expect(0).stdout;
    let lines = text.lines().filter(|line| line.starts_with([' ', '!']) && line.len() < 200);
    assert!(lines.clone().count() > 40);
    for line in lines {
        assert!(dump.contains(&format!(" {}\n", line.trim())), "{line}\n{dump}");
    }
}
