//! Errors name their cause and their place.

use bitparity_ir::{DataLayout, Release, Type, TypeError, TypeId, Types};

use crate::{layout, read, release};

#[test]
fn a_type_without_a_layout_names_the_innermost_cause() {
    let error = |ty| layout(release("22"), "", ty).unwrap_err().to_string();
    assert_eq!(
        error("{ i8, [4611686018427387904 x i32] }"),
        "the size of `[4611686018427387904 x i32]` overflows: it is 2^64 bits or more"
    );
    let largest = "[2305843009213693951 x i8]";
    assert_eq!(layout(release("22"), "", largest).unwrap().bits, u64::MAX - 7);
    assert!(error("{ [2305843009213693951 x i8], i8 }").contains("overflows"));
    assert!(error("[18446744073709551615 x [2305843009213693951 x i8]]").contains("overflows"));
    assert_eq!(
        error(r#"[2 x target("dx.Padding")]"#),
        r#"target type "dx.Padding" lacks its size parameter"#
    );
    assert!(error(r#"target("spirv.Type", 0, 4)"#).ends_with("lacks its alignment parameter"));
    assert!(error(r#"target("riscv.vector.tuple", i8, 2)"#).ends_with("not a scalable vector"));
    assert_eq!(error("%o = type opaque { i8, %o }"), "`%o` has no size: the struct is opaque");
}

#[test]
fn a_bad_text_is_located() {
    for (text, expected) in [
        ("{ i8,\n  i32 i8 }", "line 2, column 7: expected `}`, found `i8`"),
        ("{ i8, <2 x {}> }", "line 1, column 7: `{}` cannot be the element of a vector"),
        ("[2 x %s]", "line 1, column 6: `%s` is not defined"),
        ("%s = type { [1 x %s] }", "line 1, column 18: `%s` contains itself"),
        ("x86_mmx", "line 1, column 1: x86_mmx exists only in LLVM 16 to 19"),
        ("\u{1b}[2J", "line 1, column 1: expected a type, found `\\u{1b}`"),
        ("", "line 1, column 1: expected a type, found the end"),
    ] {
        assert_eq!(read(release("22"), text).unwrap_err(), expected);
    }
}

#[test]
fn a_bad_data_layout_names_its_specifier() {
    let error = |text, name| DataLayout::parse(text, release(name)).unwrap_err().to_string();
    assert_eq!(
        error("e-i64:24", "22"),
        "`i64:24` at byte 2: the ABI alignment must be 8 times a power of two"
    );
    assert_eq!(
        error("e-m:e-ve", "22"),
        "`ve` at byte 6: the specifier ve exists only in LLVM 23 and later"
    );
    assert_eq!(error("é", "16"), "`é` at byte 0: no specifier starts with this character");
}

#[test]
fn a_part_from_nowhere_and_a_second_body_are_refused() {
    let mut types = Types::new(Release::default());
    let array = Type::Array { count: 1, element: TypeId(0) };
    assert_eq!(types.intern(array), Err(TypeError::NoSuchPart(TypeId(0))));
    types.intern(Type::Opaque("s".into())).unwrap();
    let second = Type::Struct { name: Some("s".into()), fields: Vec::new(), packed: false };
    assert_eq!(types.intern(second), Err(TypeError::NameTaken("%s".into())));
}
