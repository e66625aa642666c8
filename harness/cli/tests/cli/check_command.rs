//! `check`.

use bitparity_cases::decode::Decode;
use bitparity_engine::worker::{Limits, Program, Worker};
use serde_json::{Value, json};

use crate::common::flips::flip_bits;
use crate::oracles::is_installed;
use crate::real_streams::STREAMS;
use crate::sandbox::{LINKED, Ran, Sandbox, list, text};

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
fn each_damaged_file_gets_its_cause_and_its_bit_with_llvm_and_without() {
    let sandbox = Sandbox::new();
    let table = sandbox.shell("cat $DATA/damaged/EXPECTED.tsv").stdout;
    for (file, rule, words) in [
        ("unknown-type-code", "type-code", "no type with code 30"),
        ("zero-width-integer", "width", "(INTEGER), operand 0: an integer type of 0 bits"),
        (
            "undefined-abbreviation",
            "undefined-abbreviation",
            "bit 1803, block 8 > 17, record 2 of TYPE_BLOCK_ID: abbreviation id 15",
        ),
        ("target-type-parameters", "target-record", "claims 20 type parameters"),
        ("branch-target", "branch-target", "operand 0, in @f: `br`: it names basic block 9"),
        ("array-element", "type-id", "(ARRAY), operand 1: it names type 31"),
        ("type-count-high", "type-count", "NUMENTRY announces 17 types, but the table has 16"),
        ("type-count-low", "type-surplus", "NUMENTRY announces only 15"),
        ("padding-1", "length", "need a multiple of 4"),
        ("padding-4", "trailing-bytes", "4 bytes follow the last block"),
        ("padding-12", "end-outside-block", "the last 12 bytes are zero padding"),
        ("truncated", "block-past-end", "claims 434 words, but the stream has 247 left"),
        ("concatenated", "concatenated", "a second file starts here"),
        ("wrapper-size-long", "wrapper", "the wrapper claims 2060 bytes"),
        ("wrapper-size-short", "unclosed-block", "leaves out the file's last 4 bytes"),
        ("type-block-length", "block-length", "block 17 claims 23 words but has 22"),
        ("module-block-length", "block-length", "block 8 claims 435 words but has 434"),
    ] {
        let row: Vec<_> = table
            .lines()
            .find(|row| row.starts_with(&format!("{file}.bc")))
            .unwrap()
            .split('\t')
            .collect();
        for options in ["", "--no-llvm"] {
            let ran = sandbox.run(&format!("check {options} --json - <$DATA/damaged/{file}.bc"));
            let problem = ran.expect((row[3] != "reads").into()).json()["problems"][0].take();
            assert!(
                problem["rule"] == rule && text(&problem["message"]).contains(words),
                "{problem}"
            );
            assert!(row[2] == "-" || problem["bit"].as_u64() == row[2].parse().ok(), "{problem}");
        }
    }
    let ran = sandbox.run("check --no-llvm absent $DATA/damaged/intact.bc").expect(2);
    ran.says("absent: ").says("intact.bc: valid").says("not checked: the signatures of intrinsics");
}

/// `intact.bc` with one line of its dump edited.
fn edited(sandbox: &Sandbox, old: &str, new: &str) -> Ran {
    let dumped = sandbox.run("dump $DATA/damaged/intact.bc").expect(0).stdout;
    assert_eq!(dumped.matches(old).count(), 1, "{old}");
    sandbox.write("edited.txt", dumped.replace(old, new));
    sandbox.shell("$B asm --verbatim edited.txt -o edited.bc && $B check edited.bc")
}

#[test]
fn a_fault_that_only_llvm_knows_gets_its_record_operand_function_and_neighbours() {
    let sandbox = Sandbox::new();
    // The reference does not look at the type in this record.
    sandbox.write("in.ll", "define ptr @f() { br label %a a: ret ptr blockaddress(@f, %a) }");
    let edit = r"sed '/BLOCKADDRESS/s/\[[0-9]*,/[99,/'";
    sandbox
        .shell(&format!(
            "$B asm in.ll -o - | $B dump - | {edit} | $B asm - -o bad.bc; $B check bad.bc"
        ))
        .expect(1)
        .says("of CONSTANTS_BLOCK (BLOCKADDRESS), operand 0, in @f: LLVM")
        .says("it reads on if operand 0 is 0 in place of 99")
        .says("; SETTYPE");
    let offset = sandbox
        .shell("$B dump $DATA/damaged/intact.bc | grep -o '.[0-9]*. auto  ; VSTOFFSET'")
        .stdout;
    edited(&sandbox, offset.trim(), "[300]")
        .expect(1)
        .says("error[stale-offset]")
        .says("(VSTOFFSET)");
}

#[test]
fn what_llvm_tolerates_is_a_warning() {
    let sandbox = Sandbox::new();
    edited(&sandbox, "record 7 [8]", "record 7 [8] odd=2:28.0")
        .expect(0)
        .says("warning[over-long-vbr]: bit 1803");
    edited(&sandbox, "2250    end", "end odd=0:1").expect(0).says("warning[padding]: bit 2250");
}

#[test]
fn what_only_looks_valid_is_not_passed() {
    let sandbox = Sandbox::new();
    edited(&sandbox, "magic 4243c0de", "magic 4243c0df").expect(1).says("error[magic]");
    sandbox.shell("mkdir in; cp $DATA/damaged/intact.bc $DATA/damaged/padding-12.bc in").expect(0);
    sandbox.llvm_tool("llvm-ar", "rcS padded.a in/padding-12.bc").expect(0);
    sandbox.run("check padded.a").expect(1).says("Malformed block");
    sandbox
        .shell("rm in/padding-12.bc; head -c 500 padded.a > in/cut.a; $B check in")
        .expect(1)
        .says("cut.a: INVALID");
}

/// With debug information, LLVM's reader runs the verifier itself.
#[test]
fn what_the_reader_drops_or_dies_of_is_told() {
    let sandbox = Sandbox::new();
    let flags = "!llvm.module.flags = !{!0} !0 = !{i32 2, !\"Debug Info Version\", i32 3}";
    for (function, words) in [
        (
            "define void @f() !dbg !1 { ret void } !1 = distinct !DISubprogram(spFlags: DISPFlagDefinition)",
            "!DISubprogram: a definition needs a `unit`",
        ),
        (
            "define i8 @f() { %a = add i8 %b, 1 %b = add i8 1, 1 ret i8 %a }",
            "in @f: `add`: it uses %b, which is defined after it",
        ),
    ] {
        sandbox.write("in.ll", format!("{function} {flags}"));
        sandbox.llvm_tool("llvm-as", "-disable-verify in.ll").expect(0);
        sandbox.run("check in.bc").expect(1).says(words).says("its verifier says");
    }
}

#[test]
fn drift_between_releases_is_explained() {
    if ![16, 19, 22].into_iter().all(is_installed) {
        return;
    }
    let check = |file| {
        Sandbox::new().run(&format!("check --llvm 22 --llvm 16 --llvm 19 $DATA/drift/{file}"))
    };
    let report = check("i128-offset.llvm16.bc --json").expect(1).json();
    let changes: Vec<_> =
        list(&report["llvm"]).iter().map(|llvm| llvm["changes"].to_string()).collect();
    assert!(
        changes[0] == "[]"
            && changes[2].contains("in `{ i8, i128 }`, field 1 moves from byte 8 to 16"),
        "{report}"
    );
    check("image-zeroinit.llvm16.bc")
        .expect(1)
        .says("\"spirv.Image\" has no zeroinitializer, as it had up to LLVM 17")
        .says("LLVM 16.0.6 reads and verifies it");
    check("coro-end.llvm19.bc")
        .expect(1)
        .says("LLVM 19.1.7 reads and verifies it")
        .says("llvm.coro.end");
}

#[test]
fn a_flipped_bit_is_found_or_nearly() {
    let program = Program { path: LINKED.into(), arguments: Vec::new() };
    let module = std::fs::read(STREAMS.join("wrapped.bc")).unwrap();
    flip_bits(&module, 200, &mut Worker::start(&program, Limits::default()).unwrap());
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

#[test]
fn a_text_that_starts_like_a_block_is_only_called_a_text() {
    let sandbox = Sandbox::new();
    sandbox.write("a.c", "struct P {int x; long y;};\nint g = 5;\nextern int ext(int, const char*);\nint sum(struct P *p, int n){ int s=0; for(int i=0;i<n;i++){ if(p[i].");
    sandbox.run("check --no-llvm a.c").expect(1).says("seems to be text").never_says("warning");
}

#[test]
fn a_module_block_within_a_body_does_not_end_the_module() {
    let sandbox = Sandbox::new();
    let inner = "block 8 width=3\nend\nrecord 1 [] odd=0:21.0\n";
    sandbox.write(
        "in.txt",
        format!("magic 4243c0de\nblock 8 width=3\nblock 12 width=3\n{inner}end\nend\n"),
    );
    sandbox.run("asm in.txt -o in.bc").expect(0);
    sandbox.run("check --no-llvm in.bc").expect(1).says("block 8 > 12, record 0");
}
