//! The rules for the record of an instruction, and the words for one that breaks a rule.

use crate::bitcode::read::state::{Known, State};
use crate::codes::function as code;
use crate::module::{Flags, Instruction, Module, Opcode, Origin, Value};
use crate::verify::typed;
use crate::{Error, Release, TypeId};

/// The rules that an instruction may break because an operand has the wrong type.
const OF_OPERANDS: [&str; 4] = ["operand-type", "index", "function-record", "record-length"];

impl State<'_> {
    /// `index` is that of the operand in its record.
    #[inline]
    pub(in crate::bitcode::read) fn flags(
        &mut self,
        opcode: Opcode,
        operand: u64,
        index: usize,
    ) -> Flags {
        if operand != 0 && self.strict.is_some() {
            let all = opcode.flags_to_operand(Flags::all(), Release::MAIN);
            // The lowest bit once stood for all fast-math flags.
            let ignored = operand & !(all | u64::from(opcode.flags_of_operand(1) == Flags::FAST));
            if ignored != 0 {
                let (word, bit) = (opcode.word(), ignored.trailing_zeros());
                let message = format!(
                    "`{word}`: its flags have bit {bit}, which LLVM ignores; {}",
                    flag_bits(opcode)
                );
                self.object(Error::new("ignored-bits", message).in_operand(index));
            }
        }
        opcode.flags_of_operand(operand)
    }

    /// For the record of the last instruction, of which `used` operands were needed.
    pub(in crate::bitcode::read) fn whole_record(
        &self,
        code: u32,
        count: usize,
        used: usize,
    ) -> Result<(), Error> {
        let (Some(id), body) = (self.function.last, &self.function.body) else { return Ok(()) };
        let (instruction, release) = (&body.instructions[id], self.module.release());
        let word = instruction.opcode.word();
        if !instruction.opcode.is_in(release) {
            return Err(Error::new("not-in-release", format!("LLVM {release} has no `{word}`")));
        }
        let is_counted = matches!(
            code,
            code::INST_LOAD
                | code::INST_STORE
                | code::INST_CMP2
                | code::INST_RET
                | code::INST_BR
                | code::INST_ALLOCA
                | code::INST_LOADATOMIC
                | code::INST_STOREATOMIC
                | code::INST_FENCE
                | code::INST_FREEZE
        );
        if used < count && is_counted {
            return Err(Error::new(
                "record-length",
                format!("`{word}`: its record ends after {used} operands, and has {count}"),
            ));
        }
        if let (Some((said, index)), Some(&first)) =
            (self.function.said, body.operands(instruction).first())
            && self
                .function
                .forward
                .last()
                .is_none_or(|forward| forward.bit != body.origin(id).bit().unwrap_or(0))
            && let Some(own) = self.known_type(first).filter(|&own| own != said)
        {
            let [said, own] = [said, own].map(|ty| typed(&self.module, ty));
            let message =
                format!("`{word}`: its record says that its operand is {said}, and that is {own}");
            return Err(
                self.beside_value(Error::new("operand-type", message).in_operand(index), first)
            );
        }
        math_of_call(&self.module, instruction)
    }

    fn known_type(&self, value: Value) -> Option<TypeId> {
        match value {
            Value::Constant(id) => Some(self.module.constants[id].ty),
            Value::Instruction(id) => Some(self.function.body.instructions[id].ty),
            Value::Argument(index) => {
                self.module.parameters(self.function.ty?).get(index as usize).copied()
            }
            _ => None,
        }
    }

    fn beside_value(&self, error: Error, value: Value) -> Error {
        let bit = self.strict.as_ref().map_or(0, |strict| strict.bit);
        match value {
            Value::Constant(id) => {
                let [record, set_type] = self.module.constants.origin(id, Origin::of_bit(bit));
                let record = self.module.global_at(id).map_or(record, |global| global.origin);
                error
                    .beside(set_type.place(), "this SETTYPE gives an operand its type")
                    .beside(record.place(), "this defines an operand")
            }
            Value::Instruction(id) => {
                error.beside(self.function.body.origin(id).place(), "this defines an operand")
            }
            _ => error,
        }
    }

    /// For the record of a value as metadata.
    pub(in crate::bitcode::read) fn value_type(
        &mut self,
        ty: u64,
        number: u64,
    ) -> Result<(), Error> {
        let said = self.type_of(ty).map_err(|error| error.in_operand(0))?;
        match self.tables.values.get(number as usize) {
            Some(&Known { value, ty }) if ty != said => {
                let [said, own] = [said, ty].map(|ty| typed(&self.module, ty));
                let error = Error::new(
                    "operand-type",
                    format!("it says that value {number} is {said}, and that is {own}"),
                );
                Err(value.into_iter().fold(error, |error, value| self.beside_value(error, value)))
            }
            _ => Ok(()),
        }
    }

    /// Names the instruction at hand, and where the operands that it has so far come from.
    #[cold]
    pub(in crate::bitcode::read) fn blame_instruction(
        &self,
        opcode: Opcode,
        error: Error,
    ) -> Error {
        // Several opcodes share a record, which may not yet have said which it is.
        let is_open = opcode.is_binary() || opcode.is_cast() || opcode == Opcode::ICmp;
        let error = if error.message().starts_with('`') || is_open {
            error
        } else {
            error.about(format_args!("`{}`", opcode.word()))
        };
        let known = self
            .function
            .operands
            .iter()
            .filter(|_| self.strict.is_some() && OF_OPERANDS.contains(&error.rule()));
        known
            .take(2)
            .copied()
            .collect::<Vec<_>>()
            .into_iter()
            .fold(error, |error, value| self.beside_value(error, value))
    }
}

/// Says which bits an instruction's flags have.
fn flag_bits(opcode: Opcode) -> String {
    let words = crate::records::instructions::FLAG_WORDS.iter().filter_map(|&(word, flags)| {
        let bits = opcode.flags_to_operand(flags, Release::MAIN);
        (bits != 0 && word != "fast").then(|| format!("`{word}` is bit {}", bits.trailing_zeros()))
    });
    let words: Vec<_> = words.collect();
    if words.is_empty() { "it has no flags".into() } else { words.join(", ") }
}

fn math_of_call(module: &Module, call: &Instruction) -> Result<(), Error> {
    match call.opcode == Opcode::Call
        && call.flags.intersects(Flags::FAST)
        && !module.types.holds_floats(call.ty)
    {
        true => Err(Error::new(
            "call",
            format!("`call`: it has fast-math flags, and gives {}", typed(module, call.ty)),
        )),
        false => Ok(()),
    }
}
