//! The module itself.

use super::arena::{Arena, ComdatId, ConstantId, GlobalId, Id, MetadataId, Value};
use super::attributes::AttributeTable;
use super::body::Instruction;
use super::constants::{ConstantKind, Constants};
use super::globals::{Comdat, Global, GlobalKind};
use super::metadata::{Metadata, MetadataTable, NamedMetadata};
use super::origin::Origin;
use crate::records::context;
use crate::records::instructions::Opcode;
use crate::{DataLayout, Error, Release, Text, Type, TypeId, Types};

/// The only version of debug information that LLVM keeps.
pub(crate) const DEBUG_VERSION: u64 = 3;

/// A module of one release of LLVM.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Module {
    /// `source_filename`.
    pub source_filename: Text,
    /// `target triple`.
    pub triple: Text,
    /// `target datalayout`.
    pub data_layout: Text,
    /// `module asm`, each line with its end.
    pub assembly: Text,
    /// The name and the flags of each symbol in that assembly, if a file's symbol table gave them. It
    /// takes an assembler to find them, so without them no symbol table is written.
    pub assembly_symbols: Option<Vec<(Text, u32)>>,
    /// Its types, and its release.
    pub types: Types,
    /// Its globals, in no order. See [`globals_of`](Self::globals_of).
    pub globals: Arena<GlobalId, Global>,
    /// The globals that it holds, in order.
    pub order: Vec<GlobalId>,
    /// Its comdats.
    pub comdats: Arena<ComdatId, Comdat>,
    /// Its constants.
    pub constants: Constants,
    /// Its attributes.
    pub attributes: AttributeTable,
    /// Its metadata.
    pub metadata: MetadataTable,
    /// Its named metadata, in order.
    pub named_metadata: Vec<NamedMetadata>,
    /// The names of the kinds of metadata, used or not.
    pub metadata_kinds: Vec<Text>,
    /// The tags of operand bundles, used or not.
    pub bundle_tags: Vec<Text>,
    /// The names of synchronization scopes, used or not.
    pub sync_scopes: Vec<Text>,
    pub(crate) common: Common,
    /// The record of the data layout.
    pub(crate) layout_origin: Origin,
    /// Of a file that is examined: the record of each type.
    pub(crate) type_origins: Vec<(TypeId, Origin)>,
}

/// The types that instructions have without naming them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Common {
    pub(crate) void: TypeId,
    pub(crate) label: TypeId,
    pub(crate) metadata: TypeId,
    pub(crate) token: TypeId,
    pub(crate) bit: TypeId,
    pub(crate) word: TypeId,
    pub(crate) long: TypeId,
    pub(crate) pointer: TypeId,
    /// `ptr null`.
    pub(crate) null: ConstantId,
}

impl Module {
    /// An empty module.
    pub fn new(release: Release) -> Self {
        let (mut types, mut constants) = (Types::new(release), Constants::default());
        let mut simple = |ty| types.simple(ty);
        let common = Common {
            void: simple(Type::Void),
            label: simple(Type::Label),
            metadata: simple(Type::Metadata),
            token: simple(Type::Token),
            bit: simple(Type::Integer(1)),
            word: simple(Type::Integer(32)),
            long: simple(Type::Integer(64)),
            pointer: simple(Type::Pointer(0)),
            null: constants.leaf(simple(Type::Pointer(0)), ConstantKind::Zero),
        };
        Self {
            source_filename: Text::default(),
            triple: Text::default(),
            data_layout: Text::default(),
            assembly: Text::default(),
            assembly_symbols: None,
            types,
            globals: Arena::default(),
            order: Vec::new(),
            comdats: Arena::default(),
            constants,
            attributes: AttributeTable::default(),
            metadata: MetadataTable::default(),
            named_metadata: Vec::new(),
            metadata_kinds: context::metadata_kinds(release),
            bundle_tags: context::bundle_tags(release),
            sync_scopes: context::sync_scopes(),
            common,
            layout_origin: Origin::default(),
            type_origins: Vec::new(),
        }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.globals.shrink_to_fit();
        self.order.shrink_to_fit();
        self.types.shrink_to_fit();
        self.constants.shrink_to_fit();
    }

    /// Names the record of a type. A mistake may make a second record give the same one.
    pub(crate) fn beside_type(&self, error: Error, ty: TypeId) -> Error {
        let own = self.type_origins.iter().filter(|(own, _)| *own == ty);
        own.take(2).fold(error, |error, (_, origin)| {
            error.beside(
                origin.place(),
                format_args!("this defines the type `{}`", self.types.brief(ty)),
            )
        })
    }

    /// The release whose rules it follows.
    pub fn release(&self) -> Release {
        self.types.release()
    }

    /// Its data layout, parsed.
    pub fn layout(&self) -> Result<DataLayout, Error> {
        DataLayout::parse(&self.data_layout.lossy(), self.release())
            .map_err(|error| Error::new("data-layout", error))
    }

    /// Adds an external declaration, whose address has the type `pointer`.
    pub fn add_global(
        &mut self,
        kind: GlobalKind,
        name: impl Into<Text>,
        ty: TypeId,
        pointer: TypeId,
    ) -> GlobalId {
        let id = self.reserve_global(kind, name.into(), ty, pointer);
        self.order.push(id);
        id
    }

    /// Gives a global its id, and as yet no place.
    pub(crate) fn reserve_global(
        &mut self,
        kind: GlobalKind,
        name: Text,
        ty: TypeId,
        pointer: TypeId,
    ) -> GlobalId {
        let address =
            self.constants.leaf(pointer, ConstantKind::Address(Id::new(self.globals.len())));
        self.globals.push(Global::new(kind, name, ty, address))
    }

    /// The globals of one kind, in order.
    pub fn globals_of(&self, kind: GlobalKind) -> impl Iterator<Item = &Global> {
        self.order.iter().map(|&id| &self.globals[id]).filter(move |global| global.kind == kind)
    }

    /// The variables, functions, aliases and ifuncs, each in order.
    pub fn symbols(&self) -> impl Iterator<Item = &Global> {
        use GlobalKind::{Alias, Function, IFunc, Variable};
        [Variable, Function, Alias, IFunc].into_iter().flat_map(|kind| self.globals_of(kind))
    }

    /// The global with this name. It looks at each in turn.
    pub fn global_named(&self, name: impl AsRef<[u8]>) -> Option<GlobalId> {
        self.order.iter().copied().find(|&id| *self.globals[id].name == *name.as_ref())
    }

    /// The global of which a constant is the address.
    pub fn global_at(&self, address: ConstantId) -> Option<&Global> {
        match self.constants[address].kind {
            ConstantKind::Address(id) => Some(&self.globals[id]),
            _ => None,
        }
    }

    /// The address space of a global.
    pub fn address_space(&self, global: &Global) -> u32 {
        match self.types[self.constants[global.address].ty] {
            Type::Pointer(space) => space,
            _ => 0,
        }
    }

    /// The types of a function type's parameters.
    pub fn parameters(&self, ty: TypeId) -> &[TypeId] {
        match &self.types[ty] {
            Type::Function { parameters, .. } => parameters,
            _ => &[],
        }
    }

    /// The type of an operand in the body of `function`.
    #[inline]
    pub fn type_of(&self, function: &Global, value: Value) -> TypeId {
        match value {
            Value::Constant(id) => self.constants[id].ty,
            Value::Argument(index) => self.parameters(function.ty)[index as usize],
            Value::Instruction(id) => {
                function.body.as_ref().expect("it has a body").instructions[id].ty
            }
            Value::Block(_) => self.common.label,
            Value::Metadata(_) => self.common.metadata,
        }
    }

    /// The callee and the arguments among a call's operands, and then the blocks that it goes on to.
    pub fn split_call<'o>(
        &self,
        call: &Instruction,
        operands: &'o [Value],
    ) -> (&'o [Value], &'o [Value]) {
        let after = operands.iter().skip(1 + self.parameters(call.subject).len());
        let blocks = match call.opcode {
            Opcode::Invoke => operands.len().min(2),
            Opcode::CallBr => {
                after.rev().take_while(|value| matches!(value, Value::Block(_))).count()
            }
            _ => 0,
        };
        operands.split_at(operands.len() - blocks)
    }

    /// The nodes of the named metadata with this name.
    pub fn named(&self, name: &str) -> &[MetadataId] {
        let found = self.named_metadata.iter().find(|named| named.name == name);
        found.map_or(&[], |named| &named.operands)
    }

    /// The lowest word of the module flag with this key, if that is a number.
    pub fn flag(&self, key: &str) -> Option<u64> {
        self.named("llvm.module.flags").iter().find_map(|&flag| {
            let mut operands = self.metadata.operands(flag).skip(1);
            (self.metadata.string(operands.next()??)? == key.as_bytes()).then_some(())?;
            self.constants[self.metadata.constant(operands.next()??)?].kind.low()
        })
    }

    /// Whether its flag names the version of debug information that LLVM keeps.
    pub(crate) fn keeps_debug_info(&self) -> bool {
        self.flag("Debug Info Version") == Some(DEBUG_VERSION)
    }

    /// Whether it is an argument or an instruction as metadata, or a list of values.
    #[inline]
    pub(crate) fn is_local_metadata(&self, id: MetadataId) -> bool {
        match self.metadata[id] {
            Metadata::Value(value) => !matches!(value, Value::Constant(_)),
            Metadata::Arguments(_) => true,
            _ => false,
        }
    }
}
