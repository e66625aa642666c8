//! Modules as text: valid ones in any order and spelling, and ones with a wrong token.

use arbitrary::Unstructured;
use bitparity_model::module::Module;

use crate::draw::Draw;
use crate::layout::spell::tidy;
use crate::module::spell;

/// Words to put in the wrong place, in groups. One of the same group gets past the grammar, to the
/// rules behind it.
const WORDS: [&str; 6] = [
    "0 1 -1 3 256 -129 4294967296 8589934592 18446744073709551616 1.0 0.1 -0.0 1.5e+300 65504.0 \
     5.9604644775390625e-08 +1.0 1. 1.e 1e5 0x0 0x3FF0 0x7FF0000000000001 0x7FF4000000000000 \
     0x36A0000000000000 0xH3C00 0xK1 0xK3FFF8 0xL1 0xM1 0xR1 u0xFF s0xF s0x07 s0x0 true false null \
     undef poison zeroinitializer c\"\" c\"a\\00\" none",
    "external private internal common appending extern_weak weak linkonce_odr available_externally \
     hidden protected default dllimport dllexport dso_local thread_local unnamed_addr",
    "i1 i8 i32 i64 half bfloat float double x86_fp80 fp128 ppc_fp128 ptr void label token metadata x86_amx",
    "@g0 @g1 @g2 @0 @1 @2 @nowhere",
    "global constant declare section align = type target",
    "{ } [ ] < > ( ) , ...",
];

fn group(word: &str) -> Option<usize> {
    let listed = || WORDS.iter().position(|group| group.split(' ').any(|known| known == word));
    match word.chars().next()? {
        '0'..='9' | '-' => Some(0),
        '@' => Some(3),
        _ => listed(),
    }
}

pub(super) fn text(u: &mut Unstructured<'_>, module: &Module) -> String {
    let (mut header, mut lines) = spell::lines(module, u);
    for lines in [&mut header, &mut lines] {
        if !lines.is_empty() && u.one_in(4) {
            let by = u.index(lines.len());
            lines.rotate_right(by);
        }
    }
    let separator = u.pick(&[" \n ", " \n ", " \r\n ", " ;\"@x\n\n\t ", " "]);
    let body = lines.join(separator);
    let mut words: Vec<&str> = body.split(' ').collect();
    for _ in 0..u.pick(&[0, 0, 1, 1, 2]) {
        let (at, sort) = (u.index(words.len()), u.index(WORDS.len()));
        let choices: Vec<&str> = WORDS[sort].split(' ').collect();
        let new = u.pick(&choices);
        match u.range(0, 7) {
            6 if words.len() > 1 => drop(words.remove(at)),
            7 => words.insert(at, new),
            _ => {
                let ahead = words[at..].iter().position(|word| group(word) == Some(sort));
                ahead.into_iter().for_each(|ahead| words[at + ahead] = new);
            }
        }
    }
    let text = format!("{}{separator}{}", header.join(separator), words.join(" "));
    if u.one_in(2) { tidy(&text) } else { text }
}
