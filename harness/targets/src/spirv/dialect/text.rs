//! What can be told of a type's text, and done to it, by matching its brackets.

use std::ops::Range;

/// Where each `!spirv.…<…>` and `vector<…>` lies, outermost first.
fn spans(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut spans) = (Vec::new(), Vec::new());
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'<' => {
                open.push(text[..at].rfind(['!', 'v']).map_or(at, |start| start_of(text, start)))
            }
            b'>' => spans.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    spans.reverse();
    spans
}

/// The last `v` before a `<` is that of `vector` or of `!spirv`.
fn start_of(text: &str, at: usize) -> usize {
    text[..at].strip_suffix("!spir").map_or(at, str::len)
}

/// Each type within `text` that starts with `head`, itself too.
pub(super) fn within<'t>(text: &'t str, head: &'t str) -> impl Iterator<Item = &'t str> {
    spans(text).into_iter().map(|span| &text[span]).filter(move |ty| ty.starts_with(head))
}

/// `text` with `new` for each type within it that passes `test`, but not for itself.
pub(super) fn replaced(text: &str, test: fn(&str) -> bool, new: &str) -> String {
    let mut text = text.to_string();
    while let Some(span) =
        spans(&text).into_iter().find(|span| span.start > 0 && test(&text[span.clone()]))
    {
        text.replace_range(span, new);
    }
    text
}

/// Each number with only its first two digits.
pub(super) fn with_short_numbers(text: &str) -> String {
    let mut digits = 0;
    let is_kept = |c: &char| {
        digits = if c.is_ascii_digit() { digits + 1 } else { 0 };
        digits <= 2
    };
    text.chars().filter(is_kept).collect()
}

/// Whether a struct in a printed type is named without its body.
pub(super) fn refers_to_itself(text: &str) -> bool {
    within(text, "!spirv.struct<").any(|ty| !ty.contains('('))
}

/// Each length, which stands before an `x`, with only its low 32 bits.
pub(super) fn with_cut_lengths(text: &str) -> String {
    let mut out = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let end =
            rest[start..].find(|c: char| !c.is_ascii_digit()).map_or(rest.len(), |n| start + n);
        match rest[start..end].parse::<u64>() {
            Ok(length) if length >> 32 > 0 && rest[end..].trim_start().starts_with('x') => {
                out += &format!("{}{}", &rest[..start], length as u32);
            }
            _ => out += &rest[..end],
        }
        rest = &rest[end..];
    }
    out + rest
}

/// Each negative offset as the 32 bits that hold it.
pub(super) fn with_wrapped_offsets(text: &str) -> String {
    let mut parts = text.split("[-");
    let first = parts.next().unwrap_or_default().to_string();
    parts.fold(first, |done, part| {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_digit());
        match part[..part.len() - rest.len()].parse::<u32>() {
            Ok(offset) => format!("{done}[{}{rest}", offset.wrapping_neg()),
            Err(_) => format!("{done}[-{part}"),
        }
    })
}

/// Shorter texts: a type in place of one that holds it, a scalar in place of a type, and one without
/// a member, an attribute or a digit.
pub(super) fn shorter(text: &str) -> Vec<String> {
    let with = |span: Range<usize>, new: &str| {
        format!("{}{new}{}", &text[..span.start], &text[span.end..])
    };
    let (spans, mut all) = (spans(text), Vec::new());
    for outer in &spans {
        all.push(with(outer.clone(), "f32"));
        let inner = spans.iter().filter(|inner| outer.start < inner.start && inner.end < outer.end);
        all.extend(inner.map(|inner| with(outer.clone(), &text[inner.clone()])));
    }
    // For each open bracket: where it is, and where its current item starts.
    let mut open: Vec<(usize, usize)> = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        match (byte, open.last_mut()) {
            (b'<' | b'(' | b'[', _) => open.push((at, at + 1)),
            (b',', Some((_, item))) => {
                all.push(with(*item..at + 1, "").replace("( ", "(").replace("< ", "<"));
                *item = at + 1;
            }
            (b'>' | b')' | b']', Some(&mut (start, item))) => {
                all.extend((item > start + 1).then(|| with(item - 1..at, "")));
                all.extend(
                    (byte == b']')
                        .then(|| with(start..at + 1, "").replace(" ,", ",").replace(" )", ")")),
                );
                open.pop();
            }
            (b'0'..=b'9', _) => all.push(with(at..at + 1, "")),
            _ => {}
        }
    }
    all.retain(|other| other.len() < text.len());
    all
}
