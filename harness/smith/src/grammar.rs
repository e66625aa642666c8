//! Reads the files in `grammar/`, whose README has their syntax.

use std::sync::LazyLock;

use foldhash::HashMap;

use crate::types::Class;

const FILES: [&str; 17] = [
    include_str!("../grammar/words.txt"),
    include_str!("../grammar/types.txt"),
    include_str!("../grammar/constants.txt"),
    include_str!("../grammar/attributes.txt"),
    include_str!("../grammar/module.txt"),
    include_str!("../grammar/control.txt"),
    include_str!("../grammar/instructions.txt"),
    include_str!("../grammar/intrinsics.txt"),
    include_str!("../grammar/tokens.txt"),
    include_str!("../grammar/metadata.txt"),
    include_str!("../grammar/debug.txt"),
    include_str!("../grammar/near/symbols.txt"),
    include_str!("../grammar/near/attributes.txt"),
    include_str!("../grammar/near/instructions.txt"),
    include_str!("../grammar/near/flow.txt"),
    include_str!("../grammar/near/metadata.txt"),
    include_str!("../grammar/near/debug.txt"),
];

pub(crate) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(Grammar::read);

#[derive(Default)]
pub(crate) struct Grammar {
    pub(crate) rules: Vec<Vec<Choice>>,
    pub(crate) rule_ids: Ids,
    pub(crate) variables: Ids,
    pub(crate) flags: Ids,
    choices: u64,
}

/// Numbers names from 0.
#[derive(Default)]
pub(crate) struct Ids(pub(crate) HashMap<String, usize>);

impl Ids {
    fn add(&mut self, name: &str) -> usize {
        let next = self.0.len();
        *self.0.entry(name.into()).or_insert(next)
    }

    pub(crate) fn of(&self, name: &str) -> usize {
        *self.0.get(name).unwrap_or_else(|| panic!("the grammar has no `{name}`"))
    }
}

/// One line of a rule, or one argument of a hole.
pub(crate) struct Choice {
    pub(crate) id: u64,
    pub(crate) weight: usize,
    /// The first and the last release that has it.
    pub(crate) releases: (u32, u32),
    /// Whether later ones refuse it. If not, they upgrade it.
    pub(crate) is_removed: bool,
    /// Each with the result that it must have.
    pub(crate) tests: Vec<(Test, bool)>,
    pub(crate) pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
pub(crate) enum Test {
    Flag(usize),
    /// The type in this variable is of one of these classes.
    Class(usize, Class),
}

pub(crate) enum Piece {
    Text(String),
    /// The end of an instruction.
    End,
    Variable(usize),
    Bind {
        variable: usize,
        is_shown: bool,
        is_lasting: bool,
        value: Vec<Choice>,
    },
    /// With what it gets as `T`, if anything.
    Rule(usize, Vec<Choice>),
    /// One that code fills.
    Hole(String, Vec<Choice>),
}

impl Grammar {
    fn read() -> Self {
        let (mut grammar, mut rules) = (Self::default(), Vec::<Vec<String>>::new());
        let lines = FILES.iter().flat_map(|file| file.lines());
        for line in lines.filter(|line| !line.is_empty() && !line.trim_start().starts_with("# ")) {
            match (line.len() - line.trim_start().len(), rules.last_mut()) {
                (2, Some(rule)) => rule.push(line.trim().into()),
                (3.., Some(rule)) => rule.last_mut().into_iter().for_each(|last| {
                    last.extend([if last.ends_with(',') { " " } else { "" }, line.trim_start()])
                }),
                _ => {
                    assert_eq!(grammar.rule_ids.add(line), rules.len(), "`{line}` has two rules");
                    rules.push(Vec::new());
                }
            }
        }
        grammar.variables.add("Label");
        for lines in rules {
            let choices = lines
                .iter()
                .map(|line| match line.starts_with('\'') {
                    true => grammar.choice(&line.replacen("' ", "'", 1)),
                    false => grammar.choice(line),
                })
                .collect();
            grammar.rules.push(choices);
        }
        grammar
    }

    fn choice(&mut self, text: &str) -> Choice {
        self.choices += 1;
        let (guard, mut rest) =
            text.strip_prefix('\'').and_then(|rest| rest.split_once('\'')).unwrap_or(("", text));
        let (tests, pieces) = Default::default();
        let mut choice = Choice {
            id: self.choices,
            weight: 4,
            releases: (0, u32::MAX),
            is_removed: false,
            tests,
            pieces,
        };
        guard.split_whitespace().for_each(|word| self.guard(word, &mut choice));
        while let Some(first) = rest.chars().next() {
            let piece = match (first, rest.find(['&', ';']).unwrap_or(rest.len())) {
                ('&', _) => self.hole(&mut rest),
                (';', _) => {
                    rest = &rest[1..];
                    Piece::End
                }
                (_, end) => {
                    let text;
                    (text, rest) = rest.split_at(end);
                    Piece::Text(text.into())
                }
            };
            choice.pieces.push(piece);
        }
        choice
    }

    fn guard(&mut self, word: &str, choice: &mut Choice) {
        if let Some((first, last)) = word.split_once("..") {
            choice.is_removed = last.ends_with('!');
            choice.releases = (
                first.parse().unwrap_or(0),
                last.trim_end_matches('!').parse().unwrap_or(u32::MAX),
            );
        } else if let Some((variable, classes)) = word.split_once('=') {
            let test = Test::Class(
                self.variables.add(variable.trim_end_matches('!')),
                Class::named(classes),
            );
            choice.tests.push((test, !variable.ends_with('!')));
        } else if let Some(flag) = word.strip_prefix(['+', '-']) {
            choice.tests.push((Test::Flag(self.flags.add(flag)), word.starts_with('+')));
        } else {
            choice.weight = word.parse().unwrap_or_else(|_| panic!("`{word}` is no guard"));
        }
    }

    fn hole(&mut self, rest: &mut &str) -> Piece {
        let text = &rest[1..];
        let is_variable = text.starts_with(|c: char| c.is_ascii_uppercase());
        let belongs = |c: char| c.is_ascii_alphanumeric() || (c == '-' && !is_variable);
        let end = text.find(|c| !belongs(c)).unwrap_or(text.len());
        let (name, after) = text.split_at(end.max(text.starts_with(['?', '*', '+']).into()));
        let sign = ["=(", ":("].into_iter().find(|sign| is_variable && after.starts_with(sign));
        *rest = &after[sign.is_some().into()..];
        if is_variable && sign.is_none() {
            return Piece::Variable(self.variables.add(name));
        }
        let arguments = self.arguments(rest);
        match (sign, self.rule_ids.0.get(name)) {
            (Some(sign), _) => Piece::Bind {
                variable: self.variables.add(name),
                is_shown: sign == "=(",
                is_lasting: name.len() > 1,
                value: arguments,
            },
            (None, Some(&rule)) => Piece::Rule(rule, arguments),
            (None, None) => Piece::Hole(name.into(), arguments),
        }
    }

    /// What stands between round brackets, cut at each slash outside further ones.
    fn arguments(&mut self, rest: &mut &str) -> Vec<Choice> {
        let (text, mut arguments, mut depth, mut start) = (*rest, Vec::new(), 0, 1);
        for (at, byte) in text.bytes().enumerate() {
            depth += i32::from(byte == b'(') - i32::from(byte == b')');
            if at == 0 && depth != 1 {
                break;
            } else if depth == 0 || (depth == 1 && byte == b'/') {
                arguments.push(self.choice(&text[std::mem::replace(&mut start, at + 1)..at]));
            }
            if depth == 0 {
                *rest = &text[start..];
                return arguments;
            }
        }
        assert!(!text.starts_with('('), "a bracket is not closed: {text}");
        arguments
    }
}
