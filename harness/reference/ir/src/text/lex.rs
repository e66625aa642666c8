//! The tokens that types and modules are made of.

use super::error::{Located, ParseErrorKind, at};
use crate::release::Rule;
use crate::spelling::{clipped, is_name_char};
use crate::{Name, Release};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword, a sign, `...`, or a number that is negative or a float.
    Word(&'a str),
    /// Numbers too large for this are held as its maximum, which no rule accepts.
    Number(u128),
    String(String),
    /// `c"..."`.
    Bytes(Vec<u8>),
    /// `%name`.
    Name(Name),
    /// `@name`.
    Global(Name),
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
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str, release: Release) -> Result<Self, Located> {
        let block_comments = release.has(Rule::BlockComments);
        let mut lexer = Self { text, block_comments, token: Token::End, start: 0, end: 0 };
        lexer.advance()?;
        Ok(lexer)
    }

    /// Moves to the next token, and gives the one that was at hand.
    pub(super) fn advance(&mut self) -> Result<Token<'a>, Located> {
        self.skip_space()?;
        self.start = self.end;
        let next = match self.rest().chars().next() {
            None => Token::End,
            Some('"') => Token::String(self.string()?),
            Some('c') if self.rest().starts_with("c\"") => {
                self.end += 1;
                Token::Bytes(self.bytes()?)
            }
            Some(sigil @ ('%' | '@')) => {
                self.end += 1;
                (if sigil == '%' { Token::Name } else { Token::Global })(self.name()?)
            }
            // `0x` starts a float, so `[0x i8]` is no array.
            Some('0') if self.rest().starts_with("0x") => Token::Word(self.run(is_name_char)),
            // A width ends at its last digit, whatever follows.
            Some('i' | 'b') if self.rest()[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                self.end += 1;
                self.run(|c| c.is_ascii_digit());
                Token::Word(self.text_at_hand())
            }
            Some('0'..='9') => self.decimal(),
            Some('-' | '+') if self.rest()[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                self.end += 1;
                self.decimal();
                Token::Word(self.text_at_hand())
            }
            Some(c) if c.is_ascii_alphabetic() => {
                let word = self.run(|c| c.is_ascii_alphanumeric() || c == '_');
                match word.strip_prefix("u0x") {
                    Some(hex) if !hex.is_empty() && hex.bytes().all(|b| b.is_ascii_hexdigit()) => {
                        Token::Number(number(hex, 16))
                    }
                    _ => Token::Word(word),
                }
            }
            Some(c) => {
                self.end += if self.rest().starts_with("...") { 3 } else { c.len_utf8() };
                Token::Word(self.text_at_hand())
            }
        };
        Ok(std::mem::replace(&mut self.token, next))
    }

    /// Digits, or a float: digits, a point, perhaps more digits, and perhaps an exponent.
    fn decimal(&mut self) -> Token<'a> {
        let is_digit = |c: char| c.is_ascii_digit();
        let digits = self.run(is_digit);
        if !self.rest().starts_with('.') {
            return Token::Number(number(digits, 10));
        }
        self.end += 1;
        self.run(is_digit);
        let exponent = self.rest().strip_prefix(['e', 'E']);
        let exponent = exponent.map(|rest| rest.strip_prefix(['+', '-']).unwrap_or(rest));
        if let Some(digits) = exponent.filter(|digits| digits.starts_with(is_digit)) {
            self.end = self.text.len() - digits.len();
            self.run(is_digit);
        }
        Token::Word(self.text_at_hand())
    }

    pub(super) fn text_at_hand(&self) -> &'a str {
        &self.text[self.start..self.end]
    }

    /// Passes over `word` if it is at hand.
    pub(super) fn eat(&mut self, word: &str) -> Result<bool, Located> {
        let found = self.token == Token::Word(word);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    /// Whether `word` follows the token at hand.
    pub(super) fn next_is(&self, word: &str) -> bool {
        let mut ahead = self.clone();
        ahead.advance().is_ok() && ahead.token == Token::Word(word)
    }

    /// The error for finding the token at hand.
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

    fn run(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let run = &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
        self.end += run.len();
        run
    }

    fn skip_space(&mut self) -> Result<(), Located> {
        loop {
            self.run(|c| " \t\r\n".contains(c));
            if self.rest().starts_with(';') {
                self.run(|c| c != '\n' && c != '\r');
            } else if self.block_comments && self.rest().starts_with("/*") {
                self.enclosed("/*", "*/", "the `*/` of this comment")?;
            } else {
                return Ok(());
            }
        }
    }

    fn enclosed(
        &mut self,
        open: &str,
        close: &str,
        what: &'static str,
    ) -> Result<&'a str, Located> {
        let Some((inside, _)) = self.rest()[open.len()..].split_once(close) else {
            return Err(at(
                self.end,
                ParseErrorKind::Syntax { expected: what, found: "none".into() },
            ));
        };
        self.end += open.len() + inside.len() + close.len();
        Ok(inside)
    }

    fn string(&mut self) -> Result<String, Located> {
        let start = self.start;
        let not_text = |_| at(start, ParseErrorKind::NotModelled("a name that is not UTF-8"));
        String::from_utf8(self.bytes()?).map_err(not_text)
    }

    /// `\\` is a backslash, `\41` is a byte, and any other backslash is itself.
    fn bytes(&mut self) -> Result<Vec<u8>, Located> {
        let mut rest = self.enclosed("\"", "\"", "the closing quote of this string")?.as_bytes();
        let mut bytes = Vec::with_capacity(rest.len());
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
        Ok(bytes)
    }

    fn name(&mut self) -> Result<Name, Located> {
        let name = match self.rest().chars().next() {
            Some('"') => match self.string()? {
                name if name.is_empty() => {
                    return Err(at(self.start, ParseErrorKind::NotModelled("an empty name")));
                }
                name => (!name.contains('\0')).then_some(Name::Text(name)),
            },
            Some('0'..='9') => self.run(|c| c.is_ascii_digit()).parse().ok().map(Name::Number),
            _ => Some(self.run(is_name_char)).filter(|name| !name.is_empty()).map(Name::from),
        };
        name.ok_or_else(|| self.unexpected("a name with no zero byte, or a number of 32 bits"))
    }
}

fn number(digits: &str, radix: u32) -> u128 {
    u128::from_str_radix(digits, radix).unwrap_or(u128::MAX)
}
