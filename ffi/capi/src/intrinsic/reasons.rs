//! The kind of each refusal by LLVM's parser and verifier.

use bitparity_protocol::Rejection;

type Reasons = &'static [(&'static str, &'static str)];

const OF_USE: Reasons = &[
    ("intrinsics cannot be defined", "defined"),
    ("Invalid user of intrinsic", "use"),
    ("called with incompatible signature", "use"),
    ("not mangled correctly", "name"),
];

const OF_SIGNATURE: Reasons = &[
    ("Intrinsic has incorrect return type", "result"),
    ("Intrinsic has incorrect argument type", "parameter"),
    ("defined with variable arguments", "variadic"),
    ("intrinsic return ", "result"),
    ("intrinsic argument ", "parameter"),
];

const OF_PLACEMENT: Reasons = &[
    ("token", "token"),
    ("unsized", "unsized"),
    ("cannot contain scalable", "scalable"),
    // The parser has these words for the types that can never have a size.
    ("invalid type for alloca", "unsized"),
    ("invalid type for global variable", "unsized"),
    ("illegal target extension type", "property"),
    ("invalid type for null constant", "property"),
    ("invalid type for none constant", "no-token"),
    ("element type", "part"),
];

/// Rules for single intrinsics use the words for a wrong signature too. So those count only if
/// LLVM's matcher says that the type does not match.
pub(super) fn of_declaration(words: &str, matches: bool) -> Rejection {
    let of_signature = |line: &str| kind(line, OF_SIGNATURE).or_else(|| of_count(line));
    rejection(words, |line| kind(line, OF_USE).or(of_signature(line).filter(|_| !matches)))
}

pub(super) fn of_placement(words: &str) -> Rejection {
    rejection(words, |line| kind(line, OF_PLACEMENT))
}

fn kind(line: &str, reasons: Reasons) -> Option<&'static str> {
    reasons.iter().find(|(mark, _)| line.contains(mark)).map(|&(_, kind)| kind)
}

/// The verifier goes on after an error, so the first line that is known decides.
fn rejection(words: &str, kind: impl Fn(&str) -> Option<&'static str>) -> Rejection {
    // Lines that start with a space quote the module.
    let mut lines = words.lines().filter(|line| !line.starts_with(' '));
    let known = lines.find_map(|line| Some(Rejection::new(Some(kind(line)?), line)));
    known.unwrap_or_else(|| Rejection::new(None, words.trim_end()))
}

fn of_count(line: &str) -> Option<&'static str> {
    let (_, counts) = line.split_once("incorrect number of args. Expected ")?;
    let (expected, found) = counts.split_once(", but got ")?;
    let is_more = found.parse::<u32>().ok()? > expected.parse().ok()?;
    Some(if is_more { "too-many" } else { "too-few" })
}
