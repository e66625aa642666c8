//! `bitparity layout`. The numbers are those that clang 22 gives for the same C structs.

use serde_json::json;

use crate::oracles::is_installed;
use crate::sandbox::{Sandbox, text};

#[test]
fn json_has_the_sizes_or_the_error_of_each_type() {
    let types = "'{ i8, i128, i16 }' token '[4611686018427387904 x i32]' '{ i8'";
    let lines = Sandbox::new().run(&format!("layout {types} --triple x86_64-linux-gnu --json"));
    let [record, token, huge, cut] = &lines.expect(1).lines()[..] else { panic!() };
    let keys = ["sized", "scalable", "bits", "alloc_bytes", "abi_align", "pref_align", "offsets"];
    assert_eq!(
        json!(keys.map(|key| &record[key])),
        json!([true, false, 384, 48, 16, 16, [0, 16, 32]])
    );
    assert_eq!((&token["sized"], token.get("bits")), (&json!(false), None));
    assert!(text(&huge["error"]).contains("overflows"));
    assert_eq!(cut["error"], "column 5: expected `}`, found the end");
}

#[test]
fn a_struct_is_drawn_with_its_padding_and_the_specifier_of_each_field() {
    let ran = Sandbox::without_worker()
        .shell("BITPARITY_LLVM_PATH= $B layout '{ i8, { i16, i64 }, i8 }' --datalayout i64:64");
    let drawing: Vec<_> = ran.expect(0).stdout.lines().map(|l| l.trim_end().to_owned()).collect();
    let expected = r#"LLVM 22, "i64:64"

{ i8, { i16, i64 }, i8 }
  size       32 bytes allocated, 32 stored, 256 bits
  alignment  8, from i64:64
  preferred  8, from i64:64
  bytes      0....... 11111111 11111111 2.......

  offset  size  field         alignment
  0       1     i8            1, from i8:8 (default)
  1       7     (padding)
  8       16    { i16, i64 }  8, from i64:64
  8       2       i16         2, from i16:16 (default)
  10      6       (padding)
  16      8       i64         8, from i64:64
  24      1     i8            1, from i8:8 (default)
  25      7     (padding)"#;
    assert_eq!(drawing.join("\n"), expected);
}

#[test]
fn two_triples_show_the_part_that_makes_a_type_differ() {
    let triples = "--triple i686-linux-gnu --triple i686-windows-msvc";
    let ran = Sandbox::new().run(&format!("layout '{{ i32, [2 x double] }}' i8 {triples} --json"));
    let [record, byte] = &ran.expect(1).lines()[..] else { panic!() };
    let offsets = [0, 1].map(|side| &record["sides"][side]["offsets"]);
    assert_eq!(offsets, [&json!([0, 4]), &json!([0, 8])]);
    assert_eq!((&record["parts"], &byte["differs"]), (&json!(["double"]), &json!(false)));
    Sandbox::new().run(&format!("layout i8 {triples}")).expect(0).says("the same");
}

#[test]
fn two_layouts_or_releases_show_the_smallest_types_that_differ() {
    let differing = |arguments: &str| {
        let lines = Sandbox::new().run(&format!("layout {arguments} --json")).expect(1).lines();
        let name =
            |line: &serde_json::Value| text(line.get("type").unwrap_or(&line["setting"])).into();
        lines.iter().map(name).collect::<Vec<String>>()
    };
    assert_eq!(
        differing("--datalayout e --datalayout E-p1:32:32"),
        ["ptr addrspace(1)", "byte order"]
    );
    assert_eq!(differing("--release 23 --release main"), [r#"target("amdgcn.named.barrier", 0)"#]);
    Sandbox::new().run("layout --datalayout e --datalayout i32:32").expect(0).says("alike");
    if is_installed(16) && is_installed(19) {
        let changes = differing("--triple x86_64-linux-gnu --release 16 --release 19");
        assert_eq!(changes[..2], ["i65", "i128"]);
    }
}

#[test]
fn standard_input_may_define_structs_in_any_order_and_with_any_line_ends() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "types",
        "\u{feff}%a = type { i8, %b }\r\n\r\n; note\r\n%b = type { i32 }\r\n[2 x %a]\r\n",
    );
    let lines = sandbox.run("layout - --json <types").expect(0).lines();
    assert_eq!(
        json!(lines.iter().map(|l| &l["alloc_bytes"]).collect::<Vec<_>>()),
        json!([8, 4, 16])
    );

    let doubling = |n: u32| format!("%s{n} = type {{ %s{0}, %s{0} }}\n", n - 1);
    sandbox.write(
        "shared",
        "%s0 = type { i64 }\n".to_owned() + &(1..=50).map(doubling).collect::<String>(),
    );
    assert!(sandbox.run("layout - <shared").expect(0).stdout.lines().count() < 20_000);
    sandbox.run("layout - --datalayout e --datalayout i64:64 <shared").expect(1).says("from i64");
}

#[test]
fn bad_input_is_exit_1_and_wrong_usage_exit_2() {
    let sandbox = Sandbox::new();
    sandbox.run("layout i8 --datalayout e-i8:16").expect(1).says("`i8:16` at byte 2");
    sandbox
        .run("layout --datalayout S0 --release 19 --release 20")
        .expect(1)
        .says("LLVM 20 refuses");
    let escaped = sandbox.run("layout \"$(printf '\\033[2J')\"").expect(1);
    assert!(!escaped.stderr.contains('\u{1b}'));
    sandbox.run("layout").expect(2).says("give a type");
    sandbox.run("layout i8 --release 15").expect(2).says("16 or later");
    sandbox.run("layout i8 --triple nonesuch").expect(2).says("\"nonesuch\"");
    sandbox.run("layout --release 16 --release 17 --release 18").expect(2).says("at most two");
}
