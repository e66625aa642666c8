//! What modules refuse, and that nothing makes them panic.

use bitparity_ir::bitcode::{self, Form, ReadOptions};
use bitparity_ir::module::Module;
use bitparity_ir::{Error, convert, text, verify};

use crate::release;

fn parse(text: &str) -> Result<Module, Error> {
    let module = text::parse(text, "a", release("22"))?;
    verify(&module).map(|()| module)
}

fn assemble(text: &str, form: Form) -> Vec<u8> {
    bitcode::write(&parse(text).unwrap(), &release("22").into(), form).unwrap()
}

fn error(text: &str) -> String {
    parse(text).unwrap_err().to_string()
}

#[test]
fn outdated_syntax_and_summaries_are_named_with_their_place() {
    for (text, place, what) in [
        (
            "
^0 = module: (path: \"a\", hash: (0, 0, 0, 0, 0))",
            "line 2, column 1",
            "summary",
        ),
        (
            "define void @f(ptr %p) {
  load ptr %p
}",
            "line 2, column 12",
            "expected `,`",
        ),
        ("@g = global i64 udiv (i64 1, i64 2)", "line 1, column 17", "udiv"),
        ("declare void @f(ptr nocapture)", "line 1, column 21", "nocapture"),
    ] {
        let error = error(text);
        assert!(error.starts_with(place) && error.contains(what), "{error}");
    }
}

#[test]
fn a_broken_rule_has_its_line_and_column() {
    assert_eq!(
        error("@a = global i8 0\r\n@b = common global i8 1"),
        "line 2, column 1: @b: a common variable must be zero, and not constant"
    );
    assert_eq!(
        error("@a = global float 0.1"),
        "line 1, column 19: a float that would be rounded is no value of type `float`"
    );
    assert_eq!(error("@a = global ptr @b"), "line 1, column 17: `@b` is not defined");
    assert!(error("\ntarget datalayout = \"i8:16\"").starts_with("line 2, column 19: "));
}

#[test]
fn limits_are_refused_and_what_is_below_them_is_taken() {
    let nested = |depth: usize| {
        let definitions: String =
            (1..depth).map(|at| format!("%{at} = type {{ %{} }}\n", at - 1)).collect();
        let values: String = (0..depth).rev().map(|at| format!("%{at} {{ ")).collect();
        format!("%0 = type {{ i8 }}\n{definitions}@g = global {values} i8 1 {}", "}".repeat(depth))
    };
    let deep = bitcode::read(&assemble(&nested(500), Form::Stock), ReadOptions::default()).unwrap();
    assert!(text::print(&deep[0].module).unwrap().contains(" { i8 1 }"));
    assert!(error(&nested(100_000)).contains("deeper than the limit"));
    assert!(
        error(&format!("@g = global i8 {}", "9".repeat(20_001))).contains("at most 20000 digits")
    );

    let many: String =
        (0..30_000).map(|at| format!("@g{at} = global [1 x ptr] [ptr @g{}]\n", at / 2)).collect();
    let read = bitcode::read(&assemble(&many, Form::Stock), ReadOptions::default()).unwrap();
    assert_eq!(read[0].module.symbols().count(), 30_000);
}

/// Long chains and circles are walked without recursion, on the small stack of a test.
#[test]
fn chains_of_nodes_and_of_blocks_have_no_limit() {
    const LAST: usize = 50_000;
    let nodes: String = (0..LAST).map(|at| format!("!{at} = !{{!{}}}\n", at + 1)).collect();
    let blocks: String = (0..LAST).map(|at| format!("b{at}: br label %b{}\n", at + 1)).collect();
    let text = format!(
        "!all = !{{!0}}\n{nodes}!{LAST} = !{{!0}}\ndefine void @f() {{\n{blocks}b{LAST}: ret void }}"
    );
    let read = bitcode::read(&assemble(&text, Form::Stock), ReadOptions::default()).unwrap();
    let printed = text::print(&read[0].module).unwrap();
    assert!(
        printed.contains(&format!("!{LAST} = !{{!0}}")) && printed.contains(&format!("b{LAST}:"))
    );
    let deep = format!("!all = !{{!0}}\n!0 = {}{}", "!{".repeat(LAST), "}".repeat(LAST));
    assert!(error(&deep).contains("deeper than the limit"));
}

const PROGRAM: &str = r#"target datalayout = "e-m:x" target triple = "i686-pc-windows"
    %s = type { i65, [2 x i8], <2 x half>, target("spirv.Event", ptr, 3) }
    $c = comdat any
    @a = global %s { i65 -2, [2 x i8] c"a\00", <2 x half> <half 1.0, half undef>, target("spirv.Event", ptr, 3) poison }, section "s"
    @b = common global x86_fp80 0xK0, align 8
    @c = dllexport global { ptr, i32 } { ptr blockaddress(@g, %on), i32 ptrtoint (ptr @f to i32) }, comdat
    @d = alias i8, getelementptr (i8, ptr @a, i32 2)
    declare x86_stdcallcc void @f(%s, ptr byval(i8), ...) memory(read)
    define i8 @g(ptr %p, <2 x i8> %v) personality ptr @f !dbg !2 {
      %x = load atomic i8, ptr %p acquire, align 1, !range !{i8 0, i8 2}
      #dbg_value(!DIArgList(i8 %x), !3, !DIExpression(DW_OP_LLVM_arg, 0), !DILocation(scope: !2))
      %y = shufflevector <2 x i8> %v, <2 x i8> %v, <1 x i32> <i32 1>, !dbg !DILocation(line: 1, scope: !2)
      %z = invoke i8 @g(ptr %p, <2 x i8> %v) [ "a"(i8 %x) ] to label %on unwind label %pad, !dbg !DILocation(scope: !2)
    on:
      %w = phi i8 [ %z, %0 ], [ %w, %on ]
      switch i8 %w, label %on []
    pad:
      %l = landingpad { i8 } cleanup
      %e = extractvalue { i8 } %l, 0
      ret i8 %e
    }
    !llvm.module.flags = !{!0}
    !0 = !{i32 2, !"Debug Info Version", i32 3}
    !2 = distinct !DISubprogram(name: "g", spFlags: DISPFlagDefinition, unit: !4)
    !llvm.dbg.cu = !{!4}
    !4 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a", directory: ""))
    !3 = !DILocalVariable(scope: !2, annotations: !{!DIEnumerator(name: "e", value: -1)})"#;

/// Whatever is read can be verified, printed and written, or gets an error.
#[test]
fn no_flipped_bit_makes_anything_panic() {
    let file = assemble(PROGRAM, Form::Schema);
    let (mut written, mut refused, mut faulted) = (0, 0, 0);
    let stock = assemble(PROGRAM, Form::Stock);
    assert_eq!(bitcode::examine(&stock, release("22")), []);
    for bit in 0..stock.len() * 8 {
        let mut damaged = stock.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        faulted += usize::from(!bitcode::examine(&damaged, release("22")).is_empty());
    }
    for bit in 0..file.len() * 8 {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        for contents in bitcode::read(&damaged, ReadOptions::default()).unwrap_or_default() {
            refused += usize::from(
                verify(&contents.module).is_err() | text::print(&contents.module).is_err(),
            );
        }
        written += usize::from(convert(&damaged, None, Form::Stock).is_ok());
    }
    assert!(written > 1000 && refused > 10 && faulted > 1000, "{written}, {refused}, {faulted}");
}

#[test]
fn no_missing_or_exchanged_word_makes_anything_panic() {
    let words: Vec<_> = PROGRAM.split_whitespace().collect();
    let (mut random, mut taken) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let mut changed = words.clone();
        changed[random.usize(..words.len())] =
            words.get(random.usize(..words.len() + 20)).unwrap_or(&"");
        match parse(&changed.join(" ")) {
            Ok(module) => {
                taken +=
                    usize::from(bitcode::write(&module, &release("22").into(), Form::Stock).is_ok())
            }
            Err(error) => assert!(error.to_string().starts_with("line 1, column "), "{error}"),
        }
    }
    assert!(taken > 100, "{taken}");
}
