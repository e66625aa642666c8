//! The target extension types whose names start with `spirv.`.

use bitparity_ir::{Type, TypeId};
use spirv::{Decoration, Op, StorageClass};

use super::TYPED_POINTER;
use super::lower::{Lowering, has_layout, storage_class};
use crate::error::{Result, ensure};
use crate::module::Note;
use crate::{Id, Instruction, Operand, Rule};

/// Each type that can be lowered by itself, and what it takes.
const PARAMETERS: [(&str, &str); 17] = [
    ("Image", "a type and 6 or 7 integers"),
    ("SignedImage", "a type and 6 or 7 integers"),
    ("SampledImage", "a type and 6 or 7 integers"),
    ("Sampler", "no parameter"),
    ("Event", "no parameter"),
    ("DeviceEvent", "no parameter"),
    ("Queue", "no parameter"),
    ("ReserveId", "no parameter"),
    ("PipeStorage", "no parameter"),
    ("Pipe", "an access qualifier"),
    ("CooperativeMatrixKHR", "a type, a scope, rows, columns and a use"),
    ("VulkanBuffer", "a type, a storage class and whether it is writable"),
    ("PushConstant", "a struct"),
    ("Layout", "a struct, its size and an offset for each field"),
    ("Padding", "a size"),
    ("Type", "its operands, an opcode, a size and an alignment"),
    ("$TypedPointerType", "a type and an address space"),
];

impl Lowering<'_> {
    pub(super) fn builtin(&mut self, name: &str, types: &[TypeId], integers: &[u32]) -> Result<Id> {
        let short = name.strip_prefix("spirv.").unwrap_or_default();
        match (short, types, integers) {
            ("Image" | "SignedImage", &[sampled], _) if matches!(integers.len(), 6 | 7) => {
                self.image(sampled, integers)
            }
            ("SampledImage", &[sampled], _) if matches!(integers.len(), 6 | 7) => {
                let image = self.image(sampled, integers)?;
                self.module.plain(Op::TypeSampledImage, [Operand::Id(image)])
            }
            ("Sampler", [], []) => self.module.plain(Op::TypeSampler, []),
            ("Event", [], []) => self.module.plain(Op::TypeEvent, []),
            ("DeviceEvent", [], []) => self.module.plain(Op::TypeDeviceEvent, []),
            ("Queue", [], []) => self.module.plain(Op::TypeQueue, []),
            ("ReserveId", [], []) => self.module.plain(Op::TypeReserveId, []),
            ("PipeStorage", [], []) => self.module.plain(Op::TypePipeStorage, []),
            ("Pipe", [], &[access]) => self.module.plain(Op::TypePipe, [Operand::Literal(access)]),
            ("CooperativeMatrixKHR", &[element], [_, _, _, _]) => {
                self.cooperative_matrix(element, integers)
            }
            ("VulkanBuffer", &[content], &[class, writable]) => {
                self.buffer(content, class, writable != 0)
            }
            ("PushConstant", &[content], []) => {
                let offsets = self.layout(content)?.offsets;
                self.structure(content, Some(&offsets), vec![Note::new(Decoration::Block, None)])
            }
            ("Layout", &[content], [_, offsets @ ..])
                if self.types[content].parts().count() == offsets.len() =>
            {
                let offsets: Vec<u64> = offsets.iter().copied().map(u64::from).collect();
                self.structure(content, Some(&offsets), Vec::new())
            }
            // Only its place in a struct matters, and the offsets give that.
            ("Padding", [], [_]) => self.module.integer(8, false),
            ("Type", _, &[opcode, _, _]) => self.inline(opcode, types),
            (_, &[pointee], &[space]) if name == TYPED_POINTER => {
                self.pointer(pointee, storage_class(self.module, space)?)
            }
            _ => Err(match PARAMETERS.iter().find(|(known, _)| *known == short) {
                Some((_, takes)) => Rule::Parameters.error(format!("it takes {takes}")),
                None => Rule::NoSuchType.error("SPIR-V has no such target extension type"),
            }),
        }
    }

    fn image(&mut self, sampled: TypeId, integers: &[u32]) -> Result<Id> {
        let sampled = Operand::Id(self.ty(sampled, false)?);
        let operands = [sampled].into_iter().chain(integers.iter().copied().map(Operand::Literal));
        self.module.plain(Op::TypeImage, operands.collect::<Vec<_>>())
    }

    fn cooperative_matrix(&mut self, element: TypeId, integers: &[u32]) -> Result<Id> {
        let mut operands = vec![Operand::Id(self.ty(element, false)?)];
        let word = self.module.integer(32, false)?;
        for &value in integers {
            operands.push(Operand::Id(self.module.value(word, value.into())?));
        }
        self.module.plain(Op::TypeCooperativeMatrixKHR, operands)
    }

    /// A buffer is a pointer to a block whose one member is its content.
    fn buffer(&mut self, content: TypeId, class: u32, writable: bool) -> Result<Id> {
        let class = StorageClass::from_u32(class).filter(|&class| has_layout(class));
        let class =
            class.ok_or_else(|| Rule::Parameters.error("its storage class is no buffer's"))?;
        let block = Instruction::new(Op::TypeStruct, [Operand::Id(self.ty(content, true)?)]);
        let mut notes =
            vec![Note::new(Decoration::Block, None), Note::member(0, Decoration::Offset, Some(0))];
        notes.extend((!writable).then(|| Note::member(0, Decoration::NonWritable, None)));
        let block = self.module.declare(block, notes)?;
        self.module.pointer(class, block)
    }

    fn inline(&mut self, opcode: u32, operands: &[TypeId]) -> Result<Id> {
        let op = Op::from_u32(opcode).filter(|&op| op.is_type() && op != Op::TypeForwardPointer);
        let op =
            op.ok_or_else(|| Rule::Parameters.error(format!("opcode {opcode} declares no type")))?;
        let operands = operands.iter().map(|&operand| self.operand(operand));
        let operands = operands.collect::<Result<Vec<_>>>()?;
        self.module.plain(op, operands)
    }

    fn operand(&mut self, operand: TypeId) -> Result<Operand> {
        if let Type::Target { name, types, integers } = &self.types[operand] {
            match (&*name.lossy(), &types[..], &integers[..]) {
                ("spirv.Literal", [], &[value]) => return Ok(Operand::Literal(value)),
                ("spirv.IntegralConstant", &[ty], &[value]) => {
                    let ty = self.ty(ty, false)?;
                    ensure!(
                        self.module[ty].op == Op::TypeInt,
                        Parameters,
                        "its constant is no integer"
                    );
                    return self.module.value(ty, value.into()).map(Operand::Id);
                }
                _ => {}
            }
        }
        self.ty(operand, false).map(Operand::Id)
    }
}
