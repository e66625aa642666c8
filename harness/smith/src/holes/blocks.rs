//! The control flow of a function, and the ends of its instructions.
//!
//! A body is a tree of regions. An edge may lead to any child of the region that it leaves, or of one
//! above that, so each region dominates those below it and they may use its values. Loops can be
//! irreducible, and the regions are spelled in any order, so that values are used before they are defined.

use std::rc::Rc;

use foldhash::HashMap;

use crate::expand::Arguments;
use crate::state::{Smith, Value};
use crate::types::{leading, split};

/// A `switch` on eight bits has a case for each.
const MOST_REGIONS: usize = 200;
/// How many values a region hands down.
const HANDED_DOWN: usize = 128;

#[derive(Default)]
struct Region {
    label: Rc<str>,
    parent: usize,
    children: Vec<usize>,
    successors: Vec<usize>,
    /// Each with the text up to its operands.
    phis: Vec<(Value, Rc<str>)>,
    text: Rc<str>,
    /// Its statements may have made further blocks. This is the last.
    exit: Rc<str>,
    values: Vec<Value>,
}

impl Smith<'_> {
    pub(super) fn fill_block(&mut self, name: &str, arguments: Arguments) -> Option<()> {
        match name {
            "label" => {
                let label = self.local_name();
                self.out += &label;
            }
            "block" => {
                let label = self.text_of(arguments);
                self.start_block(label);
            }
            "here" => self.out += &self.function.block,
            "side" => {
                let (outer, defined) = (self.function.values.len(), self.function.defined.len());
                self.one_of(arguments);
                self.function.values.truncate(outer);
                self.function.defined.truncate(defined);
            }
            "successor" => self.out += &self.function.successors.pop()?,
            "successors" => {
                while !self.function.successors.is_empty() {
                    self.one_of(arguments);
                }
            }
            "regions" => self.regions(),
            "function" => self.whole_function(arguments),
            _ => return None,
        }
        Some(())
    }

    pub(super) fn new_line(&mut self) {
        self.trim();
        self.out += "\n  ";
        self.function.line = self.out.len();
    }

    fn start_block(&mut self, label: Rc<str>) {
        self.trim();
        self.put(format_args!("{label}:"));
        self.new_line();
        self.function.block = label;
        self.function.values.append(&mut self.function.defined);
    }

    pub(crate) fn end_instruction(&mut self) {
        self.trim();
        let line = self.out.split_off(self.function.line);
        if let Some(at) = line.find("@llvm.") {
            self.declare_callee(&line[at..]);
        }
        self.out += &line;
        self.raise("calls", line.contains("call") || line.contains("invoke "));
        self.named_rule("attachments");
        self.new_line();
        self.function.values.append(&mut self.function.defined);
        self.function.cases.clear();
        self.instructions.1 += 1;
    }

    /// Declares an intrinsic as it is called, unless the grammar has declared it.
    fn declare_callee(&mut self, call: &str) {
        let call = split(call, ' ').next().unwrap_or_default();
        let Some((name, arguments)) = call.trim_end_matches(',').split_once('(') else { return };
        let start = format!("{name}(");
        if !self.parts.declarations.iter().any(|known| known.contains(&start)) {
            let types: Vec<_> =
                split(&arguments[..arguments.len() - 1], ',').map(leading).collect();
            let result =
                self.function.defined.last().map_or("void", |value| &self.types[value.ty].text);
            self.parts
                .declarations
                .insert(format!("declare {result} {start}{})", types.join(", ")));
        }
    }

    /// Values with no name are numbered in the order of their definitions: on the first line, or at the
    /// start of another.
    fn whole_function(&mut self, arguments: Arguments) {
        self.function.unnamed = [0, 16, 2, 10][self.dice.below(4)];
        let text = self.text_of(arguments);
        self.function = Default::default();
        let mut numbers = HashMap::default();
        for (index, line) in text.lines().enumerate() {
            let defines = line.trim_start_matches([' ', '%']).starts_with('\u{1}');
            let count = if index == 0 { usize::MAX } else { defines.into() };
            for id in line.split('\u{1}').skip(1).step_by(2).take(count) {
                numbers.insert(id, numbers.len());
            }
        }
        for (index, part) in text.split('\u{1}').enumerate() {
            if index % 2 == 0 { self.out += part } else { self.put(numbers[part]) }
        }
    }

    fn plan_regions(&mut self, count: usize) -> Vec<Region> {
        let mut regions: Vec<Region> = Vec::with_capacity(count);
        for index in 0..count {
            let parent =
                if self.dice.one_in(2) { index.saturating_sub(1) } else { self.dice.below(index) };
            let label = if index == 1 { self.get("Label") } else { self.local_name() };
            regions.get_mut(parent).into_iter().for_each(|parent| parent.children.push(index));
            regions.push(Region { label, parent, ..Region::default() });
        }
        for index in 0..count {
            let mut successors = regions[index].children.clone();
            successors.retain(|_| !self.dice.one_in(12));
            for _ in 0..[0, 1, 1, 2][self.dice.below(4)] * usize::from(successors.len() < 2) {
                let above = (0..1 + self.dice.below(3)).fold(index, |at, _| regions[at].parent);
                successors.extend(self.dice.pick(&regions[above].children));
            }
            regions[index].successors = successors;
        }
        regions
    }

    fn regions(&mut self) {
        let functions = self.symbols.iter().filter(|symbol| &*symbol.kind == "definition").count();
        let share = self.instructions.0.div_ceil(functions);
        let count = (2 + self.dice.below(share / 4)).min(MOST_REGIONS);
        let (mut regions, start) = (self.plan_regions(count), self.instructions.1);
        self.function.values.append(&mut self.function.defined);
        for index in 0..count {
            if index > 0 {
                self.function.values.clone_from(&regions[regions[index].parent].values);
                regions[index].phis =
                    (0..[0, 0, 1, 2][self.dice.below(4)]).map(|_| self.phi()).collect();
            }
            let successors =
                regions[index].successors.iter().map(|&at| regions[at].label.clone()).collect();
            self.function.block = regions[index].label.clone();
            let end = start + share * (index + 1) / count;
            regions[index].text = self.capture(|smith| smith.region(index == 0, end, successors));
            let mut values = std::mem::take(&mut self.function.values);
            values.drain(
                values.len().min(8)
                    ..values.len().saturating_sub(HANDED_DOWN).max(values.len().min(8)),
            );
            (regions[index].exit, regions[index].values) = (self.function.block.clone(), values);
        }
        let mut order: Vec<_> = (0..count).collect();
        for _ in 0..self.dice.below(2) * count {
            order.swap(1 + self.dice.below(count - 1), 1 + self.dice.below(count - 1));
        }
        order.into_iter().for_each(|index| self.spell_region(&mut regions, index));
    }

    fn phi(&mut self) -> (Value, Rc<str>) {
        let head = self.capture(|smith| smith.named_rule("phi"));
        let value = self.function.defined.pop().expect("a phi has a value");
        self.function.values.push(value.clone());
        (value, head)
    }

    fn region(&mut self, is_entry: bool, end: usize, successors: Vec<Rc<str>>) {
        self.function.line = self.out.len();
        if is_entry {
            self.named_rule("entry");
        }
        for _ in self.instructions.1 + 1..end {
            if self.instructions.1 + 1 < end {
                self.named_rule("statement");
            }
        }
        let terminator = ["exit", "jump", "branch"].get(successors.len()).unwrap_or(&"fan");
        self.function.successors = successors;
        self.named_rule(terminator);
    }

    fn spell_region(&mut self, regions: &mut [Region], index: usize) {
        self.start_block(regions[index].label.clone());
        for (phi, head) in std::mem::take(&mut regions[index].phis) {
            self.out += &head;
            for region in regions.iter_mut().filter(|region| region.successors.contains(&index)) {
                std::mem::swap(&mut self.function.values, &mut region.values);
                let value = self.capture(|smith| smith.value(phi.ty));
                std::mem::swap(&mut self.function.values, &mut region.values);
                for _ in region.successors.iter().filter(|&&successor| successor == index) {
                    self.put(format_args!(" [ {value}, %{} ],", region.exit));
                }
            }
            self.end_instruction();
        }
        self.out += &regions[index].text;
    }
}
