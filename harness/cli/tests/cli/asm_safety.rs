//! `asm` makes no file that links to another program than its text says.

use crate::sandbox::{Ran, Sandbox, tool_path};

/// Integers are written doubled.
const OTHER_ANSWER: &str = r"sed 's/\[2222\]/[4444]/'";
const STRONG: &str = "sed '/FUNCTION @answer/s/, 16,/, 0,/'";

/// Gives `test` a dump of each kind of object, from this version and from format 1, in `in.txt`.
fn with_dumps(test: impl Fn(&Sandbox, &str, bool)) {
    let sandbox = Sandbox::new();
    for kind in ["thin", "full"] {
        for (command, is_old) in [("$B dump in.bc", false), ("cat old.txt", true)] {
            let copy = format!(
                "cp $DATA/dumps/{kind}-lto.bc in.bc; cp $DATA/dumps/{kind}-lto.txt old.txt"
            );
            sandbox.shell(&format!("{copy}; {command} > in.txt")).expect(0);
            test(&sandbox, kind, is_old);
        }
    }
}

#[test]
fn an_unedited_dump_gives_the_same_bytes() {
    with_dumps(|sandbox, _, _| {
        for filter in ["cat", "sed 's/^ *[0-9]*//; s/  ; .*//'", "sed 's/$/\\r\\n/'"] {
            let script = format!("{filter} in.txt | $B asm - -o out.bc && cmp in.bc out.bc");
            sandbox.shell(&script).expect(0).never_says("left out");
        }
    });
    // So does that of a file whose hash and symbol table were wrong already.
    for file in ["summary-99.o", "symbol-table.o", "two-modules.o", "block-length.bc"] {
        let script = format!("F=$DATA/false-pass/{file}; $B dump $F | $B asm - -o - | cmp - $F");
        Sandbox::new().shell(&script).expect(0);
    }
}

/// Links `out.bc` through a ThinLTO cache, and runs it.
fn link_and_run(sandbox: &Sandbox) -> Ran {
    sandbox.compile("int answer(void); int main(void) { return answer() % 100; }", "", "main.o");
    let link = "run out.bc -r=out.bc,answer,px --cache-dir=cache -relocation-model=pic -o linked";
    sandbox.shell("rm -f linked.*").expect(0);
    sandbox.llvm_tool("llvm-lto2", link).expect(0);
    sandbox.shell("cc main.o linked.* -o program && ./program")
}

#[test]
fn an_edited_body_is_not_taken_from_the_cache() {
    with_dumps(|sandbox, kind, is_old| {
        sandbox.run("asm in.txt -o out.bc").expect(0);
        link_and_run(sandbox).expect(11);
        let ran = sandbox.shell(&format!("{OTHER_ANSWER} in.txt | $B asm - -o out.bc")).expect(0);
        // Nothing in such a dump shows an edit that moves no bit.
        ran.says(if is_old && kind == "full" { "may be stale" } else { "the summary, the " });
        link_and_run(sandbox).expect(22);
        sandbox.run("check out.bc").expect(0).never_says("warning");

        sandbox.shell(&format!("{OTHER_ANSWER} in.txt | $B asm --verbatim - -o out.bc")).expect(0);
        link_and_run(sandbox).expect(if kind == "thin" { 11 } else { 22 });
        assert_eq!(sandbox.run("check out.bc").stdout.contains("stale-hash"), kind == "thin");
    });
}

#[test]
fn a_function_made_strong_links_as_strong() {
    with_dumps(|sandbox, _, _| {
        for (option, is_weak) in [("", false), ("--verbatim", true)] {
            sandbox.shell(&format!("{STRONG} in.txt | $B asm {option} - -o out.bc")).expect(0);
            // LLVM takes a stored table only from its own version, so it poses as the file's.
            let run = |command: &str| {
                sandbox.shell(&format!("LLVM_OVERRIDE_PRODUCER=22.1.8 {command} out.bc"))
            };
            let symbols =
                run(&format!("'{}' dump-symtab", tool_path("llvm-lto2"))).expect(0).stdout;
            let row = symbols.lines().find(|row| row.ends_with(" answer")).unwrap();
            assert_eq!(row.contains('W'), is_weak, "{row}");
            run("$B check").expect(is_weak.into());
        }
    });
}

#[test]
fn an_edit_that_moves_bits_is_seen_in_a_dump_of_any_age() {
    with_dumps(|sandbox, _, _| {
        let script = r"sed 's/\[2222\]/[2]/' in.txt | $B asm - -o out.bc && $B dump out.bc";
        sandbox.shell(script).expect(0).never_says("SUMMARY").never_says("SYMTAB_BLOCK");
    });
}

#[test]
fn a_split_unit_is_told_how_to_get_the_summary_that_its_link_needs() {
    let sandbox = Sandbox::new();
    for (flags, is_split) in [("-flto=thin", false), ("-flto=thin -fsplit-lto-unit", true)] {
        sandbox.compile("int answer(void) { return 1111; }", flags, "a.o");
        let ran = sandbox.shell(&format!("$B dump a.o | {OTHER_ANSWER} | $B asm - -o b.o"));
        assert_eq!(ran.expect(0).stderr.contains("`opt -module-summary`"), is_split);
    }
    sandbox.llvm_tool("opt", "-module-summary b.o -o c.o").expect(0);
    sandbox.llvm_tool("llvm-dis", "c.o -o -").expect(0).says("= flags: 8");
}

#[test]
fn a_file_that_has_only_what_was_worked_out_is_not_edited_unawares() {
    let sandbox = Sandbox::new();
    sandbox.compile(
        "__attribute__((weak)) int answer;",
        "-flto=thin -fthin-link-bitcode=link.bc",
        "a.o",
    );
    sandbox.shell("$B dump link.bc > in.txt; $B asm in.txt -o - | cmp - link.bc").expect(0);
    let edit = "sed '/GLOBALVAR @/s/16]/0]/' in.txt | $B asm - -o out.bc";
    sandbox.shell(edit).expect(1).says("give --verbatim");
    sandbox.shell(&format!("{edit} --verbatim")).expect(0);
}

#[test]
fn the_source_is_never_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write("a.ll", "@a = global i8 1");
    sandbox.shell("ln -s a.ll soft; ln a.ll hard").expect(0);
    for arguments in [
        "a.ll -o a.ll",
        "a.ll -o ./soft",
        "soft -o hard",
        "- -o a.ll < a.ll",
        "a.ll -o - >> a.ll",
        "a.ll -o new/../a.ll",
    ] {
        sandbox.run(&format!("asm {arguments}")).expect(2).says("would replace the input");
        assert_eq!(sandbox.read("a.ll"), "@a = global i8 1");
    }
}

#[test]
fn an_empty_text_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox
        .shell("$B dump missing.bc > t; $B asm t -o f.bc")
        .expect(1)
        .says("t: the text is empty");
    for text in ["\u{feff}\r\n \t\r\n", "; only a comment\n", "/* and */ /* two */"] {
        sandbox.write("t", text);
        sandbox.run("asm t -o f.bc").expect(1).says("the text is empty");
    }
    assert!(!sandbox.path("f.bc").exists());
}

#[test]
fn wide_integers_are_assembled_or_refused_in_little_memory() {
    let sandbox = Sandbox::new();
    let constants = |count: usize| {
        let list: Vec<_> = (1..=count).map(|number| format!("i8388608 -{number}")).collect();
        format!("@a = global [{count} x i8388608] [{}]", list.join(", "))
    };
    let fields: String = (0..4000).map(|key| format!("k{key}: i8388608 0,")).collect();
    for (text, code) in
        [(constants(8), 0), (constants(4000), 1), (format!("type target(\"t\") {{ {fields} }}"), 1)]
    {
        sandbox.write("wide.ll", text);
        let ran = sandbox.shell("ulimit -d 300000; $B asm wide.ll -o wide.bc").expect(code);
        assert_eq!(ran.stderr.contains("take more than 16 MiB"), code == 1, "{}", ran.stderr);
    }
}
