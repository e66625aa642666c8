//! What a type holds at any depth, worked out once from what its parts hold.

use std::collections::HashSet;

use spirv::{Decoration, Op, StorageClass};

use super::extent::{Contents, Extent};
use super::{Id, Instruction, Module, Note, has_note};
use crate::error::{Result, ensure};
use crate::limits;

impl Module {
    pub(super) fn contents_of(
        &self,
        instruction: &Instruction,
        notes: &[Note],
    ) -> Result<Contents> {
        let op = instruction.op;
        let is_physical =
            instruction.literal(0) == Some(StorageClass::PhysicalStorageBuffer as u32);
        let is_image = matches!(op, Op::TypeImage | Op::TypeSampler | Op::TypeSampledImage);
        let mut contents = Contents {
            struct_depth: 0,
            boolean: op == Op::TypeBool,
            bfloat: op == Op::TypeFloat && instruction.operands.len() > 1,
            opaque: is_image,
            block: has_note(notes, Decoration::Block),
            runtime_array: op == Op::TypeRuntimeArray,
            logical_pointer: op == Op::TypePointer && !is_physical,
            physical_pointer: op == Op::TypePointer && is_physical,
            cooperative_matrix: op == Op::TypeCooperativeMatrixKHR,
            lacks_null: is_image
                || op == Op::TypePointer && is_physical
                || matches!(
                    op,
                    Op::TypeRuntimeArray | Op::TypeOpaque | Op::TypePipe | Op::TypePipeStorage
                ),
            explicit_layout: has_note(notes, Decoration::Offset)
                || has_note(notes, Decoration::ArrayStride),
            extent: self.extent(instruction, notes),
        };
        // The validator looks for these through pointers and signatures too.
        let holds_matrix = |part| self.entry(part).contents.cooperative_matrix;
        contents.cooperative_matrix |= instruction.uses().any(holds_matrix);
        if !matches!(op, Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeVector) {
            return Ok(contents);
        }
        for part in instruction.uses().map(|part| &self.entry(part).contents) {
            contents.struct_depth = contents.struct_depth.max(part.struct_depth);
            contents.boolean |= part.boolean;
            contents.bfloat |= part.bfloat;
            contents.opaque |= part.opaque;
            contents.block |= part.block;
            contents.runtime_array |= part.runtime_array;
            contents.logical_pointer |= part.logical_pointer;
            contents.physical_pointer |= part.physical_pointer;
            contents.lacks_null |= part.lacks_null;
            contents.explicit_layout |= part.explicit_layout;
        }
        contents.struct_depth += u32::from(op == Op::TypeStruct);
        let limit = limits::STRUCT_DEPTH;
        ensure!(contents.struct_depth <= limit, Limit, "structs nest deeper than {limit}");
        Ok(contents)
    }

    fn extent(&self, instruction: &Instruction, notes: &[Note]) -> Option<Extent> {
        let of = |ty: Id| self.entry(ty).contents.extent;
        let scalar = |bytes: u32| Some(Extent { bytes: bytes.into(), align: bytes.into() });
        match instruction.op {
            Op::TypeInt | Op::TypeFloat => scalar(instruction.literal(0)?.div_ceil(8)),
            Op::TypePointer => scalar(8),
            Op::TypeVector | Op::TypeMatrix => {
                let (part, count) = (of(instruction.id(0)?)?, instruction.literal(1)?);
                Some(Extent { bytes: part.bytes * u64::from(count), ..part })
            }
            Op::TypeArray | Op::TypeRuntimeArray => {
                let element = of(instruction.id(0)?)?;
                let stride = u64::from(notes.first()?.value()?);
                let count = instruction.id(1).and_then(|length| self.integer_value(length));
                let bytes =
                    (count.unwrap_or(1) - 1).checked_mul(stride)?.checked_add(element.bytes)?;
                let fits = stride > 0 && stride >= element.bytes && stride % element.align == 0;
                fits.then_some(Extent { bytes, ..element })
            }
            Op::TypeStruct => {
                let members_with = |kinds: &[Decoration]| -> HashSet<_> {
                    notes
                        .iter()
                        .filter(|note| kinds.contains(&note.decoration))
                        .map(|note| note.member)
                        .collect()
                };
                let strided = members_with(&[Decoration::MatrixStride]);
                let ordered = members_with(&[Decoration::RowMajor, Decoration::ColMajor]);
                let is_bare = |(member, at)| {
                    self[self.innermost(member)].op == Op::TypeMatrix
                        && !(strided.contains(&Some(at)) && ordered.contains(&Some(at)))
                };
                if instruction.uses().zip(0..).any(is_bare) {
                    return None;
                }
                let offsets = notes.iter().filter(|note| note.decoration == Decoration::Offset);
                let placed = offsets.map(|note| {
                    Some((u64::from(note.value()?), of(instruction.id(note.member? as usize)?)?))
                });
                let mut placed: Vec<_> = placed.collect::<Option<_>>()?;
                placed.sort_by_key(|&(offset, _)| offset);
                let whole = (placed.len() == instruction.operands.len())
                    .then_some(Extent { bytes: 0, align: 1 });
                placed.iter().try_fold(whole?, |whole, &(offset, member)| {
                    let (bytes, align) =
                        (offset.checked_add(member.bytes)?, whole.align.max(member.align));
                    (offset >= whole.bytes && offset % member.align == 0)
                        .then_some(Extent { bytes, align })
                })
            }
            _ => None,
        }
    }
}
