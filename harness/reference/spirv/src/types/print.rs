//! From types to MLIR's syntax.

use std::fmt::{self, Display, Formatter};

use spirv::Dim;

use super::{Decorated, Image, Member, Signedness, Type, TypeId, Types};

pub(super) const ARRAYED: [&str; 2] = ["NonArrayed", "Arrayed"];
pub(super) const MULTISAMPLED: [&str; 2] = ["SingleSampled", "MultiSampled"];
pub(super) const ROLES: [&str; 3] = ["MatrixA", "MatrixB", "MatrixAcc"];

/// How many bytes of a type an error shows.
const BRIEF_BYTES: usize = 200;

/// MLIR keeps the prefix only where a name would start with a digit.
pub(super) fn dim_name(dim: Dim) -> String {
    let name = format!("{dim:?}");
    if dim <= Dim::Dim3D { name } else { name["Dim".len()..].into() }
}

impl Display for Image {
    /// As it stands in `!spirv.image<f32, ...>`.
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (dim, depth, sampler_use, format) =
            (dim_name(self.dim()), self.depth(), self.sampler_use(), self.format());
        let arrayed = ARRAYED[usize::from(self.is_arrayed())];
        let samples = MULTISAMPLED[usize::from(self.is_multisampled())];
        write!(f, "{dim}, {depth:?}, {arrayed}, {samples}, {sampler_use:?}, {format:?}")
    }
}

struct Shown<'t>(&'t Types, TypeId);

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer { types: self.0, out: f, enclosing: Vec::new() }.ty(self.1)
    }
}

impl Types {
    /// A type as MLIR prints it.
    pub fn display(&self, id: TypeId) -> impl Display {
        Shown(self, id)
    }

    /// The start of that. Types that share their parts can be exponentially long as text.
    pub(super) fn brief(&self, id: TypeId) -> String {
        struct Limited(String);
        impl fmt::Write for Limited {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.extend(text.chars().take(BRIEF_BYTES - self.0.len()));
                if self.0.len() < BRIEF_BYTES { Ok(()) } else { Err(fmt::Error) }
            }
        }
        let mut out = Limited(String::new());
        let whole = Printer { types: self, out: &mut out, enclosing: Vec::new() }.ty(id).is_ok();
        format!("`{}{}`", out.0, if whole { "" } else { "..." })
    }
}

struct Printer<'a> {
    types: &'a Types,
    out: &'a mut dyn fmt::Write,
    enclosing: Vec<TypeId>,
}

impl Printer<'_> {
    fn ty(&mut self, id: TypeId) -> fmt::Result {
        let ty = &self.types[id];
        match ty {
            Type::Integer(bits, Signedness::Signless) => return write!(self.out, "i{bits}"),
            Type::Integer(bits, Signedness::Signed) => return write!(self.out, "si{bits}"),
            Type::Integer(bits, Signedness::Unsigned) => return write!(self.out, "ui{bits}"),
            Type::Float(bits) => return write!(self.out, "f{bits}"),
            Type::Bfloat => return self.out.write_str("bf16"),
            Type::Struct { name, members, decorations } => {
                return self.structure(id, name.as_deref(), members, decorations);
            }
            Type::Vector { count, .. } => write!(self.out, "vector<{count}x"),
            Type::Matrix { count, .. } => write!(self.out, "!spirv.matrix<{count} x "),
            Type::Array { count: Some(count), .. } => write!(self.out, "!spirv.array<{count} x "),
            Type::Array { count: None, .. } => self.out.write_str("!spirv.rtarray<"),
            Type::Pointer(..) => self.out.write_str("!spirv.ptr<"),
            Type::Image(..) => self.out.write_str("!spirv.image<"),
            Type::SampledImage(_) => self.out.write_str("!spirv.sampled_image<"),
            Type::CooperativeMatrix { rows, columns, .. } => {
                write!(self.out, "!spirv.coopmatrix<{rows}x{columns}x")
            }
        }?;
        ty.parts().try_for_each(|part| self.ty(part))?;
        self.tail(ty)
    }

    fn tail(&mut self, ty: &Type) -> fmt::Result {
        match ty {
            Type::Array { stride: Some(stride), .. } => write!(self.out, ", stride={stride}>"),
            // MLIR has the names that these two had before Intel's FPGAs went to Altera.
            Type::Pointer(_, class) => {
                write!(self.out, ", {}>", format!("{class:?}").replace("ALTERA", "INTEL"))
            }
            Type::Image(_, image) => write!(self.out, ", {image}>"),
            Type::CooperativeMatrix { scope, role, .. } => {
                write!(self.out, ", {scope:?}, {}>", ROLES[*role as usize])
            }
            _ => self.out.write_str(">"),
        }
    }

    fn structure(
        &mut self,
        id: TypeId,
        name: Option<&str>,
        members: &[Member],
        decorations: &[Decorated],
    ) -> fmt::Result {
        match name {
            Some(name) if self.enclosing.contains(&id) => {
                return write!(self.out, "!spirv.struct<{name}>");
            }
            Some(name) => write!(self.out, "!spirv.struct<{name}, ("),
            None => self.out.write_str("!spirv.struct<("),
        }?;
        self.enclosing.push(id);
        for (at, member) in members.iter().enumerate() {
            self.out.write_str(if at > 0 { ", " } else { "" })?;
            self.ty(member.ty)?;
            let offset = member.offset.map(|offset| offset.to_string());
            let notes: Vec<_> =
                offset.into_iter().chain(member.decorations.iter().map(decorated)).collect();
            if !notes.is_empty() {
                write!(self.out, " [{}]", notes.join(", "))?;
            }
        }
        self.enclosing.pop();
        let decorations: String =
            decorations.iter().map(|one| format!(", {}", decorated(one))).collect();
        write!(self.out, "){decorations}>")
    }
}

fn decorated((decoration, value): &Decorated) -> String {
    value.map_or_else(|| format!("{decoration:?}"), |value| format!("{decoration:?}={value}"))
}
