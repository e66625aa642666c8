use bitparity_ir::{DataLayout, Layouts, Release, Types, landmarks};

use crate::{read, release};

#[test]
fn a_byte_order_mark_crlf_and_blank_lines_change_nothing() {
    let clean = read(release("22"), "%a = type { i8 }\n%b = type <{ %a, ptr }>");
    assert_eq!(clean.as_deref(), Ok("%b = type <{ %a, ptr }>"));
    let text = "\r\n%a = type { i8 } ; one\r\n\r\n%b = type <{ %a, ptr }>\r\n";
    assert_eq!(read(release("22"), text), clean);
}

/// As `llvm-as` and `llvm-dis` 22 have them.
#[test]
fn numbered_structs_are_not_those_with_a_number_for_a_name() {
    let text = r#"%0 = type { i8 } %"0" = type { i16 } { %0, %"0" }"#;
    assert_eq!(read(release("22"), text).as_deref(), Ok(r#"{ %0, %"0" }"#));
}

#[test]
fn any_text_gives_an_error_or_a_type_that_reads_back() {
    let pieces: Vec<&str> =
        "i8 i8 i1 ptr void half %a %a=type \"x\" target( { { } } < > [ ] ( ) , , * \
        x 2 vscale ... é \" \\ ; \n /* % u0x 99999999999999999999999999999999999999999 addrspace"
            .split(' ')
            .collect();
    let (mut random, mut valid) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..100_000 {
        let words: Vec<_> =
            (0..random.usize(1..7)).map(|_| *random.choice(&pieces).unwrap()).collect();
        let (text, release) = (words.join(if random.bool() { " " } else { "" }), release("22"));
        if let Ok(printed) = read(release, &text) {
            assert_eq!(read(release, &printed).as_ref(), Ok(&printed), "{text:?}");
            valid += 1;
        }
        if let Err(error) = DataLayout::parse(&text, release) {
            assert!(text[error.offset..].starts_with(&error.specifier));
        }
    }
    assert!(valid > 1000, "{valid}");
}

/// The promise of `landmarks`: where any of these types differs, a landmark does.
#[test]
fn landmarks_miss_no_difference() {
    let specifiers: Vec<&str> =
        "i1:16 i4:32 i24:64 i64:64 i128:128 i100:32:64 f80:32 f16:32 v24:64 \
        v64:32 v3:16 v16:16 ve a:32 a:0:128 p:32:32 p:64:64:64:32 p3:16:16 p3:64:64 p:64:128"
            .split(' ')
            .collect();
    let integers = (1..=140).map(|bits| format!("i{bits}"));
    let vectors =
        (1..=9).flat_map(|n| ["i1", "i8", "i24", "half", "ptr"].map(|e| format!("<{n} x {e}>")));
    let others = ["{}", "<{}>", "{ i8, x86_fp80 }", "ptr addrspace(3)", "ptr addrspace(9)"];
    let sample: Vec<String> = integers.chain(vectors).chain(others.map(String::from)).collect();
    let measure = |layout: &DataLayout, texts: &[String]| {
        let mut types = Types::new(Release::MAIN);
        let ids: Vec<_> = texts.iter().filter_map(|text| types.parse(text, layout).ok()).collect();
        let mut layouts = Layouts::new(&types, layout);
        let numbers = |id| layouts.of(id).ok().map(|l| (l.bits, l.abi.bytes, l.preferred.bytes));
        ids.into_iter().map(numbers).collect::<Vec<_>>()
    };
    let (mut random, mut differing) = (fastrand::Rng::with_seed(2), 0);
    for _ in 0..1000 {
        let mut chosen: Vec<_> = (0..3).map(|_| *random.choice(&specifiers).unwrap()).collect();
        let left = DataLayout::parse(&chosen.join("-"), Release::MAIN).unwrap();
        chosen[0] = random.choice(&specifiers).unwrap();
        let right = DataLayout::parse(&chosen.join("-"), Release::MAIN).unwrap();
        if measure(&left, &sample) != measure(&right, &sample) {
            let landmarks = landmarks(&[&left, &right]);
            assert!(
                measure(&left, &landmarks) != measure(&right, &landmarks),
                "{left:?} {right:?}"
            );
            differing += 1;
        }
    }
    assert!(differing > 500, "{differing}");
}
