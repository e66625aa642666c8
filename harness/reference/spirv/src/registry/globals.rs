//! Global variables and resources.

use bitparity_ir::{Type, TypeId};
use spirv::{Decoration, LinkageType, Op, StorageClass};

use super::linkage::Linkage;
use super::lower::storage_class;
use super::{Constant, Registry};
use crate::error::{Result, ensure};
use crate::module::Note;
use crate::{Extension, Id, Operand, Rule};

/// A global variable.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Global {
    /// Its name, which no other symbol has.
    pub name: String,
    /// The type of what it holds.
    pub ty: TypeId,
    /// The address space that stands for its storage class.
    pub address_space: u32,
    /// Who else sees it.
    pub linkage: Linkage,
    /// Whether it is never written. Only a kernel says so.
    pub is_constant: bool,
    /// Its alignment in bytes. Only a kernel says so.
    pub alignment: Option<u32>,
    /// Its value; none for a declaration.
    pub initializer: Option<Constant>,
}

impl Global {
    /// The declaration of an external variable.
    pub fn new(name: &str, ty: TypeId, address_space: u32) -> Self {
        let (name, linkage) = (name.into(), Linkage::External);
        Self {
            name,
            ty,
            address_space,
            linkage,
            is_constant: false,
            alignment: None,
            initializer: None,
        }
    }
}

impl Registry {
    /// Declares a global variable. Its type is [the one that its initializer shows](Self::deduce).
    pub fn global(&mut self, global: &Global) -> Result<Id> {
        self.symbol(&global.name, |registry| registry.define(global))
    }

    /// Declares the variable that Vulkan binds to a buffer, an image or a sampler.
    pub fn resource(&mut self, name: &str, ty: TypeId, set: u32, binding: u32) -> Result<Id> {
        self.symbol(name, |registry| {
            ensure!(!registry.module.is_kernel(), Environment, "a binding is only for shaders");
            let lowered = registry.lower(ty)?;
            let pointer = match registry.module[lowered].op {
                Op::TypePointer => lowered,
                _ => registry.module.pointer(StorageClass::UniformConstant, lowered)?,
            };
            let notes = [(Decoration::DescriptorSet, set), (Decoration::Binding, binding)];
            let notes = notes.map(|(decoration, value)| Note::new(decoration, Some(value)));
            Ok((registry.module.variable(pointer, None, notes.into())?, ty))
        })
    }

    fn symbol(
        &mut self,
        name: &str,
        define: impl FnOnce(&mut Self) -> Result<(Id, TypeId)>,
    ) -> Result<Id> {
        self.check_symbol(name, Rule::Variable)?;
        let (id, ty) =
            self.attempt(define).map_err(|error| error.at(|| format!("the variable {name:?}")))?;
        self.record(id, ty, name);
        Ok(id)
    }

    pub(super) fn record(&mut self, symbol: Id, ty: TypeId, name: &str) {
        self.module.name(symbol, name);
        self.symbols.insert(name.into());
        self.tables.element_types.insert(symbol, ty);
        self.tables.attributes.insert(symbol, (ty, name.into()));
    }

    fn define(&mut self, global: &Global) -> Result<(Id, TypeId)> {
        let class = storage_class(&self.module, global.address_space)?;
        let definition =
            global.initializer.as_ref().filter(|_| global.linkage != Linkage::AvailableExternally);
        let own =
            if self.module.is_kernel() { self.without_empty_arrays(global.ty)? } else { global.ty };
        let definition = definition.map(|value| self.refitted(value, [global.ty, own]));
        let definition = definition.as_deref();
        let ty = definition.map_or(Ok(own), |value| self.deduce(own, value))?;
        let pointer = match class {
            StorageClass::PushConstant => {
                let (name, types, integers) = ("spirv.PushConstant".into(), vec![ty], Vec::new());
                let block = self.intern(Type::Target { name, types, integers })?;
                self.pointer(block, class)?
            }
            _ => self.pointer(ty, class)?,
        };
        let value = definition.filter(|value| !value.is_undef());
        let value = value.map(|value| self.build(ty, value, false)).transpose()?;
        let fits = value.is_none_or(|value| self.module[value].ty == self.module.pointee(pointer));
        ensure!(fits, Initializer, "a variable in {class:?} cannot have an initializer");
        let mut notes: Vec<_> =
            self.linkage(&global.name, global.linkage, definition.is_some()).into_iter().collect();
        if self.module.is_kernel() {
            let is_valid = global.alignment.is_none_or(u32::is_power_of_two);
            ensure!(is_valid, Variable, "an alignment must be a power of two");
            notes.extend(global.is_constant.then(|| Note::new(Decoration::Constant, None)));
            notes.extend(
                global
                    .alignment
                    .filter(|&bytes| bytes > 1)
                    .map(|bytes| Note::new(Decoration::Alignment, Some(bytes))),
            );
        }
        Ok((self.module.variable(pointer, value, notes)?, ty))
    }

    pub(super) fn linkage(&self, name: &str, linkage: Linkage, is_defined: bool) -> Option<Note> {
        let kind = match linkage {
            Linkage::Internal => return None,
            _ if !is_defined => LinkageType::Import,
            Linkage::LinkOnceOdr
                if self.module.is_kernel()
                    && self.module.target().allows(Extension::LinkOnceOdr) =>
            {
                LinkageType::LinkOnceODR
            }
            _ => LinkageType::Export,
        };
        let operands = vec![Operand::Text(name.into()), Operand::Literal(kind as u32)];
        Some(Note { member: None, decoration: Decoration::LinkageAttributes, operands })
    }
}
