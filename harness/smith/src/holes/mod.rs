//! The holes of the grammar that code fills. `grammar/README.md` says what each gives.

mod blocks;
mod literals;
mod module;
mod values;

use crate::expand::Arguments;
use crate::state::Smith;

impl Smith<'_> {
    pub(crate) fn fill(&mut self, name: &str, arguments: Arguments) {
        match name {
            "" => self.one_of(arguments),
            "?" => self.maybe(arguments),
            "*" => self.repeat(0, arguments),
            "+" => self.repeat(1, arguments),
            "rarely" if self.is_tight || !self.dice.one_in(8) => {}
            "rarely" => self.one_of(arguments),
            "times" => {
                let count = self.number_of(&arguments[..1]);
                self.list(count, |smith, _| smith.one_of(&arguments[1..]));
            }
            "set" | "clear" => {
                let flags = self.text_of(arguments);
                flags.split(' ').for_each(|flag| self.raise(flag, name == "set"));
            }
            "flags" => {
                let outer = self.flags;
                self.one_of(arguments);
                self.flags = outer;
            }
            "match" => {
                let key = self.text_of(&arguments[..1]);
                let pair = arguments[1..].chunks(2).find(|pair| self.text_of(&pair[..1]) == key);
                pair.into_iter().for_each(|pair| self.one_of(&pair[1..]));
            }
            "comma" if self.out.ends_with('(') => {}
            "comma" => self.out += ", ",
            "newline" => self.new_line(),
            _ => {
                let fillers =
                    [Self::fill_value, Self::fill_literal, Self::fill_block, Self::fill_module];
                let is_known =
                    fillers.into_iter().any(|fill| fill(self, name, arguments).is_some());
                assert!(is_known, "the grammar has no `{name}`");
            }
        }
    }
}
