//! The numbers that types and values get in a file.
//!
//! Symbols come first, and then the constants, each after its parts. The constants are then sorted:
//! integers before all else, by the number of their type, and the more often used first.

use std::cmp::Reverse;

use bitparity_model::module::{ConstantId, Value};
use indexmap::IndexSet;

use crate::module::{Error, Form, Interned};
use crate::{Type, TypeId};

pub(super) struct Numbering {
    pub(super) types: IndexSet<TypeId>,
    /// Those that are not addresses.
    pub(super) constants: Vec<ConstantId>,
    /// By constant: its number, addresses included.
    numbers: Vec<u64>,
}

struct Walk<'a> {
    interned: &'a Interned,
    form: Form,
    types: IndexSet<TypeId>,
    constants: Vec<ConstantId>,
    uses: Vec<u64>,
}

impl Numbering {
    pub(super) fn new(interned: &Interned, form: Form) -> Result<Self, Error> {
        let Interned { module, types, constants, .. } = interned;
        let uses = vec![0; constants.len()];
        let mut walk = Walk { interned, form, types: IndexSet::new(), constants: Vec::new(), uses };
        for (symbol, &address) in module.symbols().zip(&interned.addresses) {
            walk.ty(address)?;
            walk.ty(symbol.ty)?;
        }
        module.variables.iter().filter_map(|v| v.initializer).for_each(|id| walk.constant(id));
        walk.ty(interned.metadata)?;

        let Walk { types: numbered, constants: mut order, uses, .. } = walk;
        let variables = module.variables.len() as u64;
        let address = |id: ConstantId| match constants[id].value {
            Value::Variable(index) => Some(index.into()),
            Value::Function(index) => Some(variables + u64::from(index)),
            _ => None,
        };
        let all = (0..constants.len() as u32).map(ConstantId);
        let mut numbers: Vec<u64> = all.map(|id| address(id).unwrap_or(0)).collect();
        order.retain(|&id| address(id).is_none());
        order.sort_by_key(|&id| {
            let ty = constants[id].ty;
            let scalar = if let Type::Vector { element, .. } = types[ty] { element } else { ty };
            let is_integer = matches!(types[scalar], Type::Integer(_));
            (!is_integer, numbered.get_index_of(&ty), Reverse(uses[id.index()]))
        });
        for (number, id) in (interned.addresses.len() as u64..).zip(&order) {
            numbers[id.index()] = number;
        }
        Ok(Self { types: numbered, constants: order, numbers })
    }

    pub(super) fn ty(&self, id: TypeId) -> u64 {
        self.types.get_index_of(&id).expect("every type in use has a number") as u64
    }

    pub(super) fn value(&self, id: ConstantId) -> u64 {
        self.numbers[id.index()]
    }

    /// The width of a type's number in an abbreviation.
    pub(super) fn type_bits(&self) -> u32 {
        bits_for(self.types.len() as u64)
    }
}

impl Walk<'_> {
    fn ty(&mut self, id: TypeId) -> Result<(), Error> {
        let Interned { types, void, .. } = self.interned;
        if self.types.contains(&id) {
            return Ok(());
        }
        types[id].parts().try_for_each(|part| self.ty(part))?;
        match (&types[id], self.form) {
            (Type::Target { .. }, Form::Stock) if types.is_declared(id) => {
                let own = crate::types::Stored {
                    layout: *void,
                    can_be_global: false,
                    has_zero_init: false,
                };
                let error = Error::from(types.conflict(id, types.stored(id)?, own));
                return Err(error.about(format_args!("LLVM {} cannot store it", types.release())));
            }
            (Type::Target { .. }, Form::Schema | Form::Schemaless) => {
                self.ty(types.stored(id)?.layout)?;
            }
            _ => {}
        }
        self.types.insert(id);
        Ok(())
    }

    /// Its type is a part of its variable's, and so has its number already.
    fn constant(&mut self, id: ConstantId) {
        self.uses[id.index()] += 1;
        if self.uses[id.index()] > 1 {
            return;
        }
        if let Value::Aggregate(parts) = &self.interned.constants[id].value {
            parts.iter().for_each(|&part| self.constant(part));
        }
        self.constants.push(id);
    }
}

/// The bits that a Fixed field needs for the numbers from 0 to `highest`.
pub(super) fn bits_for(highest: u64) -> u32 {
    64 - highest.leading_zeros()
}
