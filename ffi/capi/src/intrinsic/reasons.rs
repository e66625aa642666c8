//! The kind of each refusal by LLVM's parser and verifier.

use bitparity_cases::protocol::Rejection;

pub(super) type Reasons = &'static [(&'static str, &'static str)];

pub(super) const OF_DECLARATION: Reasons = &[
    ("intrinsics cannot be defined", "defined"),
    ("Invalid user of intrinsic", "use"),
    ("not mangled correctly", "name"),
    ("Intrinsic has incorrect return type", "result"),
    ("Intrinsic has incorrect argument type", "parameter"),
    ("defined with variable arguments", "variadic"),
    ("intrinsic return ", "result"),
    ("intrinsic argument ", "parameter"),
];

pub(super) const OF_PLACEMENT: Reasons = &[
    ("token", "token"),
    ("unsized", "unsized"),
    // The parser has these words for the types that can never have a size.
    ("invalid type for alloca", "unsized"),
    ("invalid type for global variable", "unsized"),
    ("illegal target extension type", "property"),
    ("invalid type for null constant", "property"),
    ("invalid type for none constant", "no-token"),
    ("element type", "part"),
];

/// The verifier goes on after an error, so the first line that is known decides.
pub(super) fn rejection(words: &str, reasons: Reasons) -> Rejection {
    let of_line = |line: &str| {
        let known = reasons.iter().find(|(mark, _)| line.contains(mark)).map(|&(_, kind)| kind);
        Some(Rejection::new(Some(known.or_else(|| of_count(line))?), line))
    };
    // Lines that start with a space quote the module.
    let mut lines = words.lines().filter(|line| !line.starts_with(' '));
    lines.find_map(of_line).unwrap_or_else(|| Rejection::new(None, words.trim_end()))
}

fn of_count(line: &str) -> Option<&'static str> {
    let (_, counts) = line.split_once("incorrect number of args. Expected ")?;
    let (expected, found) = counts.split_once(", but got ")?;
    let is_more = found.parse::<u32>().ok()? > expected.parse().ok()?;
    Some(if is_more { "too-many" } else { "too-few" })
}
