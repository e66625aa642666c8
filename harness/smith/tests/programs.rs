//! What holds without LLVM. That LLVM takes the programs is tested by the target `program`.

use std::collections::BTreeSet;

use arbitrary::Unstructured;
use bitparity_smith::{Config, RELEASES, from_seed, generate, smaller, without_lines};

#[test]
fn any_bytes_give_a_program_and_each_seed_its_own() {
    let mut programs = BTreeSet::new();
    for (seed, release) in (0..200).zip(RELEASES.cycle()) {
        assert!(programs.insert(from_seed(seed, &Config::new(release))), "{seed}");
    }
    for bytes in [&[][..], &[0; 4096], &[255; 4096]] {
        assert!(generate(&mut Unstructured::new(bytes), &Config::new(22)).contains("\ndefine "));
    }
}

#[test]
fn a_release_gets_only_its_own_syntax() {
    let has =
        |release, word| (0..60).any(|seed| from_seed(seed, &Config::new(release)).contains(word));
    assert!(has(18, "@llvm.dbg.value") && !has(18, "#dbg_value"));
    assert!(has(19, "#dbg_value") && !has(19, "@llvm.dbg.value"));
}

#[test]
fn shrinking_ends_with_what_the_caller_needs() {
    let is_needed = |text: &str| text.contains(" = load ");
    let programs = (0..).map(|seed| from_seed(seed, &Config::new(22)));
    for mut text in programs.filter(|text| is_needed(text)).take(5) {
        loop {
            let Some((_, next)) = smaller(&text, 0).find(|(_, next)| is_needed(next)) else {
                break;
            };
            text = next;
        }
        assert!(is_needed(&text) && text.lines().count() <= 6, "{text}");
    }
}

#[test]
fn the_uses_of_a_line_that_goes_become_poison() {
    let text = "define i8 @f(i8 %0) {\n  %2 = add i8 %0, 1\n  ret i8 %2\n}\n";
    let rest = without_lines(text, |line| line.contains(" add "));
    assert_eq!(rest, "define i8 @f(i8 %_0) {\n_1:\n  ret i8 poison\n}\n");
}
