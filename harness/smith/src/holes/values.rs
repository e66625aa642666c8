//! Types, their parts, and operands that have them.

use std::rc::Rc;

use crate::expand::Arguments;
use crate::grammar::GRAMMAR;
use crate::state::{Smith, Value};
use crate::types::{Class, TypeId};

/// How many values are looked at for one operand, so that the cost stays linear.
const LOOKED_AT: usize = 48;

impl Smith<'_> {
    pub(super) fn fill_value(&mut self, name: &str, arguments: Arguments) -> Option<()> {
        match name {
            "value" | "typed" | "local" | "def" => {
                let ty = self.type_of(arguments);
                match name {
                    "value" => self.value(ty),
                    "typed" => self.typed(ty),
                    "def" => self.define(ty),
                    _ => {
                        let found = self.find(|value| value.ty == ty);
                        self.put(found.map_or("poison".into(), |value| value.name));
                    }
                }
            }
            "like" => {
                let rule = self.text_of(arguments);
                self.like(&rule);
            }
            "shaped" => {
                let (shape, element) =
                    (self.type_of(&arguments[..1]), self.text_of(&arguments[1..]));
                let shape = self.types[shape].clone();
                match shape.text.rsplit_once(" x ").filter(|_| shape.has("vector")) {
                    Some((count, _)) => self.put(format_args!("{count} x {element}>")),
                    None => self.put(element),
                }
            }
            "bits" | "count" | "element" | "suffix" | "parts" | "indices" | "member" => {
                let ty = self.type_of(arguments);
                self.about(name, ty);
            }
            _ => return None,
        }
        Some(())
    }

    fn about(&mut self, question: &str, id: TypeId) {
        let ty = self.types[id].clone();
        match question {
            "bits" => self.put(ty.bits),
            "count" => self.put(ty.count),
            "element" => {
                self.out += &self.types[if ty.has("vector") { ty.part(0) } else { id }].text
            }
            "suffix" => self.suffix(id),
            "parts" => self.list(ty.count as usize, |smith, index| {
                let part = smith.types[ty.part(index as u64)].text.clone();
                smith.put(format_args!("{part} "));
                smith.rule_for(GRAMMAR.rule_ids.of("constant"), part);
            }),
            _ => self.path(id, question == "member"),
        }
    }

    /// As in the name of an overloaded intrinsic.
    fn suffix(&mut self, id: TypeId) {
        let ty = self.types[id].clone();
        match &*ty.text {
            text if ty.has("vector") => {
                self.put(format_args!(
                    "{}v{}",
                    if text.starts_with("<v") { "nx" } else { "" },
                    ty.count
                ));
                self.suffix(ty.part(0));
            }
            "bfloat" => self.put("bf16"),
            "ppc_fp128" => self.put("ppcf128"),
            _ if ty.has("float") => self.put(format_args!("f{}", ty.bits)),
            "ptr" => self.put("p0"),
            text => self.put(text.replace("tr addrspace(", "").trim_end_matches(')')),
        }
    }

    /// Indices that lead into a type: numbers for a value, and operands for an address.
    fn path(&mut self, mut id: TypeId, of_value: bool) {
        while self.types[id].has("filled") {
            let ty = self.types[id].clone();
            let index = self.dice.below(ty.count as usize);
            match (of_value, ty.has("struct")) {
                (true, _) => self.put(format_args!(", {index}")),
                (false, true) => self.put(format_args!(", i32 {index}")),
                (false, false) => self.named_rule("further-index"),
            }
            id = ty.part(index as u64);
            if self.dice.one_in(3) {
                break;
            }
        }
        self.set("Member", self.types[id].text.clone());
    }

    fn find(&mut self, is_it: impl Fn(&Value) -> bool) -> Option<Value> {
        let values = &self.function.values;
        // Most operands are near, as in real programs.
        let skipped = if self.dice.one_in(2) { 0 } else { self.dice.below(values.len()) };
        let (earlier, later) = values.split_at(values.len() - skipped);
        earlier.iter().rev().chain(later).take(LOOKED_AT).find(|value| is_it(value)).cloned()
    }

    /// The type of a value that is at hand and is of the class with this name, or else any of that rule's.
    fn like(&mut self, rule: &str) {
        let (class, types) = (Class::named(rule), std::mem::take(&mut self.types));
        let found = (!self.dice.one_in(4)).then(|| self.find(|value| types[value.ty].is(class)));
        self.types = types;
        match found.flatten() {
            Some(value) => self.out += &self.types[value.ty].text,
            None => self.named_rule(rule),
        }
    }

    pub(super) fn value(&mut self, ty: TypeId) {
        match (!self.dice.one_in(5)).then(|| self.find(|value| value.ty == ty)).flatten() {
            Some(value) => self.out += &value.name,
            None => self.rule_for(GRAMMAR.rule_ids.of("constant"), self.types[ty].text.clone()),
        }
    }

    fn typed(&mut self, ty: TypeId) {
        self.out += &self.types[ty].text;
        self.out.push(' ');
        self.value(ty);
    }

    /// A name, or a stand-in for the number that it gets once its function is whole.
    pub(super) fn local_name(&mut self) -> Rc<str> {
        if self.dice.below(16) >= self.function.unnamed {
            return self.capture(Self::name);
        }
        self.counter += 1;
        format!("\u{1}{}\u{1}", self.counter).into()
    }

    fn define(&mut self, ty: TypeId) {
        let name: Rc<str> = format!("%{}", self.local_name()).into();
        self.out += &name;
        self.function.defined.push(Value { ty, name });
    }
}
