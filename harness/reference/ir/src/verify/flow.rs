//! Terminators, phis, and that each value is defined before it is used.

use foldhash::{HashMap, HashSet};

use super::context::{Checked, Scope, Site, ensure};
use super::dominance::{Graph, successors};
use crate::module::{BlockId, ConstantKind, Flags, Id, Instruction, InstructionId, Opcode, Value};
use crate::{Error, Type};

pub(super) struct Flow<'c, 'm> {
    pub(super) scope: Scope<'c, 'm>,
    pub(super) graph: Graph,
    /// For each instruction: its block, and its place there.
    places: Vec<(BlockId, u32)>,
    /// For each block: its first instruction that is no `phi`.
    leaders: Vec<InstructionId>,
    /// For each block: how many edges enter it from blocks that it does not dominate.
    entries: Vec<u32>,
}

impl<'c, 'm> Flow<'c, 'm> {
    /// It checks the shape of each block.
    pub(super) fn new(scope: Scope<'c, 'm>) -> Result<Self, Error> {
        let body = scope.body;
        ensure!(!body.layout.is_empty(), "terminator", "its body has no blocks");
        let mut places = vec![(body.layout[0], 0); body.instructions.len()];
        let mut leaders = vec![Id::new(0); body.blocks.len()];
        for &block in &body.layout {
            let (ids, name) = (body.instructions_of(block), || scope.name(Value::Block(block)));
            let opcode = |id: InstructionId| body.instructions[id].opcode;
            let end = ids.iter().position(|&id| opcode(id).is_terminator());
            ensure!(end.is_some(), "terminator", "the block {} has no terminator", name());
            ensure!(
                end == Some(ids.len() - 1),
                "terminator",
                "the block {} goes on after its terminator",
                name()
            );
            let phis = ids.iter().take_while(|&&id| opcode(id) == Opcode::Phi).count();
            if let Some(&late) = ids[phis..].iter().find(|&&id| opcode(id) == Opcode::Phi) {
                let error = Error::new("phi", "it must stand before all else in its block");
                return Err(
                    scope.blame(late, scope.beside(error, Value::Instruction(ids[phis]), late))
                );
            }
            leaders[block.index()] = ids[phis];
            (0..).zip(ids).for_each(|(place, id)| places[id.index()] = (block, place));
        }
        let (graph, mut entries) = (Graph::new(scope.module, body), vec![0; body.blocks.len()]);
        for &block in &body.layout {
            let outer =
                graph.predecessors(block).iter().filter(|&&from| !graph.dominates(block, from));
            entries[block.index()] = outer.count() as u32;
        }
        let flow = Self { scope, graph, places, leaders, entries };
        match flow.graph.predecessors(body.layout[0]) {
            [] => Ok(flow),
            [from, ..] => {
                let error = Error::new("entry-block", "it leads to the function's first block");
                Err(scope.blame(flow.terminator(*from), error))
            }
        }
    }

    pub(super) fn block_of(&self, id: InstructionId) -> BlockId {
        self.places[id.index()].0
    }

    pub(super) fn leader(&self, block: BlockId) -> InstructionId {
        self.leaders[block.index()]
    }

    pub(super) fn terminator(&self, block: BlockId) -> InstructionId {
        *self.scope.body.instructions_of(block).last().expect("`new` has checked that")
    }

    pub(super) fn beside_end(&self, error: Error, block: BlockId) -> Error {
        let (origin, name) =
            (self.scope.body.origin(self.terminator(block)), self.scope.name(Value::Block(block)));
        error.beside(origin.place(), format_args!("this ends {name}"))
    }

    pub(super) fn check(&self, site: Site<'_>) -> Checked {
        let (body, (block, place)) = (self.scope.body, self.places[site.id.index()]);
        match site.instruction.opcode {
            Opcode::Phi => return self.phi(site, block),
            Opcode::Switch => self.cases(site)?,
            Opcode::Call if site.instruction.flags.contains(Flags::MUSTTAIL) => {
                self.returns(site.id, &body.instructions_of(block)[place as usize + 1..])?
            }
            _ => {}
        }
        let bundled = body
            .extras(site.instruction)
            .bundles
            .iter()
            .flat_map(|bundle| body.values(bundle.operands));
        site.operands.iter().chain(bundled).try_for_each(|&value| match value {
            Value::Instruction(id) if !self.is_defined(id, block, place) => {
                Err(self.undefined(id, site.id, block))
            }
            _ => Ok(()),
        })
    }

    /// `rest` is what follows a `musttail` call in its block.
    fn returns(&self, call: InstructionId, mut rest: &[InstructionId]) -> Checked {
        let (scope, body) = (self.scope, self.scope.body);
        let first = |id: InstructionId| body.operands(&body.instructions[id]).first().copied();
        let mut result = Value::Instruction(call);
        if body.instructions[rest[0]].opcode == Opcode::BitCast && first(rest[0]) == Some(result) {
            (result, rest) = (Value::Instruction(rest[0]), &rest[1..]);
        }
        ensure!(
            body.instructions[rest[0]].opcode == Opcode::Ret,
            "call",
            "`musttail` needs a `ret` after it"
        );
        let is_open = |value| matches!(value, Value::Constant(id) if matches!(scope.module.constants[id].kind, ConstantKind::Undef | ConstantKind::Poison));
        match first(rest[0]).filter(|&value| value != result && !is_open(value)) {
            Some(other) => {
                let error = Error::new(
                    "call",
                    format!("`musttail` needs its result returned, and not {}", scope.name(other)),
                );
                Err(error.beside(body.origin(rest[0]).place(), "this is the `ret`"))
            }
            None => Ok(()),
        }
    }

    /// The block that an `invoke` returns to, where its result first exists.
    fn landing(&self, instruction: &Instruction) -> Option<BlockId> {
        (instruction.opcode == Opcode::Invoke).then_some(())?;
        successors(self.scope.module, self.scope.body, instruction).next()
    }

    #[inline]
    fn is_defined(&self, id: InstructionId, block: BlockId, place: u32) -> bool {
        let (home, own) = self.places[id.index()];
        match self.landing(&self.scope.body.instructions[id]) {
            _ if !self.graph.is_reached(block) => true,
            Some(next) => {
                self.entries[next.index()] == 1
                    && !self.graph.dominates(next, home)
                    && self.graph.dominates(next, block)
            }
            None if home == block => own < place,
            None => self.graph.dominates(home, block),
        }
    }

    #[cold]
    fn undefined(&self, id: InstructionId, user: InstructionId, block: BlockId) -> Error {
        let (scope, home) = (self.scope, self.block_of(id));
        let [name, from, to] = [Value::Instruction(id), Value::Block(home), Value::Block(block)]
            .map(|value| scope.name(value));
        let message = match home == block {
            _ if id == user => format!("it uses its own result, {name}"),
            true => format!("it uses {name}, which is defined after it"),
            false => {
                format!(
                    "it uses {name} of the block {from}, but {to} can be reached without passing through {from}"
                )
            }
        };
        let error = scope.beside(Error::new("dominance", message), Value::Instruction(id), user);
        self.bypass(home, block).into_iter().fold(error, |error, from| self.beside_end(error, from))
    }

    /// The likeliest blocks to have a wrong edge: on a path that reaches `block` without `home`, the
    /// last that lie before `home`, and the last of all.
    fn bypass(&self, home: BlockId, block: BlockId) -> Vec<BlockId> {
        let (mut found, mut seen) = (vec![block], HashSet::from_iter([home, block]));
        let mut next = 0;
        while let Some(&at) = found.get(next) {
            let earlier =
                self.graph.predecessors(at).iter().filter(|&&from| self.graph.is_reached(from));
            found.extend(earlier.filter(|&&from| seen.insert(from)));
            next += 1;
        }
        let before = found[1..].iter().find(|&&from| self.graph.dominates(from, home));
        before.into_iter().chain(found.get(1)).copied().collect()
    }

    fn phi(&self, site: Site<'_>, block: BlockId) -> Checked {
        let (scope, edges) = (self.scope, self.graph.predecessors(block));
        let name = |block| scope.name(Value::Block(block));
        ensure!(
            site.instruction.ty != scope.module.common.token,
            "token",
            "it cannot choose a token"
        );
        let is_value =
            !matches!(scope.module.types[site.instruction.ty], Type::Function { .. } | Type::Void);
        ensure!(
            is_value,
            "operand-type",
            "it cannot choose {}",
            scope.context.a(site.instruction.ty)
        );
        let mut entries = HashMap::<BlockId, (Option<Value>, i64)>::default();
        edges.iter().for_each(|&from| entries.entry(from).or_default().1 += 1);
        let pairs = site.operands.as_chunks().0.iter().filter_map(|pair| match *pair {
            [value, Value::Block(from)] => Some((value, from)),
            _ => None,
        });
        for (value, from) in pairs.clone() {
            let (first, left) = entries.entry(from).or_default();
            ensure!(
                *first.get_or_insert(value) == value,
                "phi",
                "it has two values for {}",
                name(from)
            );
            *left -= 1;
        }
        let surplus = pairs.clone().map(|(_, from)| from).find(|from| entries[from].1 < 0);
        let lacking = edges.iter().copied().find(|from| entries[from].1 > 0);
        let words = [
            surplus.map(|from| format!("a value for {} with no edge from there", name(from))),
            lacking.map(|from| format!("no value for an edge from {}", name(from))),
        ];
        if words != [None, None] {
            let words: Vec<_> = words.into_iter().flatten().collect();
            let error = Error::new("phi", format!("it has {}", words.join(", and ")));
            return Err(surplus
                .into_iter()
                .chain(lacking)
                .fold(error, |error, from| self.beside_end(error, from)));
        }
        for (value, from) in pairs {
            if let Value::Instruction(id) = value
                && !self.is_defined(id, from, u32::MAX)
                && (self.block_of(id), self.landing(&scope.body.instructions[id]))
                    != (from, Some(block))
            {
                return Err(self.undefined(id, site.id, from));
            }
        }
        Ok(())
    }

    fn cases(&self, site: Site<'_>) -> Checked {
        let (scope, mut seen) = (self.scope, HashSet::default());
        for &value in site.operands.iter().step_by(2).skip(1) {
            let message = match value {
                Value::Constant(id) if scope.module.constants[id].kind.low().is_some() => {
                    if seen.insert(id) { continue } else { "has two cases for" }
                }
                _ => "needs a number for each case, and has",
            };
            let error = Error::new("switch", format!("it {message} {}", scope.name(value)));
            return Err(scope.beside(error, value, site.id));
        }
        Ok(())
    }
}
