//! From the dialect's types to a module.

use std::collections::{HashMap, HashSet};

use spirv::{Decoration, FPEncoding, Op, StorageClass};

use super::{Decorated, Member, Signedness, Type, TypeId, Types};
use crate::error::{Result, ensure};
use crate::module::{Body, Note};
use crate::{Id, Instruction, Module, Operand, Rule, Target, limits};

impl Types {
    /// A module that declares these types, and the id of each. For the pointer at place N it also
    /// has a variable `gN`, if its storage class has global variables.
    ///
    /// A struct that a buffer's pointer points to is a block. For Vulkan the module has an empty
    /// entry point `main`, and each resource has its place as its binding.
    pub fn serialize(&self, roots: &[TypeId], target: Target) -> Result<(Module, Vec<Id>)> {
        let (module, blocks) = (Module::new(target), self.blocks(roots));
        let mut writer = Writer {
            types: self,
            module,
            blocks,
            ids: HashMap::new(),
            open: HashMap::new(),
            depth: 0,
        };
        let mut ids = Vec::new();
        for (place, &root) in roots.iter().enumerate() {
            ids.push(writer.ty(root)?);
            writer.variable(place, ids[place]).map_err(|error| error.at(|| self.brief(root)))?;
        }
        if writer.module.is_vulkan() {
            writer.entry_point()?;
        }
        Ok((writer.module, ids))
    }

    fn blocks(&self, roots: &[TypeId]) -> HashSet<TypeId> {
        use StorageClass::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
        let (mut seen, mut next, mut blocks) = (HashSet::new(), roots.to_vec(), HashSet::new());
        while let Some(id) = next.pop() {
            if let Type::Pointer(
                pointee,
                Uniform | StorageBuffer | PushConstant | PhysicalStorageBuffer,
            ) = self[id]
            {
                blocks.insert(pointee);
            }
            next.extend(self[id].parts().filter(|&part| seen.insert(part)));
        }
        blocks
    }
}

struct Writer<'t> {
    types: &'t Types,
    module: Module,
    blocks: HashSet<TypeId>,
    ids: HashMap<TypeId, Id>,
    /// The structs whose members are being written, and the forward pointers to each.
    open: HashMap<TypeId, Vec<Id>>,
    depth: usize,
}

impl Writer<'_> {
    fn ty(&mut self, ty: TypeId) -> Result<Id> {
        if let Some(&id) = self.ids.get(&ty) {
            return Ok(id);
        }
        let outer = self.depth;
        let id = self.create(ty).map_err(|error| error.at(|| self.types.brief(ty)))?;
        self.depth = outer;
        self.ids.insert(ty, id);
        Ok(id)
    }

    fn part(&mut self, ty: TypeId) -> Result<Operand> {
        self.ty(ty).map(Operand::Id)
    }

    fn count(&mut self, value: u32) -> Result<Operand> {
        self.module.count(value.into()).map(Operand::Id)
    }

    /// SPIR-V lets aggregates and pointers be declared twice, and MLIR keeps apart those that differ
    /// only in `i` and `ui`. Any other type must be declared once.
    fn create(&mut self, ty: TypeId) -> Result<Id> {
        use Operand::Literal;
        self.depth = limits::deeper(self.depth)?;
        let (op, operands) = match self.types[ty] {
            Type::Integer(1, _) => (Op::TypeBool, vec![]),
            Type::Integer(bits, sign) => {
                return self.module.integer(bits, sign == Signedness::Signed);
            }
            Type::Float(bits) => (Op::TypeFloat, vec![Literal(bits)]),
            Type::Bfloat => {
                (Op::TypeFloat, vec![Literal(16), Literal(FPEncoding::BFloat16KHR as u32)])
            }
            Type::Vector { count, element } => {
                (Op::TypeVector, vec![self.part(element)?, Literal(count)])
            }
            Type::Matrix { count, column } => {
                (Op::TypeMatrix, vec![self.part(column)?, Literal(count)])
            }
            Type::Image(sampled, image) => (
                Op::TypeImage,
                [self.part(sampled)?].into_iter().chain(image.fields().map(Literal)).collect(),
            ),
            Type::SampledImage(image) => (Op::TypeSampledImage, vec![self.part(image)?]),
            Type::CooperativeMatrix { rows, columns, element, scope, role } => {
                let mut operands = vec![self.part(element)?];
                for value in [scope as u32, rows, columns, role as u32] {
                    operands.push(self.count(value)?);
                }
                (Op::TypeCooperativeMatrixKHR, operands)
            }
            Type::Array { count, element, stride } => return self.array(count, element, stride),
            Type::Pointer(pointee, class) => return self.pointer(pointee, class),
            Type::Struct { ref name, ref members, ref decorations } => {
                return self.structure(ty, name.as_deref(), members, decorations);
            }
        };
        self.module.plain(op, operands)
    }

    fn array(&mut self, count: Option<u32>, element: TypeId, stride: Option<u32>) -> Result<Id> {
        let mut operands = vec![self.part(element)?];
        operands.extend(count.map(|count| self.count(count)).transpose()?);
        let op = if count.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
        let notes = stride.map(|stride| Note::new(Decoration::ArrayStride, Some(stride)));
        self.module.declare_apart(Instruction::new(op, operands), notes.into_iter().collect())
    }

    fn pointer(&mut self, pointee: TypeId, class: StorageClass) -> Result<Id> {
        if let Some(waiting) = self.open.get_mut(&pointee) {
            let id = self.module.forward_pointer(class)?;
            waiting.push(id);
            return Ok(id);
        }
        let operands = [Operand::Literal(class as u32), self.part(pointee)?];
        self.module.declare_apart(Instruction::new(Op::TypePointer, operands), Vec::new())
    }

    fn structure(
        &mut self,
        ty: TypeId,
        name: Option<&str>,
        members: &[Member],
        own: &[Decorated],
    ) -> Result<Id> {
        ensure!(self.open.insert(ty, Vec::new()).is_none(), StructName, "it contains itself");
        let operands =
            members.iter().map(|member| self.part(member.ty)).collect::<Result<Vec<_>>>()?;
        let is_plain = own.iter().all(|&one| one == (Decoration::Block, None)) && own.len() < 2;
        ensure!(is_plain, Layout, "a struct has no decoration but one `Block`");
        let is_block = self.blocks.contains(&ty) || !own.is_empty();
        let mut notes = Vec::from_iter(is_block.then(|| Note::new(Decoration::Block, None)));
        for (at, member) in members.iter().enumerate() {
            check_decorations(&member.decorations)?;
            let offset = member.offset.map(|offset| (Decoration::Offset, Some(offset)));
            let all = offset.iter().chain(&member.decorations);
            notes.extend(all.map(|&(decoration, value)| Note::member(at, decoration, value)));
        }
        let id = self.module.declare_apart(Instruction::new(Op::TypeStruct, operands), notes)?;
        name.iter().for_each(|name| self.module.name(id, name));
        for pointer in self.open.remove(&ty).unwrap_or_default() {
            self.module.complete(pointer, id);
        }
        Ok(id)
    }

    fn variable(&mut self, place: usize, pointer: Id) -> Result<()> {
        use StorageClass::*;
        let notes = match self.module.storage_class(pointer) {
            None | Some(Function | Generic | PhysicalStorageBuffer | CodeSectionINTEL) => {
                return Ok(());
            }
            Some(Uniform | StorageBuffer | UniformConstant) if self.module.is_vulkan() => vec![
                Note::new(Decoration::DescriptorSet, Some(0)),
                Note::new(Decoration::Binding, Some(place as u32)),
            ],
            Some(_) => Vec::new(),
        };
        let id = self.module.variable(pointer, None, notes)?;
        self.module.name(id, &format!("g{place}"));
        Ok(())
    }

    fn entry_point(&mut self) -> Result<()> {
        let module = &mut self.module;
        let void = module.plain(Op::TypeVoid, [])?;
        let signature = Operand::Id(module.plain(Op::TypeFunction, [Operand::Id(void)])?);
        let head = Instruction::typed(Op::Function, void, [Operand::Literal(0), signature]);
        let function = module.number(head, Vec::new())?;
        let label = Some(module.number(Instruction::new(Op::Label, []), Vec::new())?);
        let (parameters, calls, end) =
            (Vec::new(), Vec::new(), Some(Instruction::new(Op::Return, [])));
        module.name(function, "main");
        module
            .add_function(Body { function, parameters, label, calls, end, is_entry_point: true })
            .map(drop)
    }
}

fn check_decorations(decorations: &[Decorated]) -> Result<()> {
    use Decoration::*;
    for &(decoration, value) in decorations {
        match (decoration, value) {
            (MatrixStride, Some(_)) | (RelaxedPrecision | RowMajor | ColMajor, None) => {}
            (Volatile | Coherent | NonWritable | NonReadable, None) => {}
            _ => {
                return Err(
                    Rule::Layout.error(format!("a member cannot have {decoration:?} in this form"))
                );
            }
        }
    }
    let mut kinds: Vec<_> = decorations
        .iter()
        .map(|&(kind, _)| if kind == RowMajor { ColMajor } else { kind })
        .collect();
    kinds.sort_unstable();
    ensure!(
        kinds.windows(2).all(|pair| pair[0] != pair[1]),
        Layout,
        "a member's decorations repeat or conflict"
    );
    Ok(())
}
