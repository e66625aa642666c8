//! From LLVM's types to `OpType` instructions.

use std::borrow::Cow;
use std::collections::HashMap;

use bitparity_ir::{Layout, Layouts, Name, Type, TypeId, Types};
use spirv::{Decoration, FPEncoding, Op, StorageClass};

use crate::error::{Result, ensure};
use crate::module::Note;
use crate::{Extension, Id, Instruction, Module, Operand, Rule};

/// A type, and whether it has offsets and strides.
type Key = (TypeId, bool);

/// What has been lowered so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Lowered {
    ids: HashMap<Key, Id>,
    /// The keys of `ids`, oldest first.
    journal: Vec<Key>,
    pub(super) origins: HashMap<Id, TypeId>,
    /// The struct that a struct's field points to.
    pub(super) links: HashMap<(TypeId, usize), TypeId>,
}

impl Lowered {
    pub(super) fn has(&self, ty: TypeId) -> bool {
        [false, true].iter().any(|&explicit| self.ids.contains_key(&(ty, explicit)))
    }

    pub(super) fn mark(&self) -> usize {
        self.journal.len()
    }

    /// Forgets what was lowered since `mark`, when the id bound was `bound`.
    pub(super) fn rewind(&mut self, mark: usize, bound: u32) {
        for key in self.journal.drain(mark..) {
            if let Some(id) = self.ids.remove(&key).filter(|id| id.get() >= bound) {
                self.origins.remove(&id);
            }
        }
    }
}

pub(super) struct Lowering<'r> {
    pub(super) types: &'r Types,
    pub(super) layouts: Layouts<'r>,
    pub(super) module: &'r mut Module,
    pub(super) lowered: &'r mut Lowered,
    /// Forward pointers that still lack their pointees.
    pub(super) pending: Vec<(Id, StorageClass, TypeId)>,
    pub(super) forward: HashMap<(StorageClass, TypeId), Id>,
}

/// Whether what lives in this storage class has offsets and strides.
pub(super) fn has_layout(class: StorageClass) -> bool {
    use StorageClass::*;
    matches!(class, Uniform | StorageBuffer | PushConstant | PhysicalStorageBuffer)
}

/// The storage class of one of the back end's address spaces.
pub(super) fn storage_class(module: &Module, space: u32) -> Result<StorageClass> {
    use StorageClass::*;
    let has_usm = module.target().allows(Extension::UsmStorageClasses);
    Ok(match space {
        0 => Function,
        5 if has_usm => DeviceOnlyALTERA,
        6 if has_usm => HostOnlyALTERA,
        1 | 5 | 6 => CrossWorkgroup,
        2 => UniformConstant,
        3 => Workgroup,
        4 => Generic,
        7 => Input,
        8 => Output,
        9 => CodeSectionINTEL,
        10 => Private,
        11 => StorageBuffer,
        12 => Uniform,
        13 => PushConstant,
        _ => {
            return Err(
                Rule::AddressSpace.error(format!("address space {space} is no storage class"))
            );
        }
    })
}

impl Lowering<'_> {
    /// Lowers a type; if `explicit`, with offsets and strides.
    pub(super) fn ty(&mut self, ty: TypeId, explicit: bool) -> Result<Id> {
        let key = (ty, explicit);
        if let Some(&id) = self.lowered.ids.get(&key) {
            return Ok(id);
        }
        let types = self.types;
        let id = self
            .create(ty, explicit)
            .map_err(|error| error.at(|| format!("`{}`", types.brief(ty))))?;
        self.lowered.ids.insert(key, id);
        self.lowered.journal.push(key);
        self.lowered.origins.entry(id).or_insert(ty);
        Ok(id)
    }

    fn create(&mut self, ty: TypeId, explicit: bool) -> Result<Id> {
        let float =
            |module: &mut Module, bits| module.plain(Op::TypeFloat, [Operand::Literal(bits)]);
        match &self.types[ty] {
            Type::Void => self.module.plain(Op::TypeVoid, []),
            Type::Integer(1) => self.module.plain(Op::TypeBool, []),
            Type::Integer(bits) => self.module.integer(self.width(*bits), false),
            Type::Half => float(self.module, 16),
            Type::Float => float(self.module, 32),
            Type::Double => float(self.module, 64),
            Type::Bfloat => self
                .module
                .plain(Op::TypeFloat, [16, FPEncoding::BFloat16KHR as u32].map(Operand::Literal)),
            Type::X86Fp80 | Type::Fp128 | Type::PpcFp128 => {
                Err(Rule::FloatFormat.error("SPIR-V has no float of more than 64 bits"))
            }
            Type::Pointer(space) => {
                let (class, byte) =
                    (storage_class(self.module, *space)?, self.module.integer(8, false)?);
                self.module.pointer(class, byte)
            }
            Type::Vector { count: 1, element, scalable: false } => self.ty(*element, explicit),
            Type::Vector { count, element, scalable: false } => {
                let operands = [Operand::Id(self.ty(*element, false)?), Operand::Literal(*count)];
                self.module.plain(Op::TypeVector, operands)
            }
            Type::Array { count, element } => self.array(*count, *element, explicit),
            Type::Struct { .. } => {
                let offsets =
                    explicit.then(|| self.layout(ty)).transpose()?.map(|layout| layout.offsets);
                self.structure(ty, offsets.as_deref(), Vec::new())
            }
            Type::Opaque(name) => {
                self.module.plain(Op::TypeOpaque, [Operand::Text(text_of(name).into())])
            }
            Type::Function { result, parameters, variadic } => {
                ensure!(!variadic, Variadic, "SPIR-V has no variadic function");
                let parts = [result].into_iter().chain(parameters);
                let operands = parts.map(|&part| self.ty(part, false).map(Operand::Id));
                let operands = operands.collect::<Result<Vec<_>>>()?;
                self.module.plain(Op::TypeFunction, operands)
            }
            Type::Target { name, types, integers } => self.builtin(&name.lossy(), types, integers),
            _ => Err(Rule::NoSuchType.error("SPIR-V has no such type")),
        }
    }

    /// An integer is widened to the next of 8, 16, 32 and 64 bits, unless an extension has its own.
    fn width(&self, bits: u32) -> u32 {
        let allows = |extension| self.module.target().allows(extension);
        let is_kept =
            allows(Extension::ArbitraryPrecisionIntegers) || bits == 4 && allows(Extension::Int4);
        if is_kept || bits > 64 { bits } else { bits.next_power_of_two().max(8) }
    }

    pub(super) fn pointer(&mut self, pointee: TypeId, class: StorageClass) -> Result<Id> {
        let pointee = self.ty(pointee, has_layout(class))?;
        self.module.pointer(class, pointee)
    }

    pub(super) fn layout(&mut self, ty: TypeId) -> Result<Layout> {
        self.layouts.of(ty).map_err(|error| Rule::Layout.error(error.to_string()))
    }

    /// An array of no elements is a runtime array.
    fn array(&mut self, count: u64, element: TypeId, explicit: bool) -> Result<Id> {
        let mut operands = vec![Operand::Id(self.ty(element, explicit)?)];
        if count > 0 {
            operands.push(Operand::Id(self.module.count(count)?));
        }
        let stride = explicit.then(|| self.stride(element)).transpose()?;
        let notes = stride.map(|stride| Note::new(Decoration::ArrayStride, Some(stride)));
        let op = if count > 0 { Op::TypeArray } else { Op::TypeRuntimeArray };
        self.module.declare(Instruction::new(op, operands), notes.into_iter().collect())
    }

    /// Vectors follow each other with no padding, as in HLSL's structured buffers.
    fn stride(&mut self, element: TypeId) -> Result<u32> {
        let bytes = match self.types[element] {
            Type::Vector { count, element, .. } => {
                self.layout(element)?.alloc_bytes * u64::from(count)
            }
            _ => self.layout(element)?.alloc_bytes,
        };
        word(bytes)
    }

    /// Lowers a struct, with these offsets if any and these further decorations.
    pub(super) fn structure(
        &mut self,
        ty: TypeId,
        offsets: Option<&[u64]>,
        mut notes: Vec<Note>,
    ) -> Result<Id> {
        let Type::Struct { name, fields, packed } = &self.types[ty] else {
            return Err(Rule::Parameters.error("its type parameter must be a struct"));
        };
        let mut members = Vec::with_capacity(fields.len());
        for (at, &field) in fields.iter().enumerate() {
            members.push(Operand::Id(
                match (self.lowered.links.get(&(ty, at)), &self.types[field]) {
                    (Some(&pointee), Type::Pointer(space)) => self.linked(pointee, *space)?,
                    _ => self.ty(field, offsets.is_some())?,
                },
            ));
        }
        for (at, &offset) in offsets.unwrap_or_default().iter().enumerate() {
            notes.push(Note::member(at, Decoration::Offset, Some(word(offset)?)));
        }
        if *packed && self.module.is_kernel() {
            notes.push(Note::new(Decoration::CPacked, None));
        }
        let id = self.module.declare(Instruction::new(Op::TypeStruct, members), notes)?;
        name.iter().for_each(|name| self.module.name(id, &text_of(name)));
        Ok(id)
    }

    /// A pointer to a struct that may be the one being lowered, or hold it.
    fn linked(&mut self, pointee: TypeId, space: u32) -> Result<Id> {
        let class = storage_class(self.module, space)?;
        if self.lowered.ids.contains_key(&(pointee, has_layout(class))) {
            return self.pointer(pointee, class);
        }
        if let Some(&id) = self.forward.get(&(class, pointee)) {
            return Ok(id);
        }
        let id = self.module.forward_pointer(class)?;
        self.forward.insert((class, pointee), id);
        self.pending.push((id, class, pointee));
        Ok(id)
    }

    pub(super) fn complete_pointers(&mut self) -> Result<()> {
        while let Some((pointer, class, pointee)) = self.pending.pop() {
            let pointee = self.ty(pointee, has_layout(class))?;
            self.module.complete(pointer, pointee);
        }
        Ok(())
    }
}

/// A string of SPIR-V is UTF-8.
fn text_of(name: &Name) -> Cow<'_, str> {
    match name {
        Name::Text(text) => text.lossy(),
        Name::Number(_) => "".into(),
    }
}

fn word(bytes: u64) -> Result<u32> {
    u32::try_from(bytes).map_err(|_| Rule::Limit.error(format!("{bytes} bytes do not fit 32 bits")))
}
