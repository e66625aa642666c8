//! Type definitions as text: valid ones in every spelling, and ones with a wrong token.

use arbitrary::Unstructured;
use bitparity_model::types::{Type, TypeId};

use crate::draw::Draw;
use crate::layout::case::SUBJECT;
use crate::layout::spell;

/// Words to put in the wrong place. None starts anything in a module but a type definition.
const WORDS: &[&str] = &[
    "{",
    "}",
    "<",
    ">",
    "[",
    "]",
    "(",
    ")",
    ",",
    "*",
    "x",
    "...",
    "=",
    "type",
    "opaque",
    "vscale",
    "ptr",
    "addrspace",
    "void",
    "label",
    "token",
    "metadata",
    "x86_amx",
    "i1",
    "i0",
    "i08",
    "b0",
    "i8388608",
    "i8388609",
    "i4294967297",
    "0",
    "1",
    "-1",
    "16777215",
    "16777216",
    "4294967295",
    "4294967296",
    "18446744073709551615",
    "18446744073709551616",
    "\"A\"",
    "\"x\"",
    "%t",
    "%s0",
    "%alias",
    "%0",
    "%undefined",
    "( )",
    "( ... )",
    "/* c */",
];

/// Other ways to write a pointer.
const POINTERS: &[&str] = &[
    "i8 *",
    "i32 addrspace ( 3 ) *",
    "%t *",
    "void ( %t ) * *",
    "{ %t } *",
    "ptr addrspace ( \"A\" )",
    "ptr addrspace ( \"G\" )",
    "ptr addrspace ( \"P\" )",
    "ptr addrspace ( \"global\" )",
];

/// Pointers that no release reads.
const BAD_POINTERS: &[&str] = &[
    "void *",
    "label *",
    "token *",
    "metadata *",
    "x86_amx *",
    "ptr *",
    "ptr addrspace ( 16777216 )",
    "i8 addrspace ( 16777216 ) *",
];

/// Defines `%t` to hold the last of `types`.
pub(super) fn text(u: &mut Unstructured<'_>, types: Vec<Type>) -> String {
    let mut lines: Vec<String> = spell::definitions(&types).collect();
    let mut last = spell::used(&types, TypeId(types.len() as u32 - 1));
    if u.one_in(6) {
        // LLVM prints a numbered struct by its address, which cannot be compared.
        let is_struct = last.starts_with('{') || last.starts_with("< {");
        let name = if is_struct || u.one_in(2) { "%alias" } else { "%7" };
        lines.push(format!("{name} = type {last}"));
        last = name.into();
    }
    // A target extension type takes any type as a parameter.
    let field = if u.one_in(2) { format!("target ( \"of\" , {last} )") } else { last };
    let itself = u.one_in(24).then(|| u.pick(&[" , %t", " , [ 2 x %t ]", " , { %t }"]));
    lines.push(format!("%{SUBJECT} = type {{ {field}{} }}", itself.unwrap_or_default()));
    if u.one_in(3) {
        let by = u.index(lines.len());
        lines.rotate_right(by);
    }
    if u.one_in(32) {
        lines.push(lines[u.index(lines.len())].clone());
    }

    let text = lines.join(" \n ");
    let mut words: Vec<String> = text.split(' ').map(|word| respelled(u, word)).collect();
    for _ in 0..u.pick(&[0, 0, 0, 1, 1, 2]) {
        damage(u, &mut words);
    }
    let text = words.join(" ");
    if u.one_in(3) { spell::tidy(&text) } else { text }
}

fn respelled(u: &mut Unstructured<'_>, word: &str) -> String {
    match (word, word.parse::<u64>()) {
        ("ptr", _) if u.one_in(32) => u.pick(BAD_POINTERS).into(),
        ("i8", _) if u.one_in(32) => u.pick(&["i0", "i8388609", "i4294967304"]).into(),
        (_, Ok(_)) if u.one_in(64) => u.pick(&["0", "16777216", "4294967296"]).into(),
        ("ptr", _) if u.one_in(3) => u.pick(POINTERS).into(),
        ("\n", _) => u.pick(&["\n", "\n", "\r\n", "\t", "; i8 \"\n"]).into(),
        (_, Ok(number)) if u.one_in(16) => format!("u0x{number:X}"),
        (_, Ok(number)) if u.one_in(16) => format!("00{number}"),
        _ => word.into(),
    }
}

fn damage(u: &mut Unstructured<'_>, words: &mut Vec<String>) {
    let (at, new) = (u.index(words.len()), u.pick(WORDS));
    // A word of the same sort gets past the grammar, to the rules behind it.
    let sort = |word: &str| match word.chars().next() {
        Some('0'..='9' | '-') => 0,
        Some('%' | 'i' | 'b' | 'p' | 'v' | 'l' | 'm' | 'h' | 'f' | 'd') => 1,
        _ => 2,
    };
    match u.range(0, 5) {
        5 if at > 0 => {
            let next = words.remove(at);
            words[at - 1] += &next;
        }
        0 => drop(words.remove(at)),
        1 => words.insert(at, new.into()),
        _ => {
            let ahead = words[at..].iter().position(|word| sort(word) == sort(new));
            words[at + ahead.unwrap_or(0)] = new.into();
        }
    }
}
