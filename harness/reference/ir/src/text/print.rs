//! Prints types as LLVM does, character for character.

use std::fmt::{self, Display, Formatter, Write};

use super::KEYWORDS;
use crate::limits::BRIEF_BYTES;
use crate::{Name, Type, TypeId, Types};

impl Types {
    /// The type as it is written where it is used: an identified struct is only named.
    ///
    /// The text can be exponentially longer than the table. For a type from an untrusted source,
    /// use [`brief`](Self::brief) or a writer that fails at a limit.
    pub fn display(&self, id: TypeId) -> impl Display {
        Printed { types: self, id, defined: false }
    }

    /// `%name = type ...` for an identified struct; for any other type, the same as
    /// [`display`](Self::display).
    pub fn definition(&self, id: TypeId) -> impl Display {
        Printed { types: self, id, defined: true }
    }

    /// [`display`](Self::display), cut off after [`BRIEF_BYTES`] at a cost to match.
    pub fn brief(&self, id: TypeId) -> String {
        clipped(self.display(id))
    }
}

/// The first [`BRIEF_BYTES`] of a text. The rest is never produced.
pub(crate) fn clipped(text: impl Display) -> String {
    struct Clip(String);
    impl Write for Clip {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            for c in text.chars() {
                if self.0.len() >= BRIEF_BYTES {
                    return Err(fmt::Error);
                }
                self.0.push(c);
            }
            Ok(())
        }
    }
    let mut clip = Clip(String::new());
    if write!(clip, "{text}").is_err() {
        clip.0.push_str("...");
    }
    clip.0
}

struct Printed<'a> {
    types: &'a Types,
    id: TypeId,
    defined: bool,
}

impl Printed<'_> {
    fn part(&self, id: TypeId, f: &mut Formatter<'_>) -> fmt::Result {
        Printed { types: self.types, id, defined: false }.fmt(f)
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
            Sigil('%', name).fmt(f)?;
            if !self.defined {
                return Ok(());
            }
            f.write_str(" = type ")?;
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

/// A name after its `%` or `@`, quoted if it must be.
pub(super) struct Sigil<'a>(pub(super) char, pub(super) &'a Name);

impl Display for Sigil<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // LLVM reads a bare `$`, but does not print one.
        let plain = |c| c != '$' && super::lex::is_name_char(c);
        let bare =
            |name: &str| name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(plain);
        f.write_char(self.0)?;
        match self.1 {
            Name::Number(number) => number.fmt(f),
            Name::Text(name) if bare(name) => f.write_str(name),
            Name::Text(name) => Quoted(name).fmt(f),
        }
    }
}

/// A string in quotes, with LLVM's escapes. The result is printable ASCII.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for byte in self.0.bytes() {
            match byte {
                b'\\' => f.write_str("\\\\"),
                b' '..=b'~' if byte != b'"' => f.write_char(byte.into()),
                _ => write!(f, "\\{byte:02X}"),
            }?;
        }
        f.write_char('"')
    }
}
