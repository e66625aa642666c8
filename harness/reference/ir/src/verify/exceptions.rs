//! Landing pads and funclets: what may unwind where.

use super::context::{Checked, Site, ensure};
use super::dominance::successors;
use super::flow::Flow;
use crate::module::{BlockId, Flags, InstructionId, Opcode, Value};
use crate::{Error, Type, TypeId};

const RULE: &str = "exception";

fn is_pad(opcode: Opcode) -> bool {
    use Opcode::{CatchPad, CatchSwitch, CleanupPad, LandingPad};
    matches!(opcode, LandingPad | CatchSwitch | CatchPad | CleanupPad)
}

/// What the block at the end of an edge must start with.
#[derive(Clone, Copy, PartialEq)]
enum Edge {
    Plain,
    Unwind,
    /// A funclet unwinds only to another.
    FuncletUnwind,
    Handler,
}

impl Flow<'_, '_> {
    /// `thrown` is the type of the function's first `landingpad` or `resume`.
    pub(super) fn exceptions(
        &self,
        site: Site<'_>,
        thrown: &mut Option<(TypeId, InstructionId)>,
    ) -> Checked {
        let (scope, opcode) = (self.scope, site.instruction.opcode);
        if opcode.is_terminator() {
            self.edges(site)?;
        }
        if is_pad(opcode) {
            let block = self.block_of(site.id);
            ensure!(
                self.leader(block) == site.id,
                RULE,
                "only phis may stand before it in its block"
            );
            ensure!(
                block != scope.body.layout[0],
                RULE,
                "it cannot be in the function's first block"
            );
        }
        if (is_pad(opcode) || opcode == Opcode::Resume) && scope.function.personality.is_none() {
            let error = Error::new(RULE, "it needs a function with a personality");
            return Err(error.beside(scope.function.origin.place(), "this names none"));
        }
        let ty = match opcode {
            Opcode::LandingPad => self.clauses(site).map(|()| site.instruction.ty)?,
            Opcode::Resume => site.types.first().copied().unwrap_or(scope.module.common.void),
            _ => return self.parent(site),
        };
        let (first, other) = *thrown.get_or_insert((ty, site.id));
        if first != ty {
            let [own, first] = [ty, first].map(|ty| scope.context.a(ty));
            let error =
                Error::new(RULE, format!("its exception is {own}, and an earlier one is {first}"));
            return Err(error.beside(scope.body.origin(other).place(), "this is the earlier one"));
        }
        Ok(())
    }

    fn edges(&self, site: Site<'_>) -> Checked {
        let Site { instruction, operands, .. } = site;
        let targets = successors(self.scope.module, self.scope.body, instruction);
        targets.enumerate().try_for_each(|(index, block)| {
            let unwinds = instruction.flags.contains(Flags::UNWINDS) && index + 2 == operands.len();
            self.edge(
                block,
                match instruction.opcode {
                    Opcode::Invoke if index == 1 => Edge::Unwind,
                    Opcode::CleanupRet => Edge::FuncletUnwind,
                    Opcode::CatchSwitch if unwinds => Edge::FuncletUnwind,
                    Opcode::CatchSwitch => Edge::Handler,
                    _ => Edge::Plain,
                },
            )
        })
    }

    fn edge(&self, block: BlockId, edge: Edge) -> Checked {
        let (scope, leader) = (self.scope, self.leader(block));
        let opcode = scope.body.instructions[leader].opcode;
        let (verb, needs) = match edge {
            Edge::Plain if is_pad(opcode) => ("goes on", "only unwinding may lead to one"),
            Edge::Unwind if !is_pad(opcode) || opcode == Opcode::CatchPad => {
                ("unwinds", "needs a pad there")
            }
            Edge::FuncletUnwind if !matches!(opcode, Opcode::CatchSwitch | Opcode::CleanupPad) => {
                ("unwinds", "needs a `catchswitch` or a `cleanuppad` there")
            }
            Edge::Handler if opcode != Opcode::CatchPad => {
                ("hands over", "needs a `catchpad` there")
            }
            _ => return Ok(()),
        };
        let (name, word) = (scope.name(Value::Block(block)), opcode.word());
        let error = Error::new(
            RULE,
            format!("it {verb} to {name}, which starts with `{word}`, and {needs}"),
        );
        Err(error.beside(scope.body.origin(leader).place(), format_args!("this starts {name}")))
    }

    fn clauses(&self, site: Site<'_>) -> Checked {
        let (scope, is_cleanup) = (self.scope, site.instruction.flags.contains(Flags::CLEANUP));
        ensure!(is_cleanup || !site.operands.is_empty(), RULE, "it needs a clause, or `cleanup`");
        let clauses =
            site.operands.iter().zip(site.types).zip(scope.body.extras(site.instruction).indices);
        for ((&value, &ty), &is_filter) in clauses {
            let (fits, needs) = match is_filter {
                0 => (matches!(scope.module.types[ty], Type::Pointer(_)), "pointer to catch"),
                _ => (matches!(scope.module.types[ty], Type::Array { .. }), "array as a filter"),
            };
            let is_constant = matches!(value, Value::Constant(_));
            ensure!(
                fits && is_constant,
                RULE,
                "it needs a constant {needs}, and has {}",
                scope.described(value)
            );
        }
        Ok(())
    }

    /// The first operand of what belongs to a funclet names its pad.
    fn parent(&self, site: Site<'_>) -> Checked {
        use Opcode::{CatchPad, CatchRet, CatchSwitch, CleanupPad, CleanupRet};
        let (pads, may_be_none): (&[Opcode], _) = match site.instruction.opcode {
            CatchPad => (&[CatchSwitch], false),
            CatchRet => (&[CatchPad], false),
            CleanupRet => (&[CleanupPad], false),
            CatchSwitch | CleanupPad => (&[CatchPad, CleanupPad], true),
            _ => return Ok(()),
        };
        let (scope, parent) = (self.scope, site.operands[0]);
        let fits = match parent {
            Value::Instruction(id) => pads.contains(&scope.body.instructions[id].opcode),
            Value::Constant(id) => may_be_none && scope.module.constants[id].kind.is_zero(),
            _ => false,
        };
        ensure!(
            fits,
            RULE,
            "it needs a `{}` as its pad, and has {}",
            pads[0].word(),
            scope.name(parent)
        );
        Ok(())
    }
}
