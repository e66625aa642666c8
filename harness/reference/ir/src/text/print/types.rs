//! Prints types as LLVM does, character for character.

use std::fmt::{self, Display, Formatter};

use foldhash::HashMap;

use crate::spelling::{KEYWORDS, Quoted, Sigil, clipped};
use crate::{Name, Type, TypeId, Types};

impl Types {
    /// The type as it is written where it is used: an identified struct is only named.
    ///
    /// The text can be exponentially longer than the table. For a type from an untrusted source,
    /// use [`brief`](Self::brief) or a writer that fails at a limit.
    pub fn display(&self, id: TypeId) -> impl Display {
        Printed { types: self, id, defined: false, numbers: None }
    }

    /// `%name = type ...` for an identified struct; for any other type, the same as
    /// [`display`](Self::display).
    pub fn definition(&self, id: TypeId) -> impl Display {
        Printed { types: self, id, defined: true, numbers: None }
    }

    /// [`display`](Self::display), cut off after [`BRIEF_BYTES`](crate::limits::BRIEF_BYTES) at a cost to match.
    pub fn brief(&self, id: TypeId) -> String {
        clipped(self.display(id))
    }
}

pub(super) struct Printed<'a> {
    pub(super) types: &'a Types,
    pub(super) id: TypeId,
    pub(super) defined: bool,
    /// A module's text numbers the structs that have no name afresh.
    pub(super) numbers: Option<&'a HashMap<TypeId, Name>>,
}

impl Printed<'_> {
    fn part(&self, id: TypeId, f: &mut Formatter<'_>) -> fmt::Result {
        Printed { id, defined: false, ..*self }.fmt(f)
    }

    fn list(&self, ids: &[TypeId], f: &mut Formatter<'_>) -> fmt::Result {
        for (index, &id) in ids.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            self.part(id, f)?;
        }
        Ok(())
    }
}

impl Display for Printed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let ty = &self.types[self.id];
        if let Some(name) = ty.name() {
            Sigil('%', self.numbers.and_then(|all| all.get(&self.id)).unwrap_or(name)).fmt(f)?;
            if !self.defined {
                return Ok(());
            }
            f.write_str(" = type ")?;
        }
        if let (Some(pointee), Type::Pointer(space)) = (self.types.pointee(self.id), ty) {
            self.part(pointee, f)?;
            return if *space == 0 { f.write_str("*") } else { write!(f, " addrspace({space})*") };
        }
        match ty {
            Type::Integer(bits) => write!(f, "i{bits}"),
            Type::Byte(bits) => write!(f, "b{bits}"),
            Type::Pointer(0) => f.write_str("ptr"),
            Type::Pointer(space) => write!(f, "ptr addrspace({space})"),
            Type::Vector { count, element, scalable } => {
                write!(f, "<{}{count} x ", if *scalable { "vscale x " } else { "" })?;
                self.part(*element, f)?;
                f.write_str(">")
            }
            Type::Array { count, element } => {
                write!(f, "[{count} x ")?;
                self.part(*element, f)?;
                f.write_str("]")
            }
            Type::Struct { fields, packed, .. } => {
                let (open, close) = if *packed { ("<{", "}>") } else { ("{", "}") };
                let space = if fields.is_empty() { "" } else { " " };
                write!(f, "{open}{space}")?;
                self.list(fields, f)?;
                write!(f, "{space}{close}")
            }
            Type::Opaque(_) => f.write_str("opaque"),
            Type::Function { result, parameters, variadic } => {
                self.part(*result, f)?;
                f.write_str(" (")?;
                self.list(parameters, f)?;
                f.write_str(match (variadic, parameters.is_empty()) {
                    (false, _) => ")",
                    (true, true) => "...)",
                    (true, false) => ", ...)",
                })
            }
            Type::Target { name, types, integers } => {
                write!(f, "target({}", Quoted(name))?;
                for &id in types {
                    f.write_str(", ")?;
                    self.part(id, f)?;
                }
                integers.iter().try_for_each(|integer| write!(f, ", {integer}"))?;
                f.write_str(")")
            }
            _ => {
                let keyword = KEYWORDS.iter().find(|(_, known)| known == ty);
                f.write_str(keyword.expect("every other type is one word").0)
            }
        }
    }
}
