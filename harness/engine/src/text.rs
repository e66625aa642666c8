//! Keeps text from cases and workers from being taken as anything but text.

/// For a terminal or for XML: control characters, those that reorder text or separate lines, and
/// the two that XML forbids become escapes. Line feeds stay.
pub fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        let is_special = matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if (c.is_control() && c != '\n') || is_special {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}

/// The same for text that must not start a line of its own.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}

/// A number with its noun: `1 case`, `2 cases`.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A path for a message.
pub(crate) fn shown(path: &std::path::Path) -> String {
    one_line(&path.to_string_lossy())
}

/// For a signature: the start of a message, with `N` for each number or address.
pub(crate) fn without_numbers(text: &str) -> String {
    // The folder in which an LLVM was built is no part of its fault.
    const UNREACHABLE: &str = "UNREACHABLE executed at ";
    let place = text.strip_prefix(UNREACHABLE).and_then(|place| place.rsplit('/').next());
    let (mut out, text) = place.map_or((String::new(), text), |place| (UNREACHABLE.into(), place));
    for piece in text.split_inclusive(|c: char| !c.is_ascii_alphanumeric()) {
        if piece.starts_with(|c: char| c.is_ascii_digit()) {
            out.push('N');
            out.push_str(piece.trim_start_matches(|c: char| c.is_ascii_alphanumeric()));
        } else {
            out.push_str(piece);
        }
    }
    out.trim().chars().take(160).collect()
}

/// For one line, or one table cell, of Markdown.
pub(crate) fn markdown(text: &str) -> String {
    let mut out = String::new();
    for c in printable(text).chars() {
        if "\\`*_[]<>|&#~!$@".contains(c) {
            out.push('\\');
        }
        out.push(if c == '\n' { ' ' } else { c });
    }
    out
}

/// The language of a finding's file, if its name says that it is text.
pub(crate) fn language(name: &str) -> Option<&'static str> {
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("ll") => Some("llvm"),
        Some("mlir") => Some("mlir"),
        Some("td") => Some("tablegen"),
        Some("txt") | None => Some("text"),
        _ => None,
    }
}

/// A Markdown code block whose fence the text cannot close.
pub(crate) fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", printable(text.trim_end()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hostile_text_stays_text() {
        assert_eq!(printable("a\x1b[2J\u{202e}\nb"), "a\\u{1b}[2J\\u{202e}\nb");
        assert_eq!(one_line("a\nb\u{2028}\u{fffe}"), r"a\nb\u{2028}\u{fffe}");
        assert_eq!(markdown("<b>|[x](y)\n#"), r"\<b\>\|\[x\](y) \#");
        assert_eq!(fenced("", "````"), "`````\n````\n`````\n");
    }
}
