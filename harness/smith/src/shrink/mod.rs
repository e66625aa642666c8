//! Makes a program smaller. It works on any text of LLVM's, and knows few of its rules, so whoever
//! tries the results must turn down those that are not valid.

mod lines;
mod remove;

use std::ops::Range;
use std::rc::Rc;

use lines::{Line, defined, entities, group_end, item, label, opens, spell, word};
use remove::{is_optional, remove, swept};

/// The rounds of changes, in order. Lines go again once fewer things use them.
const ROUNDS: [Round; 7] = [
    Round::Tidy,
    Round::Symbols,
    Round::Instructions,
    Round::Items,
    Round::Instructions,
    Round::Entities,
    Round::Tokens,
];

#[derive(Clone, Copy)]
enum Round {
    Tidy,
    Symbols,
    Instructions,
    /// Those of lists.
    Items,
    Entities,
    Tokens,
}

/// How many numbers each round has for its changes.
const ROUND: usize = 1 << 24;

enum Change {
    Tidy,
    /// The lines with these indexes go.
    Remove(Rc<[usize]>, Range<usize>),
    /// Each is at a line and a token.
    Item(usize, usize),
    Token(usize, usize),
}

fn changes(lines: &[Line<'_>], round: Round) -> Vec<Change> {
    let removals = |places: Rc<[usize]>| {
        cuts(places.len()).map(|cut| Change::Remove(places.clone(), cut)).collect()
    };
    let top = || entities(lines).into_iter();
    let tokens = (0..lines.len()).flat_map(|line| (1..lines[line].len()).map(move |at| (line, at)));
    match round {
        Round::Tidy => vec![Change::Tidy],
        Round::Symbols => removals(
            top().map(|entity| entity.start).filter(|&at| !is_optional(&lines[at])).collect(),
        ),
        Round::Entities => removals(top().map(|entity| entity.start).collect()),
        Round::Instructions => {
            removals(top().flat_map(|entity| entity.start + 1..entity.end - 1).collect())
        }
        Round::Items => {
            let is_item = |&(line, at): &(usize, usize)| {
                matches!(word(&lines[line], at - 1), "," | "(" | "[" | "{")
            };
            tokens.filter(is_item).map(|(line, at)| Change::Item(line, at)).collect()
        }
        Round::Tokens => tokens.map(|(line, at)| Change::Token(line, at)).collect(),
    }
}

/// Smaller programs, boldest first. Every chain of them ends. Each comes with the number of its change,
/// and those before `first` are not made: once one is taken, the earlier ones have mostly just failed.
pub fn smaller(text: &str, first: usize) -> impl Iterator<Item = (usize, String)> {
    let (lines, own) = (Rc::new(lines::read(text)), size(text));
    let numbered = (first / ROUND..ROUNDS.len()).flat_map({
        let lines = lines.clone();
        move |round| (round * ROUND..).zip(changes(&lines, ROUNDS[round]))
    });
    let all =
        numbered.filter(move |&(number, _)| number >= first).flat_map(move |(number, change)| {
            let texts = match change {
                Change::Tidy => {
                    let is_type =
                        |line: &&Line<'_>| is_numbered(word(line, 0)) && word(line, 2) == "type";
                    let types = lines.iter().filter(is_type).count();
                    let locals = named(&lines, Some(types));
                    vec![named(&lines, None), locals, spell(&swept(&lines)), spell(&lines)]
                }
                Change::Remove(places, cut) => {
                    let rest = remove(&lines, |at| places[cut.clone()].binary_search(&at).is_ok());
                    let (all, needed) = (spell(&rest), spell(&swept(&rest)));
                    if all == needed || cut.len() > 1 { vec![needed] } else { vec![needed, all] }
                }
                Change::Item(line, at) => vec![edited(&lines, line, item(&lines[line], at), &[])],
                Change::Token(line, at) => plainer(&lines, line, at),
            };
            texts.into_iter().map(move |text| (number, text))
        });
    all.filter(move |(_, other)| size(other) < own)
}

/// The program without each instruction, symbol or node whose line passes `test`.
pub fn without_lines(text: &str, test: impl Fn(&str) -> bool) -> String {
    let text = named(&lines::read(text), None);
    let lines = lines::read(&text);
    spell(&remove(&lines, |at| test(&lines[at].concat())))
}

/// A number gives way to a name, and any other operand to `poison`.
fn size(text: &str) -> [usize; 4] {
    let lines = lines::read(text);
    let words = || lines.iter().flatten().map(|token| token.trim_start());
    let telling = words().filter(|word| !["poison", "null", "i8", "unreachable"].contains(word));
    [words().filter(|word| is_numbered(word)).count(), words().count(), telling.count(), text.len()]
}

fn is_numbered(word: &str) -> bool {
    word.strip_prefix(['%', '@']).is_some_and(|number| number.parse::<u32>().is_ok())
}

/// With a name for each number, so that none is missed once its line has gone. With `types`, that many
/// local numbers stay, since they may be those of types, and so do all global ones.
fn named(lines: &[Line<'_>], types: Option<usize>) -> String {
    let goes =
        |number: &str| number.parse().is_ok_and(|number: usize| number >= types.unwrap_or(0));
    let mut texts = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        let is_label = label(line).is_some_and(goes);
        let rename = |(at, token): (usize, &&str)| match token.trim_start() {
            word if is_numbered(word)
                && goes(&word[1..])
                && (types.is_none() || word.starts_with('%')) =>
            {
                token.replace(word, &format!("{}_{}", &word[..1], &word[1..]))
            }
            word if at == 0 && is_label => format!("_{word}"),
            _ => (*token).into(),
        };
        texts.push(line.iter().enumerate().map(rename).collect::<String>());
        if opens(line) && lines.get(at + 1).is_some_and(|next| label(next).is_none()) {
            let arguments = line.iter().filter(|token| {
                token.trim_start().starts_with('%') && is_numbered(token.trim_start())
            });
            let entry = arguments.count().to_string();
            texts.extend(goes(&entry).then(|| format!("_{entry}:")));
        }
    }
    spell(&lines::read(&texts.join("\n")))
}

/// Ranges to remove from a list: all, halves, quarters, down to single things, each round from the end.
fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(length.next_power_of_two()), |&size| {
        (size > 1).then_some(size / 2)
    });
    sizes.flat_map(move |size| {
        (0..length).step_by(size).rev().map(move |start| start..length.min(start + size))
    })
}

/// With other tokens in the place of some.
fn edited(lines: &[Line<'_>], index: usize, range: Range<usize>, with: &[&str]) -> String {
    // If what nothing uses is still here, it is what the caller needs.
    let (is_swept, mut lines) = (swept(lines).len() == lines.len(), lines.to_vec());
    let range = range.start..range.end.min(lines[index].len());
    lines[index].splice(range, with.iter().copied());
    spell(&if is_swept { swept(&lines) } else { lines })
}

/// The programs in which what starts at one token is gone, or plainer.
fn plainer(lines: &[Line<'_>], index: usize, at: usize) -> Vec<String> {
    let line = &lines[index];
    let (token, before) = (word(line, at), at.checked_sub(1).map_or("", |at| word(line, at)));
    let end = if word(line, at + 1) == "(" { group_end(line, at + 1) } else { group_end(line, at) };
    let edited = |range, with: &[&str]| edited(lines, index, range, with);
    let mut all = Vec::new();
    if before == "br"
        && at == 1
        && word(line, 1) == "label"
        && lines.get(index + 1).is_some_and(|next| label(next).is_some())
    {
        all.push(spell(&[&lines[..index], &lines[index + 2..]].concat()));
    } else if before == "define" && opens(line) {
        let head = [&["declare"], &line[1..line.len() - 1]].concat();
        let rest = entities(&lines[index..])[0].end + index;
        all.push(spell(&[&lines[..index], &[head], &lines[rest..]].concat()));
    }
    if matches!(token, "," | ")" | "]" | "}" | ">" | "=" | ":") || token.ends_with(':') {
        return all;
    }
    let is_word = token.starts_with(|c: char| c.is_ascii_lowercase() || "\"!#".contains(c));
    if is_word {
        let with_next = group_end(line, end + usize::from(word(line, end) == "="));
        all.extend([end, with_next, group_end(line, with_next)].map(|end| edited(at..end, &[])));
    }
    if end > at + 2 && !is_word {
        all.push(edited(at + 1..end - 1, &[]));
    }
    let own = line[at..end].concat();
    let plain: &[&str] = match before {
        ":" => &[" null"],
        "," | "(" | "[" | "{" | "<" | "x" | "=" => &[" i8"],
        _ => &[" poison", " i8"],
    };
    all.extend(plain.iter().map(|with| edited(at..end, &[with])));
    // A type or a name must change everywhere.
    let (own, text) = (own.trim_start(), spell(lines));
    if let Some(sigil) =
        token.get(..1).filter(|sigil| "%@$".contains(sigil) && !token.starts_with("@llvm."))
    {
        let mut names = ('a'..='z').map(|letter| format!("{sigil}{letter}"));
        let free =
            names.find(|name| lines.iter().flatten().all(|token| token.trim_start() != name));
        all.extend(free.map(|name| renamed(lines, token, &name)));
    } else if let Some((start, string)) =
        token.split_once('"').filter(|(_, string)| string.len() > 1)
    {
        let pieces = string[..string.len() - 1].split_inclusive(|c: char| c.is_ascii_punctuation());
        let escapes =
            string.match_indices('\\').filter_map(|(at, _)| string.get(at..at + 3)).take(8);
        let shorter = ["", "a"].into_iter().chain(escapes).chain(pieces.take(1));
        all.extend(shorter.map(|rest| edited(at..at + 1, &[" ", start, "\"", rest, "\""])));
    } else if token.parse::<i128>().is_ok() {
        all.extend([" 0", " 1"].map(|with| edited(at..at + 1, &[with])));
    } else if end > at + 2 && defined(line) != Some(token) {
        all.push(text.replace(own, "i8"));
    }
    all
}

fn renamed(lines: &[Line<'_>], old: &str, new: &str) -> String {
    let spaced = format!(" {new}");
    let rename = |line: &Line<'_>| -> String {
        let is_label = old.starts_with('%') && label(line) == Some(&old[1..]);
        let tokens = line.iter().enumerate().map(|(at, &token)| match token.trim_start() {
            _ if at == 0 && is_label => &new[1..],
            word if word == old => &spaced[usize::from(word == token)..],
            _ => token,
        });
        tokens.chain(["\n"]).collect()
    };
    spell(&lines::read(&lines.iter().map(rename).collect::<String>()))
}
