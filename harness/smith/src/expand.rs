//! Walks the grammar.

use std::rc::Rc;

use crate::grammar::{Choice, GRAMMAR, Piece, Test};
use crate::state::Smith;
use crate::types::TypeId;

pub(crate) type Arguments = &'static [Choice];

/// How many times a rule may be within itself before the recursion is ended.
const NESTING: u8 = 3;

impl Smith<'_> {
    pub(crate) fn applies(&mut self, choice: &Choice) -> bool {
        choice.releases.0 <= self.releases.0
            && choice.releases.1
                >= if choice.is_removed { self.releases.1 } else { self.releases.0 }
            && choice.tests.iter().all(|&(test, wanted)| {
                wanted
                    == match test {
                        Test::Flag(bit) => self.flags >> bit & 1 == 1,
                        Test::Class(variable, class) => {
                            let ty = self.types.of_shared(&self.variables[variable]);
                            self.types[ty].is(class)
                        }
                    }
            })
    }

    /// One that applies, by their weights. If the program leaves out all of those, it is the first.
    fn choose(&mut self, choices: Arguments, are_lines: bool) -> Option<&'static Choice> {
        let (mut sums, mut total, mut first) = ([0; 128], 0, None);
        for (sum, choice) in sums.iter_mut().zip(choices) {
            let hash =
                (choice.id.wrapping_mul(self.swarm.0) >> 20).wrapping_mul(self.swarm.0) >> 60;
            let is_kept =
                !self.is_tight && (!are_lines || hash >= self.swarm.1 || choice.weight > 4);
            if (is_kept || first.is_none()) && self.applies(choice) {
                first = first.or(Some(choice));
                total += if is_kept { choice.weight as u16 } else { 0 };
            }
            *sum = total;
        }
        let drawn = self.dice.below(total.into()) as u16;
        choices.get(sums[..choices.len()].partition_point(|&sum| sum <= drawn)).or(first)
    }

    pub(crate) fn one_of(&mut self, choices: Arguments) {
        match choices {
            [only] => self.if_it_applies(only),
            _ => self.choose(choices, false).into_iter().for_each(|choice| self.expand(choice)),
        }
    }

    fn if_it_applies(&mut self, choice: &'static Choice) {
        if self.applies(choice) {
            self.expand(choice);
        }
    }

    pub(crate) fn rule(&mut self, id: usize) {
        let (outer, was_tight) = (self.shadowed.len(), self.is_tight);
        self.is_tight |= self.active[id] >= NESTING;
        self.active[id] += 1;
        self.choose(&GRAMMAR.rules[id], true).into_iter().for_each(|choice| self.expand(choice));
        self.active[id] -= 1;
        self.is_tight = was_tight;
        self.unbind(outer);
    }

    pub(crate) fn named_rule(&mut self, name: &str) {
        self.rule(GRAMMAR.rule_ids.of(name));
    }

    /// Expands a rule that takes `T`.
    pub(crate) fn rule_for(&mut self, id: usize, argument: Rc<str>) {
        let outer = self.shadowed.len();
        self.bind(GRAMMAR.variables.of("T"), argument);
        self.rule(id);
        self.unbind(outer);
    }

    fn bind(&mut self, variable: usize, value: Rc<str>) {
        self.shadowed.push((variable, std::mem::replace(&mut self.variables[variable], value)));
    }

    fn unbind(&mut self, outer: usize) {
        self.shadowed
            .drain(outer..)
            .rev()
            .for_each(|(variable, old)| self.variables[variable] = old);
    }

    pub(crate) fn text_of(&mut self, choices: Arguments) -> Rc<str> {
        if let [Choice { pieces, .. }] = choices
            && let [Piece::Variable(variable)] = pieces[..]
        {
            return self.variables[variable].clone();
        }
        self.capture(|smith| smith.one_of(choices))
    }

    pub(crate) fn type_of(&mut self, choices: Arguments) -> TypeId {
        let text = self.text_of(choices);
        self.types.of(&text)
    }

    pub(crate) fn number_of(&mut self, choices: Arguments) -> usize {
        self.text_of(choices).parse().expect("the grammar has a number here")
    }

    pub(crate) fn expand(&mut self, choice: &'static Choice) {
        for piece in &choice.pieces {
            match piece {
                Piece::Text(text) => self.text(text),
                Piece::End => self.end_instruction(),
                Piece::Variable(variable) => self.out += &self.variables[*variable],
                &Piece::Bind { variable, is_shown, is_lasting, ref value } => {
                    let value = self.text_of(value);
                    self.out += if is_shown { &value } else { "" };
                    match is_lasting {
                        true => self.variables[variable] = value,
                        false => self.bind(variable, value),
                    }
                }
                Piece::Rule(id, argument) if argument.is_empty() => self.rule(*id),
                Piece::Rule(id, argument) => {
                    let argument = self.text_of(argument);
                    self.rule_for(*id, argument);
                }
                Piece::Hole(name, arguments) => self.fill(name, arguments),
            }
        }
    }

    /// Takes back the space or the comma that an absent part has left over.
    pub(crate) fn text(&mut self, text: &str) {
        if text.starts_with([')', ']', '}', '>', ',']) || text.starts_with(" }") {
            self.trim();
        }
        let is_spaced = self.out.ends_with([' ', '(']);
        self.out += if is_spaced { text.trim_start() } else { text };
    }

    pub(crate) fn trim(&mut self) {
        self.out.truncate(self.out.trim_end_matches([' ', ',']).len());
    }

    pub(crate) fn maybe(&mut self, choices: Arguments) {
        if !self.is_tight && self.dice.below(8) < self.density {
            self.one_of(choices);
        }
    }

    /// `count` times, with commas between.
    pub(crate) fn list(&mut self, count: usize, mut each: impl FnMut(&mut Self, usize)) {
        for index in 0..count {
            self.out += if index == 0 { "" } else { ", " };
            each(self, index);
        }
    }

    pub(crate) fn repeat(&mut self, least: usize, choices: Arguments) {
        let more = match self.is_tight {
            true => 0,
            false if self.dice.one_in(48) => self.dice.below(40),
            false => self.dice.below(4 - least),
        };
        // A long list has plain items.
        let was_tight = self.is_tight;
        self.list(least + more, |smith, index| {
            smith.is_tight |= index > 5;
            smith.one_of(choices);
        });
        self.is_tight = was_tight;
    }
}
