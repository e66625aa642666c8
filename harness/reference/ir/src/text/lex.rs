//! The tokens of LLVM's text.

use super::error::{Located, ParseErrorKind, Parsed, at};
use crate::release::Rule;
use crate::spelling::{clipped, is_name_byte};
use crate::{Name, Release, Text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword, a sign, `...`, or a number that is negative or a float.
    Word(&'a str),
    /// Numbers too large for this are held as its maximum, which no rule accepts.
    Number(u128),
    String(Text),
    /// `c"..."`.
    Bytes(Text),
    /// `%name`.
    Name(Name),
    /// `@name`.
    Global(Name),
    /// `$name`.
    Comdat(Text),
    /// `!name`.
    Metadata(Text),
    /// `#0`.
    Group(u32),
    /// `name:`, and the same in quotes.
    Label(&'a str),
    QuotedLabel(Text),
    End,
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    block_comments: bool,
    /// The token at hand, and the bytes at which it starts and ends.
    pub(super) token: Token<'a>,
    pub(super) start: usize,
    end: usize,
    /// No label starts before this byte.
    unlabelled: usize,
}

/// Whether a text has nothing but space and comments.
pub fn is_blank(text: &str) -> bool {
    Lexer::new(text, Release::default()).is_ok_and(|lexer| lexer.token == Token::End)
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, release: Release) -> Parsed<Self> {
        let block_comments = release.has(Rule::BlockComments);
        let mut lexer =
            Self { text, block_comments, token: Token::End, start: 0, end: 0, unlabelled: 0 };
        lexer.advance()?;
        Ok(lexer)
    }

    /// Moves to the next token, and gives the one that was at hand.
    pub(super) fn advance(&mut self) -> Parsed<Token<'a>> {
        self.skip_space()?;
        self.start = self.end;
        let next = match self.label() {
            Some(label) => Token::Label(label),
            None => self.unlabelled()?,
        };
        Ok(std::mem::replace(&mut self.token, next))
    }

    fn label(&mut self) -> Option<&'a str> {
        if self.start < self.unlabelled {
            return None;
        }
        let name = self.run(is_name_byte);
        let is_label = !name.is_empty() && self.rest().starts_with(':');
        (self.unlabelled, self.end) = (self.end, if is_label { self.end + 1 } else { self.start });
        is_label.then_some(name)
    }

    fn unlabelled(&mut self) -> Parsed<Token<'a>> {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let Some(first) = self.rest().chars().next() else { return Ok(Token::End) };
        let second = self.rest().as_bytes().get(1).copied().unwrap_or(0);
        Ok(match (first, second) {
            ('"', _) => match (self.string()?, self.rest().starts_with(':')) {
                (name, true) => {
                    self.end += 1;
                    Token::QuotedLabel(name)
                }
                (text, false) => Token::String(text),
            },
            ('c', b'"') => Token::Bytes(self.past(1).string()?),
            ('%', _) => Token::Name(self.past(1).name()?),
            ('@', _) => Token::Global(self.past(1).name()?),
            ('$', _) => match self.past(1).name()? {
                Name::Text(name) => Token::Comdat(name),
                Name::Number(_) => return Err(self.unexpected("the name of a comdat")),
            },
            ('!', _) if !second.is_ascii_digit() && (is_name_byte(second) || second == b'\\') => {
                Token::Metadata(unescaped(
                    self.past(1).run(|byte| is_name_byte(byte) || byte == b'\\'),
                ))
            }
            ('#', b'0'..=b'9') => match self.past(1).run(|byte| byte.is_ascii_digit()).parse() {
                Ok(number) => Token::Group(number),
                Err(_) => return Err(self.unexpected("a number of 32 bits")),
            },
            // `0x` starts a float, so `[0x i8]` is no array.
            ('0', b'x') => Token::Word(self.run(is_name_byte)),
            // A width ends at its last digit, whatever follows.
            ('i' | 'b', b'0'..=b'9') => self.word_after(|byte| byte.is_ascii_digit()),
            ('0'..='9', _) => self.decimal(),
            ('-' | '+', b'0'..=b'9') => {
                self.past(1).decimal();
                Token::Word(self.text_at_hand())
            }
            ('-' | '+', b'a'..=b'z') => self.word_after(is_word),
            ('a'..='z' | 'A'..='Z', _) => {
                let word = self.run(is_word);
                match word.strip_prefix("u0x") {
                    Some(hex) if !hex.is_empty() && hex.bytes().all(|b| b.is_ascii_hexdigit()) => {
                        Token::Number(number(hex, 16))
                    }
                    _ => Token::Word(word),
                }
            }
            _ => {
                self.end += if self.rest().starts_with("...") { 3 } else { first.len_utf8() };
                Token::Word(self.text_at_hand())
            }
        })
    }

    fn past(&mut self, bytes: usize) -> &mut Self {
        self.end += bytes;
        self
    }

    /// The first byte, and those after it that belong.
    fn word_after(&mut self, belongs: impl Fn(u8) -> bool) -> Token<'a> {
        self.past(1).run(belongs);
        Token::Word(self.text_at_hand())
    }

    /// Digits, or a float: digits, a point, perhaps more digits, and perhaps an exponent.
    fn decimal(&mut self) -> Token<'a> {
        let is_digit = |byte: u8| byte.is_ascii_digit();
        let digits = self.run(is_digit);
        if !self.rest().starts_with('.') {
            return Token::Number(number(digits, 10));
        }
        self.past(1).run(is_digit);
        let exponent = self.rest().strip_prefix(['e', 'E']);
        let exponent = exponent.map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
        if let Some(digits) = exponent.filter(|digits| digits.bytes().next().is_some_and(is_digit))
        {
            self.end = self.text.len() - digits.len();
            self.run(is_digit);
        }
        Token::Word(self.text_at_hand())
    }

    pub(super) fn text_at_hand(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    pub(super) fn is(&self, word: &str) -> bool {
        self.token == Token::Word(word)
    }

    /// The word at hand, or nothing.
    pub(super) fn word(&self) -> &'a str {
        if let Token::Word(word) = self.token { word } else { "" }
    }

    /// Passes over `word` if it is at hand.
    pub(super) fn eat(&mut self, word: &str) -> Parsed<bool> {
        self.take(self.is(word).then_some(())).map(|found| found.is_some())
    }

    /// Passes over the token at hand if something has been found in it.
    pub(super) fn take<T>(&mut self, found: Option<T>) -> Parsed<Option<T>> {
        found.map(|found| self.advance().map(|_| found)).transpose()
    }

    /// The same, where something must be found.
    pub(super) fn require<T>(&mut self, found: Option<T>, expected: &'static str) -> Parsed<T> {
        self.take(found)?.ok_or_else(|| self.unexpected(expected))
    }

    /// Passes over one of these words if it is at hand, and gives its index.
    pub(super) fn one_of(&mut self, words: &[&str]) -> Parsed<Option<usize>> {
        self.take(words.iter().position(|word| self.is(word)))
    }

    /// `quoted` is the word between backticks, as an error shows it.
    pub(super) fn expect(&mut self, quoted: &'static str) -> Parsed<()> {
        self.require(self.is(quoted.trim_matches('`')).then_some(()), quoted)
    }

    pub(super) fn number<N: TryFrom<u128>>(&mut self, expected: &'static str) -> Parsed<N> {
        let number =
            if let Token::Number(number) = self.token { N::try_from(number).ok() } else { None };
        self.require(number, expected)
    }

    /// A number between round brackets.
    pub(super) fn enclosed_number<N: TryFrom<u128>>(
        &mut self,
        expected: &'static str,
    ) -> Parsed<N> {
        self.expect("`(`")?;
        let number = self.number(expected)?;
        self.expect("`)`").map(|()| number)
    }

    pub(super) fn quoted(&mut self) -> Parsed<Text> {
        let text = if let Token::String(text) = &mut self.token {
            Some(std::mem::take(text))
        } else {
            None
        };
        self.require(text, "a string in double quotes")
    }

    /// The token after the one at hand.
    pub(super) fn peek(&self) -> Token<'a> {
        let mut ahead = Self { token: Token::End, ..*self };
        ahead.advance().map_or(Token::End, |_| ahead.token)
    }

    /// Whether `word` follows the token at hand.
    pub(super) fn next_is(&self, word: &str) -> bool {
        self.peek() == Token::Word(word)
    }

    /// For a list that ends in `close`, which is between backticks: whether a further item is at hand.
    pub(super) fn has_item(&mut self, is_first: bool, close: &'static str) -> Parsed<bool> {
        let has_item = if is_first { !self.is(close.trim_matches('`')) } else { self.eat(",")? };
        if has_item { Ok(true) } else { self.expect(close).map(|()| false) }
    }

    /// The error for finding the token at hand.
    #[cold]
    pub(super) fn unexpected(&self, expected: &'static str) -> Located {
        let found = match self.text_at_hand() {
            "" => "the end".into(),
            found => format!("`{}`", clipped(found.escape_debug())),
        };
        at(self.start, ParseErrorKind::Syntax { expected, found })
    }

    fn rest(&self) -> &'a str {
        &self.text[self.end..]
    }

    /// `belongs` says the same of all bytes past ASCII.
    fn run(&mut self, belongs: impl Fn(u8) -> bool) -> &'a str {
        let rest = self.rest();
        let run = &rest[..rest.bytes().position(|byte| !belongs(byte)).unwrap_or(rest.len())];
        self.end += run.len();
        run
    }

    fn skip_space(&mut self) -> Parsed<()> {
        loop {
            self.run(|byte| b" \t\r\n".contains(&byte));
            if self.rest().starts_with(';') {
                self.run(|byte| byte != b'\n' && byte != b'\r');
            } else if self.block_comments && self.rest().starts_with("/*") {
                self.enclosed("/*", "*/", "the `*/` of this comment")?;
            } else {
                return Ok(());
            }
        }
    }

    fn enclosed(&mut self, open: &str, close: &str, what: &'static str) -> Parsed<&'a str> {
        let Some((inside, _)) = self.rest()[open.len()..].split_once(close) else {
            return Err(at(
                self.end,
                ParseErrorKind::Syntax { expected: what, found: "none".into() },
            ));
        };
        self.end += open.len() + inside.len() + close.len();
        Ok(inside)
    }

    fn string(&mut self) -> Parsed<Text> {
        self.enclosed("\"", "\"", "the closing quote of this string").map(unescaped)
    }

    fn name(&mut self) -> Parsed<Name> {
        let name = match self.rest().bytes().next() {
            Some(b'"') => match self.string()? {
                name if name.is_empty() => {
                    return Err(at(self.start, ParseErrorKind::NotModelled("an empty name")));
                }
                name => (!name.contains(&0)).then_some(Name::Text(name)),
            },
            Some(b'0'..=b'9') => {
                self.run(|byte| byte.is_ascii_digit()).parse().ok().map(Name::Number)
            }
            _ => Some(self.run(is_name_byte)).filter(|name| !name.is_empty()).map(Name::from),
        };
        name.ok_or_else(|| self.unexpected("a name with no zero byte, or a number of 32 bits"))
    }
}

/// `\\` is a backslash, `\41` is a byte, and any other backslash is itself.
fn unescaped(text: &str) -> Text {
    let (mut rest, mut bytes) = (text.as_bytes(), Vec::with_capacity(text.len()));
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    while let [first, after @ ..] = rest {
        let (byte, length) = match (first, after) {
            (b'\\', [b'\\', ..]) => (b'\\', 2),
            (b'\\', [high, low, ..]) => match hex(high).zip(hex(low)) {
                Some((high, low)) => ((high * 16 + low) as u8, 3),
                None => (b'\\', 1),
            },
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    Text(bytes)
}

fn number(digits: &str, radix: u32) -> u128 {
    u128::from_str_radix(digits, radix).unwrap_or(u128::MAX)
}
