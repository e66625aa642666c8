//! Compares the symbols and instructions in two texts that one LLVM has printed.
//!
//! Metadata is left out, and so are the numbers of attribute groups and the order of symbols: a
//! release changes these as it writes a module, and the program stays the same.

use std::collections::HashMap;

use bitparity_protocol::file::Misreading;

use crate::module::describe::unescaped;

/// How many bytes of a line are shown on each side of the first that differs.
const CONTEXT: usize = 120;
const ABSENT: &str = "nothing";

/// A symbol's own line, and then those of its instructions.
type Definition = Vec<String>;

pub(super) fn differences(meant: &str, read: &str) -> Vec<Misreading> {
    let mut read: HashMap<_, _> = definitions(read).into_iter().collect();
    let mut found = Vec::new();
    for (name, meant) in definitions(meant) {
        let read = read.remove(&name).unwrap_or_default();
        let is_same =
            |at: usize| meant.get(at).zip(read.get(at)).is_some_and(|(a, b)| are_alike(a, b));
        let unequal = (0..meant.len().max(read.len())).filter(|&at| !is_same(at));
        // After an instruction that only one has, every later one would differ.
        for at in unequal.take(if meant.len() == read.len() { usize::MAX } else { 1 }) {
            let [meant_line, read_line] =
                excerpts([&meant, &read].map(|lines| lines.get(at).map_or(ABSENT, |line| line)));
            found.push(Misreading {
                symbol: unescaped(name.trim_matches('"')).lossy().into(),
                instruction: at.checked_sub(1).map(|index| (index, meant.len() - 1)),
                meant: meant_line,
                read: read_line,
            });
        }
    }
    found
}

/// From 22 on, `memory(...)` has places for a target's own state. A release that lacks them cannot
/// say anything of them, and is not taken to misread.
fn are_alike(a: &str, b: &str) -> bool {
    fn pieces(line: &str) -> impl Iterator<Item = &str> {
        line.split([',', ')']).filter(|piece| !piece.starts_with(" target_mem"))
    }
    a == b || pieces(a).eq(pieces(b))
}

fn excerpts(lines: [&str; 2]) -> [String; 2] {
    let [a, b] = lines.map(str::as_bytes);
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count().saturating_sub(CONTEXT);
    [a, b].map(|line| {
        let end = line.len().min(start + 2 * CONTEXT);
        let [before, after] = [start > 0, end < line.len()].map(|cut| if cut { "..." } else { "" });
        format!("{before}{}{after}", String::from_utf8_lossy(&line[start..end]))
    })
}

fn definitions(text: &str) -> Vec<(String, Definition)> {
    let groups = text.lines().filter_map(|line| {
        let (number, attributes) = line.strip_prefix("attributes #")?.split_once(" = { ")?;
        Some((number, attributes.strip_suffix(" }")?))
    });
    let (groups, mut all) = (groups.collect(), Vec::<(String, Definition)>::new());
    for line in text.lines() {
        let is_symbol = ["@", "define ", "declare "].iter().any(|start| line.starts_with(start));
        if let Some(name) = is_symbol.then(|| name_in(line)).flatten() {
            // Each release declares its intrinsics in its own way. Calls to them are compared.
            if !(line.starts_with("declare ") && name.trim_start_matches('"').starts_with("llvm."))
            {
                all.push((name.into(), vec![plain(line, &groups)]));
            }
        } else if let (Some(rest), Some((_, lines))) = (line.strip_prefix("  "), all.last_mut()) {
            let words = rest.trim_start();
            match lines.last_mut() {
                _ if words.starts_with("#dbg_") || words.contains("call void @llvm.dbg.") => {}
                Some(last) if rest.starts_with([' ', ']']) => {
                    *last += &format!(" {}", plain(words, &groups))
                }
                _ => lines.push(plain(words, &groups)),
            }
        }
    }
    all
}

/// The first name after an `@` that is not inside a string, with its quotes.
fn name_in(line: &str) -> Option<&str> {
    let mut is_quoted = false;
    let (at, _) = line.char_indices().find(|&(_, c)| {
        is_quoted ^= c == '"';
        c == '@' && !is_quoted
    })?;
    let rest = &line[at + 1..];
    let length = match rest.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => rest.find([' ', '('])?,
    };
    Some(&rest[..length])
}

/// A line with attributes in place of their group's number, and with no comment, attachment or
/// number of a node. LLVM escapes a quote within a string, so every other piece is one.
fn plain(line: &str, groups: &HashMap<&str, &str>) -> String {
    let mut out = String::new();
    for (index, piece) in line.split('"').enumerate() {
        if index % 2 == 1 {
            out.extend(["\"", piece, "\""]);
            continue;
        }
        let code = piece.split(';').next().unwrap_or_default();
        let mut words = code.split_inclusive(' ').peekable();
        while let Some(word) = words.next() {
            let is_node = |word: &&str| word.starts_with('!');
            let is_name = |c: char| c.is_alphabetic() || "_.$-\\".contains(c);
            if let Some(attributes) = word.strip_prefix('#') {
                let number = attributes.trim_end_matches([' ', ',']);
                out.extend([groups.get(number).unwrap_or(&number), &attributes[number.len()..]]);
            } else if word.strip_prefix('!').is_some_and(|name| name.starts_with(is_name))
                && words.next_if(is_node).is_some()
            {
                // An attachment: a kind, and a node.
            } else if is_node(&word) {
                out.extend(word.chars().filter(|c| !c.is_ascii_digit()));
            } else {
                out += word;
            }
        }
        if code.len() < piece.len() {
            break;
        }
    }
    out.trim_end_matches([' ', ',', '{']).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEANT: &str = "@\"a b\" = global [2 x i8] c\"#0\", !dbg !0\n\
        define void @f(ptr %p) #0 !dbg !1 {\n  %x = load i8, ptr %p, !tbaa !2, !dbg !3\n    \
        #dbg_value(i8 %x, !4, !DIExpression(), !3)\n  switch i8 %x, label %b [\n    i8 1, label %b\n  \
        ], !dbg !3\n\nb: ; preds = %0, %0\n  ret void\n}\n\
        declare void @llvm.trap() #1\nattributes #0 = { nounwind }\nattributes #1 = { cold }\n";

    #[test]
    fn only_symbols_and_instructions_count() {
        let changed = |old: &str, new: &str| {
            let found = differences(MEANT, &MEANT.replace(old, new)).into_iter();
            found.map(|one| (one.symbol, one.instruction, one.read)).collect::<Vec<_>>()
        };
        for (old, new) in [("!3", "!9"), (", !tbaa !2", ""), ("cold", "hot"), ("%0, %0", "%0")] {
            assert_eq!(changed(old, new), [], "{old}");
        }
        let one = |symbol: &str, place, line: &str| [(symbol.to_owned(), place, line.to_owned())];
        assert_eq!(
            changed("c\"#0", "c\"#1"),
            one("a b", None, "@\"a b\" = global [2 x i8] c\"#1\"")
        );
        assert_eq!(changed("nounwind", "cold"), one("f", None, "define void @f(ptr %p) cold"));
        assert_eq!(
            changed("i8 1,", "i8 2,"),
            one("f", Some((1, 3)), "switch i8 %x, label %b [ i8 2, label %b ]")
        );
        assert_eq!(changed("  ret void\n", ""), one("f", Some((2, 3)), ABSENT));
    }
}
