//! Compares the texts that are printed for programs.

use std::collections::HashMap;
use std::io::Write;

use regex::Captures;

use super::pattern::Pattern;

/// A text without comments and blank lines, and with every byte escaped that is not plain ASCII. LLVM
/// prints some names raw.
pub fn bare(text: &[u8]) -> String {
    let (mut out, mut is_quoted, mut rest) = (Vec::with_capacity(text.len()), false, text);
    loop {
        let (plain, after) = rest.split_at(plain_run(rest));
        out.extend_from_slice(plain);
        rest = after.get(1..).unwrap_or_default();
        match (after.first(), is_quoted) {
            (Some(b'"'), _) => {
                is_quoted = !is_quoted;
                out.push(b'"');
            }
            (Some(b'/'), false) if rest.starts_with(b"*") => {
                let end = rest[1..]
                    .windows(2)
                    .position(|pair| pair == b"*/")
                    .map_or(rest.len(), |at| at + 3);
                rest = if matches!(out.last(), Some(b' ' | b'(')) {
                    rest[end..].trim_ascii_start()
                } else {
                    &rest[end..]
                };
            }
            (Some(&byte @ b'/'), _) | (Some(&byte @ b';'), true) => out.push(byte),
            (Some(b';'), false) => {
                rest = &rest[rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len())..]
            }
            (Some(b'\t' | b'\r'), false) => out.push(b' '),
            (Some(b'\n'), false) | (None, _) => {
                while out.pop_if(|last| *last == b' ').is_some() {}
                out.extend(out.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
                if after.is_empty() {
                    return String::from_utf8(out).expect("it is ASCII");
                }
            }
            (Some(byte), _) => write!(out, "\\{byte:02X}").expect("a Vec grows"),
        }
    }
}

/// How many bytes at the start need no care.
fn plain_run(text: &[u8]) -> usize {
    let is_plain = |&byte: &u8| {
        (b' '..=b'~').contains(&byte) & (byte != b'"') & (byte != b'/') & (byte != b';')
    };
    // With no branch, a whole chunk is tested at once.
    let is_all = |chunk: &&[u8; 16]| chunk.iter().fold(true, |all, byte| all & is_plain(byte));
    let whole = 16 * text.as_chunks().0.iter().take_while(is_all).count();
    whole + text[whole..].iter().take_while(|byte| is_plain(byte)).count()
}

/// Where two programs first differ.
pub(super) struct Difference {
    /// The node and its field, if any, and a word that only each has, with no name or number.
    pub(super) gist: String,
    pub(super) lines: [String; 2],
}

static TOKEN: Pattern = Pattern::new(r#"[%@$!c]?"[^"]*"|[%@$!#]?[-+\w.$\\]+:?|[^ ]"#);
static NUMBERED: Pattern = Pattern::new(r#""[^"]*"|[!#][0-9]+"#);

/// Of two [bare] texts. The order of attachments has no meaning, and nor have the numbers of nodes,
/// which follow from that.
pub(super) fn difference(first: &str, second: &str) -> Option<Difference> {
    let texts =
        (first != second).then(|| [first, second].map(canonical)).filter(|[a, b]| a != b)?;
    // One thing that is lost shifts the numbers of all that follow.
    let masked = texts.each_ref().map(|text| {
        NUMBERED.replace_all(text, |found: &Captures<'_>| {
            found[0].trim_end_matches(|c: char| c.is_ascii_digit()).to_owned()
        })
    });
    let first_of =
        |a: &str, b: &str| a.lines().zip(b.lines().chain([""])).position(|(a, b)| a != b);
    let at = first_of(&masked[0], &masked[1])
        .or(first_of(&texts[0], &texts[1]))
        .unwrap_or(texts[0].lines().count());
    let words = masked.each_ref().map(|text| {
        TOKEN
            .find_iter(text.lines().nth(at).unwrap_or_default())
            .map(|word| word.as_str())
            .collect::<Vec<_>>()
    });
    let same = words[0].iter().zip(&words[1]).take_while(|(a, b)| a == b).count();
    let [own, other] = [[0, 1], [1, 0]].map(|[own, other]| {
        let mut rest = words[other][same..].to_vec();
        let mut is_shared =
            |word| rest.iter().position(|&own| own == word).map(|at| rest.remove(at)).is_some();
        words[own][same..]
            .iter()
            .find(|&&word| word != "," && !is_shared(word))
            .map_or("nothing", |word| sort_of(word))
    });
    let node = words[0][..same].iter().rfind(|word| word.starts_with("!DI"));
    let field = words[0][..same].last().filter(|word| node.is_some() && word.ends_with(':'));
    let place = node.into_iter().chain(field).map(|word| format!("{word} ")).collect::<String>();
    let lines = texts.each_ref().map(|text| text.lines().nth(at).unwrap_or_default().trim().into());
    Some(Difference { gist: format!("{place}{own} against {other}"), lines })
}

fn sort_of(word: &str) -> &str {
    match word.as_bytes() {
        [b'%', ..] => "a local name",
        [b'@', ..] => "a global",
        [b'!', b'D', b'I', ..] => word,
        [b'!', ..] => "metadata",
        [.., b'"'] => "a string",
        [b'0'..=b'9' | b'-' | b'+', ..] | [b'f', b'0', b'x', ..] => "a number",
        [b'i' | b'b', b'0'..=b'9', ..] => "a type",
        [b')' | b'}' | b']'] => "nothing",
        _ => word.trim_end_matches(':'),
    }
}

/// With each group of attributes in its place, and the declarations of intrinsics in the order of their
/// text. An upgrade puts those where it pleases, and may leave those of debug intrinsics behind.
fn ungrouped(text: &str) -> String {
    let groups: HashMap<_, _> = (text.lines())
        .filter_map(|line| {
            line.strip_prefix("attributes ")?.strip_suffix(" }")?.split_once(" = { ")
        })
        .collect();
    let spelled = NUMBERED.replace_all(text, |found: &Captures<'_>| {
        groups.get(&found[0]).map_or(&found[0], |group| group).to_owned()
    });
    let has_meaning = |line: &&str| {
        !line.starts_with("attributes ") && !line.starts_with("declare void @llvm.dbg.")
    };
    let mut lines: Vec<_> = spelled.lines().filter(has_meaning).collect();
    lines.sort_by_key(|&line| {
        (line.starts_with("declare ") && line.contains(" @llvm.")).then_some(line)
    });
    lines.join("\n")
}

/// Also with the attachments of each line in the order of their names, and the nodes numbered as they are met.
fn canonical(text: &str) -> String {
    let text = &ungrouped(text);
    macro_rules! one {
        () => {
            r#"![^ "0-9][^ "]* !(?:[0-9]+|DIExpression\([^)]*\))"#
        };
    }
    static ATTACHMENT: Pattern = Pattern::new(one!());
    static ATTACHMENTS: Pattern = Pattern::new(concat!(r#""[^"]*"|(?:,? "#, one!(), "){2,}"));
    let sorted = ATTACHMENTS.replace_all(text, |found: &Captures<'_>| {
        if found[0].starts_with('"') {
            return found[0].to_owned();
        }
        let mut pairs: Vec<_> = ATTACHMENT.find_iter(&found[0]).map(|pair| pair.as_str()).collect();
        pairs.sort_by_key(|pair| pair.split(' ').next());
        let before = if found[0].starts_with(',') { ", " } else { " " };
        pairs.iter().map(|pair| format!("{before}{pair}")).collect::<String>()
    });
    let node = |line: &'_ str| {
        line.split_once(" = ").and_then(|(name, _)| name.strip_prefix('!')?.parse::<u32>().ok())
    };
    let mut nodes: HashMap<_, _> =
        sorted.lines().filter_map(|line| Some((node(line)?, line))).collect();
    let mut lines: Vec<_> = sorted.lines().filter(|line| node(line).is_none()).collect();
    let (mut numbers, mut out) = (HashMap::new(), String::new());
    for next in 0.. {
        let Some(&line) = lines.get(next) else { break };
        out += &NUMBERED.replace_all(line, |found: &Captures<'_>| {
            let Some(Ok(old)) = found[0].strip_prefix('!').map(str::parse) else {
                return found[0].to_owned();
            };
            let count = numbers.len();
            lines.extend(nodes.remove(&old));
            format!("!{}", numbers.entry(old).or_insert(count))
        });
        out.push('\n');
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_comments_and_spelling_are_left_out() {
        assert_eq!(
            bare(b"; a\r\n\n@\";\n\xff\" = x ; \"b\r\n  y /* \" */ z\t"),
            "@\";\\0A\\FF\" = x\n  y z\n"
        );
    }

    #[test]
    fn a_string_holds_no_attachments() {
        let text = |node| format!("f(@\" !z\", !{node} !a !{node})\n!{node} = !{{}}\n");
        assert!(difference(&text(0), &text(1)).is_none());
        assert!(difference("@\" !a !0 !b !0\"\n", "@\" !b !0 !a !0\"\n").is_some());
    }

    #[test]
    fn the_order_of_attachments_is_no_difference_and_their_nodes_are() {
        let text = |attachments, first, second| {
            format!("  ret void, {attachments}\n!0 = !{{{first}}}\n!1 = !{{{second}}}\n")
        };
        let own = text("!a !0, !b !1", "i8 1", "null");
        assert!(difference(&own, &text("!b !0, !a !1", "null", "i8 1")).is_none());
        let found = difference(&own, &text("!b !0, !a !1", "i8 1", "null")).unwrap();
        assert_eq!(found.lines, ["!0 = !{i8 1}", "!0 = !{null}"]);
        let inline = ["!a !DIExpression(1, 2), !b !0", "!b !0, !a !DIExpression(1, 2)"];
        assert!(difference(&text(inline[0], "", ""), &text(inline[1], "", "")).is_none());
        assert!(difference(&own, &(own.clone() + "declare void @f()\n")).is_some());
    }
}
