//! What modules refuse, and that nothing makes them panic.

use bitparity_ir::module::{self, Dialect, Form};

use crate::release;

fn error(text: &str) -> String {
    module::parse(text, "", release("22")).unwrap_err().to_string()
}

#[test]
fn what_is_outside_the_subset_is_named_with_its_place() {
    for (text, place, what) in [
        ("\ndefine void @f() { ret void }", "line 2, column 1", "a function's body"),
        ("declare void @f(ptr noundef)", "line 1, column 21", "an attribute"),
        ("declare void @f() #0", "line 1, column 19", "an attribute"),
        ("!0 = !{}", "line 1, column 1", "metadata"),
        ("@g = global i8 0, comdat", "line 1, column 19", "a comdat"),
        ("@g = alias i8, ptr @h", "line 1, column 6", "an alias"),
        ("@g = global i64 ptrtoint (ptr @g to i64)", "line 1, column 17", "a constant expression"),
        (
            "\n declare void @llvm.trap()",
            "line 2, column 2: @\"llvm.trap\"",
            "the name of an intrinsic or of a runtime library call",
        ),
        (
            "declare ptr @memcpy()",
            "line 1, column 1: @\"memcpy\"",
            "the name of an intrinsic or of a runtime library call",
        ),
    ] {
        assert_eq!(error(text), format!("{place}: {what} is not modelled"));
    }
}

#[test]
fn a_broken_rule_has_its_line_and_column() {
    assert_eq!(
        error("@a = global i8 0\r\n@b = common global i8 1"),
        "line 2, column 1: @\"b\": a common variable must be zero, and not constant"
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
    let deep = module::parse(&nested(500), "", release("22")).unwrap();
    assert!(module::write(&deep, release("22"), Form::Stock).is_ok());
    assert!(error(&nested(100_000)).contains("deeper than the limit"));
    assert!(
        error(&format!("@g = global i8 {}", "9".repeat(20_001))).contains("at most 20000 digits")
    );

    let many: String =
        (0..30_000).map(|at| format!("@g{at} = global [1 x ptr] [ptr @g{}]\n", at / 2)).collect();
    let file = module::write(
        &module::parse(&many, "", release("22")).unwrap(),
        release("22"),
        Form::Stock,
    )
    .unwrap();
    assert_eq!(
        module::read(&file, release("22"), Dialect::Standard).unwrap()[0].places.len(),
        30_000
    );
}

#[test]
fn no_flipped_bit_makes_reading_or_lowering_panic_or_lose_anything() {
    let text = r#"target datalayout = "e-m:x" target triple = "i686-pc-windows"
        %s = type { i65, [2 x i8], <2 x half>, target("spirv.Event", ptr, 3) }
        @a = global %s { i65 -2, [2 x i8] c"a\00", <2 x half> <half 1.0, half undef>, target("spirv.Event", ptr, 3) poison }, section "s"
        @b = common global x86_fp80 0xK0, align 8
        @c = dllexport global { ptr, double } { ptr @f, double 1.5 }
        declare x86_stdcallcc void @f(%s, ...)"#;
    let module = module::parse(text, "a", release("22")).unwrap();
    let file = module::write(&module, release("22"), Form::Schema).unwrap();
    let mut lowered = 0;
    for bit in 0..file.len() * 8 {
        let mut damaged = file.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        if let Ok(stock) = module::convert(&damaged, None, Form::Stock) {
            assert_eq!(
                module::convert(&stock, None, Form::Schema).as_ref(),
                Ok(&damaged),
                "bit {bit}"
            );
            lowered += 1;
        }
    }
    assert!(lowered > 50, "{lowered}");
}
