//! A module in which equal things are one thing, as they are in LLVM, and which has been verified.

use std::collections::HashMap;

use bitparity_model::module::{Linkage, Module, Symbol, TargetInfo, Visibility};

use super::constants::Constants;
use super::{Error, Place};
use crate::release::Rule;
use crate::spelling::{Quoted, clipped};
use crate::types::{Stored, deeper};
use crate::{DataLayout, Release, Type, TypeError, TypeId, Types};

pub(crate) struct Interned {
    /// Its ids are those of the tables below; its own tables are empty.
    pub(super) module: Module,
    pub(super) types: Types,
    pub(super) constants: Constants,
    pub(super) data_layout: DataLayout,
    /// For each symbol, the type of its address.
    pub(super) addresses: Vec<TypeId>,
    pub(super) void: TypeId,
    pub(super) metadata: TypeId,
}

impl Interned {
    /// Only [`new`](Self::new), which goes on to verify it, may call this.
    pub(super) fn unverified(plain: &Module, release: Release) -> Result<Self, Error> {
        let data_layout = DataLayout::parse(&plain.datalayout, release)
            .map_err(|error| Error::new("data-layout", error))?;
        let mut types = Types::new(release);
        let [void, metadata] = [types.intern(Type::Void)?, types.intern(Type::Metadata)?];
        let mut importer = Importer::new(plain, &mut types)?;
        let ids = (0..plain.types.len()).map(|index| importer.import(TypeId(index as u32), 0));
        let ids = ids.collect::<Result<Vec<_>, _>>()?;

        let mut module = Module::default();
        module.source_filename.clone_from(&plain.source_filename);
        module.triple.clone_from(&plain.triple);
        module.variables.clone_from(&plain.variables);
        module.functions.clone_from(&plain.functions);
        let mut addresses = Vec::new();
        for (index, symbol) in module.symbols_mut().enumerate() {
            let ty = ids.get(symbol.ty.index()).ok_or(TypeError::NoSuchPart(symbol.ty));
            let both =
                ty.and_then(|&ty| Ok((ty, types.intern(Type::Pointer(symbol.address_space))?)));
            let (ty, address) = both.map_err(|error| at_symbol(index, symbol, error.into()))?;
            symbol.ty = ty;
            symbol.dso_local |= implies_dso_local(symbol);
            addresses.push(address);
        }
        let mut constants = Constants::default();
        let mut importer = constants.importer(plain, &ids, &addresses, &types);
        for (index, variable) in module.variables.iter_mut().enumerate() {
            if let Some(initializer) = &mut variable.initializer {
                *initializer = (importer.import(*initializer, variable.symbol.ty))
                    .map_err(|error| at_symbol(index, &variable.symbol, error))?;
            }
        }
        Ok(Self { module, types, constants, data_layout, addresses, void, metadata })
    }
}

impl Types {
    /// The types of a module, and the id of each that is valid in `release`.
    pub fn of_module(module: &Module, release: Release) -> (Self, Vec<Option<TypeId>>) {
        let mut types = Self::new(release);
        let mut importer = Importer::new(module, &mut types).ok();
        let ids =
            (0..module.types.len() as u32).map(|id| importer.as_mut()?.import(TypeId(id), 0).ok());
        let ids = ids.collect();
        (types, ids)
    }
}

pub(crate) fn is_local(symbol: &Symbol) -> bool {
    matches!(symbol.linkage, Linkage::Internal | Linkage::Private)
}

pub(super) fn implies_dso_local(symbol: &Symbol) -> bool {
    is_local(symbol)
        || (symbol.visibility != Visibility::Default && symbol.linkage != Linkage::ExternWeak)
}

pub(super) fn at_symbol(index: usize, symbol: &Symbol, error: Error) -> Error {
    let error = error.at(Place::Symbol(index));
    match symbol.name.as_str() {
        "" => error.about("a symbol with no name"),
        name => error.about(format_args!("@{}", clipped(Quoted(name)))),
    }
}

/// Interns a plain table, whose types may come in any order.
struct Importer<'a> {
    plain: &'a [Type],
    infos: HashMap<TypeId, &'a TargetInfo>,
    types: &'a mut Types,
    /// A type that is entered but not done has no id yet.
    entered: Vec<Option<Option<TypeId>>>,
}

impl<'a> Importer<'a> {
    fn new(module: &'a Module, types: &'a mut Types) -> Result<Self, Error> {
        let mut infos = HashMap::new();
        for info in &module.target_infos {
            let is_target = matches!(module.types.get(info.of.index()), Some(Type::Target { .. }));
            if !is_target || infos.insert(info.of, info).is_some() {
                let message = format!("type {} is no target type, or has fields twice", info.of.0);
                return Err(Error::new("target-field", message));
            }
        }
        Ok(Self { plain: &module.types, infos, types, entered: vec![None; module.types.len()] })
    }

    fn import(&mut self, id: TypeId, depth: usize) -> Result<TypeId, Error> {
        let entered = self.entered.get_mut(id.index()).ok_or(TypeError::NoSuchPart(id))?;
        let depth = match entered {
            Some(Some(done)) => return Ok(*done),
            Some(None) if self.types.release().has(Rule::RecursiveStructs) => {
                return Err(Error::not_modelled("a type that contains itself"));
            }
            Some(None) => {
                return Err(Error::new("recursive", format!("type {} contains itself", id.0)));
            }
            None => deeper(depth)?,
        };
        *entered = Some(None);
        let mut ty = self.plain[id.index()].clone();
        for part in ty.parts_mut() {
            *part = self.import(*part, depth)?;
        }
        let done = match self.infos.get(&id).copied() {
            Some(&TargetInfo { layout, can_be_global, has_zero_init, .. }) => {
                let layout = self.import(layout, depth)?;
                self.types.declare(ty, Stored { layout, can_be_global, has_zero_init })
            }
            None => self.types.intern(ty),
        }?;
        self.entered[id.index()] = Some(Some(done));
        Ok(done)
    }
}
