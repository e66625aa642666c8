//! Funclets lie in each other, and an exception leaves them from the inside out, always to the same place.

use foldhash::HashMap;

use super::context::{Checked, ensure};
use super::dominance::successors;
use super::flow::Flow;
use crate::Error;
use crate::module::{Flags, Instruction, InstructionId, Opcode, Value};
use crate::release::Rule;

const RULE: &str = "exception";

/// A pad. None is the function itself, or as a place to unwind to, its caller.
type Pad = Option<InstructionId>;

struct Funclets<'f, 'c, 'm> {
    flow: &'f Flow<'c, 'm>,
    /// For each pad: when a walk down the tree of pads enters it, and when it leaves.
    spans: HashMap<Pad, [usize; 2]>,
    /// Where an exception goes that leaves a pad, and the instruction that says so.
    exits: HashMap<InstructionId, (Pad, InstructionId)>,
}

fn is_funclet(opcode: Opcode) -> bool {
    matches!(opcode, Opcode::CatchSwitch | Opcode::CatchPad | Opcode::CleanupPad)
}

impl Flow<'_, '_> {
    /// Each instruction must have passed its own checks.
    pub(super) fn funclets(&self) -> Checked {
        let (scope, body) = (self.scope, self.scope.body);
        let leaders = body.layout.iter().map(|&block| self.leader(block));
        let pads: Vec<_> = leaders.filter(|&id| is_funclet(body.instructions[id].opcode)).collect();
        if pads.is_empty() {
            return Ok(());
        }
        let mut all = Funclets { flow: self, spans: HashMap::default(), exits: HashMap::default() };
        all.number(&pads);
        if let Some(&pad) = pads.iter().find(|&&pad| !all.spans.contains_key(&Some(pad))) {
            return Err(scope.blame(pad, Error::new(RULE, "the pads around it lie in a circle")));
        }
        for &pad in pads.iter().filter(|&&pad| body.instructions[pad].opcode == Opcode::CatchSwitch)
        {
            all.exits.insert(pad, (all.destination(&body.instructions[pad]), pad));
            all.handlers(pad).map_err(|error| scope.blame(pad, error))?;
        }
        for end in body.layout.iter().map(|&block| self.terminator(block)) {
            all.unwinding(end).map_err(|error| scope.blame(end, error))?;
        }
        all.no_circle(&pads)
    }
}

impl Funclets<'_, '_, '_> {
    fn opcode(&self, id: InstructionId) -> Opcode {
        self.flow.scope.body.instructions[id].opcode
    }

    fn name(&self, pad: Pad) -> String {
        pad.map_or("the caller".into(), |id| self.flow.scope.name(Value::Instruction(id)))
    }

    /// The pad in an instruction's first operand.
    fn parent(&self, id: InstructionId) -> Pad {
        let body = self.flow.scope.body;
        match body.operands(&body.instructions[id]) {
            &[Value::Instruction(parent), ..] => Some(parent),
            _ => None,
        }
    }

    fn number(&mut self, pads: &[InstructionId]) {
        let mut children = HashMap::<Pad, Vec<Pad>>::default();
        pads.iter().for_each(|&pad| children.entry(self.parent(pad)).or_default().push(Some(pad)));
        let mut steps = vec![(None, 0)];
        for time in 0.. {
            let Some((pad, side)) = steps.pop() else { break };
            self.spans.entry(pad).or_default()[side] = time;
            if side == 0 {
                steps.push((pad, 1));
                steps.extend(children.remove(&pad).into_iter().flatten().map(|child| (child, 0)));
            }
        }
    }

    fn is_within(&self, inner: Pad, outer: Pad) -> bool {
        let [inner, outer] = [inner, outer].map(|pad| self.spans.get(&pad));
        inner.zip(outer).is_some_and(|(inner, outer)| (outer[0]..outer[1]).contains(&inner[0]))
    }

    /// For an `invoke`, a `cleanupret` or a `catchswitch`.
    fn destination(&self, end: &Instruction) -> Pad {
        let scope = self.flow.scope;
        let unwinds = end.opcode != Opcode::CatchSwitch || end.flags.contains(Flags::UNWINDS);
        let last = successors(scope.module, scope.body, end).last();
        last.filter(|_| unwinds).map(|block| self.flow.leader(block))
    }

    fn handlers(&self, switch: InstructionId) -> Checked {
        let scope = self.flow.scope;
        let targets = successors(scope.module, scope.body, &scope.body.instructions[switch]);
        for pad in targets
            .map(|block| self.flow.leader(block))
            .filter(|&pad| self.opcode(pad) == Opcode::CatchPad)
        {
            let (name, owner) = (self.name(Some(pad)), self.parent(pad));
            ensure!(
                owner == Some(switch),
                RULE,
                "it hands over to {name}, which belongs to {}",
                self.name(owner)
            );
        }
        Ok(())
    }

    fn unwinding(&mut self, id: InstructionId) -> Checked {
        let (scope, end) = (self.flow.scope, &self.flow.scope.body.instructions[id]);
        let from = match end.opcode {
            Opcode::CatchSwitch => Some(id),
            Opcode::CleanupRet => self.parent(id),
            Opcode::Invoke => scope.body.extras(end).bundles.iter().find_map(|bundle| {
                let is_funclet = scope.tag(bundle) == "funclet";
                match scope.body.values(bundle.operands) {
                    &[Value::Instruction(pad)]
                        if is_funclet && self.spans.contains_key(&Some(pad)) =>
                    {
                        Some(pad)
                    }
                    _ => None,
                }
            }),
            _ => return Ok(()),
        };
        let to = self.destination(end);
        let outer = to.and_then(|to| self.parent(to));
        // A `catchswitch` has no way to say that it does not unwind.
        let is_exempt = match to {
            Some(to) => !is_funclet(self.opcode(to)),
            None => end.opcode == Opcode::CatchSwitch,
        };
        if is_exempt {
            return Ok(());
        }
        // An intrinsic may be known not to unwind.
        let callee = scope.body.operands(end).first().and_then(|&callee| scope.function_at(callee));
        let is_free = callee.is_some_and(|callee| callee.is_reserved())
            && scope.module.release().has(Rule::FreeIntrinsicInvokes);
        if to.is_some() && !is_free {
            ensure!(
                !self.is_within(from, to),
                RULE,
                "it lies within {}, and unwinds to that",
                self.name(to)
            );
            ensure!(
                self.is_within(from, outer),
                RULE,
                "it unwinds to {}, and does not lie within {} as that does",
                self.name(to),
                self.name(outer)
            );
            ensure!(
                end.opcode != Opcode::CleanupRet || from != outer,
                RULE,
                "it must leave {}",
                self.name(from)
            );
        }
        let mut left = if end.opcode == Opcode::CatchSwitch { self.parent(id) } else { from };
        while let Some(pad) = left.filter(|_| left != outer) {
            let Some(&(other, first)) = self.exits.get(&pad) else {
                self.exits.insert(pad, (to, id));
                left = self.parent(pad);
                continue;
            };
            if other == to {
                break;
            }
            let [pad, to, other] = [Some(pad), to, other].map(|pad| self.name(pad));
            let error = Error::new(
                RULE,
                format!("it leaves {pad} for {to}, and another exception leaves that for {other}"),
            );
            return Err(error.beside(scope.body.origin(first).place(), "this is the other"));
        }
        Ok(())
    }

    fn no_circle(&self, pads: &[InstructionId]) -> Checked {
        let mut met = HashMap::default();
        for &start in pads {
            let mut next = Some(start);
            while let Some(pad) = next {
                match met.insert(pad, start) {
                    Some(earlier) if earlier == start => {
                        let error =
                            Error::new(RULE, "an exception that leaves it comes back to it");
                        return Err(self.flow.scope.blame(pad, error));
                    }
                    Some(_) => break,
                    None => next = self.exits.get(&pad).and_then(|exit| exit.0),
                }
            }
        }
        Ok(())
    }
}
