//! A text as lines of tokens. Each instruction is one line, however it was spelled.

use std::ops::Range;

/// A token, with the space before it.
pub(super) type Token<'t> = &'t str;
pub(super) type Line<'t> = Vec<Token<'t>>;

const TERMINATORS: [&str; 11] = [
    "ret",
    "br",
    "switch",
    "indirectbr",
    "invoke",
    "callbr",
    "resume",
    "unreachable",
    "cleanupret",
    "catchret",
    "catchswitch",
];

/// Comments are left out.
pub(super) fn read(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut rest, mut depth, mut is_new) = (Vec::<Line<'_>>::new(), text, 0, true);
    loop {
        let start = rest.trim_start();
        let space = &rest[..rest.len() - start.len()];
        is_new |= space.contains('\n') && depth <= 0;
        if start.starts_with(';') {
            rest = start.trim_start_matches(|c| c != '\n');
            continue;
        } else if start.is_empty() {
            return lines;
        }
        let length = length_of_token(start);
        let (word, kept) = (&start[..length], usize::from(space.ends_with(' ')));
        if is_new && (lines.is_empty() || !["to", "cleanup", "catch", "filter"].contains(&word)) {
            lines.push(Vec::new());
            depth = 0;
        }
        let token = &rest[space.len() - kept..space.len() + length];
        lines.last_mut().expect("there is one").extend(
            (kept == 0 && !space.is_empty() && !is_new).then_some(" ").into_iter().chain([token]),
        );
        depth += i32::from(matches!(word, "(" | "[")) - i32::from(matches!(word, ")" | "]"));
        (rest, is_new) = (&start[length..], false);
    }
}

fn length_of_token(text: &str) -> usize {
    let is_name = |c: char| c.is_alphanumeric() || "$._-+\\".contains(c);
    let body =
        text.strip_prefix(['%', '@', '!', '#', 'c']).or(text.strip_prefix('$')).unwrap_or(text);
    let after = match body.strip_prefix('"') {
        Some(string) => string.split_once('"').map_or("", |(_, after)| after),
        None => body.trim_start_matches(is_name),
    };
    (text.len() - after.len()).max(text.chars().next().map_or(0, char::len_utf8))
}

pub(super) fn spell(lines: &[Line<'_>]) -> String {
    let (mut text, mut is_in_body) = (String::new(), false);
    for line in lines.iter().filter(|line| !line.is_empty()) {
        is_in_body &= word(line, 0) != "}";
        text += if is_in_body && label(line).is_none() { "  " } else { "" };
        for (at, token) in line.iter().enumerate() {
            let is_close = at == 0 || text.ends_with('(') || text.ends_with("!{");
            text += if is_close { token.trim_start() } else { token };
        }
        text += "\n";
        is_in_body |= opens(line);
    }
    text
}

pub(super) fn word<'t>(line: &[Token<'t>], at: usize) -> &'t str {
    line.get(at).map_or("", |token| token.trim_start())
}

/// Whether a function's body follows.
pub(super) fn opens(line: &[Token<'_>]) -> bool {
    word(line, 0) == "define" && word(line, line.len() - 1) == "{"
}

pub(super) fn label<'t>(line: &[Token<'t>]) -> Option<&'t str> {
    (word(line, 1) == ":").then(|| word(line, 0))
}

pub(super) fn is_terminator(line: &[Token<'_>]) -> bool {
    TERMINATORS.contains(&word(line, if word(line, 1) == "=" { 2 } else { 0 }))
}

/// The name that a line defines, with its sigil.
pub(super) fn defined<'t>(line: &[Token<'t>]) -> Option<&'t str> {
    match word(line, 0) {
        "define" | "declare" => {
            line.iter().map(|token| token.trim_start()).find(|word| word.starts_with('@'))
        }
        "attributes" => Some(word(line, 1)),
        name => (word(line, 1) == "=").then_some(name),
    }
}

/// The lines of each thing at the top level.
pub(super) fn entities(lines: &[Line<'_>]) -> Vec<Range<usize>> {
    let (mut all, mut start) = (Vec::new(), 0);
    while let Some(first) = lines.get(start) {
        let body = lines[start..].iter().position(|line| !opens(first) || word(line, 0) == "}");
        let end = body.map_or(lines.len(), |last| start + last + 1);
        all.push(std::mem::replace(&mut start, end)..end);
    }
    all
}

fn step(word: &str) -> i32 {
    i32::from(matches!(word, "(" | "[" | "{" | "<"))
        - i32::from(matches!(word, ")" | "]" | "}" | ">"))
}

/// The end of the token at `start`, or of the brackets that it opens.
pub(super) fn group_end(line: &[Token<'_>], start: usize) -> usize {
    let mut depth = 0;
    let last = (start..line.len()).find(|&at| (depth += step(word(line, at)), depth <= 0).1);
    last.map_or(line.len(), |last| last + 1)
}

/// The item of a list that a token is part of, with one of the commas beside it.
pub(super) fn item(line: &[Token<'_>], at: usize) -> Range<usize> {
    let ends = |depth: &mut i32, at, sign: i32| {
        *depth += sign * step(word(line, at));
        *depth < 0 || (*depth == 0 && word(line, at) == ",")
    };
    let (mut before, mut after) = (0, 0);
    let start = (0..at).rev().find(|&at| ends(&mut before, at, -1)).map_or(0, |at| at + 1);
    let end = (at..line.len()).find(|&at| ends(&mut after, at, 1)).unwrap_or(line.len());
    match start.checked_sub(1).filter(|&comma| word(line, comma) == ",") {
        Some(comma) => comma..end,
        None => start..end + usize::from(word(line, end) == ","),
    }
}
