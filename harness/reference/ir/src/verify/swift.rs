//! A `swifterror` value stands for a register, so its address cannot be kept.

use super::context::{Checked, Scope, Site, ensure};
use crate::module::{Flags, Opcode, Slot, Value};

const WORD: &str = "swifterror";

impl Scope<'_, '_> {
    pub(super) fn swift_errors(&self) -> Checked {
        let has_slots =
            || self.body.instructions.iter().any(|(_, own)| own.flags.contains(Flags::SWIFTERROR));
        match self.context.has_swift_errors || has_slots() {
            true => self.each(|site| self.swift_operands(site)),
            false => Ok(()),
        }
    }

    fn is_swift_error(&self, value: Value) -> bool {
        match value {
            Value::Instruction(id) => self.body.instructions[id].flags.contains(Flags::SWIFTERROR),
            Value::Argument(index) => self
                .module
                .attributes
                .find(self.function.attributes, Slot::Parameter(index), WORD)
                .is_some(),
            _ => false,
        }
    }

    fn swift_operands(&self, Site { instruction, operands, .. }: Site<'_>) -> Checked {
        let callee = operands
            .first()
            .and_then(|&first| self.function_at(first))
            .filter(|callee| callee.ty == instruction.subject);
        for (index, &value) in (0_u32..).zip(operands) {
            let is_passed = instruction.opcode.is_call()
                && index > 0
                && [instruction.attributes, callee.and_then(|callee| callee.attributes)]
                    .into_iter()
                    .any(|list| {
                        self.module
                            .attributes
                            .find(list, Slot::Parameter(index - 1), WORD)
                            .is_some()
                    });
            let name = || self.name(value);
            if self.is_swift_error(value) {
                let is_address = instruction.opcode == Opcode::Load
                    || (instruction.opcode == Opcode::Store && operands[1] == value);
                let is_callee = instruction.opcode.is_call() && index == 0;
                ensure!(
                    is_passed || is_address || is_callee,
                    "call",
                    "{} is `{WORD}`, and can only be loaded, stored to, or passed as that",
                    name()
                );
            } else {
                ensure!(
                    !is_passed
                        || index as usize > self.module.parameters(instruction.subject).len(),
                    "call",
                    "argument {index} is `{WORD}`, and {} is no such `alloca` or parameter",
                    name()
                );
            }
        }
        Ok(())
    }
}
