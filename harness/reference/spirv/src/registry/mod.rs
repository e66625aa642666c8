//! Lowers LLVM's types, constants, globals and functions into one module.

mod builtin;
mod constants;
mod empty;
mod function;
mod functions;
mod globals;
mod linkage;
mod lower;
mod names;

use std::collections::{BTreeSet, HashMap};

use bitparity_ir::{DataLayout, Layouts, Release, Type, TypeId, Types};
pub use constants::Constant;
use function::Functions;
pub use function::{Function, Passing, Role};
pub use globals::Global;
pub use linkage::Linkage;
use lower::{Lowered, Lowering};
use spirv::{Capability, StorageClass};

use crate::error::{Result, ensure};
use crate::{Environment, Id, Module, Rule, Target};

/// The target extension type with which LLVM's back end gives a pointer its pointee.
const TYPED_POINTER: &str = "spirv.$TypedPointerType";

/// The types, constants, variables and functions of one module, each declared once.
///
/// A method that fails leaves the module as it was. One that takes an id panics if it is not of
/// this registry.
#[derive(Clone, Debug)]
pub struct Registry {
    types: Types,
    data_layout: DataLayout,
    module: Module,
    lowered: Lowered,
    functions: Functions,
    symbols: BTreeSet<String>,
    tables: SideTables,
}

/// What a compiler has learnt about values that LLVM's types do not say. The registry fills in
/// what it learns itself, and reads `element_types` for the type of an address.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SideTables {
    /// For a pointer, a variable or a function: what it points to.
    pub element_types: HashMap<Id, TypeId>,
    /// For an aggregate that holds addresses: its type with typed pointers.
    pub composite_types: HashMap<Id, TypeId>,
    /// For a function that returns a pointer: that pointer, typed.
    pub return_types: HashMap<Id, TypeId>,
    /// For a function that returns an aggregate, which instruction selection replaces with a
    /// scalar: the aggregate.
    pub replaced_returns: HashMap<Id, TypeId>,
    /// For a value: its type and name in the source.
    pub attributes: HashMap<Id, (TypeId, String)>,
}

impl Registry {
    /// An empty registry, with the types of LLVM 22.
    pub fn new(target: Target) -> Self {
        let release: Release = "22".parse().expect("22 is a release");
        // The back end's layouts, less what is the default or has no bearing on types.
        let layout = match target.environment() {
            Environment::Spirv32 => "e-p:32:32-i64:64",
            _ => "e-i64:64",
        };
        Self {
            types: Types::new(release),
            data_layout: DataLayout::parse(layout, release).expect("both are valid"),
            module: Module::new(target),
            lowered: Lowered::default(),
            functions: Functions::default(),
            symbols: BTreeSet::new(),
            tables: SideTables::default(),
        }
    }

    /// The module so far.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// The LLVM types that it knows.
    pub fn types(&self) -> &Types {
        &self.types
    }

    /// Its side tables.
    pub fn tables(&self) -> &SideTables {
        &self.tables
    }

    /// Its side tables, to be added to.
    pub fn tables_mut(&mut self) -> &mut SideTables {
        &mut self.tables
    }

    /// Makes an LLVM type known, without lowering it.
    pub fn intern(&mut self, ty: Type) -> Result<TypeId> {
        self.types.intern(ty).map_err(|error| Rule::NoSuchType.error(error.to_string()))
    }

    /// The same, from LLVM's syntax.
    pub fn parse(&mut self, text: &str) -> Result<TypeId> {
        self.types
            .parse(text, &self.data_layout)
            .map_err(|error| Rule::Syntax.error(error.to_string()))
    }

    /// The LLVM type of a pointer to `pointee`. A plain `ptr` is lowered as one to `i8`.
    pub fn typed_pointer(&mut self, pointee: TypeId, address_space: u32) -> Result<TypeId> {
        let (name, types, integers) = (TYPED_POINTER.into(), vec![pointee], vec![address_space]);
        self.intern(Type::Target { name, types, integers })
    }

    /// Says that a `ptr` in a struct points to a struct: to the same one, or to one that leads back
    /// to it. That field is lowered through an `OpTypeForwardPointer`.
    pub fn link(&mut self, structure: TypeId, field: usize, pointee: TypeId) -> Result<()> {
        let is_pointer = |field: &TypeId| matches!(self.types[*field], Type::Pointer(_));
        let has_field = matches!(&self.types[structure], Type::Struct { fields, .. } if fields.get(field).is_some_and(is_pointer));
        ensure!(
            has_field,
            Element,
            "`{}` has no pointer as field {field}",
            self.types.brief(structure)
        );
        let is_struct = matches!(self.types[pointee], Type::Struct { .. });
        ensure!(is_struct, Element, "a forward pointer must point to a struct");
        ensure!(
            !self.lowered.has(structure),
            Element,
            "`{}` is already lowered",
            self.types.brief(structure)
        );
        self.lowered.links.insert((structure, field), pointee);
        Ok(())
    }

    /// The `OpType` for an LLVM type.
    pub fn lower(&mut self, ty: TypeId) -> Result<Id> {
        self.attempt(|registry| registry.lowering(|lowering| lowering.ty(ty, false)))
    }

    /// The type of a pointer to an LLVM type. In a buffer's storage class, the pointee has offsets
    /// and strides.
    pub fn pointer(&mut self, pointee: TypeId, class: StorageClass) -> Result<Id> {
        self.attempt(|registry| registry.lowering(|lowering| lowering.pointer(pointee, class)))
    }

    /// The LLVM type that was first lowered to `id`.
    pub fn llvm_type(&self, id: Id) -> Option<TypeId> {
        self.lowered.origins.get(&id).copied()
    }

    /// Declares what an inline type needs: the registry knows that only for its own types.
    pub fn require(&mut self, capability: Capability, extension: Option<&str>) -> Result<()> {
        self.module.require(capability, extension)
    }

    fn lowering(&mut self, step: impl FnOnce(&mut Lowering<'_>) -> Result<Id>) -> Result<Id> {
        let (types, layouts) = (&self.types, Layouts::new(&self.types, &self.data_layout));
        let (module, lowered) = (&mut self.module, &mut self.lowered);
        let mut lowering = Lowering {
            types,
            layouts,
            module,
            lowered,
            pending: Vec::new(),
            forward: HashMap::new(),
        };
        let id = step(&mut lowering)?;
        lowering.complete_pointers()?;
        Ok(id)
    }

    /// Runs `step`, and takes back its types and constants if it fails.
    fn attempt<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (mark, bound, lowered) = (self.module.mark(), self.module.bound(), self.lowered.mark());
        step(self).inspect_err(|_| {
            self.module.rewind(mark);
            self.lowered.rewind(lowered, bound);
        })
    }

    fn check_symbol(&self, name: &str, rule: Rule) -> Result<()> {
        match self.symbols.contains(name) {
            true => Err(rule.error(format!("the name {name:?} is taken"))),
            false => Ok(()),
        }
    }
}
