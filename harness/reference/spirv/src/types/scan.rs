//! The tokens of MLIR's syntax for types.

use crate::error::Result;
use crate::{Error, Rule};

pub(super) struct Scanner<'t> {
    text: &'t str,
    rest: &'t str,
}

/// The length of the identifier at the start of `text`.
pub(super) fn word_length(text: &str) -> usize {
    if !text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') {
        return 0;
    }
    text.find(|c: char| !c.is_ascii_alphanumeric() && !"_$.".contains(c)).unwrap_or(text.len())
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, rest: text }
    }

    /// The offset of the next token.
    pub(super) fn here(&mut self) -> usize {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with("//") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, rest)| rest).trim_ascii_start();
        }
        self.text.len() - self.rest.len()
    }

    pub(super) fn locate(&self, offset: usize, error: Error) -> Error {
        error.at(|| {
            let before = &self.text[..offset];
            let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1;
            format!("line {}, column {column}", before.matches('\n').count() + 1)
        })
    }

    pub(super) fn expected(&mut self, what: &str) -> Error {
        let at = self.here();
        let found = match self.rest {
            "" => "the end".into(),
            rest => format!(
                "{:?}",
                rest.chars().take(word_length(rest).clamp(1, 40)).collect::<String>()
            ),
        };
        self.locate(at, Rule::Syntax.error(format!("expected {what}, found {found}")))
    }

    pub(super) fn is_at_end(&mut self) -> bool {
        self.here() == self.text.len()
    }

    pub(super) fn is_at_number(&mut self) -> bool {
        self.here();
        self.rest.starts_with(|c: char| c.is_ascii_digit() || c == '-')
    }

    pub(super) fn take(&mut self, sign: &str) -> bool {
        self.here();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    pub(super) fn expect(&mut self, sign: &str) -> Result<()> {
        if self.take(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"))) }
    }

    /// Takes the next identifier, if `meaning` has one for it.
    pub(super) fn word<T>(
        &mut self,
        what: &str,
        meaning: impl FnOnce(&'t str) -> Option<T>,
    ) -> Result<T> {
        self.here();
        let (word, rest) = self.rest.split_at(word_length(self.rest));
        let meant = Some(word).filter(|word| !word.is_empty()).and_then(meaning);
        let meant = meant.ok_or_else(|| self.expected(what))?;
        self.rest = rest;
        Ok(meant)
    }

    /// A decimal or hexadecimal number.
    pub(super) fn number(&mut self) -> Result<u32> {
        let at = self.here();
        let is_negated = self.take("-");
        let radix = if self.take("0x") { 16 } else { 10 };
        match self.digits(at, radix)? {
            1.. if is_negated => Err(self.locate(at, Rule::Number.error("the number is negative"))),
            number => Ok(number),
        }
    }

    /// A length and its `x`. It is never hexadecimal, so `0x4` is two.
    pub(super) fn dimension(&mut self) -> Result<u32> {
        let at = self.here();
        let length = self.digits(at, 10)?;
        self.expect("x").map(|()| length)
    }

    fn digits(&mut self, at: usize, radix: u32) -> Result<u32> {
        let length = self.rest.find(|c: char| !c.is_digit(radix)).unwrap_or(self.rest.len());
        if length == 0 {
            return Err(self.expected("a number"));
        }
        let (digits, rest) = self.rest.split_at(length);
        self.rest = rest;
        let too_large = |_| self.locate(at, Rule::Number.error("the number does not fit 32 bits"));
        u32::from_str_radix(digits, radix).map_err(too_large)
    }
}
