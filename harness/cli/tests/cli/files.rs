//! `check` and `dump`.

use bitparity_cases::decode::Decode;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, count, list, text};

/// The table has what `llvm-dis` 22 says of each file.
#[test]
fn a_damaged_module_is_invalid_exactly_when_llvm_refuses_it() {
    let sandbox = Sandbox::new();
    let table = sandbox.shell("tail -n +2 $DATA/damaged/EXPECTED.tsv").stdout;
    for row in table.lines().map(|row| row.split('\t').collect::<Vec<_>>()) {
        let reads = row[3] == "reads";
        let report = sandbox
            .run(&format!("check --json $DATA/damaged/{}", row[0]))
            .expect((!reads).into())
            .json();
        assert_eq!(
            (&report["valid"], &report["llvm"][0]["reads"]),
            (&json!(reads), &json!(reads)),
            "{report}"
        );
        assert!(
            list(&report["problems"]).iter().all(|problem| problem["rule"] != "readers-disagree"),
            "{report}"
        );
        if text(&report["llvm"][0]["version"]).starts_with("22.") && !reads {
            assert!(text(&report["llvm"][0]["message"]).contains(row[3]), "{report}");
        }
    }
    assert_eq!(table.lines().count(), 19);
}

#[test]
fn faults_of_the_stream_need_no_llvm() {
    let sandbox = Sandbox::new();
    for (file, code, rule) in [
        ("undefined-abbreviation", 1, "undefined-abbreviation"),
        ("truncated", 1, "truncated"),
        ("wrapper-size-long", 1, "wrapper"),
        ("padding-12", 1, "end-outside-block"),
        ("padding-4", 0, "trailing-bytes"),
        ("type-block-length", 0, "block-length"),
    ] {
        let report = sandbox
            .run(&format!("check --no-llvm --json - <$DATA/damaged/{file}.bc"))
            .expect(code)
            .json();
        assert_eq!(report["problems"][0]["rule"], rule, "{report}");
    }
    let ran = sandbox.run("check --no-llvm $DATA/damaged/undefined-abbreviation.bc");
    ran.says("bit 1803, block 8 > 17, record ").says("abbreviation id 15 is not defined");
    sandbox
        .run("check --no-llvm $DATA/damaged/concatenated.bc")
        .expect(1)
        .says("a second file starts here");
    sandbox.write("text.ll", "define void @f() {\r\n  ret void\r\n}\r\n");
    sandbox.run("check --no-llvm text.ll").expect(1).says("seems to be text");
    sandbox.write("word", "abc\n");
    sandbox.run("check --no-llvm word").expect(1).says("holds no block");
    sandbox
        .run("check --no-llvm absent $DATA/damaged/intact.bc")
        .expect(2)
        .says("absent: ")
        .says("intact.bc: valid");
}

#[test]
fn dump_gives_each_entry_its_bit() {
    let sandbox = Sandbox::new();
    let lines = sandbox.run("dump --json $DATA/damaged/zero-width-integer.bc").expect(0).lines();
    let faulty = lines.iter().find(|line| line["bit"] == 1803).unwrap();
    assert_eq!(
        [&faulty["kind"], &faulty["block"], &faulty["code"], &faulty["operands"]],
        [&json!("record"), &json!(17), &json!(7), &json!([0])]
    );
    assert!(lines.windows(2).all(|pair| count(&pair[0], "bit") < count(&pair[1], "bit")));
    assert!(lines.iter().any(|line| line["blob"].is_string()));

    let text = sandbox.run("dump $DATA/damaged/wrapper-offset-32.bc").expect(0);
    text.says("      256  magic 4243c0de")
        .says("define 4 = literal(1) array(char6)")
        .says("; TYPE_BLOCK_ID");
    sandbox
        .run("dump $DATA/damaged/undefined-abbreviation.bc")
        .expect(1)
        .says("magic")
        .says("bit 1803");
    sandbox
        .shell(r"printf '\3\0\0\0' | cat $DATA/damaged/intact.bc - | $B dump -")
        .expect(0)
        .says("trailing bytes=4");
    sandbox.shell("$B dump $DATA/zig/zig_small_x86_64.bc | true").expect(0);
    sandbox.shell("$B dump $DATA/zig/zig_small_x86_64.bc >/dev/full").expect(2);
}

/// The file of a `decode` case: `items` inside one block, with `damage`.
fn file(items: Vec<Value>, damage: Value) -> Vec<u8> {
    let items =
        [vec![json!({"enter": {"block": 8, "width": 3}})], items, vec![json!("end")]].concat();
    let case = json!({"stream": {"magic": b"TEST", "items": items}, "damage": damage});
    serde_json::from_value::<Decode>(case).unwrap().bytes()
}

#[test]
fn hostile_files_get_a_clear_error_under_a_memory_cap() {
    let sandbox = Sandbox::new();
    let define = |ops: Value| json!({"define": ops});
    let record =
        |id: Option<u32>| json!({"record": {"abbreviation": id, "code": 1, "operands": []}});
    let huge =
        |item, field: Value| json!([{"item": item, "field": field, "change": {"set": u32::MAX}}]);
    let tuples = define(json!([{"literal": 1}, {"ext_array": 0}, {"fixed": 0}]));
    let mut literals = file(vec![define(json!(vec![json!({"literal": 1}); 20_000]))], json!([]));
    // Three-bit ids of 4, eight to every three bytes, in place of the block's end.
    let start = 96 + 3 + 20 + 9 * 20_000_usize;
    literals.resize(1 << 20, 0);
    (start + 2..8 << 20).step_by(3).for_each(|bit| literals[bit / 8] |= 1 << (bit % 8));
    for (file, words) in [
        (Vec::new(), "0 bytes, too few for a magic number"),
        (file(vec![record(None)], json!([]))[..13].to_vec(), "the stream ends inside this entry"),
        (
            file(vec![json!({"enter": {"block": 8, "width": 3}}); 100_000], json!([])),
            "nest deeper than the limit of 1024",
        ),
        (file(vec![record(None)], huge(1, json!("count"))), "a count of 4294967295"),
        (file(vec![tuples, record(Some(4))], huge(2, json!({"operand": 0}))), "ExtArray"),
        (literals, "literal operands"),
    ] {
        sandbox.write("hostile", file);
        for command in ["check --no-llvm hostile", "check hostile", "dump hostile >/dev/null"] {
            sandbox.shell(&format!("ulimit -v 1000000; $B {command}")).expect(1).says(words);
        }
    }
}
