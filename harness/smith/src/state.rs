//! What has been generated so far.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use crate::config::{Config, RELEASES};
use crate::dice::Dice;
use crate::grammar::GRAMMAR;
use crate::types::{TypeId, Types};

/// An argument or the result of an instruction.
#[derive(Clone)]
pub(crate) struct Value {
    pub(crate) ty: TypeId,
    pub(crate) name: Rc<str>,
}

/// A variable, a function, an alias or an ifunc. All are planned before any is spelled.
pub(crate) struct Symbol {
    /// The rule that spells it.
    pub(crate) kind: Rc<str>,
    pub(crate) name: Rc<str>,
    pub(crate) pointer: TypeId,
    /// The name of a function's second block, which any constant may name.
    pub(crate) label: Rc<str>,
}

/// The function that is being generated.
#[derive(Default)]
pub(crate) struct Function {
    /// The values that dominate the place at hand.
    pub(crate) values: Vec<Value>,
    /// Those that the instruction at hand defines.
    pub(crate) defined: Vec<Value>,
    /// Of sixteen values, how many have no name.
    pub(crate) unnamed: usize,
    pub(crate) block: Rc<str>,
    /// The blocks that the terminator at hand must still name.
    pub(crate) successors: Vec<Rc<str>>,
    /// The cases of the `switch` at hand.
    pub(crate) cases: HashSet<u128>,
    /// Where the instruction at hand starts in the output.
    pub(crate) line: usize,
}

/// What stands apart from the symbols in a module's text.
#[derive(Default)]
pub(crate) struct Parts {
    pub(crate) top: String,
    pub(crate) declarations: BTreeSet<String>,
    pub(crate) groups: Vec<String>,
    pub(crate) nodes: Vec<String>,
    pub(crate) numbered_types: usize,
}

pub(crate) struct Smith<'a> {
    pub(crate) dice: Dice<'a>,
    /// The first and the last that must take the text.
    pub(crate) releases: (u32, u32),
    pub(crate) out: String,
    pub(crate) variables: Vec<Rc<str>>,
    /// The values that variables had before the rules at hand set them.
    pub(crate) shadowed: Vec<(usize, Rc<str>)>,
    pub(crate) flags: u128,
    /// Decides which lines of the grammar this program leaves out, and of 16 how many.
    pub(crate) swarm: (u64, u64),
    /// Of eight optional parts, how many are there.
    pub(crate) density: usize,
    /// For each rule, how many times it is being expanded.
    pub(crate) active: Vec<u8>,
    /// Whether to end the recursion: each rule takes its first line that applies, and no optional part.
    pub(crate) is_tight: bool,
    pub(crate) types: Types,
    pub(crate) symbols: Vec<Symbol>,
    pub(crate) function: Function,
    pub(crate) parts: Parts,
    /// What each rule has made that may be used again.
    pub(crate) pools: HashMap<usize, Vec<Rc<str>>>,
    pub(crate) names: HashSet<Vec<u8>>,
    pub(crate) counter: u64,
    /// How many are wanted in all, and how many there are.
    pub(crate) instructions: (usize, usize),
    pub(crate) open_nodes: usize,
}

impl<'a> Smith<'a> {
    pub(crate) fn new(mut dice: Dice<'a>, config: &Config) -> Self {
        let known = |release: &u32| *release.clamp(RELEASES.start(), RELEASES.end());
        let magnitude = if dice.one_in(200) { 160 << dice.below(5) } else { 10 << dice.below(4) };
        let size =
            config.instructions.map_or(magnitude + dice.below(magnitude), |count| count as usize);
        Self {
            releases: (known(config.releases.start()), known(config.releases.end())),
            out: String::new(),
            variables: vec!["".into(); GRAMMAR.variables.0.len()],
            shadowed: Vec::new(),
            flags: 0,
            swarm: (dice.noise() | 1, 4 * dice.below(4) as u64),
            density: 1 + dice.below(6),
            active: vec![0; GRAMMAR.rules.len()],
            is_tight: false,
            types: Types::default(),
            symbols: Vec::new(),
            function: Function::default(),
            parts: Parts::default(),
            pools: HashMap::default(),
            names: HashSet::default(),
            counter: 0,
            instructions: (size, 0),
            open_nodes: 0,
            dice,
        }
    }

    pub(crate) fn set(&mut self, variable: &str, value: impl Into<Rc<str>>) {
        self.variables[GRAMMAR.variables.of(variable)] = value.into();
    }

    pub(crate) fn get(&self, variable: &str) -> Rc<str> {
        self.variables[GRAMMAR.variables.of(variable)].clone()
    }

    pub(crate) fn raise(&mut self, flag: &str, is_set: bool) {
        let bit = GRAMMAR.flags.of(flag);
        self.flags = self.flags & !(1 << bit) | u128::from(is_set) << bit;
    }

    pub(crate) fn put(&mut self, text: impl std::fmt::Display) {
        std::fmt::Write::write_fmt(&mut self.out, format_args!("{text}")).expect("a String grows");
    }

    /// What `make` writes, which is taken out of the output.
    pub(crate) fn capture(&mut self, make: impl FnOnce(&mut Self)) -> Rc<str> {
        // The mark keeps what is before it from being tidied.
        self.out.push('\0');
        let start = self.out.len();
        make(self);
        let text = self.out[start..].into();
        self.out.truncate(start - 1);
        text
    }
}
