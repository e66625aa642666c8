//! Numbers, strings and names.

use crate::expand::Arguments;
use crate::state::Smith;

/// Those that decide how a name is written or printed.
const AWKWARD: &[u8] = b" \"\\$-._09azAZ;,:=%@!#?{(\n\r\t\x01\x7f\x80\xc3\xa9\xff";

impl Smith<'_> {
    pub(super) fn fill_literal(&mut self, name: &str, arguments: Arguments) -> Option<()> {
        match name {
            "unsigned" | "signed" => {
                let bits = self.number_of(arguments) as u32;
                let number = self.dice.boundary(bits);
                if name == "signed" { self.signed(number, bits) } else { self.put(number) }
            }
            "distinct" => {
                let bits = self.number_of(arguments) as u32;
                let mut number = self.dice.boundary(bits);
                while !self.function.cases.insert(number) {
                    number = number.wrapping_add(1) & u128::MAX >> (128 - bits.min(128));
                }
                self.signed(number, bits);
            }
            "forget-cases" => self.function.cases.clear(),
            "below" => {
                let count = self.number_of(arguments);
                let number = self.dice.below(count);
                self.put(number);
            }
            "between" => {
                let [least, most] = [0, 1].map(|at| self.number_of(&arguments[at..=at]));
                let number = least + self.dice.below(most + 1 - least);
                self.put(number);
            }
            "sum" => {
                let terms: Vec<i64> =
                    arguments.chunks(1).flat_map(|term| self.text_of(term).parse()).collect();
                self.put(terms.iter().sum::<i64>());
            }
            "serial" => {
                self.counter += 1;
                self.put(self.counter);
            }
            "hex" => {
                for _ in 0..self.number_of(arguments) {
                    let digit = self.dice.noise() % 16;
                    self.put(format_args!("{digit:X}"));
                }
            }
            "bytes" | "letters" => {
                let length = self.number_of(arguments);
                let bytes = self.bytes(length, name == "letters");
                self.escaped(&bytes, |byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte));
            }
            "name" => self.name(),
            "identifier" => {
                let name = self.fresh();
                self.escaped(&name, |byte| byte.is_ascii_alphabetic() || b"$-._".contains(&byte));
            }
            _ => return None,
        }
        Some(())
    }

    fn signed(&mut self, number: u128, bits: u32) {
        let spare = 128 - bits.min(128);
        self.put((number << spare) as i128 >> spare);
    }

    /// None of them is zero.
    fn bytes(&mut self, length: usize, are_letters: bool) -> Vec<u8> {
        let sort = if are_letters { 0 } else { 1 + self.dice.below(3) };
        let byte = |noise: u64| match sort {
            0 => b'a' + (noise % 26) as u8,
            1 => b' ' + (noise % 95) as u8,
            2 => AWKWARD[(noise % AWKWARD.len() as u64) as usize],
            _ => 1 + (noise % 255) as u8,
        };
        (0..length).map(|_| byte(self.dice.noise())).collect()
    }

    fn escaped(&mut self, bytes: &[u8], is_plain: impl Fn(u8) -> bool) {
        for &byte in bytes {
            if is_plain(byte) {
                self.out.push(byte.into())
            } else {
                self.put(format_args!("\\{byte:02X}"))
            }
        }
    }

    /// A name that nothing else in the program has.
    fn fresh(&mut self) -> Vec<u8> {
        let mut name = match self.dice.below(32) {
            0 => self.bytes(1, false),
            1..4 => self.bytes(5, false),
            4 => [&b"\x01"[..], &self.bytes(3, true)].concat(),
            5 => self.counter.to_string().into(),
            6 if self.dice.one_in(8) => self.bytes(1000, true),
            6..12 => self.bytes(7, true),
            _ => self.bytes(1, true),
        };
        while !self.names.insert(name.clone()) {
            self.counter += 1;
            name.extend(self.counter.to_string().bytes());
        }
        name
    }

    /// Without its sigil.
    pub(super) fn name(&mut self) {
        let name = self.fresh();
        let is_bare = name[0].is_ascii_lowercase() && name.iter().all(u8::is_ascii_alphanumeric);
        let quote = if is_bare { "" } else { "\"" };
        self.out += quote;
        self.escaped(&name, |byte| byte.is_ascii_alphanumeric() || b"$-._".contains(&byte));
        self.out += quote;
    }
}
