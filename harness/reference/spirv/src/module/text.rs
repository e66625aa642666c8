//! Instructions in the syntax of `spirv-as`.

use std::fmt::{self, Debug, Write};

use spirv::{
    AccessQualifier, AddressingModel, Capability, Decoration, Dim, ExecutionMode, ExecutionModel,
    FPEncoding, FunctionParameterAttribute, ImageFormat, LinkageType, MemoryModel, Op,
    SamplerAddressingMode, SamplerFilterMode, SourceLanguage, StorageClass,
};

use super::{Instruction, Module, Operand};

impl fmt::Display for Module {
    /// The whole module, an instruction a line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.instructions().iter().try_for_each(|line| writeln!(f, "{}", self.disassemble(line)))
    }
}

impl Module {
    /// One of its instructions, as text. A float's bits are written as raw words.
    pub fn disassemble(&self, instruction: &Instruction) -> String {
        let mut text = instruction.result.map_or(String::new(), |id| format!("{id} = "));
        let _ = write!(text, "Op{:?}", instruction.op);
        instruction.ty.iter().for_each(|ty| text += &format!(" {ty}"));
        let is_constant = instruction.op == Op::Constant;
        let is_plain = instruction.ty.is_some_and(|ty| !self.is_signed(ty));
        let value = instruction.result.and_then(|id| self.integer_value(id));
        if let Some(value) = value.filter(|_| is_constant && is_plain) {
            return format!("{text} {value}");
        }
        for (at, operand) in instruction.operands.iter().enumerate() {
            let _ = match operand {
                Operand::Id(id) => write!(text, " {id}"),
                Operand::Text(string) => {
                    write!(text, " \"{}\"", string.replace('\\', "\\\\").replace('"', "\\\""))
                }
                Operand::Literal(word) if is_constant => write!(text, " !{word:#x}"),
                Operand::Literal(word) => {
                    write!(
                        text,
                        " {}",
                        enumerant(instruction, at, *word).unwrap_or(word.to_string())
                    )
                }
            };
        }
        text
    }
}

/// The name of the operand `word` at this place, if it is an enumerant.
fn enumerant(instruction: &Instruction, at: usize, word: u32) -> Option<String> {
    fn name(value: Option<impl Debug>) -> Option<String> {
        value.map(|value| format!("{value:?}"))
    }
    let decorates = |decoration| instruction.literal(1) == Some(decoration as u32);
    match (instruction.op, at) {
        (Op::Capability, 0) => name(Capability::from_u32(word)),
        (Op::MemoryModel, 0) => name(AddressingModel::from_u32(word)),
        (Op::MemoryModel, 1) => name(MemoryModel::from_u32(word)),
        (Op::EntryPoint, 0) => name(ExecutionModel::from_u32(word)),
        (Op::ExecutionMode, 1) => name(ExecutionMode::from_u32(word)),
        (Op::Source, 0) => name(SourceLanguage::from_u32(word)),
        (Op::Decorate, 1) | (Op::MemberDecorate, 2) => name(Decoration::from_u32(word)),
        (Op::Decorate, 3) if decorates(Decoration::LinkageAttributes) => {
            name(LinkageType::from_u32(word))
        }
        (Op::Decorate, 2) if decorates(Decoration::FuncParamAttr) => {
            name(FunctionParameterAttribute::from_u32(word))
        }
        (Op::TypePointer | Op::Variable, 0) | (Op::TypeForwardPointer, 1) => {
            name(StorageClass::from_u32(word))
        }
        (Op::TypeFloat, 1) => name(FPEncoding::from_u32(word)),
        (Op::TypeImage, 1) => name(Dim::from_u32(word)).map(|name| name["Dim".len()..].into()),
        (Op::TypeImage, 6) => name(ImageFormat::from_u32(word)),
        (Op::TypeImage, 7) | (Op::TypePipe, 0) => name(AccessQualifier::from_u32(word)),
        (Op::ConstantSampler, 0) => name(SamplerAddressingMode::from_u32(word)),
        (Op::ConstantSampler, 2) => name(SamplerFilterMode::from_u32(word)),
        (Op::SpecConstantOp, 0) => name(Op::from_u32(word)),
        (Op::Function, 0) if word == 0 => Some("None".into()),
        _ => None,
    }
}
