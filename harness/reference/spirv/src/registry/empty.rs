//! A kernel has no runtime arrays. In its variables, a generic pointer stands for an array of no
//! elements.

use std::borrow::Cow;
use std::collections::HashMap;

use bitparity_ir::{Type, TypeId};

use super::{Constant, Registry};
use crate::error::Result;

const GENERIC: Type = Type::Pointer(4);

impl Registry {
    pub(super) fn without_empty_arrays(&mut self, ty: TypeId) -> Result<TypeId> {
        self.replace_empty(ty, &mut HashMap::new())
    }

    fn is_empty_array(&self, ty: TypeId) -> bool {
        matches!(self.types[ty], Type::Array { count, element } if count == 0 || self.is_empty_array(element))
    }

    fn replace_empty(&mut self, ty: TypeId, done: &mut HashMap<TypeId, TypeId>) -> Result<TypeId> {
        if let Some(&new) = done.get(&ty) {
            return Ok(new);
        }
        let mut new = self.types[ty].clone();
        if self.is_empty_array(ty) {
            new = GENERIC;
        } else if matches!(new, Type::Array { .. } | Type::Struct { .. }) {
            for part in new.parts_mut() {
                *part = self.replace_empty(*part, done)?;
            }
        }
        let is_changed = new != self.types[ty];
        if let Type::Struct { name, .. } = &mut new {
            name.take_if(|_| is_changed);
        }
        let new = self.intern(new)?;
        done.insert(ty, new);
        Ok(new)
    }

    /// A constant of the type `old`, for the type `new` that stands for that.
    pub(super) fn refitted<'c>(
        &self,
        constant: &'c Constant,
        [old, new]: [TypeId; 2],
    ) -> Cow<'c, Constant> {
        let part = |at: usize, part| {
            let of = |ty| match &self.types[ty] {
                Type::Struct { fields, .. } => fields.get(at).copied(),
                other => other.parts().next(),
            };
            of(old)
                .zip(of(new))
                .map_or(Cow::Borrowed(part), |types| self.refitted(part, types.into()))
                .into_owned()
        };
        Cow::Owned(match constant {
            _ if old == new || constant.is_undef() => return Cow::Borrowed(constant),
            _ if self.is_empty_array(old) => Constant::Null,
            Constant::Aggregate(parts) => Constant::Aggregate(
                parts.iter().enumerate().map(|(at, one)| part(at, one)).collect(),
            ),
            Constant::Splat(one) => Constant::Splat(part(0, one).into()),
            _ => return Cow::Borrowed(constant),
        })
    }
}
