//! Overload types as they are spelled in an intrinsic's name.

use super::OverloadError;
use crate::limits::MANGLED_BYTES;
use crate::{Name, Type, TypeId, Types};

/// The name of the intrinsic `base` with these overload types.
///
/// A struct that has only a number cannot be spelled. LLVM then appends a number that is unique in
/// the module, and this gives the first of them, `.0`.
pub fn mangle(base: &str, types: &Types, overloads: &[TypeId]) -> Result<String, OverloadError> {
    let Mangled { name, is_numbered } = Mangled::new(base, types, overloads)?;
    Ok(if is_numbered { name + ".0" } else { name })
}

pub(super) struct Mangled {
    name: String,
    /// Whether a number must follow.
    is_numbered: bool,
}

impl Mangled {
    pub(super) fn new(
        base: &str,
        types: &Types,
        overloads: &[TypeId],
    ) -> Result<Self, OverloadError> {
        let mut mangled = Self { name: base.into(), is_numbered: false };
        mangled.each(".", types, overloads)?;
        Ok(mangled)
    }

    pub(super) fn is(&self, name: &str) -> bool {
        let is_number = |text: &str| text.parse::<u32>().is_ok_and(|n| n.to_string() == text);
        name.strip_prefix(&self.name).is_some_and(|rest| match self.is_numbered {
            true => rest.strip_prefix('.').is_some_and(is_number),
            false => rest.is_empty(),
        })
    }

    fn put(&mut self, text: &str) -> Result<(), OverloadError> {
        if self.name.len() + text.len() > MANGLED_BYTES {
            return Err(OverloadError::TooLong);
        }
        self.name += text;
        Ok(())
    }

    fn each(&mut self, before: &str, types: &Types, ids: &[TypeId]) -> Result<(), OverloadError> {
        ids.iter().try_for_each(|&id| self.put(before).and_then(|()| self.add(types, id)))
    }

    /// A type with a list of parts ends in its own letter, so that nested ones stay apart.
    fn add(&mut self, types: &Types, id: TypeId) -> Result<(), OverloadError> {
        match &types[id] {
            Type::Void => self.put("isVoid"),
            Type::Metadata => self.put("Metadata"),
            Type::Half => self.put("f16"),
            Type::Bfloat => self.put("bf16"),
            Type::Float => self.put("f32"),
            Type::Double => self.put("f64"),
            Type::X86Fp80 => self.put("f80"),
            Type::Fp128 => self.put("f128"),
            Type::PpcFp128 => self.put("ppcf128"),
            Type::X86Amx => self.put("x86amx"),
            Type::X86Mmx => self.put("x86mmx"),
            Type::Integer(bits) => self.put(&format!("i{bits}")),
            Type::Byte(bits) => self.put(&format!("b{bits}")),
            Type::Pointer(space) => self.put(&format!("p{space}")),
            Type::Vector { count, element, scalable } => {
                let prefix = if *scalable { "nxv" } else { "v" };
                self.each(&format!("{prefix}{count}"), types, &[*element])
            }
            Type::Array { count, element } => self.each(&format!("a{count}"), types, &[*element]),
            Type::Struct { name: Some(name), .. } | Type::Opaque(name) => match name {
                Name::Text(text) => self.put(&format!("s_{}s", text.lossy())),
                Name::Number(_) => {
                    self.is_numbered = true;
                    self.put("s_s")
                }
            },
            Type::Struct { name: None, fields, .. } => {
                self.put("sl_")?;
                self.each("", types, fields)?;
                self.put("s")
            }
            Type::Function { result, parameters, variadic } => {
                self.each("f_", types, &[*result])?;
                self.each("", types, parameters)?;
                self.put(if *variadic { "varargf" } else { "f" })
            }
            Type::Target { name, types: parameters, integers } => {
                self.put(&format!("t{}", name.lossy()))?;
                self.each("_", types, parameters)?;
                integers.iter().try_for_each(|integer| self.put(&format!("_{integer}")))?;
                self.put("t")
            }
            Type::Label | Type::Token => Err(OverloadError::NoMangling(types.brief(id))),
        }
    }
}
