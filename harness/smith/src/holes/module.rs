//! The symbols of a module, and the parts of its text that stand apart from where they are used.

use std::rc::Rc;

use crate::expand::Arguments;
use crate::grammar::GRAMMAR;
use crate::state::{Smith, Symbol};

/// How deep nodes are made within each other.
const OPEN_NODES: usize = 4;

impl Smith<'_> {
    pub(crate) fn module(&mut self) -> String {
        self.named_rule("header");
        self.types.code = self.get("Code");
        self.plan_symbols();
        self.named_rule("preparation");
        for index in 0..self.symbols.len() {
            let Symbol { kind, name, pointer, label } = &self.symbols[index];
            let [kind, name, pointer, label] =
                [kind, name, &self.types[*pointer].text, label].map(Rc::clone);
            self.set("Name", name);
            self.set("Label", label);
            self.set("Own", pointer.clone());
            self.set("Space", pointer.trim_start_matches("ptr"));
            let outer = self.flags;
            self.named_rule(&kind);
            self.flags = outer;
            self.new_line();
            self.trim();
        }
        self.named_rule("trailer");
        self.whole_text()
    }

    pub(crate) fn near_miss(&mut self) -> String {
        // It is too small to leave out a part of the grammar.
        (self.swarm.1, self.density) = (0, 4);
        self.named_rule("near-miss");
        self.out.push('\n');
        self.whole_text()
    }

    fn whole_text(&mut self) -> String {
        let parts = std::mem::take(&mut self.parts);
        let groups = (0..)
            .zip(parts.groups)
            .map(|(number, group)| format!("attributes #{number} = {{ {group} }}"));
        let nodes = (0..).zip(parts.nodes).map(|(number, node)| format!("!{number} = {node}"));
        let mut text = parts.top + &self.out;
        parts
            .declarations
            .into_iter()
            .chain(groups)
            .chain(nodes)
            .for_each(|line| text.extend([&*line, "\n"]));
        text
    }

    /// Every module has a variable and a function that constants can name.
    fn plan_symbols(&mut self) {
        let mut kinds: Vec<Rc<str>> = vec!["plain-variable".into(), "definition".into()];
        for _ in 0..self.dice.below(4 + self.instructions.0 / 8) {
            let at = self.dice.below(kinds.len() + 1);
            kinds.insert(at, self.capture(|smith| smith.named_rule("kind-of-symbol")));
        }
        if kinds.iter().any(|kind| &**kind == "ifunc") {
            kinds.push("resolver".into());
        }
        let mut numbers = 0..;
        for kind in kinds {
            let name = match self.dice.one_in(8) {
                true => format!("@{}", numbers.next().unwrap_or(0)),
                false => format!("@{}", self.capture(Self::name)),
            };
            let pointer = match &*kind {
                "plain-variable" | "alias" => "ptr".into(),
                "variable" | "other-variable" => self.capture(|smith| smith.named_rule("pointer")),
                _ => self.get("Code"),
            };
            let (pointer, label) = (self.types.of(&pointer), self.capture(Self::name));
            self.symbols.push(Symbol { kind, name: name.into(), pointer, label });
        }
    }

    pub(super) fn fill_module(&mut self, name: &str, arguments: Arguments) -> Option<()> {
        match name {
            "symbol" => {
                let kinds = self.text_of(arguments);
                self.symbol(|symbol| kinds.split(' ').any(|kind| kind == &*symbol.kind));
            }
            "address" => {
                let ty = self.type_of(arguments);
                self.symbol(|symbol| symbol.pointer == ty);
            }
            "top" => {
                let line = self.text_of(arguments);
                self.parts.top.extend([line.trim(), "\n"]);
            }
            "declare" => {
                let head = self.text_of(arguments);
                self.parts.declarations.insert(format!("declare {head}"));
            }
            "named" => {
                let body = self.text_of(arguments);
                let name = match self.dice.one_in(4) {
                    true => {
                        (
                            self.parts.numbered_types += 1,
                            format!("%{}", self.parts.numbered_types - 1),
                        )
                            .1
                    }
                    false => format!("%{}", self.capture(Self::name)),
                };
                self.types.define(&name, &body);
                self.parts.top += &format!("{name} = type {body}\n");
                self.out += &name;
            }
            "group" => {
                let group = self.text_of(arguments);
                if !group.trim().is_empty() {
                    self.put(format_args!(" #{}", self.parts.groups.len()));
                    self.parts.groups.push(group.trim().into());
                }
            }
            "new" => self.node(None, |smith| smith.one_of(arguments)),
            "node" | "cyclic" | "shared" | "forget" => {
                let rule = GRAMMAR.rule_ids.of(&self.text_of(arguments));
                if name == "forget" {
                    drop(self.pools.remove(&rule))
                } else {
                    self.pooled(rule, name)
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn symbol(&mut self, is_it: impl Fn(&Symbol) -> bool) {
        let (earlier, later) = self.symbols.split_at(self.dice.below(self.symbols.len()));
        let Some(symbol) = later.iter().chain(earlier).find(|symbol| is_it(symbol)) else {
            return self.put("null");
        };
        self.out += &symbol.name;
        self.set("Second", symbol.label.clone());
    }

    /// Something that the rule has made before, or a new one.
    fn pooled(&mut self, rule: usize, how: &str) {
        let is_spent =
            self.parts.nodes.len() > 24 + self.instructions.0 || self.open_nodes >= OPEN_NODES;
        let is_spent = self.is_tight || (is_spent && how != "shared");
        let pool = self.pools.get(&rule).filter(|_| is_spent || !self.dice.one_in(3));
        if let Some(old) = pool.and_then(|pool| self.dice.pick(pool)) {
            return self.out += old;
        }
        let was_tight = std::mem::replace(&mut self.is_tight, is_spent);
        let new = match how {
            "shared" => self.capture(|smith| smith.rule(rule)),
            _ => self.capture(|smith| {
                smith.node((how == "cyclic").then_some(rule), |smith| smith.rule(rule))
            }),
        };
        self.is_tight = was_tight;
        self.out += &new;
        if how != "cyclic" {
            self.pools.entry(rule).or_default().push(new);
        }
    }

    /// Numbers what `make` spells. If it goes into a pool at once, its own operands may lead back to it.
    fn node(&mut self, pool: Option<usize>, make: impl FnOnce(&mut Self)) {
        let (number, outer) = (self.parts.nodes.len(), self.get("Self"));
        let name: Rc<str> = format!("!{number}").into();
        self.parts.nodes.push(String::new());
        pool.into_iter().for_each(|rule| self.pools.entry(rule).or_default().push(name.clone()));
        self.set("Self", name.clone());
        // A node holds no value of a function.
        let values = std::mem::take(&mut self.function.values);
        self.open_nodes += 1;
        self.parts.nodes[number] = self.capture(make).trim().into();
        self.open_nodes -= 1;
        self.function.values = values;
        self.set("Self", outer);
        self.out += &name;
    }
}
