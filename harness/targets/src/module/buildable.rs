use std::collections::BTreeSet;
use std::ops::Deref;

use bitparity_model::module::{DllStorage, Linkage, Module, Symbol, Value, Visibility};
use bitparity_model::types::Type;
use borsh::{BorshDeserialize, BorshSerialize};
use serde::{Deserialize, Serialize};

use crate::layout::Table;

/// A module that LLVM's API can be asked to build: its types are as in a [`Table`], and its symbols
/// break no rule that only LLVM's parser, or an assertion, checks. The verifier may refuse it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, BorshSerialize, BorshDeserialize)]
#[serde(try_from = "Module")]
pub struct Buildable(Box<Module>);

impl Deref for Buildable {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.0
    }
}

impl TryFrom<Module> for Buildable {
    type Error = String;

    fn try_from(module: Module) -> Result<Self, String> {
        Table::check(&module.types, true)?;
        if module.triple.contains('\0') || module.datalayout.contains('\0') {
            return Err("the triple or the data layout has a zero byte".into());
        }
        if module.functions.iter().any(|function| function.calling_convention > 1023) {
            return Err("a calling convention must be at most 1023".into());
        }
        let mut names = BTreeSet::new();
        for (index, symbol) in module.symbols().enumerate() {
            let Symbol { name, section, linkage, visibility, dll_storage, .. } = symbol;
            let is_local = matches!(linkage, Linkage::Internal | Linkage::Private);
            let why = match module.types.get(symbol.ty.index()) {
                None => "its type is not in the table",
                Some(ty) if !fits(ty, index >= module.variables.len()) => "it cannot have its type",
                _ if name.contains(&0) || section.contains(&0) => "a name has a zero byte",
                _ if !name.is_empty() && !names.insert(name) => "its name is taken",
                _ if symbol.address_space >= 1 << 24 => "its address space must be below 2^24",
                _ if symbol
                    .alignment
                    .is_some_and(|bytes| !bytes.is_power_of_two() || bytes > 1 << 32) =>
                {
                    "its alignment must be a power of two, and at most 2^32"
                }
                _ if is_local
                    && (*visibility, *dll_storage)
                        != (Visibility::Default, DllStorage::Default) =>
                {
                    "it is local, and has a visibility or a DLL storage class"
                }
                _ => continue,
            };
            return Err(format!("symbol {index}: {why}"));
        }
        check_constants(&module)?;
        Ok(Self(Box::new(module)))
    }
}

/// The most parts that a constant may have when its shared parts are written out.
const MAX_WEIGHT: usize = 1 << 20;

/// Each id leads somewhere, and each part has an earlier type than its whole.
fn check_constants(module: &Module) -> Result<(), String> {
    let mut by_type: Vec<_> = module.constants.iter().enumerate().collect();
    by_type.sort_by_key(|(_, constant)| constant.ty);
    let mut weights = vec![None; by_type.len()];
    for (index, constant) in by_type {
        let weight = match &constant.value {
            _ if constant.ty.index() >= module.types.len() => None,
            Value::Aggregate(parts) => parts.iter().map(|part| *weights.get(part.index())?).sum(),
            Value::Variable(at) => module.variables.get(*at as usize).map(|_| 0),
            Value::Function(at) => module.functions.get(*at as usize).map(|_| 0),
            _ => Some(0),
        };
        let weight = weight.filter(|&weight: &usize| weight < MAX_WEIGHT);
        weights[index] = Some(
            1 + weight
                .ok_or_else(|| format!("constant {index} has a wrong id, or is too large"))?,
        );
    }
    match module
        .variables
        .iter()
        .filter_map(|one| one.initializer)
        .all(|id| id.index() < weights.len())
    {
        true => Ok(()),
        false => Err("an initializer is not in the table".into()),
    }
}

/// Whether the API takes this type for a function, or for a variable.
pub(super) fn fits(ty: &Type, is_function: bool) -> bool {
    match ty {
        Type::Function { .. } => is_function,
        Type::Void | Type::Label | Type::Metadata | Type::Token | Type::X86Amx => false,
        _ => !is_function,
    }
}
