//! Shared parts cost linear time, and deep nesting is refused.

use bitparity_ir::limits::{BRIEF_BYTES, DEPTH};
use bitparity_ir::{DataLayout, LayoutError, Layouts, Release, Type, TypeError, Types};

use crate::{layout, read};

/// Each of these would take 2^57 steps or more if a shared part were visited twice.
#[test]
fn shared_parts_are_visited_once() {
    let release = Release::default();
    let (mut types, data_layout) = (Types::new(release), DataLayout::new(release));
    let mut levels = vec![types.intern(Type::Integer(8)).unwrap()];
    for level in 0..400 {
        let twice = Type::Struct { name: None, fields: vec![levels[level]; 2], packed: false };
        levels.push(types.intern(twice).unwrap());
    }
    let mut layouts = Layouts::new(&types, &data_layout);
    assert!(matches!(layouts.of(levels[400]), Err(LayoutError::Overflow { .. })));
    assert_eq!(layouts.of(levels[57]).unwrap().alloc_bytes, 1 << 57);
    assert_eq!(types.brief(levels[400]).len(), BRIEF_BYTES + "...".len());

    let doubling = |n: u32| format!("%s{n} = type {{ %s{0}, %s{0} }}\n", n - 1);
    let text = (1..=57).rev().map(doubling).collect::<String>() + "%s0 = type { i8 } %s57";
    assert_eq!(layout(release, "", &text).unwrap().alloc_bytes, 1 << 57);
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_past_it() {
    let release = Release::default();
    let nested = |open: &str, close: &str, n| format!("{}i8{}", open.repeat(n), close.repeat(n));
    let chain = |n: usize| {
        let links = (0..n).map(|at| format!("%s{at} = type {{ %s{} }}\n", at + 1));
        links.collect::<String>() + &format!("%s{n} = type {{}} %s0")
    };
    for (open, close) in [("[1 x ", "]"), ("{ ", " }"), ("target(\"a\", ", ")")] {
        let deepest = nested(open, close, DEPTH - 1);
        assert_eq!(read(release, &deepest).unwrap(), deepest);
    }
    assert_eq!(layout(release, "", &nested("{ ", " }", DEPTH - 1)).unwrap().bits, 8);
    assert_eq!(layout(release, "", &chain(DEPTH - 1)).unwrap().bits, 0);

    let too_deep = TypeError::TooDeep.to_string();
    for depth in [DEPTH, 100_000] {
        for text in [nested("[1 x ", "]", depth), nested("i8 (", ")", depth), chain(depth)] {
            assert!(read(release, &text).unwrap_err().ends_with(&too_deep), "{}", &text[..40]);
        }
    }
    let suffixes = read(release, &format!("i8{}", " ()".repeat(100_000))).unwrap_err();
    assert!(suffixes.ends_with("cannot be the result of a function"), "{suffixes}");
    assert_eq!(read(release, &format!("i8{}", "*".repeat(100_000))).unwrap(), "ptr");
}
