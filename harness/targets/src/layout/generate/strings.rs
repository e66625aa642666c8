//! Data layout strings: real ones, valid ones, and ones that are nearly valid.

use arbitrary::Unstructured;

use crate::Facts;
use crate::draw::Draw;

/// Numbers at the edges of what some release allows, and things that are nearly numbers.
const EDGES: &[&str] = &[
    "0",
    "1",
    "4",
    "7",
    "12",
    "24",
    "00",
    "008",
    "255",
    "256",
    "264",
    "32768",
    "65535",
    "65536",
    "262144",
    "524280",
    "524288",
    "16777215",
    "16777216",
    "2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775808",
    "18446744073709551616",
    "",
    "+8",
    "0x10",
    " 8",
    "8 ",
    "x",
];

/// With `valid`, the string is one that every release accepts, or nearly always so. Without
/// `exotic`, its `f` specifiers are for floats that exist.
pub(super) fn data_layout(
    u: &mut Unstructured<'_>,
    facts: &Facts,
    valid: bool,
    exotic: bool,
) -> String {
    let mut specifiers = Vec::new();
    let style = u.range(0, 7);
    if matches!(style, 1..=3) && !facts.data_layouts.is_empty() {
        specifiers
            .extend(facts.data_layouts.values().nth(u.index(facts.data_layouts.len())).cloned());
    }
    let count = match style {
        0..=2 => 0,
        3 | 4 => 1,
        _ => u.range(2, 7),
    };
    specifiers.extend((0..count).map(|_| specifier(u, exotic)));
    if u.one_in(if valid { 32 } else { 6 }) {
        specifiers.insert(u.index(specifiers.len() + 1), recent_specifier(u));
    }
    if !valid && u.one_in(64) {
        // Only the later parser takes the first, and no parser takes one name twice.
        specifiers.push(u.pick(&["s:", "p1(n):8:8-p2(n):8:8", "p3(global):8:8"]).into());
    }
    if !valid && u.one_in(4) {
        let mut odd = if u.one_in(5) { recent_specifier(u) } else { specifier(u, exotic) };
        for _ in 0..u.pick(&[1, 1, 1, 2]) {
            damage(u, &mut odd);
        }
        specifiers.insert(u.index(specifiers.len() + 1), odd);
    }
    specifiers.join("-")
}

fn width(u: &mut Unstructured<'_>) -> u32 {
    match u.range(0, 7) {
        0..=4 => 8 << u.range(0, 6),
        5 => u.pick(&[1, 2, 4, 24, 48, 80, 96, 160, 192]),
        6 => u.range(1, 130),
        _ => (u.boundary(24, 4) as u32).max(1),
    }
}

fn space(u: &mut Unstructured<'_>) -> u32 {
    if u.one_in(8) { u.boundary(24, 8) as u32 } else { u.range(0, 5) }
}

fn alignment(u: &mut Unstructured<'_>) -> u32 {
    8 << if u.one_in(8) { u.range(0, 12) } else { u.range(0, 5) }
}

/// `abi` or `abi:preferred`.
fn alignments(u: &mut Unstructured<'_>, abi: u32, both: bool) -> String {
    match both || u.one_in(2) {
        true => format!("{abi}:{}", alignment(u).max(abi)),
        false => abi.to_string(),
    }
}

fn pointer(u: &mut Unstructured<'_>, head: &str) -> String {
    let (bits, abi, with_index) = (width(u), alignment(u), u.one_in(3));
    let index = if with_index { format!(":{}", width(u).min(bits)) } else { String::new() };
    format!("p{head}:{bits}:{}{index}", alignments(u, abi, with_index))
}

fn list(u: &mut Unstructured<'_>, item: fn(&mut Unstructured<'_>) -> u32) -> String {
    (0..u.range(1, 4)).map(|_| item(u).to_string()).collect::<Vec<_>>().join(":")
}

/// A specifier that every release accepts.
fn specifier(u: &mut Unstructured<'_>, exotic: bool) -> String {
    let letter = u.pick(b"iiiiffvvvaappppeEmnNSFAGPs") as char;
    match letter {
        'i' | 'f' | 'v' => {
            let usual = letter == 'f' && !(exotic && u.one_in(4));
            let bits = if usual { u.pick(&[16, 32, 64, 80, 128]) } else { width(u) };
            let abi = if (letter, bits) == ('i', 8) { 8 } else { alignment(u) };
            format!("{letter}{bits}:{}", alignments(u, abi, false))
        }
        'a' => {
            let abi = if u.one_in(3) { 0 } else { alignment(u) };
            format!("a{}:{}", u.pick(&["", "", "0"]), alignments(u, abi, false))
        }
        'p' => {
            let head = if u.one_in(3) { String::new() } else { space(u).to_string() };
            pointer(u, &head)
        }
        'm' => format!("m:{}", u.pick(b"elmowxa") as char),
        'n' => {
            format!("n{}", list(u, |u| if u.one_in(32) { width(u) } else { 8 << u.range(0, 4) }))
        }
        'N' => format!("ni:{}", list(u, |u| space(u).max(1))),
        'S' => format!("S{}", alignment(u)),
        'F' => format!("F{}{}", u.pick(&["i", "n"]), alignment(u)),
        'A' | 'G' | 'P' => format!("{letter}{}", space(u)),
        's' => u.pick(&["s", "s0:64:64"]).into(),
        _ => letter.into(),
    }
}

/// A specifier that only later releases accept.
fn recent_specifier(u: &mut Unstructured<'_>) -> String {
    if u.one_in(3) {
        return "ve".into();
    }
    let flags = u.pick(&["", "", "u", "e", "z", "o", "ue", "eu", "uo", "ze", "uu", "zo", "oo"]);
    let name = u.pick(&["", "", "", "(global)", "(global)", "(local)", "(a.b)", "(A)", "()"]);
    let head = format!("{flags}{}{name}", space(u));
    pointer(u, &head)
}

/// Changes one thing. The text is ASCII, so every byte is a place to cut it.
fn damage(u: &mut Unstructured<'_>, text: &mut String) {
    let at = u.index(text.len() + 1);
    let is_digit = |c: char| c.is_ascii_digit();
    match u.range(0, 9) {
        choice @ 0..=4 => {
            let start = text[at..].find(is_digit).map_or(at, |ahead| at + ahead);
            let start = text[..start].trim_end_matches(is_digit).len();
            let end = text.len() - text[start..].trim_start_matches(is_digit).len();
            let new = if choice < 3 { u.pick(EDGES).into() } else { alignment(u).to_string() };
            text.replace_range(start..end, &new);
        }
        5 => *text += u.pick(&[":", ":8", ":64", ":0", "::8", ":x", ":8:", ":512:512", "-", "x"]),
        6 => text.truncate(text.rfind(':').unwrap_or(at)),
        7 if at < text.len() => drop(text.remove(at)),
        _ => text.insert(at, u.pick(b":-0189aeEfimnpsuvxzAFGPS() \"\\\0\n") as char),
    }
}
