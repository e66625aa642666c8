//! Aligns the lines of two functions, so that one more instruction is one change.

use super::pairing::{Done, Pairing};
use crate::module::{Body, GlobalId, Value};
use crate::text::print::entity::{Entity, Step};

fn steps(body: &Body) -> Vec<Step> {
    let mut steps = Vec::new();
    for &block in &body.layout {
        steps.push(Step::Label(block));
        for &id in body.instructions_of(block) {
            let records = 0..body.extras(&body.instructions[id]).records.len() as u32;
            steps.extend(
                records.map(|index| Step::Record(id, index)).chain([Step::Instruction(id)]),
            );
        }
    }
    steps
}

fn value(step: Step) -> Option<Value> {
    match step {
        Step::Label(block) => Some(Value::Block(block)),
        Step::Instruction(id) => Some(Value::Instruction(id)),
        Step::Record(..) => None,
    }
}

impl Pairing<'_> {
    /// Where only one has a body, their heads have shown that.
    pub(super) fn bodies(&mut self, functions: [GlobalId; 2]) -> Done {
        let modules = self.modules;
        let [Some(old), Some(new)] =
            [0, 1].map(|side| modules[side].globals[functions[side]].body.as_deref())
        else {
            return Ok(());
        };
        let (bodies, mut keys) = ([old, new], [Vec::new(), Vec::new()]);
        let steps = bodies.map(steps);
        let entity = |side: usize, at: usize| Entity::Step(functions[side], steps[side][at]);
        for (side, keys) in keys.iter_mut().enumerate() {
            for at in 0..steps[side].len() {
                keys.push(self.key(side, entity(side, at))?);
            }
        }
        let class = |side: usize, at: usize| match steps[side][at] {
            Step::Label(_) => "",
            Step::Record(..) => "call",
            Step::Instruction(id) => bodies[side].instructions[id].opcode.word(),
        };
        let pairs = self.aligner.pairs([&keys[0], &keys[1]], class);
        let twins =
            pairs.iter().filter_map(|&[old, new]| value(steps[0][old?]).zip(value(steps[1][new?])));
        self.locals = twins.collect();
        for pair in pairs {
            match pair {
                [Some(old), Some(new)] => self.lines([entity(0, old), entity(1, new)].into()),
                [Some(at), _] => self.lacks_twin(0, entity(0, at)),
                [_, at] => at.map_or(Ok(()), |at| self.lacks_twin(1, entity(1, at))),
            }?;
        }
        self.descend()
    }
}
