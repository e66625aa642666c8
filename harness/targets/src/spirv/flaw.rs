//! Whether a unit is whole as data, which a stored or shrunk one need not be.

use bitparity_model::types::{Type, TypeId};
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::rules::Rules;
use super::unit::{bits, element};
use super::{Constant, Function, Global, Linkage, Unit};

impl Unit {
    /// What is wrong with it as data, if anything. Whether SPIR-V can express it is for the sides.
    pub(super) fn flaw(&self) -> Option<&'static str> {
        let is_word = |name: &String| {
            name.starts_with("SPV_") && name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
        };
        let is_callable = |(callee, arguments): (usize, &[Constant])| {
            self.functions
                .get(callee)
                .is_some_and(|f| !f.entry && f.parameters.len() == arguments.len())
        };
        let is_plain = |linkage| matches!(linkage, Linkage::External | Linkage::Hidden);
        let looks_back = |(at, global): (usize, &Global)| {
            global
                .initializer
                .iter()
                .flat_map(Constant::nested)
                .all(|c| !matches!(*c, Constant::Global(other) if other >= at))
        };
        // A function's type depends on what it returns, so an initializer may not lead back to itself.
        let returns_address =
            |function: &Function| function.result.iter().any(|result| result.value.holds_address());
        let is_tangled = |c: &Constant| matches!(*c, Constant::Function(at) if returns_address(&self.functions[at]));
        let mut parameters = self.functions.iter().flat_map(|function| &function.parameters);
        Some(if !self.extensions.iter().all(is_word) {
            "an extension's name is SPV_ and then letters, digits and _"
        } else if self.clone().type_slots().any(|id| id.index() >= self.types.len()) {
            "a type is not in the table"
        } else if !self.calls().all(is_callable) {
            "a call has no such callee, or the wrong number of arguments"
        } else if !self.constants().all(|(ty, constant)| self.fits(ty, constant)) {
            "a constant does not fit its type"
        } else if !self.globals.iter().enumerate().all(looks_back) {
            "an initializer names a global that does not come before it"
        } else if self
            .constants()
            .any(|(_, constant)| constant.nested().into_iter().any(is_tangled))
        {
            "a function that is pointed to returns an address"
        } else if self.calls().flat_map(|(_, arguments)| arguments).any(Constant::holds_address) {
            "an argument holds an address"
        } else if self.globals.iter().any(|g| g.initializer.is_none() && !is_plain(g.linkage))
            || self.functions.iter().any(|f| {
                f.declared && (f.entry || f.linkage != Linkage::External || !f.steps.is_empty())
            })
        {
            "a declaration has the linkage or the body of a definition"
        } else if !self.resources.is_empty() && self.rules() != Rules::VulkanScalarRelaxed {
            "only a shader with an entry point and no linkage has resources"
        } else if parameters
            .any(|p| p.pointee.is_some() && !matches!(self.ty(p.ty), Type::Pointer(_)))
        {
            "a parameter with a pointee is no pointer"
        } else {
            return None;
        })
    }

    fn fits(&self, ty: TypeId, constant: &Constant) -> bool {
        let ty = self.ty(ty);
        match constant {
            Constant::Null | Constant::Undef | Constant::Poison => true,
            Constant::Bits(value) => {
                bits(ty).is_some_and(|bits| value.checked_shr(bits).unwrap_or(0) == 0)
            }
            Constant::Global(at) => {
                self.globals.get(*at).is_some_and(|g| *ty == Type::Pointer(g.space))
            }
            Constant::Function(at) => *at < self.functions.len() && *ty == Type::Pointer(9),
            Constant::Aggregate(parts) => {
                let count = match ty {
                    Type::Struct { fields, .. } => fields.len() as u64,
                    Type::Vector { count, .. } => (*count).into(),
                    Type::Array { count, .. } => *count,
                    _ => return false,
                };
                let fits = |(at, part)| element(ty, at).is_some_and(|ty| self.fits(ty, part));
                count == parts.len() as u64 && parts.iter().enumerate().all(fits)
            }
        }
    }

    pub(super) fn deserialize_checked<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Self, D::Error> {
        let unit = Self::deserialize(from)?;
        unit.flaw().map_or(Ok(unit), |flaw| Err(D::Error::custom(flaw)))
    }
}
